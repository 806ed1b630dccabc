"""The cells that CSV and xlsx are read into, and a spelling in which their words compare."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_NOISE = re.compile(r"[\W_]+")


class Number(NamedTuple):
    """A workbook's number. Its format may name a currency or hide decimals."""

    value: Decimal
    format: str
    day: date | None = None
    """What it stands for if it is a date of this century that has lost its format."""


class Unreadable(NamedTuple):
    """A workbook's cell that holds no value. It matters only in a column that we read."""

    cause: str


Cell = str | date | Number | Unreadable


class Grid(NamedTuple):
    name: str
    rows: list[tuple[int, list[Cell]]]
    """Each with its number, and without the empty ones."""
    delimited: bool
    """In such text, a stray separator shifts the cells after it."""


@lru_cache(maxsize=4096)
def fold(words: str) -> str:
    """Only the letters and digits, so that „Gültig von:“ and „GUELTIG_VON“ compare equal."""
    spelled = unicodedata.normalize("NFC", words).casefold().translate(_UMLAUTS)
    return _NOISE.sub("", unicodedata.normalize("NFKD", spelled))
