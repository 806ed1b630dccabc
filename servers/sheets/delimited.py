"""CSV, whatever its encoding and separator."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from servers.common.cells import Cell, Grid
from servers.common.errors import InputError
from servers.common.text import decode
from servers.sheets.schema import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    MAX_ROWS,
    TOO_LONG,
    SheetError,
    refusal,
)

_SEPARATORS = ";,\t|"
_HINT = re.compile(r'"?sep=(.)"?[;,\t ]*\n', re.IGNORECASE)
_MAX_LINE = 100_000
_MAX_LINES = 2**20  # as many as Excel can save, empty ones included


def read_delimited(data: bytes, score: Callable[[Sequence[Cell]], int]) -> Grid:
    """`score` says how much a row looks like the header, which settles the separator."""
    try:
        text = decode(data)
    except InputError:
        raise refusal("Die Datei enthält Binärdaten und ist weder CSV noch xlsx.") from None
    separators = _SEPARATORS
    if hint := _HINT.match(text):
        separators, text = hint[1] + separators, text[hint.end() :]

    def best_row(separator: str) -> int:
        best = 0
        with suppress(SheetError):
            for _, cells in islice(_rows(text[:_MAX_LINE], separator), HEADER_WITHIN):
                best = max(best, score(cells))
        return best

    limit = MAX_ROWS + HEADER_WITHIN
    rows = list(islice(_rows(text, max(separators, key=best_row)), limit + 1))
    if len(rows) > limit:
        raise refusal(TOO_LONG)
    return Grid("", rows, delimited=True)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[Cell]]]:
    # Strict, or a quotation mark that is never closed would swallow the rows after it.
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    shared: dict[str, str] = {}
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                yield number, [shared.setdefault(cell, cell) for cell in cells[:MAX_COLUMNS]]
    except csv.Error:
        cause = "Ein Anführungszeichen ist nicht geschlossen oder steht mitten in einer Zelle."
        raise refusal(cause, number + 1) from None


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text), 1):
        if number > _MAX_LINES:
            raise refusal(TOO_LONG)
        if len(line) > _MAX_LINE:
            raise refusal("Die Zeile ist zu lang für eine Tabelle.", number)
        yield line
