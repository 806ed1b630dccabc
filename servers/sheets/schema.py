"""What callers know of a sheet: its limits, and the faults that it is refused with."""

from dataclasses import dataclass

from servers.common.errors import InputError

MAX_BYTES = 32 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 100
HEADER_WITHIN = 50
"""The header is one of this many first rows that are not empty."""
TOO_LONG = f"Die Tabelle hat mehr als {MAX_ROWS:_} Zeilen. Bitte aufteilen.".replace("_", ".")
_MAX_FAULTS = 50


@dataclass(frozen=True)
class Fault:
    """`row` counts as a spreadsheet shows it, and is None if the whole file is at fault."""

    row: int | None
    column: str | None
    cause: str
    sheet: str = ""
    """Set if the workbook has several."""

    def __str__(self) -> str:
        place = (
            self.sheet and f"Blatt „{self.sheet}“",
            self.row and f"Zeile {self.row}",
            self.column and f"Spalte „{self.column}“",
        )
        return f"{', '.join(part for part in place if part)}: {self.cause}".removeprefix(": ")


class SheetError(InputError):
    """`faults` holds the first few; the message counts them all."""

    def __init__(self, faults: list[Fault], total: int = 1) -> None:
        more = {1: "", 2: " (1 weiterer Fehler)"}.get(total, f" ({total - 1} weitere Fehler)")
        super().__init__(f"{faults[0]}{more}")
        self.faults = faults


class Faults:
    """Collects faults, so that one attempt shows the user all there is to correct."""

    def __init__(self) -> None:
        self._first: list[Fault] = []
        self._total = 0

    def add(self, fault: Fault) -> None:
        self._total += 1
        if self._total <= _MAX_FAULTS:
            self._first.append(fault)

    def check(self) -> None:
        if self._first:
            raise SheetError(sorted(self._first, key=lambda f: (f.sheet, f.row or 0)), self._total)


def refusal(cause: str, row: int | None = None) -> SheetError:
    return SheetError([Fault(row, None, cause)])
