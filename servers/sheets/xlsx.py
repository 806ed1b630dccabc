"""A workbook's visible sheets, as openpyxl's readers give them row by row.

`load_workbook` would not do. It tells a formula from its result only by loading twice, and
finds merged cells only with every cell in memory.
"""

import io
from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.strings import read_string_table
from openpyxl.reader.workbook import WorkbookParser
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser

from servers.common.cells import Cell, Grid, Number, Unreadable
from servers.common.errors import InputError
from servers.common.package import Package
from servers.sheets.schema import HEADER_WITHIN, MAX_COLUMNS, MAX_ROWS, TOO_LONG, refusal

MAX_UNPACKED = 128 * 2**20

_Rows = list[tuple[int, list[Cell]]]
_LIMIT = MAX_ROWS + HEADER_WITHIN
_MAX_ELEMENTS = 200_000
_LAST_SERIAL = 2_958_466
_UNCALCULATED = Unreadable(
    "Die Formel hat kein berechnetes Ergebnis. Bitte in Excel öffnen und speichern."
)
_CODES = (
    BUILTIN_FORMATS
    # These built-in formats show the currency of whichever computer opens the file.
    | dict.fromkeys((*range(5, 9), 42, 44), "0.00")
    | dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd")
)


def read_xlsx(data: bytes) -> list[Grid]:
    try:
        with Package(data, MAX_UNPACKED, _MAX_ELEMENTS) as package:
            return _Workbook(package).grids()
    except InputError as error:
        raise refusal(str(error)) from None
    except Exception:  # On a damaged file, openpyxl raises nearly anything.
        raise refusal("Die Arbeitsmappe ist beschädigt. Bitte neu speichern.") from None


class _Workbook:
    def __init__(self, package: Package) -> None:
        path = _parts(package, "_rels/.rels").get("officeDocument", "xl/workbook.xml")
        root = fromstring(package.read(path)) if path in package and path[-4:] != ".bin" else None
        if root is None or not root.tag.endswith("}workbook"):
            raise InputError("Das ist keine xlsx-Datei. Bitte als .xlsx oder .csv speichern.")
        # openpyxl takes this flag for set when it is absent.
        flags = (each.get("fullCalcOnLoad") for each in root.iterfind("{*}calcPr"))
        self._never_calculated = next(flags, None) in ("1", "true")
        self._package, self._book = package, WorkbookParser(package, path, keep_links=False)
        self._book.parse()
        parts = _parts(package, get_rels_path(path))  # type: ignore[no-untyped-call]
        self._formats = _formats(package.read(parts["styles"])) if "styles" in parts else []
        self._strings = (
            read_string_table(io.BytesIO(package.read(parts["sharedStrings"])))
            if "sharedStrings" in parts
            else []
        )
        self._value = lru_cache(maxsize=2**14)(self._convert)
        self._filled = self._merged = 0

    def grids(self) -> list[Grid]:
        sheets = {
            link.target: sheet.name
            for sheet, link in self._book.find_sheets()
            if sheet.state == "visible"
        }
        if sum(_filled_rows(self._package, path) for path in sheets) > _LIMIT:
            raise InputError(TOO_LONG)
        return [
            Grid(name if len(sheets) > 1 else "", self._rows(path), delimited=False)
            for path, name in sheets.items()
        ]

    def _rows(self, path: str) -> _Rows:
        parser: Any = WorkSheetParser(io.BytesIO(), self._strings, data_only=True)
        rows: _Rows = []
        for _, element in iterparse(io.BytesIO(self._package.read(path))):
            if element.tag == ROW_TAG:
                number, parsed = parser.parse_row(element)
                cells: list[Cell] = []
                for column, cell in self._cells(element, parsed):
                    _put(cells, column, cell)
                if any(not isinstance(cell, str) or cell.strip() for cell in cells):
                    rows.append((number, cells))
                    self._filled += 1
                if self._filled > _LIMIT:
                    raise InputError(TOO_LONG)
                element.clear()
                parser.row_dimensions.clear()
            elif element.tag.endswith("}mergeCell"):
                self._merge(rows, element.attrib["ref"])
        return rows

    def _cells(self, row: Element, parsed: list[Any]) -> Iterator[tuple[int, Cell]]:
        for element, cell in zip(row, parsed, strict=True):
            value, kind, column = cell["value"], cell["data_type"], cell["column"]
            if column > MAX_COLUMNS:
                continue
            if not value and element.find(FORMULA_TAG) is not None:
                # A program that cannot calculate writes no result, or 0 and asks Excel to do it.
                if self._never_calculated or (value is None and kind != "str"):
                    yield column, _UNCALCULATED
                    continue
            elif value is None and (text := "".join(element.itertext()).strip()):
                value, kind = text, "s"  # it stands in another element than its type says
            if value is not None:
                yield column, self._value(value, kind, cell["style_id"] or 0)

    def _convert(self, value: Any, kind: str, style: int) -> Cell:
        match kind:
            case "s":
                return unescape(value)
            case "b":
                return "ja" if value else "nein"
            case "e":
                return Unreadable(f"Die Zelle zeigt den Fehler {value[:20]}.")
            case "d" if isinstance(value, date):
                return date(value.year, value.month, value.day)
            case "d":
                return str(value)
        code = self._formats[style] if style < len(self._formats) else "General"
        moment = from_excel(value, self._book.wb.epoch) if 1 <= value < _LAST_SERIAL else None
        day = moment.date() if isinstance(moment, datetime) else None
        if is_date_format(code):
            return day or Unreadable("Die Zelle ist als Datum formatiert, enthält aber keines.")
        # Excel calculates with 15 digits; the rest is the noise of binary fractions.
        return Number(
            Decimal(f"{value:.15g}"), code, day if day and day.year // 100 == 20 else None
        )

    def _merge(self, rows: _Rows, reference: str) -> None:
        """A value merged downwards holds for each of its rows. One merged sideways is a title."""
        first, _, last = reference.partition(":")
        (top, column), (bottom, _) = map(coordinate_to_tuple, (first, last or first))
        start, stop = (bisect_left(rows, n, key=lambda row: row[0]) for n in (top, bottom + 1))
        self._merged += stop - start
        if self._merged > _LIMIT * MAX_COLUMNS:
            raise ValueError("merged ranges overlap")
        if start < stop and rows[start][0] == top and column <= len(rows[start][1]):
            for _, cells in rows[start + 1 : stop]:
                _put(cells, column, rows[start][1][column - 1])


def _parts(package: Package, path: str) -> dict[str, str]:
    links = get_dependents(package, path) if path in package else []
    return {link.Type.rpartition("/")[2]: link.target for link in links}


def _filled_rows(package: Package, path: str) -> int:
    """A lower bound, taken without parsing so that an overlong sheet is refused at once."""
    count = 0
    with package.open(path) as part:
        while chunk := part.read(2**20):
            count += sum(b"</v>" in row or b"</t>" in row for row in chunk.split(b"</row>")[:-1])
    return count


def _formats(styles: bytes) -> list[str]:
    """The number format of each cell style. openpyxl would refuse the file for one odd font."""
    root = fromstring(styles)
    codes = _CODES | {
        int(each.attrib["numFmtId"]): each.attrib["formatCode"]
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (int(each.get("numFmtId", 0)) for each in root.iterfind("{*}cellXfs/{*}xf"))
    return [codes.get(number, "General") for number in used]


def _put(cells: list[Cell], column: int, cell: Cell) -> None:
    cells.extend([""] * (column - len(cells)))
    cells[column - 1] = cell
