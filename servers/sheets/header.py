"""Finding the header row, and which column is which."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

from servers.common.cells import Cell, Grid, Number, fold
from servers.common.values import Notation, split_currency
from servers.sheets.schema import HEADER_WITHIN, Fault, Faults


@dataclass(frozen=True)
class Column:
    field: str
    name: str
    parse: Callable[[Cell, Notation], Any]
    """Gets only filled cells. Raises a `ValueError` whose text is the cause."""
    synonyms: str = ""
    """Other names, separated by commas."""
    required: bool = False
    likeness: float = 0.8
    """An unknown title at least this like the name counts as a misspelling. At 1, none does."""


class Place(NamedTuple):
    column: Column
    position: int
    currency: str | None
    """As in „Preis in CHF“."""


class Header:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = columns
        self._names = {
            fold(name): column
            for column in columns
            for name in (column.name, *column.synonyms.split(","))
            if name
        }

    def score(self, cells: Sequence[Cell]) -> int:
        """How many of our columns a row names."""
        return len({place.column for place in self._places(cells)})

    def find(self, grid: Grid) -> tuple[int, list[Place]] | None:
        """The header's index in the grid and its columns, or None if this is some other table."""
        scores = [self.score(cells) for _, cells in grid.rows[:HEADER_WITHIN]]
        if max(scores, default=0) < sum(c.required for c in self._columns) / 2:
            return None
        faults = Faults()
        # The first complete header counts, or the rows above a later, wider one would be lost.
        for index in range(len(scores)):
            if not self._missing(self._places(grid.rows[index][1])):
                break
        else:
            index = scores.index(max(scores))
        number, cells = grid.rows[index]
        places = self._places(cells)
        for name, cause in self._objections(cells, places):
            faults.add(Fault(number, name, cause, grid.name))
        faults.check()
        return index, places

    def _places(self, cells: Sequence[Cell]) -> list[Place]:
        places = []
        for position, cell in enumerate(cells):
            if isinstance(cell, str) and len(cell) < 100:
                title, currency = split_currency(cell)
                if column := self._names.get(fold(title)):
                    places.append(Place(column, position, currency))
        return places

    def _missing(self, places: list[Place]) -> list[Column]:
        found = {place.column for place in places}
        return [column for column in self._columns if column.required and column not in found]

    def _objections(self, cells: Sequence[Cell], places: list[Place]) -> list[tuple[str, str]]:
        objections = []
        seen: dict[Column, int] = {}
        for column, position, _ in places:
            if (first := seen.setdefault(column, position)) != position:
                both = " und ".join(f"„{_shown(cells[p])}“" for p in (first, position))
                objections.append((column.name, f"Die Spalte kommt doppelt vor, als {both}."))
        # Other columns are ignored, but not one that may be ours misspelt or with another meaning.
        absent = {fold(c.name): c for c in self._columns if c not in seen and c.likeness < 1}
        known = {place.position for place in places}
        for position, cell in enumerate(cells):
            if position not in known and isinstance(cell, str):
                title = fold(cell[:100])
                similar = [name for name in absent if len(name) > 4 and name in title]
                close = [n for n in absent if get_close_matches(title, [n], 1, absent[n].likeness)]
                for name in similar[:1] or get_close_matches(title, close, 1, 0):
                    cause = f"Die Spalte ist unbekannt. Ist „{absent[name].name}“ gemeint?"
                    objections.append((_shown(cell), f"{cause} Bitte umbenennen."))
        return objections + [(c.name, "Die Spalte fehlt.") for c in self._missing(places)]


def others(cells: Sequence[Cell], places: list[Place]) -> list[str]:
    """The titles in a header that name none of our columns."""
    known = {place.position for place in places}
    titles = (cell.value if isinstance(cell, Number) else cell for cell in cells)
    return [_shown(str(t)) for at, t in enumerate(titles) if at not in known and str(t).strip()]


def _shown(cell: Cell) -> str:
    return " ".join(str(cell).split())[:40]
