"""Which prices somebody should look at before they are quoted."""

from collections.abc import Mapping
from decimal import Decimal

from babel.numbers import format_currency

from servers.lieferanten.schema import PREISBASEN
from servers.lieferanten.tarife.saisons import Saison, amount

_USUAL = {
    ("unterkunft", "pro_person_nacht"): (8, 500),
    ("unterkunft", "pro_zimmer_nacht"): (15, 1000),
    ("unterkunft", "pro_person"): (8, 4000),
    ("unterkunft", "pro_tag"): (50, 15_000),
    ("unterkunft", "pauschal"): (100, 60_000),
    ("bus", "pro_person_nacht"): (2, 500),
    ("bus", "pro_person"): (2, 1500),
    ("bus", "pro_tag"): (100, 4000),
    ("bus", "pro_km"): (0.5, 10),
    ("bus", "pauschal"): (50, 30_000),
    ("programm", "pro_person_nacht"): (0.5, 500),
    ("programm", "pro_person"): (0.5, 500),
    ("programm", "pro_tag"): (20, 8000),
    ("programm", "pauschal"): (10, 8000),
}
"""In euros, and wide: they are to catch a slipped comma, not to judge an offer."""
_SAME_DAYS, _OTHER_DAYS = 2, 3
"""The factors by which a price must move. Seasons differ more than two lists of one season."""


def doubt(
    new: Saison, stored: list[Saison], kurse: Mapping[str, Decimal]
) -> tuple[str, int | None]:
    """The `warnung` of a new season, and the trusted price that it is to be measured by."""
    alike = [old for old in stored if (old.einheit, old.waehrung) == (new.einheit, new.waehrung)]
    during = [old for old in alike if old.overlaps(new)]
    for old in during or alike:
        if _amounts(old) == _amounts(new):
            return old.warnung, old.bisher
    trusted = [
        cents for old in during or alike if (cents := old.bisher if old.warnung else old.preis)
    ]
    bisher = min(trusted, key=lambda cents: _factor(cents, new.preis), default=None)
    if bisher and _factor(bisher, new.preis) >= (_SAME_DAYS if during else _OTHER_DAYS):
        moved = "gestiegen" if new.preis > bisher else "gefallen"
        return f"Der Preis ist von {_geld(new, bisher)} auf {_geld(new)} {moved}.", bisher
    for old in () if during else stored:
        if old.overlaps(new) and not old.warnung:
            return f"Der Preis ist jetzt {_stated(new)} statt {_stated(old)}.", None
    warnung = _odd(new, kurse, known=new.preis == bisher)
    return warnung, bisher if warnung else None


def _odd(new: Saison, kurse: Mapping[str, Decimal], *, known: bool) -> str:
    kurs = 1 if new.waehrung == "EUR" else kurse.get(new.waehrung)
    if kurs and not known and (usual := _USUAL.get((new.art, new.einheit))):
        euros = new.preis * float(kurs) / 100
        if not usual[0] <= euros <= usual[1]:
            side = "unter" if euros < usual[0] else "über"
            return f"Der Preis von {_stated(new)} liegt weit {side} dem Üblichen."
    for name, cents, times in (
        ("Der EZ-Zuschlag", new.ez_zuschlag, 2),
        ("Der HP-Zuschlag", new.hp_zuschlag, 2),
        ("Der Kinderpreis", new.kinderpreis, 1),
        ("Die Kurtaxe", new.kurtaxe, 0.5),
    ):
        if cents and cents > new.preis * times:
            return f"{name} von {_geld(new, cents)} passt nicht zum Preis von {_geld(new)}."
    return ""


def _amounts(saison: Saison) -> tuple[int | None, ...]:
    return saison.preis, saison.ez_zuschlag, saison.hp_zuschlag, saison.kinderpreis, saison.kurtaxe


def _factor(one: int, other: int) -> float:
    return max(one, other) / max(min(one, other), 1)


def _geld(saison: Saison, cents: int | None = None) -> str:
    betrag = amount(saison.preis if cents is None else cents)
    return format_currency(betrag, saison.waehrung, locale="de").replace("\xa0", " ")


def _stated(saison: Saison) -> str:
    return f"{_geld(saison)} {PREISBASEN[saison.einheit]}"
