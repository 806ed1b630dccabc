"""From costs to a selling price that keeps the target margin after margin tax (§ 25 UStG)."""

from collections.abc import Iterable
from decimal import Decimal, localcontext
from functools import cache
from typing import NamedTuple

from pydantic import ValidationError

from servers.common.errors import ErrorClass, ToolError
from servers.rechner.costs import (
    CENT,
    Line,
    age_classes,
    cents,
    child_lines,
    group_lines,
    single_lines,
)
from servers.rechner.schema import (
    Abgabenpreis,
    Kinderpreis,
    Nachtrag,
    Nebenleistung,
    Nebenpreis,
    Preis,
    Preisauftrag,
    Staffelpreis,
    Zahlplan,
    Zeile,
)

_VAT_PERCENT = 19
# Wide enough that no product of amounts is ever rounded.
_PRECISION = 120


class _Costs(NamedTuple):
    total: Decimal
    eu: Decimal


def margin_tax(umsatz: Decimal, kosten: Decimal, eu_kosten: Decimal) -> Decimal:
    """The VAT within the margin, on the share of the costs that is supplied inside the EU."""
    if not kosten:
        return cents(kosten)
    marge = max(umsatz - kosten, Decimal(0))
    return cents(marge * eu_kosten * _VAT_PERCENT / (kosten * (100 + _VAT_PERCENT)))


def calculate(preisauftrag: Preisauftrag) -> Preis:
    with localcontext(prec=_PRECISION):
        _check(preisauftrag)
        try:
            return _calculate(preisauftrag)
        except ValidationError:
            raise ToolError(ErrorClass.PERMANENT, "Die Beträge sind zu groß.") from None


def _check(preisauftrag: Preisauftrag) -> None:
    if not (preisauftrag.posten or preisauftrag.teilgruppen):
        raise ToolError(ErrorClass.INVALID, "Ohne Teilgruppen darf posten nicht leer sein.")
    if preisauftrag.einzelzimmer > preisauftrag.zahlende + preisauftrag.freiplaetze:
        raise ToolError(ErrorClass.INVALID, "Es gibt mehr Einzelzimmer als Reisende.")
    if len(preisauftrag.kinder) > preisauftrag.zahlende:
        raise ToolError(ErrorClass.INVALID, "Es gibt mehr Kinder als Zahlende.")
    if any(staffel.von > staffel.bis for staffel in preisauftrag.staffeln):
        raise ToolError(ErrorClass.INVALID, "Eine Staffel endet vor ihrem Anfang.")
    if preisauftrag.rundung % CENT:
        raise ToolError(ErrorClass.INVALID, "Die Rundung muss ein Vielfaches von 0,01 sein.")
    needed = {posten.waehrung for posten in preisauftrag.posten}
    if missing := needed - {"EUR", *preisauftrag.kurse}:
        waehrungen = ", ".join(sorted(missing))
        raise ToolError(ErrorClass.PERMANENT, f"Es fehlt der Wechselkurs für {waehrungen}.")


