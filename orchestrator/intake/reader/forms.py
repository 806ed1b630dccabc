"""Gives every form one layout, „label: value“, whatever its boxes, numbering and separators."""

import re

from orchestrator.intake.reader.spelling import Plain, plain

FIELD_NAME = r"""(?:(?:ihre?|gewünschte[sr]?|anzahl|zahl|der|davon|erster|letzter|datum|reise)[ _])*
    (?:\w{0,9}(?:ziel|reise|fahrt|termin|zeitraum|datum|zimmer|zahl|größe|stärke|name)\w{0,9}
      | wohin|wann|wer|ort|von|bis|hin|zurück|ankunft|beginn|ende|dauer|tag|nächte|ez|dz|bus\w{0,9}
      | (?:pers|teilnehm|erwachsen|kind|schüler|lehr|begleit)\w{0,12}|pax|leute|gäste|damen|herren)
    (?:[ ](?:gewünscht|benötigt))?"""

_FLAGS = re.VERBOSE | re.MULTILINE | re.IGNORECASE
_BLANKED = (
    r"(?:\[[ ]?\]|\([ ]\)|☐)[^\[(☐☑☒\n]{0,40}",  # a box that is not ticked, with its option
    r"\(?(?:keine[ ](?:angabe|auswahl)|nicht[ ](?:angegeben|ausgefüllt)|\bk\.[ ]?a\.)\)?[ ]?$",
    r"\[x\]|\(x\)|[☑☒]",
    r"(?<=[a-z])_(?=[a-z]{2,20}\"?[ ]?[:=])|(?<=\w)\"(?=:)|(?<=:[ ])\"(?=[\w .-]{1,40}\"[,}\n])",
)
_SEPARATOR = rf"""^(?P<label>[-*•> ]{{0,8}}
    (?: {FIELD_NAME}(?=[ ]{{2}}|[ ]?(?:[=;>→»|…]|->|\.\.|[-–][ ])|[ ]\.)
      | [^\W\d][\w /().-]{{1,30}}?(?=[ :]{{0,20}}(?:[._]{{4}}|…{{2}}|\t)) ))
    (?P<separator>[-–=>→»:;|._…\t ]{{1,60}})"""
_TABLE = r"^(?=([^\n\d]{5,300})\n(?:[-|:+= ]{3,300}\n)?([^\n]{3,300})$)"
_CELL = re.compile(r"[^|;\s]+(?: [^|;\s]+)*")
# „> Wie viele Personen?“, with the answer on the next line
_ANSWERED = r"(?m)^(>[ ]?)([^\n>?]{3,60})\?([ ]{0,3}\n{1,2})(?=[^>\n]{1,80}$)"


def as_form(text: str) -> Plain:
    """The plain text, whose origins point into `text`."""
    form, places = _by_column(text)
    for blanked in _BLANKED:  # every step keeps the length
        form = re.sub(blanked, lambda match: " " * len(match[0]), form, flags=_FLAGS)
    form = re.compile(_SEPARATOR, _FLAGS).sub(lambda m: m[1] + ":".ljust(len(m[2])), form)
    form = re.sub(_ANSWERED, lambda m: " " * len(m[1]) + m[2] + ":" + " " * len(m[3]), form)
    spelled = plain(form)
    origins = [(places[start], places[end - 1] + 1) for start, end in spelled.origins]
    return Plain(text, spelled.text, origins)


def _by_column(text: str) -> tuple[str, list[int]]:
    """The text with a table of one row as a field a line, and where each character stood."""
    for table in re.finditer(_TABLE, text, re.MULTILINE):
        heads, cells = (list(_CELL.finditer(text, *table.span(row))) for row in (1, 2))
        named = sum(bool(re.fullmatch(FIELD_NAME, head[0], _FLAGS)) for head in heads)
        if len(heads) == len(cells) and named > max(1, len(heads) / 2):
            form, places = text[: table.start()], list(range(table.start()))
            for head, cell in zip(heads, cells, strict=True):
                form += f"{head[0]}: {cell[0]}\n"
                places += [*range(head.start(), head.end() + 2), *range(*cell.span()), cell.start()]
            return form + text[table.end(2) :], places + list(range(table.end(2), len(text)))
    return text, list(range(len(text)))
