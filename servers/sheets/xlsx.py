"""A workbook's visible sheets, streamed from its XML.

openpyxl's streaming mode takes a formula that was never calculated, and the lower cells of a
merged range, for empty cells. That would silently drop an allotment or a supplement.
"""

import io
import posixpath
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from xml.parsers import expat

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from servers.common.cells import Cell, Grid, Number, Unreadable
from servers.sheets.schema import HEADER_WITHIN, MAX_COLUMNS, MAX_ROWS, TOO_LONG, refusal

MAX_UNPACKED = 128 * 2**20

_Attributes = dict[str, str]
_LIMIT = MAX_ROWS + HEADER_WITHIN
_MAX_ELEMENTS = 200_000
_LONGEST_TEXT = 32_767  # that Excel allows in a cell
_LAST_SERIAL = 2_958_466
_UNCALCULATED = Unreadable("Die Formel hat kein Ergebnis. Bitte in Excel öffnen und speichern.")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    ArithmeticError,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
)
_LOCAL_DATES = {*range(27, 37), *range(50, 59)}
# These built-in formats show the currency of whichever computer opens the file.
_LOCAL_MONEY = {*range(5, 9), 42, 44}


def read_xlsx(data: bytes) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than an entry declares.
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise refusal(f"Die Arbeitsmappe ist entpackt größer als {MAX_UNPACKED >> 20} MB.")
            if "xl/workbook.xml" not in archive.namelist():
                raise refusal("Das ist keine xlsx-Datei. Bitte als .xlsx oder .csv speichern.")
            return _read(archive)
    except _DAMAGE:
        raise refusal("Die Arbeitsmappe ist beschädigt. Bitte neu speichern.") from None


def _read(archive: zipfile.ZipFile) -> list[Grid]:
    book = _elements(archive, "xl/workbook.xml")
    links = [a for name, a in _elements(archive, "xl/_rels/workbook.xml.rels") if "Id" in a]
    paths = {a["Id"]: posixpath.normpath(posixpath.join("/xl", a["Target"]))[1:] for a in links}
    parts = {posixpath.basename(a["Type"]): paths[a["Id"]] for a in links}
    sheets = {
        paths[next(value for key, value in a.items() if key.endswith(":id"))]: a["name"]
        for name, a in book
        if name == "sheet" and a.get("state", "visible") == "visible"
    }
    if sum(_filled_rows(archive, path) for path in sheets) > _LIMIT:
        raise refusal(TOO_LONG)
    reader = _Reader(
        _formats(archive, parts["styles"]) if "styles" in parts else [],
        MAC_EPOCH if any(a.get("date1904") in ("1", "true") for _, a in book) else WINDOWS_EPOCH,
    )
    if "sharedStrings" in parts:
        reader.read(archive, parts["sharedStrings"])
    return [
        Grid(name if len(sheets) > 1 else "", reader.read(archive, path), delimited=False)
        for path, name in sheets.items()
    ]


def _filled_rows(archive: zipfile.ZipFile, path: str) -> int:
    """A lower bound, taken without parsing so that an overlong sheet is refused at once."""
    count = 0
    with archive.open(path) as part:
        while chunk := part.read(2**20):
            count += sum(b"</v>" in row or b"</t>" in row for row in chunk.split(b"</row>")[:-1])
    return count


def _parse(
    archive: zipfile.ZipFile,
    path: str,
    start: Callable[[str, _Attributes], None],
    end: Callable[[str], None] | None = None,
    text: Callable[[str], None] | None = None,
) -> None:
    def doctype(*_: object) -> None:
        raise ValueError("entities could expand past every limit")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = doctype
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = text
    with archive.open(path) as part:
        while chunk := part.read(2**20):
            parser.Parse(chunk)
        parser.Parse(b"", True)


def _elements(archive: zipfile.ZipFile, path: str) -> list[tuple[str, _Attributes]]:
    found: list[tuple[str, _Attributes]] = []

    def start(name: str, attributes: _Attributes) -> None:
        found.append((_local(name), attributes))
        if len(found) > _MAX_ELEMENTS:
            raise refusal("Die Arbeitsmappe hat zu viele Formate. Bitte als .csv speichern.")

    _parse(archive, path, start)
    return found


def _formats(archive: zipfile.ZipFile, path: str) -> list[str]:
    """The number format of each cell style."""
    codes = BUILTIN_FORMATS | dict.fromkeys(_LOCAL_MONEY, "0.00")
    codes |= dict.fromkeys(_LOCAL_DATES, "yyyy-mm-dd")
    formats: list[str] = []
    section = ""
    for name, attributes in _elements(archive, path):
        if name in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = name
        elif (section, name) == ("numFmts", "numFmt"):
            codes[int(attributes["numFmtId"])] = attributes["formatCode"]
        elif (section, name) == ("cellXfs", "xf"):
            formats.append(codes.get(int(attributes.get("numFmtId", 0)), "General"))
    return formats


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    return name.rpartition(":")[2]


