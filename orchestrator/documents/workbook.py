"""What the costing and the rooming list share. openpyxl is slow to import, so that waits."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell.cell import Cell, MergedCell
    from openpyxl.worksheet.worksheet import Worksheet


def empty_book() -> "Workbook":
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    return book


def add_sheet(book: "Workbook", title: str, widths: Iterable[int]) -> "Worksheet":
    """It prints one page wide."""
    from openpyxl.utils import get_column_letter

    sheet: Worksheet = book.create_sheet(title)
    sheet.sheet_properties.pageSetUpPr.fitToPage = True  # type: ignore[union-attr]
    sheet.page_setup.fitToHeight = 0
    for column, width in enumerate(widths, start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    return sheet


def mark_heading(cell: "Cell | MergedCell") -> None:
    from openpyxl.styles import Font, PatternFill

    cell.font = Font(bold=True, color="FFFFFF")
    cell.fill = PatternFill("solid", "12495C")


def put_text(cell: "Cell | MergedCell", text: str) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    cell.value = ILLEGAL_CHARACTERS_RE.sub("", text)
    # The first keeps `=SUM(A1)` text in the file, the second when it is edited.
    cell.data_type, cell.quotePrefix = "s", True


def saved(book: "Workbook") -> bytes:
    book.save(file := io.BytesIO())
    return file.getvalue()
