"""The rooming list: a row for each bed of the room plan, for the group to fill in."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from orchestrator.documents.umfang import teilnehmer
from orchestrator.documents.xlsx import put_text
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
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    haeuser = [
        (each, each.zimmer) for each in entwurf.positionen if each.zimmer and not each.optional
    ]
    for number, (haus, zimmer) in enumerate(haeuser, start=1):
        sheet = book.create_sheet("Zimmerliste" + f" {number}" * (len(haeuser) > 1))
        days = zeitraum(haus.bedarf.anreise, haus.bedarf.abreise)
        group = entwurf.anfrage.gruppe or entwurf.anfrage.name
        heading = [
            f"Zimmerliste: {haus.bezeichnung}, {days}",
            " · ".join(filter(None, (group, zeichen))),
        ]
        heading.append(
            "Bitte je Person eine Zeile ausfüllen. Gleiche Nummer heißt gleiches Zimmer."
        )
        _fill(sheet, heading, list(_beds(zimmer, haus, entwurf)))
    book.save(file := io.BytesIO())
    return file.getvalue()


def _beds(zimmer: Zimmerplan, haus: Position, entwurf: Entwurf) -> Iterator[tuple[int | None, str]]:
    yield from ((n // 2 + 1, "Doppelzimmer") for n in range(2 * zimmer.doppel))
    yield from ((zimmer.doppel + n + 1, "Einzelzimmer") for n in range(zimmer.einzel))
    yield from [(None, "Mehrbettzimmer")] * zimmer.mehrbett
    least, most = teilnehmer(haus, entwurf)
    yield from [(None, "falls mehr mitfahren")] * (most - least)
    yield from [(None, "Fahrer (tragen wir ein)")] * (haus.bedarf.personen - most)


def _fill(sheet: "Worksheet", heading: list[str], beds: list[tuple[int | None, str]]) -> None:
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter

    for row, line in enumerate(heading, start=1):
        put_text(sheet.cell(row, 1), line)
    sheet.cell(1, 1).font = Font(bold=True, size=13)
    line_ = Side("thin", "C5CED1")
    for column, (name, width) in enumerate(_COLUMNS.items(), start=1):
        head = sheet.cell(_HEADER_ROW, column, name)
        head.font, head.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", "12495C")
        sheet.column_dimensions[get_column_letter(column)].width = width
        for row, bed in enumerate(beds, start=_HEADER_ROW + 1):
            cell = sheet.cell(row, column, bed[column - 1] if column <= len(bed) else None)
            cell.border, cell.alignment = Border(line_, line_, line_, line_), Alignment("left")
    sheet.freeze_panes, sheet.print_title_rows = (
        f"A{_HEADER_ROW + 1}",
        f"{_HEADER_ROW}:{_HEADER_ROW}",
    )
    sheet.sheet_properties.pageSetUpPr.fitToPage = True  # type: ignore[union-attr]
    sheet.page_setup.fitToHeight = 0
