"""What a trip costs the operator, line by line."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import NamedTuple

from servers.rechner.schema import Posten, Preisauftrag

CENT = Decimal("0.01")
_PER_PERSON = ("pro_person_nacht", "pro_person")


class Line(NamedTuple):
    posten: Posten
    suffix: str
    menge: int
    einzelpreis: Decimal
    summe: Decimal
    """In euros and whole cents, as a supplier would bill it."""


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def group_lines(preisauftrag: Preisauftrag, zahlende: int) -> Iterator[Line]:
    """Everything that the price per person has to cover, for a group of this size."""
    reisende = zahlende + preisauftrag.freiplaetze
    for posten in preisauftrag.posten:
        zimmer = posten.ez_zuschlag or Decimal(0)
        if posten.einheit in _PER_PERSON:
            zimmer += posten.betrag
            yield _line(preisauftrag, posten, "", reisende, posten.betrag)
            if posten.freiplatz_ab and (frei := reisende // posten.freiplatz_ab):
                yield _line(
                    preisauftrag, posten, ", Freiplätze des Lieferanten", frei, -posten.betrag
                )
        else:
            units = _units(reisende, posten.max_personen or reisende)
            yield _line(preisauftrag, posten, "", units, posten.betrag)
        fahrer = posten.fahrer + sum(_units(reisende, plaetze) for plaetze in posten.fahrer_je)
        if fahrer and zimmer:
            yield _line(preisauftrag, posten, ", Fahrer", fahrer, zimmer)


def single_lines(preisauftrag: Preisauftrag, einzelzimmer: int) -> Iterator[Line]:
    """What the single supplement has to cover."""
    for posten in preisauftrag.posten:
        if posten.ez_zuschlag:
            yield _line(
                preisauftrag, posten, ", Einzelzimmerzuschlag", einzelzimmer, posten.ez_zuschlag
            )


def age_classes(preisauftrag: Preisauftrag) -> list[range]:
    """The ages that pay alike, youngest first. Each service has its own age limit."""
    limits = sorted({each.kind_bis for each in preisauftrag.posten if _reduced(each)})
    return [range(low + 1, high + 1) for low, high in pairwise((-1, *limits))]


def child_lines(preisauftrag: Preisauftrag, ages: range, count: int) -> Iterator[Line]:
    """What so many children of these ages cost less than adults."""
    for posten in preisauftrag.posten:
        if (less := _reduced(posten)) and ages[-1] <= posten.kind_bis:
            yield _line(
                preisauftrag, posten, f", Ermäßigung bis {posten.kind_bis} Jahre", count, -less
            )


def _reduced(posten: Posten) -> Decimal:
    priced = posten.kinderpreis if posten.einheit in _PER_PERSON else None
    return Decimal(0) if priced is None else max(posten.betrag - priced, Decimal(0))


def _units(reisende: int, plaetze: int) -> int:
    return (reisende + plaetze - 1) // plaetze


def _line(
    preisauftrag: Preisauftrag, posten: Posten, suffix: str, count: int, preis: Decimal
) -> Line:
    kurs = 1 if posten.waehrung == "EUR" else preisauftrag.kurse[posten.waehrung]
    menge = count * posten.anzahl
    return Line(posten, suffix, menge, preis, cents(menge * preis * kurs))
