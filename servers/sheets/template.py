"""Writing a sheet that German Excel opens, and that reads again as it was."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from servers.common.errors import InputError
from servers.sheets.header import Column
from servers.sheets.table import FORMULA

Value = str | int | Decimal | date | None
_WIDEST = 60


def write_template(
    suffix: str, columns: Sequence[Column], examples: Iterable[Mapping[str, Value]]
) -> bytes:
    """`suffix` is .csv or .xlsx. The rows go by `Column.field`."""
    rows: list[list[Value]] = [[column.name for column in columns]]
    rows += [[_guarded(example.get(column.field)) for column in columns] for example in examples]
    match suffix.lower().removeprefix("."):
        case "csv":
            return _csv(rows)
        case "xlsx":
            return _xlsx(rows)
    raise InputError("Die Tabelle gibt es als .csv oder .xlsx.")


def german(value: Value) -> str:
    if isinstance(value, date):
        return f"{value:%d.%m.%Y}"
    if isinstance(value, Decimal):
        return str(value).replace(".", ",")
    return "" if value is None else str(value)


def _guarded(value: Value) -> Value:
    """An apostrophe keeps a spreadsheet from running a supplier's text. Reading removes it."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _csv(rows: list[list[Value]]) -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter=";").writerows([german(value) for value in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _xlsx(rows: list[list[Value]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Tabelle")
    sheet.freeze_panes = "A2"
    for column, values in enumerate(zip(*rows[:1000], strict=True), 1):
        width = max(len(german(value)) for value in values) + 3
        sheet.column_dimensions[get_column_letter(column)].width = min(width, _WIDEST)

    def cell(value: Value, title: bool) -> object:
        if not (title or isinstance(value, date | Decimal) or str(value).startswith("#")):
            return None if value == "" else value
        styled = WriteOnlyCell(sheet)
        styled.value = value
        if isinstance(value, str):
            styled.data_type, styled.font = "s", Font(bold=title)  # „#N/A“ would be an error
        else:
            styled.number_format = "DD.MM.YYYY" if isinstance(value, date) else "#,##0.00"
        return styled

    for number, row in enumerate(rows):
        sheet.append([cell(value, not number) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
