"""From a stay's seasons to the four units that go over the wire."""

from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

import sqlalchemy as sa

from servers.lieferanten.schema import Bedarf, Einheit, Tarif
from servers.lieferanten.tarife.saisons import Saison, amount

NIGHTLY = ("pro_person_nacht", "pro_zimmer_nacht")
_SERVED: dict[str, Einheit] = {
    "pro_person_nacht": "pro_person_nacht",
    "pro_zimmer_nacht": "pro_person_nacht",
    "pro_person": "pro_person",
    "pro_tag": "pro_tag",
}


class _Price(NamedTuple):
    """In cents, for one day or night."""

    betrag: int | Decimal
    ez_zuschlag: int | Decimal | None
    kinderpreis: int | None
    leer: int = 0
    """What the shared rooms cost beyond the beds that are slept in."""


def betten(saison: Saison) -> int:
    return (saison.max_personen or 2) if saison.einheit == "pro_zimmer_nacht" else 1


def hp_zuschlag(saisons: list[Saison]) -> int | None:
    """The dearest, if every night has one."""
    known = [saison.hp_zuschlag for saison in saisons if saison.hp_zuschlag is not None]
    return max(known) if len(known) == len(saisons) and saisons[0].art == "unterkunft" else None


def tarife(saisons: list[Saison], zusage: sa.Row[Any] | None, bedarf: Bedarf) -> list[Tarif]:
    """`saisons` has the season of each day or night."""
    first, nights = saisons[0], (bedarf.abreise - bedarf.anreise).days
    if first.einheit == "pro_km" and not (bedarf.km or zusage):
        return []
    board = bedarf.halbpension and hp_zuschlag(saisons) is not None
    nightly = first.einheit in NIGHTLY
    prices = [_price(s, zusage, bedarf, board and nightly) for s in charged(saisons, bedarf)]
    if bedarf.eintaegig:
        prices = [max(prices, key=lambda price: (price.betrag, price.ez_zuschlag or 0))]
    found = [
        Tarif(
            betrag=amount(price.betrag),
            einheit=_SERVED.get(first.einheit, "pauschal"),
            anzahl=len(list(days)),
            ez_zuschlag=amount(price.ez_zuschlag),
            kinderpreis=amount(price.kinderpreis),
        )
        for price, days in groupby(prices)
    ]
    if leer := sum(price.leer for price in prices):
        found.append(Tarif(betrag=amount(leer), einheit="pauschal"))
    if board and not nightly:
        found += [
            Tarif(betrag=amount(cents), einheit="pro_person_nacht", anzahl=len(list(days)))
            for cents, days in groupby(saison.hp_zuschlag for saison in saisons[:nights])
            if cents
        ]
    return found


def charged(saisons: list[Saison], bedarf: Bedarf) -> list[Saison]:
    """The seasons whose price counts."""
    every_day = bedarf.eintaegig or saisons[0].einheit in (*NIGHTLY, "pro_tag")
    return saisons if every_day else saisons[:1]


def _price(saison: Saison, zusage: sa.Row[Any] | None, bedarf: Bedarf, board: bool) -> _Price:
    beds, leer = betten(saison), 0
    if zusage:
        preis = _answered(saison, zusage, bedarf) * beds
    else:
        preis = saison.preis * ((bedarf.km or 1) if saison.einheit == "pro_km" else 1)
    betrag: int | Decimal = preis
    einzel: int | Decimal | None = saison.ez_zuschlag
    if saison.einheit == "pro_zimmer_nacht":
        # An odd guest among doubles gets a single from the room plan. Larger rooms are shared.
        betrag = Decimal(preis) / 2 if beds == 2 else preis // beds
        einzel = preis - betrag + (saison.ez_zuschlag or 0)
        if beds > 2:
            sharing = bedarf.personen - bedarf.einzelzimmer
            leer = -(-sharing // beds) * preis - sharing * (preis // beds)
    if zusage and zusage.ez_zuschlag is not None:
        einzel = zusage.ez_zuschlag
    extra = (saison.hp_zuschlag or 0) if board else 0
    kind = saison.kinderpreis if saison.einheit in (*NIGHTLY, "pro_person") else None
    return _Price(betrag + extra, einzel, None if kind is None else kind + extra, leer)


def _answered(saison: Saison, zusage: sa.Row[Any], bedarf: Bedarf) -> int:
    """The answer without half board, and for today's distance. The sheet prices the difference."""
    preis: int = zusage.preis
    if zusage.halbpension and saison.einheit in NIGHTLY:
        preis -= saison.hp_zuschlag or 0
    if saison.einheit == "pro_km" and zusage.km and bedarf.km:
        preis += saison.preis * (bedarf.km - zusage.km)
    return preis