class _Reader:
    """Reads the shared strings, then the sheets that refer to them."""

    def __init__(self, formats: list[str], epoch: datetime) -> None:
        self._formats = formats or ["General"]
        self._epoch = epoch
        self._strings: list[str] = []
        self._value = lru_cache(maxsize=2**14)(self._convert)
        self._rows: list[tuple[int, list[Cell]]] = []
        self._cells: list[Cell] = []
        self._attributes: _Attributes = {}
        self._text = ""
        self._number = self._column = self._filled = self._merged = 0
        self._listening = self._formula = self._phonetic = False

    def read(self, archive: zipfile.ZipFile, path: str) -> list[tuple[int, list[Cell]]]:
        self._rows, self._number = [], 0
        _parse(archive, path, self._start, self._end, self._characters)
        return self._rows

    def _start(self, name: str, attributes: _Attributes) -> None:
        match _local(name):
            case "c":
                letters = attributes.get("r", "").rstrip("0123456789")
                self._column = column_index_from_string(letters) if letters else self._column + 1
                self._attributes, self._text, self._formula = attributes, "", False
            case "v" | "t":
                self._listening = not self._phonetic
            case "row":
                self._number = int(attributes.get("r", self._number + 1))
                self._cells, self._column = [], 0
            case "si":
                self._text = ""
            case "f":
                self._formula = True
            case "rPh":
                self._phonetic = True
            case "mergeCell":
                self._merge(attributes["ref"])

    def _characters(self, text: str) -> None:
        if self._listening and len(self._text) <= _LONGEST_TEXT:
            self._text += text

    def _end(self, name: str) -> None:
        self._listening = False
        match _local(name):
            case "c" if self._column <= MAX_COLUMNS:
                kind = self._attributes.get("t", "n")
                if self._text:
                    cell = self._value(self._text, kind, self._attributes.get("s", "0"))
                    _put(self._cells, self._column, cell)
                elif self._formula and kind != "str":
                    _put(self._cells, self._column, _UNCALCULATED)
            case "row" if any(not isinstance(c, str) or c.strip() for c in self._cells):
                self._rows.append((self._number, self._cells))
                self._filled += 1
                if self._filled > _LIMIT:
                    raise refusal(TOO_LONG)
            case "si":
                self._strings.append(unescape(self._text))
                if len(self._strings) > _LIMIT * 10:
                    raise refusal("Die Arbeitsmappe enthält zu viele Texte. Bitte aufteilen.")
            case "rPh":
                self._phonetic = False

    def _convert(self, text: str, kind: str, style: str) -> Cell:
        match kind:
            case "s":
                return self._strings[int(text)]
            case "inlineStr" | "str":
                return unescape(text)
            case "b":
                return "ja" if text in ("1", "true") else "nein"
            case "e":
                return Unreadable(f"Die Zelle zeigt den Fehler {text[:20]}.")
            case "d":
                return date.fromisoformat(text[:10])
        code, number = self._formats[int(style)], float(text)
        moment = from_excel(number, self._epoch) if 1 <= number < _LAST_SERIAL else None
        day = moment.date() if isinstance(moment, datetime) else None
        if is_date_format(code):
            return day or Unreadable("Die Zelle ist als Datum formatiert, enthält aber keines.")
        # Excel calculates with 15 digits; the rest is the noise of binary fractions.
        value = Decimal(f"{number:.15g}")
        return Number(value, code, day if day and day.year // 100 == 20 else None)

    def _merge(self, reference: str) -> None:
        """A value merged downwards holds for each of its rows. One merged sideways is a title."""
        first, _, last = reference.partition(":")
        (top, column), (bottom, _) = map(coordinate_to_tuple, (first, last or first))
        start, stop = (bisect_left(self._rows, n, key=lambda r: r[0]) for n in (top, bottom + 1))
        self._merged += stop - start
        if self._merged > _LIMIT * MAX_COLUMNS:
            raise ValueError("merged ranges overlap")
        if start < stop and self._rows[start][0] == top and column <= len(self._rows[start][1]):
            for _, cells in self._rows[start + 1 : stop]:
                _put(cells, column, self._rows[start][1][column - 1])


def _put(cells: list[Cell], column: int, cell: Cell) -> None:
    if len(cells) < column:
        cells.extend([""] * (column - len(cells)))
    cells[column - 1] = cell
