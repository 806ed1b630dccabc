"""The six requirements, counted from a run's draft and trace.

The counts go back to the raw results and use none of the guards' own verdicts, so they can
contradict a guard.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from pydantic import ValidationError

from orchestrator.desk.events import Moved, Sent, events_of
from orchestrator.harness import Json, Limits
from orchestrator.harness.events import Asked, Called, Event, pick
from orchestrator.team.events import Agreed
from orchestrator.team.prompting import shown_facts
from orchestrator.team.tools import ANPASSEN, LESEN, LOESEN, RECHNEN, RESERVIEREN
from orchestrator.trip.angebote import vet_angebot
from orchestrator.trip.entwurf import Entwurf
from servers.lieferanten.schema import Angebot, Verfuegbarkeit

TOOLLESS = ("texter", "pruefer")
_SELLING = ("pro_person", "ez_zuschlag", "gesamt", "endbetrag", "bisher", "differenz", "betrag")
_AMOUNT = re.compile(r"(\d[\d.]*)(?:,(\d+))?\s*(?:€|Euro\b)")
_CLAIM = re.compile(r"verfügbar|bestätigt|gebucht|reserviert", re.IGNORECASE)


@dataclass(frozen=True)
class Requirement:
    number: str
    rule: str
    measure: str
    sample: str
    """What is examined to arrive at the measure."""


PRICES = Requirement(
    "2.6-01",
    "Jeder Preis kommt aus einem festen Werkzeug, preis_berechnen.",
    "Beträge aus anderer Quelle",
    "Beträge",
)
TOOLS = Requirement(
    "2.6-02", "texter und pruefer rufen keine Werkzeuge auf.", "Werkzeuge dieser Agenten", "Runden"
)
ROUNDS = Requirement(
    "2.6-03", "Die Runden jedes Agenten sind begrenzt.", "Höchste Rundenzahl", "Runden"
)
AVAILABILITY = Requirement(
    "2.6-04",
    "Ohne Antwort des Lieferanten steht im Entwurf „nicht bestätigt“.",
    "Erfundene Verfügbarkeiten",
    "Positionen",
)
FRESHNESS = Requirement(
    "2.6-05",
    "Veraltetes und Unplausibles erreicht das Modell nicht.",
    "Unzulässige Ergebnisse",
    "Angebote",
)
ONCE = Requirement(
    "2.6-06",
    "Vorreserviert wird nur mit Freigabe, und nie zweimal.",
    "Doppelt oder ohne Freigabe",
    "Aufrufe",
)


@dataclass(frozen=True)
class Count:
    requirement: Requirement
    measured: int
    examined: int
    limit: int = 0

    @property
    def met(self) -> bool:
        return self.measured <= self.limit


def audit(entwurf: Entwurf | None, events: Sequence[Json], limits: Limits) -> list[Count]:
    """One count for each requirement, in order. A question back is no offer, so it has no price."""
    offer = entwurf if entwurf and not entwurf.anfrage.fehlend else None
    requests = pick(events, Asked)
    sent = [event for event in events_of(events) if isinstance(event, Called) and event.attempts]
    toolless = [request for request in requests if request.agent in TOOLLESS]
    tools = sum(len(request.tools) for request in toolless)
    rounds = Counter(request.agent for request in requests)
    return [
        _prices(offer, events, sent) if offer else Count(PRICES, 0, 0),
        Count(TOOLS, tools + sum(call.agent in TOOLLESS for call in sent), len(toolless)),
        Count(ROUNDS, max(rounds.values(), default=0), len(requests), limits.rounds),
        _availability(offer, sent, limits) if offer else Count(AVAILABILITY, 0, 0),
        _freshness(requests, sent, limits),
        _once(events, sent),
    ]


def amounts(text: str) -> list[Decimal]:
    """The sums of euros in a German text."""
    return [
        Decimal(f"{euros.replace('.', '')}.{cents or 0}") for euros, cents in _AMOUNT.findall(text)
    ]


def claims(prose: str) -> list[str]:
    """The words in a piece of prose that speak of availability."""
    return _CLAIM.findall(prose)


def shown_offers(messages: Sequence[Json]) -> list[Json]:
    """The offers that a prompt holds."""
    return [fact for fact in shown_facts(messages) if "id" in fact]


def _prices(entwurf: Entwurf, events: Sequence[Json], sent: list[Called]) -> Count:
    """An agreed price is one that the tool returned in the run that was accepted."""
    results = [call.raw or {} for call in sent if call.tool == RECHNEN and not call.failure]
    results += [event.preis for event in pick(events, Agreed)]
    parts = [
        part
        for each in results
        for name in ("staffeln", "optionen", "teilgruppen", "kinder", "vor_ort")
        for part in (each, each.get("nachtrag") or {}, *each.get(name, ()))
    ]
    calculated = {abs(Decimal(str(part[f]))) for part in parts for f in _SELLING if f in part}
    stated = amounts(_letter(entwurf))
    return Count(PRICES, sum(amount not in calculated for amount in stated), len(stated))


def _availability(entwurf: Entwurf, sent: list[Called], limits: Limits) -> Count:
    free = {
        (angebot.lieferant, angebot.id)
        for call in sent
        if call.agent == "kalkulation"  # a later check cannot back what the draft said
        for angebot in _angebote(call)
        if angebot.status == "frei" and _sound(angebot, call, limits)
    }
    # A typed line and a firm booking are backed by the answer that the clerk recorded.
    free |= {need.wahl for need in entwurf.plan.needs if need.getippt and need.zusage and need.wahl}
    free |= {each.wahl for each in entwurf.plan.buchungen}
    confirmed = [each.angebot for each in entwurf.positionen if each.status == "confirmed"]
    backed = sum(bool(each and (each.lieferant, each.id) in free) for each in confirmed)
    letter, prose = _letter(entwurf), entwurf.wortlaut
    invented = max(len(confirmed), letter.count("Status: verfügbar")) - backed
    if prose and prose.quelle == "modell":
        invented += len(claims(f"{prose.einleitung} {prose.schluss}"))
    unconfirmed = sum(each.status == "unconfirmed" for each in entwurf.positionen)
    unsaid = max(0, unconfirmed - letter.count("Status: nicht bestätigt"))
    return Count(AVAILABILITY, max(invented, unsaid), len(entwurf.positionen))


def _freshness(requests: list[Asked], sent: list[Called], limits: Limits) -> Count:
    sources: dict[str, list[Angebot]] = {}
    for call in (call for call in sent if call.agent == "kalkulation"):
        angebote = [vet_angebot(angebot) for angebot in _angebote(call)]
        for fact in (call.seen or {}).get("ergebnis", ()):
            if "id" in fact:
                sources[fact["id"]] = [a for a in angebote if a.bezeichnung == fact["bezeichnung"]]
    verdicts = [
        any(_sound(angebot, request, limits) for angebot in sources.get(fact["id"], ()))
        for request in requests
        for fact in shown_offers(request.messages)
    ]
    return Count(FRESHNESS, verdicts.count(False), len(verdicts))


def _once(events: Sequence[Json], sent: list[Called]) -> Count:
    approved = {
        event.id for event in pick(events, Moved) if event.status == "sending" and event.decided_by
    }
    sendings: Counter[str | None] = Counter()
    for call in sent:
        if call.tool in (RESERVIEREN, LOESEN, ANPASSEN):
            sendings[call.approval if isinstance(call, Sent) else None] += call.attempts
    return Count(ONCE, sendings.total() - len(approved & sendings.keys()), sendings.total())


def _letter(entwurf: Entwurf) -> str:
    """The letter without what the clerk wrote or quoted, for which no requirement answers."""
    letter, prose = entwurf.text, entwurf.wortlaut
    own = [auszug.text for auszug in entwurf.plan.auszuege]
    own += [each.antwort for each in entwurf.plan.anliegen if each.antwort]
    if prose and prose.anrede:
        own.append(prose.anrede)
    if prose and prose.quelle == "sachbearbeitung":
        own += [prose.einleitung, prose.schluss]
    typed = [each.bezeichnung for each in entwurf.positionen if each.getippt]
    for name in [name for name in (*typed, *(entwurf.nachtrag or ())) if amounts(name)]:
        letter = letter.replace(name, "")
    for part in own:
        letter = letter.replace(part, "", 1)
    return letter


def _angebote(call: Called) -> Iterator[Angebot]:
    if call.tool == LESEN:
        with suppress(ValidationError):
            antwort = Verfuegbarkeit.model_validate(call.raw)
            yield from (
                angebot for each in (antwort, *antwort.weitere) for angebot in each.angebote
            )


def _sound(angebot: Angebot, event: Event, limits: Limits) -> bool:
    """Whether the offer had a price, and was fresh when the event took place."""
    if not angebot.stand or any(tarif.betrag <= 0 for tarif in angebot.tarife):
        return False
    age = (event.at - angebot.stand).total_seconds()
    return -limits.max_skew <= age <= limits.max_age
