"""What the price includes and what it does not. Each position is in exactly one list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

from orchestrator.documents import hinweise, preisblock
from orchestrator.documents.brief import Leistung, leistung
from orchestrator.documents.reiseverlauf import aufenthalt
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import datum, liste
from orchestrator.trip.reise import Reise


@dataclass(frozen=True)
class Umfang:
    enthalten: list[Leistung]
    ohne_preis: list[Leistung]
    nicht_enthalten: list[str]
    optionen: list[tuple[Leistung, str]]
    """Each with its price."""


def umfang(reise: Reise, entwurf: Entwurf) -> Umfang:
    priced = [each for each in entwurf.enthalten if entwurf.preis and each.im_preis]
    unpriced = [each for each in entwurf.enthalten if each not in priced]
    return Umfang(
        enthalten=[_leistung(each, reise, entwurf) for each in priced],
        ohne_preis=[_leistung(each, reise, entwurf) for each in unpriced],
        nicht_enthalten=list(_nicht_enthalten(reise, entwurf)),
        optionen=[
            (_leistung(each, reise, entwurf), aufpreis(each, entwurf)) for each in entwurf.optionen
        ],
    )


def aufpreis(option: Position, entwurf: Entwurf) -> str:
    return ", ".join(preisblock.option(option, entwurf)) or "Preis auf Anfrage"


def teilnehmer(position: Position, entwurf: Entwurf) -> tuple[int, int]:
    """The least and the most who take part, without drivers."""
    reise, need = Reise.of(entwurf.plan), entwurf.plan.need(position.id)
    least = position.teilgruppe or reise.personen
    return least, reise.teilnehmer(need) if need else least


def _leistung(position: Position, reise: Reise, entwurf: Entwurf) -> Leistung:
    plain = leistung(position, reise, entwurf)
    naechte = aufenthalt(position) if position.art == "unterkunft" else ""
    referenz = position.gebucht and f"Buchungsnummer {position.gebucht}"
    return replace(plain, details=", ".join(filter(None, (naechte, plain.details, referenz))))


def _nicht_enthalten(reise: Reise, entwurf: Entwurf) -> Iterator[str]:
    busse = [each.bedarf for each in entwurf.enthalten if each.art == "bus"]
    days = (reise.anreise + timedelta(offset) for offset in range(reise.naechte + 1))
    walking = [day for day in days if not any(b.anreise <= day <= b.abreise for b in busse)]
    if not busse:
        yield "Bus für An- und Abreise"
    elif walking:
        yield f"Bus am {liste([f'{day:%d.%m.}' for day in walking])}"
    if reise.naechte and all(each.art != "unterkunft" for each in entwurf.enthalten):
        yield "Unterkunft"
    if naechte := [datum(day) for day in reise.naechte_ohne_haus]:
        yield f"Unterkunft für die Nacht ab dem {liste(naechte)}"
    if optionen := [each.bezeichnung for each in entwurf.optionen]:
        yield f"{liste(optionen)} (auf Wunsch zubuchbar)"
    if any(preisblock.vor_ort(entwurf)):
        yield "Kurtaxe (vor Ort zu zahlen)"
    # No rate says what it leaves out, so only this much is sure.
    yield "Mahlzeiten, Getränke und Eintritte, die bei den Leistungen nicht genannt sind"
    yield from hinweise.unerfuellt(entwurf)
