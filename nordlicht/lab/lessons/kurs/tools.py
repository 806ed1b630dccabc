"""The lesson's three tools, for an MCP server."""

import asyncio
import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import Field, validate_call

from orchestrator.knowledge.index import Index
from orchestrator.knowledge.keywords import terms
from servers.common.errors import ErrorClass, InputError, ToolError
from servers.common.tools import ServedTool, reading
from servers.common.wire import Wire

HANDBUCH = Path(__file__).with_name("kurs.md")
MAX_SUMMAND = 100_000
MAX_TEXT = 300
_NOTEN = {
    80: "1,0", 70: "1,3", 65: "1,7", 60: "2,0", 55: "2,3", 50: "2,7",
    47: "3,0", 44: "3,3", 42: "3,7", 40: "4,0", 0: "5,0",
}  # fmt: skip

_Punkte = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=100)]
_Summand = Annotated[
    float, Field(strict=True, allow_inf_nan=False, ge=-MAX_SUMMAND, le=MAX_SUMMAND)
]


class _Punktzahl(Wire):
    punkte: _Punkte


class _Summanden(Wire):
    a: _Summand
    b: _Summand


class _Suchtext(Wire):
    text: str = Field(min_length=1, max_length=MAX_TEXT)


class _Note(Wire):
    note: str


class _Summe(Wire):
    summe: int | float


class _Abschnitt(Wire):
    text: str
    passt: bool
    """The search always gives its best. This says whether that is good enough to answer from."""


class _Treffer(Wire):
    abschnitte: list[_Abschnitt]


@validate_call
def note(punkte: _Punkte) -> str:
    return next(grade for least, grade in _NOTEN.items() if punkte >= least)


def tools(index: Callable[[], Index]) -> list[ServedTool]:
    """`index` is asked for with each search, so a question without one loads no embeddings."""

    async def benote(given: _Punktzahl) -> _Note:
        return _Note(note=note(given.punkte))

    async def addiere(given: _Summanden) -> _Summe:
        summe = Decimal(str(given.a)) + Decimal(str(given.b))  # as floats, 0.1 + 0.2 is not 0.3
        return _Summe(summe=float(summe) if summe % 1 else int(summe))

    def search(text: str) -> _Treffer:
        handbuch = index()
        found = [
            _Abschnitt(text=hit.text, passt=handbuch.may_answer([hit]) or _names(hit.text, text))
            for hit in handbuch.search(text, k=2)
        ]
        return _Treffer(abschnitte=found)

    async def suche(given: _Suchtext) -> _Treffer:
        try:
            return await asyncio.to_thread(search, given.text)
        except InputError as error:
            raise ToolError(ErrorClass.INVALID, str(error)) from None

    return [
        reading("addiere", "Addiert zwei Zahlen.", _Summanden, _Summe, addiere),
        reading("note", "Gibt die Note für eine Punktzahl.", _Punktzahl, _Note, benote),
        reading("suche", "Sucht im Kurshandbuch.", _Suchtext, _Treffer, suche),
    ]


def _names(passage: str, text: str) -> bool:
    """One unknown word sinks the score of a short text, so a noun in common counts too."""
    nouns = (set(terms(noun)) for noun in re.findall(r"\b[A-ZÄÖÜ]\w{4,}", text))
    return any(noun and noun <= set(terms(passage)) for noun in nouns)
