"""Where German sentences begin and end."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_BOUNDARY = re.compile(
    r"""
      (?P<stop>[.!?…]) ["'“”«»)\]*_]* (?=\s+ [^\sa-zäöüß])
    | \n (?=[ \t]* (?:\n | [-*+•–|§][ ] | \d{1,2}\)[ ] | \(\d{1,2}\)[ ]))
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"""(?<!\w) (?:
        [^\W\d] | abs | art | bzgl | bzw | ca | chr | co | dr | evtl | exkl | fr | gem | ggf | hr
      | inkl | jh | jr | lt | max | min | mind | mio | mrd | mt | nr | prof | sog | st | str | tel
      | vgl | vs | ziff | zzgl | bspw | jan | feb | apr | aug | sept? | okt | nov | dez
      | mo | di | mi | do | sa
    ) \Z""",
    re.VERBOSE | re.IGNORECASE,
)
# „am 3. Mai“, „im 19. Jahrhundert“ and „Heinrich IV.“, but not „um 23:59.“ or „Note 1,3.“
_ORDINAL = re.compile(
    r"(?:(?<![\w:,.])(?:\d{1,2}\.)?\d{1,2}|\b(?:[dD]e[rmns]|zum|am) \d{3}|\b[IVX]+)\Z"
)
_OPENER = re.compile(r"\s+(?:D(?:er|ie|as|ies\w*)|E(?:in|ine|r|s)|Sie|Wir|I[nm]|Für|Bei|Nach)\s")
_NUMBERED_ITEM = re.compile(
    r"\n(?=[ \t]*\d{1,2}\. (?!Jan|Feb|Mär|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez|Tag))"
)


def sentence_spans(text: str) -> Iterator[Span]:
    """Find each sentence, list item and table row, without the space around it."""
    ends = {match.end() for match in _BOUNDARY.finditer(text) if _ends_sentence(text, match)}
    ends |= {match.end() for match in _NUMBERED_ITEM.finditer(text)}
    start = 0
    for end in sorted(ends | {len(text)}):
        if text[start:end].strip():
            yield trimmed(text, start, end)
        start = end


def trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    if match["stop"] != ".":
        return True
    before = max(0, match.start() - 8), match.start()
    if _ABBREVIATION.search(text, *before):
        return False
    return not _ORDINAL.search(text, *before) or bool(_OPENER.match(text, match.end()))
