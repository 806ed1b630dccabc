"""From a file's bytes to rows of typed values."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from servers.common.cells import Cell, Grid, Unreadable
from servers.common.text import normalise
from servers.common.values import Notation, hints_foreign, learn_notation
from servers.sheets.delimited import read_delimited
from servers.sheets.header import Column, Header, Place, others
from servers.sheets.schema import MAX_BYTES, MAX_ROWS, TOO_LONG, Fault, Faults, refusal

_BLANK = frozenset(("", "-", "–", "—", "n/a", "k.a.", "k. a."))
_NOTE = re.compile(
    r"\s*([#*]|(stand|hinweise?|quelle|alle preise|alle angaben|summe|gesamt|total)\b)", re.I
)
_MAX_CELL = 2000
FORMULA = re.compile(r"'*[=+@-]")
"""Text that a spreadsheet would run, with any apostrophes that keep it from doing so."""


class Row(NamedTuple):
    sheet: str
    number: int
    values: dict[str, Any]
    """By `Column.field`. An empty cell has no entry."""

    def fault(self, column: str, cause: str) -> Fault:
        return Fault(self.number, column, cause, self.sheet)


def read_table(
    data: bytes, columns: Sequence[Column], faults: Faults, unused: list[str] | None = None
) -> Iterator[Row]:
    """The sound rows of every sheet with these columns. The others end up in `faults`.

    `unused` gets the titles of the columns that are none of these.
    """
    header = Header(columns)
    tables = [(grid, found) for grid in _grids(data, header) if (found := header.find(grid))]
    if not tables:
        names = ", ".join(column.name for column in columns if column.required)
        raise refusal(f"Die Kopfzeile fehlt. Sie braucht die Spalten {names}.")
    if sum(len(grid.rows) - index - 1 for grid, (index, _) in tables) > MAX_ROWS:
        raise refusal(TOO_LONG)
    empty = True
    for grid, (index, places) in tables:
        if unused is not None:
            unused += [
                title for title in others(grid.rows[index][1], places) if title not in unused
            ]
        for row in _rows(grid, index, places, faults):
            empty = False
            yield row
    if empty:
        faults.check()
        raise refusal("Die Tabelle hat unter der Kopfzeile keine Zeilen.")


def _grids(data: bytes, header: Header) -> list[Grid]:
    if len(data) > MAX_BYTES:
        raise refusal(f"Die Datei ist größer als {MAX_BYTES >> 20} MB. Bitte aufteilen.")
    if not data.strip():
        raise refusal("Die Datei ist leer.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise refusal(
            "Die Datei ist eine .xls-Datei oder hat ein Kennwort. "
            "Bitte ohne Kennwort als .xlsx oder .csv speichern."
        )
    if data.startswith(b"PK\x03\x04"):
        from servers.sheets.xlsx import read_xlsx

        return read_xlsx(data)
    return [read_delimited(data, header.score)]


def _rows(grid: Grid, index: int, places: list[Place], faults: Faults) -> Iterator[Row]:
    titles = grid.rows[index][1]
    remarks, body = grid.rows[:index], []
    for row in grid.rows[index + 1 :]:
        if _is_note(row[1]):
            remarks.append(row)
        elif row[1] != titles:
            body.append(row)
    notation = learn_notation(
        {cells[p] for _, cells in body for _, p, _ in places if p < len(cells)}
    )
    foreign = any(hints_foreign(cell) for _, cells in remarks for cell in cells)
    readers = [
        (column, position, _reader(column, notation._replace(currency=currency, foreign=foreign)))
        for column, position, currency in places
    ]
    for number, cells in body:
        if grid.delimited and any(cells[len(titles) :]):
            cause = "Die Zeile hat mehr Zellen als die Kopfzeile. Steht ein Trennzeichen im Text?"
            faults.add(Fault(number, None, cause, grid.name))
            continue
        values, sound = {}, True
        for column, position, read in readers:
            try:
                value = read(cells[position] if position < len(cells) else "")
            except ValueError as error:
                faults.add(Fault(number, column.name, str(error), grid.name))
                sound = False
            else:
                if value is not None:
                    values[column.field] = value
        if sound:
            yield Row(grid.name, number, values)


def _is_note(cells: list[Cell]) -> bool:
    """A footnote or a sum. Any other half-filled row is a fault, since it may be a rate."""
    first = next(cell for cell in cells if cell)
    if not (isinstance(first, str) and _NOTE.match(first)):
        return False
    return sum(isinstance(cell, str) and any(map(str.isalpha, cell)) for cell in cells) <= 2


def _reader(column: Column, notation: Notation) -> Callable[[Cell], Any]:
    @lru_cache(maxsize=2**14)
    def read(cell: Cell) -> Any:
        if isinstance(cell, Unreadable):
            raise ValueError(cell.cause)
        if isinstance(cell, str):
            if len(cell) > _MAX_CELL:
                raise ValueError("Der Text ist zu lang.")
            cell = " ".join(normalise(cell).split())
            if cell.startswith("'") and FORMULA.match(cell):
                cell = cell[1:]
            if cell.lower() in _BLANK:
                if column.required:
                    raise ValueError("Die Angabe fehlt.")
                return None
        return column.parse(cell, notation)

    return read
