"""Where German sentences begin and end."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

MONTH = "(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)"

_BOUNDARY = re.compile(
    rf"""
      (?P<stop>[.!?…]) ["'“”«»)\]*_]* (?=\s+ [^\sa-zäöüß])
    | \n (?=[ \t]* (?: \n | [-*+•–|][ ] | \(?\d\d?\)[ ] | \d\d?\.[ ](?!{MONTH}|Tag|Jahrh) ))
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"""(?<![\w°]) (?:
        [^\W\d] | abs | bzgl | bzw | bspw | ca | chr | co | dr | evtl | exkl | gem | ggf | hr | inkl
      | jh | jr | lt | max | min | mind | mio | mrd | mt | nr | prof | sog | st | str | tel | vgl
      | vs | ziff | zzgl | jan | feb | apr | aug | sept? | okt | nov | dez | mo | di | mi | do | fr
      | sa | art(?=\.\s+\d)
    ) \.""",
    re.VERBOSE | re.IGNORECASE,
)
# „am 3. Mai“, „am 14.03. Abfahrt“ and „Heinrich IV.“, but not „um 23:59.“ or „Note 1,3.“
_ORDINAL = re.compile(r"(?<![\w:,.])(?:(?:\d\d?\.)?\d\d?|[IVX]+|(?:de[rmns]|zum|am) \d{3})\.")
_OPENER = re.compile(r"\s+(?:Der|Die|Das|Dies\w*|Eine?|Er|Es|Sie|Wir|Im|In|Für|Bei|Nach)\s")


def sentence_spans(text: str) -> Iterator[Span]:
    """Find each sentence, list item and table row, without the space around it."""
    ends = [match.end() for match in _BOUNDARY.finditer(text) if _ends_sentence(text, match)]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if text[start:end].strip():
            yield trimmed(text, start, end)


def trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    if boundary["stop"] != ".":
        return True
    after = boundary.start() + 1
    nearby = max(0, after - 9)

    def preceded_by(pattern: re.Pattern[str]) -> bool:
        return any(match.end() == after for match in pattern.finditer(text, nearby, after + 3))

    if not preceded_by(_ABBREVIATION) and not preceded_by(_ORDINAL):
        return True
    # „… wiegt 20 t. Der Bus …“ ends a sentence after all, but the „2.“ of a list does not.
    starts_line = re.search(r"(?:\A|\n)[ \t]*\d\d?\.\Z", text[nearby:after])
    return not starts_line and bool(_OPENER.match(text, boundary.end()))
