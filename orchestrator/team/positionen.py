"""2.6-04: a position's status comes from the record of calls alone, never from a model's words."""

from contextlib import suppress

from pydantic import ValidationError

from orchestrator.harness import Call
from orchestrator.harness.freshness import doubt
from orchestrator.team.befund import Befund
from orchestrator.team.kalkulation import Kalkulation
from orchestrator.trip.angebote import einkauf, implausible, vet_angebot
from orchestrator.trip.entwurf import Position, Wahl
from orchestrator.trip.wuensche import DASSELBE_HAUS, unerfuellt
from servers.lieferanten.schema import Angebot, Art, Verfuegbarkeit

_ALTERNATIVES = 20


def position(art: Art, befund: Befund, kalkulation: Kalkulation) -> Position:
    angebot = befund.gewaehlt.get(art)
    lookup = next(reversed(befund.lookups(art)), None)
    antwort = _antwort(lookup)
    reise = kalkulation.reise
    grund = _grund(angebot, lookup)
    suppliers = [each.lieferant for each in antwort.stoerungen] if antwort else []
    suppliers += [each.lieferant for each in antwort.angebote] if antwort else []
    wishes = list(unerfuellt(art, angebot, reise.anfrage.wuensche, befund.haus))
    if art == "unterkunft" and reise.anfrage.buchung and not befund.haus:
        wishes.insert(0, DASSELBE_HAUS)
    return Position(
        bedarf=reise.bedarf(art, kalkulation.case_id, angebot),
        status="unconfirmed" if grund else "confirmed" if angebot else "sold_out",
        lieferant=angebot.lieferant if angebot else next(iter(suppliers), None),
        angebot=angebot,
        grund=grund,
        alternativen=_alternativen(angebot, antwort, kalkulation) if angebot and antwort else (),
        unerfuellt=tuple(wishes),
    )


def _grund(angebot: Angebot | None, lookup: Call | None) -> str | None:
    """Why the need is unconfirmed. None if it is confirmed, or if every supplier is sold out."""
    if angebot:
        return None if angebot.status == "frei" else "Kein Kontingent: beim Lieferanten anfragen."
    if lookup is None:
        return "Wurde nie abgefragt."
    if failures := [lookup.failure] if lookup.failure else lookup.withheld:
        return " ".join(dict.fromkeys(failure.reason for failure in failures))
    if not any(fact.value for fact in lookup.facts):
        return "Kein Lieferant hat dafür ein Angebot."
    return None


def _antwort(lookup: Call | None) -> Verfuegbarkeit | None:
    with suppress(ValidationError):
        return Verfuegbarkeit.model_validate(lookup and lookup.raw)
    return None


def _alternativen(
    gewaehlt: Angebot, antwort: Verfuegbarkeit, kalkulation: Kalkulation
) -> tuple[Angebot, ...]:
    """The clerk may choose among more offers than the model was shown."""
    harness, kurse = kalkulation.harness, kalkulation.reise.betrieb.preise.kurse
    bedarf = kalkulation.reise.bedarf(gewaehlt.art, kalkulation.case_id)
    usable = [
        angebot
        for angebot in antwort.angebote
        if angebot.status != "ausgebucht" and Wahl.of(angebot) != Wahl.of(gewaehlt)
        if not implausible(angebot, bedarf, kurse)
        if not doubt(angebot.stand, harness.clock(), harness.limits)
    ]
    usable.sort(key=lambda angebot: einkauf(angebot, bedarf, kurse))
    return tuple(map(vet_angebot, usable[:_ALTERNATIVES]))
