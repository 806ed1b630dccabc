"""Gives every form one layout, „label: value“, whatever its boxes, numbering and separators."""

import re
from dataclasses import replace

from orchestrator.intake.reader.spelling import Plain, plain

FIELD_NAME = r"""(?:(?:ihre?|gewünschte[sr]?|anzahl|zahl|der|davon|erster|letzter|datum|reise)[ _])*
    (?:\w{0,9}(?:ziel|reise|fahrt|termin|zeitraum|datum|zimmer|zahl|größe|stärke|name)\w{0,9}
      | wohin|wann|wer|ort|von|bis|hin|zurück|ankunft|beginn|ende|dauer|nächte|ez|dz|bus\w{0,9}
      | (?:pers|teilnehm|erwachsen|kind|schüler|lehr|begleit)\w{0,12}|pax|leute|gäste|damen|herren)
    (?:[ ](?:gewünscht|benötigt))?"""

_FLAGS = re.VERBOSE | re.MULTILINE | re.IGNORECASE
_BLANKED = (
    r"(?:\[[ ]?\]|\([ ]\)|☐)[^\[(☐☑☒\n]{0,40}",  # a box that is not ticked, with its option
    r"\[x\]|\(x\)|[☑☒]",
    r"(?<=[a-z])_(?=[a-z]{2,20}\"?[ ]?[:=])|(?<=\w)\"(?=:)|(?<=:[ ])\"(?=[\w .-]{1,40}\"[,}\n])",
)
_NUMBERING = r"^[ ]{0,4}(?P<number>\d)[.)](?=[ ])"
_SEPARATOR = rf"""^(?P<label>[-*•> ]{{0,8}}
    (?: {FIELD_NAME}(?=[ ]{{2}}|[ ]?(?:[=;>→»|…]|->|\.\.|[-–][ ])|[ ]\.)
      | [^\W\d][\w /().-]{{1,30}}?(?=[ :]{{0,20}}(?:[._]{{4}}|…{{2}}|\t)) ))
    (?P<separator>[-–=>→»:;|._…\t ]{{1,60}})"""
# „> Wie viele Personen?“, with the answer on the next line
_ANSWERED = (
    r"^(?P<mark>>[ ]?)(?P<question>[^\n>?]{3,60})\?(?P<gap>[ ]{0,3}\n{1,2})(?=[^>\n]{1,80}$)"
)
_TABLE = r"""^(?P<head>[^\n;|\t]{0,30}(?P<bar>[;|\t])[^\n]{5,300})\n
    (?:[-|:+= ]{5,300}\n)?(?P<row>[^\n]{5,400})$"""


def as_form(text: str) -> Plain:
    """The plain text. Its origins still point into `text`."""
    form, order = _transposed(text)
    for blanked in _BLANKED:
        form = re.sub(blanked, lambda match: " " * len(match[0]), form, flags=_FLAGS)
    if [match["number"] for match in re.finditer(_NUMBERING, form, _FLAGS)][:3] == ["1", "2", "3"]:
        form = re.sub(_NUMBERING, lambda match: "-".rjust(len(match[0])), form, flags=_FLAGS)
    form = re.sub(
        _SEPARATOR, lambda m: m["label"] + ":".ljust(len(m["separator"])), form, flags=_FLAGS
    )
    form = re.sub(_ANSWERED, _as_field, form, flags=_FLAGS)
    source = plain(form)
    origins = [(order[start], order[end - 1] + 1) for start, end in source.origins]
    return replace(source, original=text, origins=origins)


def _as_field(match: re.Match[str]) -> str:
    return " " * len(match["mark"]) + match["question"] + ":" + " " * len(match["gap"])


def _transposed(text: str) -> tuple[str, list[int]]:
    """A table of one row as a field a line, and where each character stood."""
    unchanged = list(range(len(text)))
    for table in re.finditer(f"(?={_TABLE})", text, _FLAGS):
        cell = re.compile(rf"[^{table['bar']}]+")
        heads, cells = (list(cell.finditer(text, *table.span(name))) for name in ("head", "row"))
        names = sum(bool(re.fullmatch(FIELD_NAME, head[0].strip(" ."), _FLAGS)) for head in heads)
        if len(heads) != len(cells) or names < 3:
            continue
        pieces, order = [text[: table.start()]], unchanged[: table.start()]
        for head, value in zip(heads, cells, strict=True):
            pieces.append(f"{head[0]}: {value[0]}\n")
            order += [*range(*head.span()), *[head.end() - 1] * 2]
            order += [*range(*value.span()), value.end() - 1]
        return "".join(pieces) + text[table.end("row") :], order + unchanged[table.end("row") :]
    return text, unchanged
