"""The rooming list: a row for each bed of the room plan, for the group to fill in."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from orchestrator.documents.umfang import teilnehmer
from orchestrator.documents.workbook import add_sheet, empty_book, mark_heading, put_text, saved
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import zeitraum
from orchestrator.trip.zimmer import Zimmerplan

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

_COLUMNS = {
    "Zimmer": 9,
    "Art": 24,
    "Nachname": 24,
    "Vorname": 20,
    "Alter (Kinder)": 14,
    "Hinweise": 36,
}
_HEADER_ROW = 5


def zimmerliste(entwurf: Entwurf, zeichen: str) -> bytes:
    """A sheet for each house. It names no price."""
    book = empty_book()
    haeuser = [(each, each.zimmer) for each in entwurf.enthalten if each.zimmer]
    for number, (haus, zimmer) in enumerate(haeuser, start=1):
        title = f"Zimmerliste {number}" if len(haeuser) > 1 else "Zimmerliste"
        sheet = add_sheet(book, title, _COLUMNS.values())
        days = zeitraum(haus.bedarf.anreise, haus.bedarf.abreise)
        group = entwurf.anfrage.gruppe or entwurf.anfrage.name
        heading = [
            f"Zimmerliste: {haus.bezeichnung}, {days}",
            " · ".join(filter(None, (group, zeichen))),
            "Bitte je Person eine Zeile ausfüllen. Gleiche Nummer heißt gleiches Zimmer.",
        ]
        _fill(sheet, heading, list(_beds(zimmer, haus, entwurf)))
    return saved(book)


def _beds(zimmer: Zimmerplan, haus: Position, entwurf: Entwurf) -> Iterator[tuple[int | None, str]]:
    yield from ((n // 2 + 1, "Doppelzimmer") for n in range(2 * zimmer.doppel))
    yield from ((zimmer.doppel + n + 1, "Einzelzimmer") for n in range(zimmer.einzel))
    yield from [(None, "Mehrbettzimmer")] * zimmer.mehrbett
    least, most = teilnehmer(haus, entwurf)
    yield from [(None, "falls mehr mitfahren")] * (most - least)
    yield from [(None, "Fahrer (tragen wir ein)")] * (haus.bedarf.personen - most)


def _fill(sheet: "Worksheet", heading: list[str], beds: list[tuple[int | None, str]]) -> None:
    from openpyxl.styles import Alignment, Border, Font, Side

    for row, line in enumerate(heading, start=1):
        put_text(sheet.cell(row, 1), line)
    sheet.cell(1, 1).font = Font(bold=True, size=13)
    thin = Side("thin", "C5CED1")
    for column, name in enumerate(_COLUMNS, start=1):
        mark_heading(sheet.cell(_HEADER_ROW, column, name))
        for row, bed in enumerate(beds, start=_HEADER_ROW + 1):
            cell = sheet.cell(row, column, bed[column - 1] if column <= len(bed) else None)
            cell.border, cell.alignment = Border(thin, thin, thin, thin), Alignment("left")
    sheet.freeze_panes = f"A{_HEADER_ROW + 1}"
    sheet.print_title_rows = f"{_HEADER_ROW}:{_HEADER_ROW}"
