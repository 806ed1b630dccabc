"""2.6-04: a position's status comes from the record of calls alone, never from a model's words."""

from contextlib import suppress
from datetime import datetime

from pydantic import ValidationError

from orchestrator.harness import Call, Failure, Harness
from orchestrator.intake.requests import erfuellt
from orchestrator.team.auskunft import Auskunft, by_need, reasons
from orchestrator.team.befund import Befund
from orchestrator.trip.angebote import deckt, einheiten
from orchestrator.trip.entwurf import Position
from orchestrator.trip.plan import Need, Wahl
from orchestrator.trip.wuensche import DASSELBE_HAUS, unerfuellt
from servers.lieferanten.schema import Angebot, Art, Bedarf, Suche, Verfuegbarkeit

_ALTERNATIVES = 20
_ASK = "Kein Kontingent: beim Lieferanten anfragen."


def auskuenfte(befund: Befund, harness: Harness) -> dict[str, Auskunft]:
    """The last answer about each need as it stands now, whatever of it a model was shown."""
    reise, found = befund.reise, dict[str, Auskunft]()
    for art in befund.arten:
        lookup = _lookup(befund, art)
        with suppress(ValidationError):
            antwort = Verfuegbarkeit.model_validate(lookup and lookup.raw)
            suche = Suche.model_validate(lookup and lookup.sent)
            for needs, told in by_need(reise, suche, antwort, harness.clock(), harness.limits):
                found |= {need.id: told for need in needs}
    return found


def position(need: Need, befund: Befund, found: Auskunft, now: datetime) -> Position:
    reise, angebot = befund.reise, befund.gewaehlt.get(need.id)
    bedarf = reise.bedarf(need, befund.gewaehlt)
    sold_out, buchung = False, reise.buchung(need)
    if buchung:
        grund = None
    elif need.getippt and angebot:
        angebot = _zeile(need, angebot, bedarf, now)
        grund = None if angebot.status == "frei" else "Eigene Zeile: beim Lieferanten anfragen."
    elif need.id in befund.angebote and angebot:
        grund = None if angebot.status == "frei" else _ASK
        if need.art == "unterkunft" and befund.mehr_fahrer:
            grund = "Nach Zimmern für alle Fahrer wurde nicht gefragt."
        beside = (befund.gewaehlt.get(other.id) for other in reise.neben(need))
        if Wahl.of(angebot) in map(Wahl.of, filter(None, beside)):
            grund = "Es steht für diese Tage zweimal im Angebot; gefragt war nach jedem allein."
    else:
        grund = _grund(need, befund, found)
        sold_out = grund is None
    kalkuliert = befund.vereinbarung.kalkuliert(reise, befund.gewaehlt).get(need.id)
    named = angebot or (need.angebot if need.art == "programm" else None)
    suppliers = [each.lieferant for each in (named, *found.maengel, *found.voll) if each]
    others = [each for each in found.offen if not (named and Wahl.of(each) == Wahl.of(named))]
    teilgruppe = reise.teilgruppe(need)
    return Position(
        id=need.id,
        bedarf=bedarf,
        status="sold_out" if sold_out else "unconfirmed" if grund else "confirmed",
        lieferant=next(iter(suppliers), None),
        angebot=angebot,
        kalkuliert=None if kalkuliert is befund.gewaehlt.get(need.id) else kalkuliert,
        gewuenscht=named.bezeichnung if named and not angebot else None,
        anzahl=einheiten(angebot, reise.teilnehmer(need)) if angebot else 1,
        optional=need.optional,
        teilgruppe=teilgruppe,
        getippt=need.getippt,
        beschreibung=need.beschreibung or (named.beschreibung if named else ""),
        gebucht=buchung.referenz if buchung else None,
        zimmer=reise.zimmer(need, angebot, teilgruppe or reise.personen)
        if need.art == "unterkunft"
        else None,
        grund=grund,
        alternativen=tuple(others[:_ALTERNATIVES]),
        unerfuellt=_unerfuellt(need, angebot, befund),
        erfuellt=tuple(
            each.nr
            for each in reise.plan.anliegen
            if each.offen and angebot and need.art != "programm" and not need.optional
            if erfuellt(each.zitat, angebot) == "ganz"
        ),
    )


def _lookup(befund: Befund, art: Art) -> Call | None:
    return next(reversed(befund.lookups(art)), None)


def _zeile(need: Need, angebot: Angebot, bedarf: Bedarf, now: datetime) -> Angebot:
    """A typed line is confirmed by the answer that the clerk recorded, while that lasts."""
    zusage = need.zusage
    stands = zusage and zusage.gilt(now) and deckt(zusage.bedarf, bedarf)
    update = (
        {"status": "frei", "stand": now} if stands else {"status": "auf_anfrage", "stand": None}
    )
    return angebot.model_copy(update=update)


def _grund(need: Need, befund: Befund, found: Auskunft) -> str | None:
    """Why a need without a fresh offer is unconfirmed. None if it is sold out."""
    lookup, facts = _lookup(befund, need.art), befund.facts(need)
    if lookup is None:
        return "Wurde nie abgefragt."
    failures = found.failures
    own = found.find(need.wahl) if need.wahl else None
    if isinstance(own, Failure):
        failures = [own]
    elif need.wahl and facts and (need.art == "programm" or need.id in befund.ungelesen):
        failures = []  # its own supplier has answered, and no other's offer would do
    elif not (failures or facts):
        failures = [lookup.failure] if lookup.failure else list(lookup.withheld)
    if failures:
        last_price = need.id in befund.ungelesen
        return reasons(failures) + " Gerechnet ist mit dem letzten bekannten Preis." * last_price
    if any(fact.value.angebot for fact in facts):
        return None
    if found.offen and not need.wahl:
        return "Bitte wählen Sie ein Angebot."
    return "Kein Lieferant hat dafür ein Angebot."


def _unerfuellt(need: Need, angebot: Angebot | None, befund: Befund) -> tuple[str, ...]:
    """A place and an earlier house are wishes for the main destination alone."""
    anfrage = befund.reise.anfrage
    wuensche, haus = anfrage.wuensche, befund.haus
    elsewhere = need.ziel not in (None, anfrage.ziel)
    if elsewhere:
        wuensche, haus = wuensche.model_copy(update={"ort": None}), None
    if need.getippt:
        return ()  # a typed line has no features to judge it by
    unknown = need.art == "unterkunft" and anfrage.buchung and not (befund.haus or elsewhere)
    return (*([DASSELBE_HAUS] if unknown else []), *unerfuellt(need.art, angebot, wuensche, haus))
