"""The internal costing. Its figures are those of `preis_berechnen`; the sheet computes none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from orchestrator.documents.brief import status
from orchestrator.documents.workbook import add_sheet, empty_book, mark_heading, put_text, saved
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.plan import ARTEN
from servers.rechner.schema import Nebenpreis, Preis, Zeile

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

_WIDTHS = (52, 34, 22, 12, 16)
_EURO = '#,##0.00 "€"'


@dataclass(frozen=True)
class _Figure:
    value: Decimal
    format: str = _EURO


_Row = Sequence[str | int | date | _Figure | None]
_Table = Sequence[_Row]
"""The first row is the heading."""


def kalkulation(entwurf: Entwurf, zeichen: str) -> bytes:
    """Each further variant has a sheet of its own."""
    book = empty_book()
    _fill(add_sheet(book, "Kalkulation", _WIDTHS), entwurf, zeichen)
    for name, each in entwurf.varianten.items():
        _fill(add_sheet(book, f"Variante {name}", _WIDTHS), each, zeichen)
    return saved(book)


def _fill(sheet: "Worksheet", entwurf: Entwurf, zeichen: str) -> None:
    from openpyxl.styles import Alignment

    top = 1
    for table in _tables(entwurf, zeichen):
        for number, row in enumerate(table, start=top):
            for column, value in enumerate(row, start=1):
                cell = sheet.cell(number, column)
                cell.alignment = Alignment("right" if column > 1 else "left", "top", wrap_text=True)
                match value:
                    case str():
                        put_text(cell, value)
                    case _Figure():
                        cell.value, cell.number_format = value.value, value.format
                    case date():
                        cell.value, cell.number_format = value, "DD.MM.YYYY"
                    case _:
                        cell.value = value
        for column in range(1, len(_WIDTHS) + 1):
            mark_heading(sheet.cell(top, column))
        top += len(table) + 1


def _tables(entwurf: Entwurf, zeichen: str) -> Iterator[_Table]:
    anfrage = entwurf.anfrage
    yield [
        ["Interne Kalkulation, nicht für Kunden"],
        ["Unser Zeichen", zeichen],
        ["Kunde", anfrage.gruppe or anfrage.name],
        ["Reiseziel", anfrage.ziel],
        ["Anreise", anfrage.anreise],
        ["Abreise", anfrage.abreise],
    ]
    yield [
        ["Leistung", "Status", "Lieferant", "Art", "Im Preis"],
        *(
            [p.bezeichnung, status(p), p.lieferant, ARTEN[p.art], _im_preis(p)]
            for p in entwurf.positionen
        ),
    ]
    if entwurf.preis:
        preis, names = entwurf.preis, {p.id: p.bezeichnung for p in entwurf.positionen}
        if preis.pro_person:
            yield from _figures(preis, "Preis" if entwurf.vollstaendig else "Teilpreis")
        for kind, prices in (("Teilgruppe", preis.teilgruppen), ("Option", preis.optionen)):
            for each in prices:
                yield from _apart(each, f"{kind}: {names[each.position]}")
        if preis.kinder:
            yield [
                ["Kinder", "Anzahl", "Pro Person"],
                *(
                    (f"{k.von} bis {k.bis} Jahre", k.anzahl, _Figure(k.pro_person))
                    for k in preis.kinder
                ),
            ]
        if preis.endbetrag != preis.gesamt:
            yield [["Mit Kindern und Teilgruppen"], ["Endbetrag", _Figure(preis.endbetrag)]]
    else:
        yield [["Es gibt noch keinen Preis."]]


def _im_preis(position: Position) -> str:
    return "als Option" if position.optional else "ja" if position.im_preis else "nein"


def _einkauf(zeilen: Sequence[Zeile], titel: str) -> _Table:
    rows: _Table = [
        [z.bezeichnung, z.menge, _Figure(z.einzelpreis, "#,##0.00"), z.waehrung, _Figure(z.summe)]
        for z in zeilen
    ]
    return [[titel, "Menge", "Einzelpreis", "Währung", "Summe"], *rows]


def _apart(preis: Nebenpreis, titel: str) -> Iterator[_Table]:
    yield [
        *_einkauf(preis.zeilen, titel),
        ["Personen", preis.personen],
        ["Pro Person", _Figure(preis.pro_person)],
        ["Gesamt", _Figure(preis.gesamt)],
        ["Margensteuer (§ 25 UStG)", _Figure(preis.steuer)],
        ["Marge nach Steuer", _Figure(preis.marge)],
    ]


def _figures(preis: Preis, titel: str) -> Iterator[_Table]:
    yield _einkauf(preis.zeilen, "Einkauf, brutto")
    yield [
        [titel],
        ["Zahlende Personen", preis.zahlende],
        ["Freiplätze", preis.freiplaetze],
        ["Einzelzimmer", preis.einzelzimmer],
        ["Pro Person", _Figure(preis.pro_person)],
        ["Einzelzimmerzuschlag", _Figure(preis.ez_zuschlag)],
        ["Gesamt", _Figure(preis.gesamt)],
        ["Kosten", _Figure(preis.kosten)],
        ["Anteil der Kosten in der EU", _Figure(preis.eu_anteil, "0.00%")],
        ["Margensteuer (§ 25 UStG)", _Figure(preis.steuer)],
        ["Marge nach Steuer", _Figure(preis.marge)],
        [
            "Marge als Anteil am Umsatz",
            _Figure(round(preis.marge / (preis.kosten + preis.steuer + preis.marge), 4), "0.00%"),
        ],
    ]
    yield [
        ["Staffel: Zahlende von", "bis", "Pro Person"],
        *((s.von, s.bis, _Figure(s.pro_person)) for s in preis.staffeln),
    ]