def _calculate(preisauftrag: Preisauftrag) -> Preis:
    @cache
    def pro_person(zahlende: int) -> Decimal:
        return _share(preisauftrag, _add(group_lines(preisauftrag, zahlende)), zahlende)

    lines = list(group_lines(preisauftrag, preisauftrag.zahlende))
    if lines and not _add(lines).total:
        raise ToolError(ErrorClass.PERMANENT, "Die Kosten liegen unter einem Cent.")
    kinder = [_children(preisauftrag, ages, lines) for ages in age_classes(preisauftrag)]
    for each in (each for each in kinder if each.anzahl):
        lines += child_lines(preisauftrag, range(each.von, each.bis + 1), each.anzahl)
    zahlende = preisauftrag.zahlende - sum(each.anzahl for each in kinder)
    # A group without single rooms is still told what one would cost.
    rooms = max(preisauftrag.einzelzimmer, 1)
    singles = list(single_lines(preisauftrag, rooms))
    ez_zuschlag = _share(preisauftrag, _add(singles), rooms)
    if preisauftrag.einzelzimmer:
        lines += singles
    kosten = _add(lines)
    gesamt = zahlende * pro_person(preisauftrag.zahlende) + preisauftrag.einzelzimmer * ez_zuschlag
    umsatz = gesamt + sum(each.gesamt for each in kinder)
    steuer = margin_tax(umsatz, kosten.total, kosten.eu)
    teilgruppen = [_apart(preisauftrag, leistung) for leistung in preisauftrag.teilgruppen]
    endbetrag = umsatz + sum(teilgruppe.gesamt for teilgruppe in teilgruppen)
    bisher = preisauftrag.bisher
    return Preis(
        pro_person=pro_person(preisauftrag.zahlende),
        ez_zuschlag=ez_zuschlag,
        gesamt=gesamt,
        zahlende=zahlende,
        freiplaetze=preisauftrag.freiplaetze,
        einzelzimmer=preisauftrag.einzelzimmer,
        # A supplier's free places make the price jump, so the smallest size need not be dearest.
        staffeln=[
            Staffelpreis(
                von=staffel.von,
                bis=staffel.bis,
                pro_person=max(map(pro_person, range(staffel.von, staffel.bis + 1))),
            )
            for staffel in preisauftrag.staffeln
        ],
        zeilen=[
            Zeile(
                bezeichnung=line.posten.bezeichnung + line.suffix,
                menge=line.menge,
                einzelpreis=line.einzelpreis,
                waehrung=line.posten.waehrung,
                summe=line.summe,
            )
            for line in lines
        ],
        kosten=kosten.total,
        eu_anteil=round(kosten.eu / (kosten.total or 1), 6),
        steuer=steuer,
        marge=umsatz - kosten.total - steuer,
        optionen=[_apart(preisauftrag, leistung) for leistung in preisauftrag.optionen],
        teilgruppen=teilgruppen,
        endbetrag=endbetrag,
        nachtrag=None if bisher is None else Nachtrag(bisher=bisher, differenz=endbetrag - bisher),
        kinder=kinder,
        vor_ort=[
            Abgabenpreis(**dict(each), pro_person=cents(each.betrag * each.naechte))
            for each in preisauftrag.vor_ort
        ],
        zahlplan=_instalments(preisauftrag, endbetrag),
    )


def _children(preisauftrag: Preisauftrag, ages: range, lines: list[Line]) -> Kinderpreis:
    """A child pays what each would if all were its age, and so its share of the fixed costs."""
    payers = preisauftrag.zahlende
    kosten = _add([*lines, *child_lines(preisauftrag, ages, payers)])
    price = _share(preisauftrag, kosten, payers) if kosten.total > 0 else cents(Decimal(0))
    count = sum(age in ages for age in preisauftrag.kinder)
    return Kinderpreis(
        von=ages[0], bis=ages[-1], pro_person=price, anzahl=count, gesamt=count * price
    )


def _instalments(preisauftrag: Preisauftrag, endbetrag: Decimal) -> Zahlplan | None:
    share = preisauftrag.anzahlung
    deposit = preisauftrag.angezahlt or (share and cents(endbetrag * share))
    return Zahlplan(anzahlung=deposit, rest=endbetrag - deposit) if deposit else None


def _apart(preisauftrag: Preisauftrag, leistung: Nebenleistung) -> Nebenpreis:
    """Priced as a trip of its own, on which everyone pays."""
    preis = calculate(
        Preisauftrag(
            posten=leistung.posten,
            zahlende=leistung.personen,
            einzelzimmer=leistung.einzelzimmer,
            marge=preisauftrag.marge,
            rundung=preisauftrag.rundung,
            kurse=preisauftrag.kurse,
        )
    )
    figures = {name: value for name, value in preis if name in Nebenpreis.model_fields}
    return Nebenpreis(position=leistung.position, personen=leistung.personen, **figures)


def _add(lines: Iterable[Line]) -> _Costs:
    total = eu = cents(Decimal(0))
    for line in lines:
        total += line.summe
        if not line.posten.drittland:
            eu += line.summe
    return _Costs(total, eu)


def _share(preisauftrag: Preisauftrag, kosten: _Costs, payers: int) -> Decimal:
    """What each payer owes of R = C(1 − k) / (1 − k − m), rounded up.

    Both terms are multiplied by 119 C. That leaves one exact division, so a price that lands
    on a rounding step is not pushed to the next by an endless fraction.
    """
    if not kosten.total:
        return cents(Decimal(0))
    whole = (100 + _VAT_PERCENT) * kosten.total
    after_tax = whole - _VAT_PERCENT * kosten.eu
    after_margin = after_tax - preisauftrag.marge * whole
    if after_margin <= 0:
        raise ToolError(ErrorClass.PERMANENT, "Diese Marge ist nach Steuer nicht erreichbar.")
    steps, rest = divmod(kosten.total * after_tax, after_margin * payers * preisauftrag.rundung)
    return cents((steps + bool(rest)) * preisauftrag.rundung)
