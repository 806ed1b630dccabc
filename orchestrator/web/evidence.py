"""Finding in a message the words behind each field, doubt and open request."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import FELDER

# A mail program's line break within a sentence, which looks ragged in a narrower column.
_WRAPPED = re.compile(r"\n(?<=[^\n]{59}[^\s.:!?]\n)(?=\w)")
_Span = tuple[int, int, str | int]


class Passage(NamedTuple):
    """A stretch of a message. One with neither requests nor doubts is plain text."""

    anliegen: list[int]
    zweifel: list[str]
    pieces: list[tuple[str, list[str | int]]]
    """Its text in order, each piece with the fields that were read from it."""


def marked(text: str, nachricht: int, entwurf: Entwurf | None) -> Iterator[Passage]:
    fields: list[_Span] = []
    queries: list[_Span] = []
    if entwurf:
        belege = (b for b in entwurf.anfrage.belege if b.nachricht == nachricht)
        fields += [(b.start, b.end, FELDER[b.feld]) for b in belege if b.feld in FELDER]
        offen = (each for each in entwurf.offene_anliegen if each.nachricht == nachricht)
        queries += [(each.start, each.end, each.nr) for each in offen]
        queries += [
            (*found.span(), FELDER[feld])
            for feld, kandidaten in entwurf.anfrage.pruefen.items()
            for each in kandidaten
            if each.zitat
            and (found := re.search(r"\s+".join(map(re.escape, each.zitat.split())), text))
        ]
    text = _WRAPPED.sub(" ", text)
    for start, end, marks in _cut(queries, 0, len(text)):
        yield Passage(
            [each for each in marks if isinstance(each, int)],
            [each for each in marks if isinstance(each, str)],
            [(text[a:b], labels) for a, b, labels in _cut(fields, start, end)],
        )


def questions_by_request(entwurf: Entwurf) -> dict[int | None, list[str]]:
    """Each side question goes with the request that quotes it, or else under None."""
    requests = sorted(entwurf.anliegen, key=lambda each: not each.offen)
    quotes = {each.nr: _words(each.zitat) for each in requests}
    found: dict[int | None, list[str]] = {}
    for frage in entwurf.anfrage.fragen[:20]:
        asked = _words(frage)
        same = (nr for nr, quote in quotes.items() if quote in asked or asked in quote)
        found.setdefault(next(same, None), []).append(frage)
    return found


def _words(text: str) -> str:
    return " ".join(("", *re.findall(r"\w+", text), ""))


def _cut(
    spans: Iterable[_Span], start: int, end: int
) -> Iterator[tuple[int, int, list[str | int]]]:
    """All from `start` to `end`, in order. Spans that overlap become one."""
    merged: list[tuple[int, int, list[str | int]]] = []
    for a, b, label in sorted(spans, key=lambda span: span[0]):
        if a < end and b > start:
            first, last, labels = merged.pop() if merged and a < merged[-1][1] else (a, b, [])
            merged.append((max(first, start), min(max(last, b), end), [*labels, label]))
    for first, last, labels in merged:
        yield start, first, []
        yield first, last, list(dict.fromkeys(labels))
        start = last
    yield start, end, []
