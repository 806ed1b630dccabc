"""Cutting a message into pieces, so that the words behind each field can be marked."""

import re
from collections.abc import Iterator

from orchestrator.trip.anfrage import Anfrage
from orchestrator.web.labels import FIELDS, WISHES

_LABELS = FIELDS | WISHES
# A mail program's line break within a sentence, which looks ragged in a narrower column.
_WRAPPED = re.compile(r"\n(?<=[^\n]{59}[^\s.:!?]\n)(?=\w)")


def pieces(text: str, nachricht: int, anfrage: Anfrage | None) -> Iterator[tuple[str, list[str]]]:
    """The whole text in order, each piece with its fields. Spans that overlap become one."""
    belege = [b for b in (anfrage.belege if anfrage else ()) if b.nachricht == nachricht]
    spans: list[tuple[int, int, list[str]]] = []
    for beleg in sorted(belege, key=lambda each: each.start):
        # Who signed is plain to see; marks there would only distract.
        if beleg.feld in _LABELS and beleg.feld != "anrede":
            overlaps = spans and beleg.start < spans[-1][1]
            start, end, fields = spans.pop() if overlaps else (beleg.start, 0, [])
            spans.append((start, max(end, beleg.end), [*fields, _LABELS[beleg.feld]]))
    text, position = _WRAPPED.sub(" ", text), 0
    for start, end, fields in spans:
        yield text[position:start], []
        yield text[start:end], list(dict.fromkeys(fields))
        position = end
    yield text[position:], []
