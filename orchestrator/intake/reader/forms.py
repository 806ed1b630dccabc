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
_ANSWERED = r"^(>[ ]?)([^\n>?]{3,60})\?([ ]{0,3}\n{1,2})(?=[^>\n]{1,80}$)"


def as_form(text: str) -> Plain:
    """The plain text. Every step keeps the length, so its origins still point into `text`."""
    form = text
    for blanked in _BLANKED:
        form = re.sub(blanked, lambda match: " " * len(match[0]), form, flags=_FLAGS)
    if [match["number"] for match in re.finditer(_NUMBERING, form, _FLAGS)][:3] == ["1", "2", "3"]:
        form = re.sub(_NUMBERING, lambda match: "-".rjust(len(match[0])), form, flags=_FLAGS)
    form = re.sub(
        _SEPARATOR, lambda m: m["label"] + ":".ljust(len(m["separator"])), form, flags=_FLAGS
    )
    form = re.sub(
        _ANSWERED, lambda m: " " * len(m[1]) + m[2] + ":" + " " * len(m[3]), form, flags=_FLAGS
    )
    return replace(plain(form), original=text)
