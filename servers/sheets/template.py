"""A sheet to fill in, as German Excel opens it."""

import csv
import io
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from servers.common.errors import InputError
from servers.sheets.header import Column

Value = str | int | Decimal | date | None


def write_template(
    suffix: str, columns: Sequence[Column], examples: Sequence[Mapping[str, Value]]
) -> bytes:
    """`suffix` is .csv or .xlsx. The examples go by `Column.field`."""
    rows: list[list[Value]] = [[column.name for column in columns]]
    rows += [[example.get(column.field) for column in columns] for example in examples]
    match suffix.lower().removeprefix("."):
        case "csv":
            return _csv(rows)
        case "xlsx":
            return _xlsx(rows)
    raise InputError("Die Vorlage gibt es als .csv oder .xlsx.")


def _csv(rows: list[list[Value]]) -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter=";").writerows([_german(value) for value in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _german(value: Value) -> str:
    if isinstance(value, date):
        return f"{value:%d.%m.%Y}"
    return str(value).replace(".", ",") if isinstance(value, Decimal) else str(value or "")


def _xlsx(rows: list[list[Value]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Vorlage", "A2"
    for column, values in enumerate(zip(*rows, strict=True), 1):
        width = max(len(_german(value)) for value in values) + 3
        sheet.column_dimensions[get_column_letter(column)].width = width
        for row, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            if row == 1:
                cell.font = Font(bold=True)
            elif isinstance(value, date | Decimal):
                cell.number_format = "DD.MM.YYYY" if isinstance(value, date) else "#,##0.00"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
