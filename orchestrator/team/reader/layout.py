"""Cuts a message into its quoted and its own part, and each part into sentences.

No sentence is longer than `_LONGEST`, and patterns only ever see one sentence. That keeps
reading time linear, whatever the text.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from orchestrator.team.reader.sentences import LABEL, Part, Sentence
from orchestrator.team.reader.spelling import MONTHS, WEEKDAYS, Plain, pattern, plain, words

_LONGEST = 500
_WRAPPED = 55  # a line this long that ends in no stop was probably broken by a mail program

_QUOTE_MARK = pattern(r"~?(?:>~?)+")
_QUOTE_BEGINS = pattern(
    r"""[-_ ]{0,40}(?:ursprüngliche|weitergeleitete|original|forwarded)[- ]?(?:nachricht|message)
    | anfang~der~weitergeleiteten | (?:am|on)~.{0,120}\b(?:schrieb|wrote)\b
    | .{0,80}\bschrieb~am~ | (?:gesendet|sent):"""
)
_MAIL_HEADER = pattern(r"(?:von|an|cc|from|to):.*@ | (?:datum|date):.*\d:\d\d")
_REPLY_SUBJECT = pattern(r"betreff:~?(?:re|aw|wg|fwd?|antw)\b")
_BULLET = pattern(r"[-*•·+]~ | \d\) | \d\.~[a-z]+:")
_CLOSING = pattern(
    r"""(?:^|(?<=[.!?,]~))(?:[a-z]+~){0,3}(?:gr(?:ü|u)ss(?:e|en|le)?|gröten)\b(?!~(?:gott|euch|sie))
    | \b(?:mfg|lg|vg|glg|hochachtungsvoll)\b | ^(?:ahoi|tschüss?|herzlichst|--)\W*$"""
)
_STOP = pattern(r"[.!?]+[\")]?~(?=(\S+))")
_ORDINAL = pattern(r"(?<![\d.'])(?:[0-2]?\d|3[01])$")
_BEFORE_ORDINAL = pattern(
    r"""(?: ^ | [-(/]~?
      | \b(?:d[aei]\w{1,2}|[aiv]o?m|zu[mr]|beim|unser\w*|ihr\w*|bis|ab|und|beiden|\d)~ )\d+$"""
)
_RANKED = words(
    "|".join((*MONTHS, *WEEKDAYS, r"bis|kw|\w*woche\w*|klassen?|jahrg\w*|advent\w*|weihnachts\w*"))
)
_ANSWER = pattern(r"\d|(?:ja|nein|keine?)\b")
_INITIAL = pattern(r"(?<![a-z0-9])[a-z]$")
_OPENER = words(
    r"""wir|ich|sie|es|da[sz]?u?|die|der|den|ein\w{0,2}|bitte|bus|davon|unser\w*|für|mit|alle|und
    | könn\w+|anreise|abreise|danke|ziel|termin|am|vom|wie|was|kein\w*"""
)
_CORRECTION = words(
    r"""korrektur|korrigier\w*|berichtig\w*|nachtrag|update|edit|p\.?s|richtig~(?:ist|sind)
    | halt(?=[,!:])|stopp?|moment|sorry|entschuldig\w*|pardon|quatsch|ach~nein|nee
    | nein(?=,~(?:doch|warte|\d))|meinte?~(?:natürlich|ich)|ich~meinte?
    | vertan|vertippt|verschrieben|verzählt|\w*fehler|irrtum|versehen\w*|zahlendreher|oben~(?:ist|steht)
    | geändert|änderung|verschieben|verschoben|neuer~termin|(?:zu|ab)gesagt|erhöhen|reduzieren
    | stattdessen|doch(?!~(?:bitte|mal|gern))|sondern|diesmal
    | inzwischen|mittlerweile|nur~noch|jetzt|nun|nunmehr|neu"""
)
_FIELD_NAME = r"""(?:(?:ihre?|gewünschte[sr]?|anzahl|der|davon|erster|letzter)[ ])*
    (?:\w*ziel\w*|wohin|wann|\w*reise\w*|\w*fahrt|ankunft|von|bis|\w*termin|\w*zeitraum|datum|nächte
      | personen\w*|teilnehme\w+|gruppen\w+|erwachsene|kinder|\w+zimmer|ez|bus\w*)
    (?:[ ](?:gewünscht|benötigt))?"""
_UNTICKED = re.compile(r"(?:\[ ?\]|\( \)|☐)[^\[(☐☑☒\n]{0,40}")
_TICKED = re.compile(r"\[[xX]\]|\([xX]\)|[☑☒]")
_BARE_LABEL = pattern(rf"{_FIELD_NAME}[ *?]*")
_SEPARATOR = re.compile(
    rf"""^(?P<label>[-*•> ]{{0,4}}(?:[^\W\d][\w /().-]{{1,30}}?(?=[ :]{{0,20}}(?:[._]{{4}}|…{{2}}|\t))
        | {_FIELD_NAME}(?=[ ]{{2}}|[ ]?(?:[-=]{{0,2}}>|[→»]|\.\.\.|…|[-–][ ]))))
    (?P<separator>[-–=>→»:._…\t ]{{1,60}})(?=\w)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def split(text: str, received: date) -> tuple[Part, Part]:
    """The sentences quoted from earlier mail, and the writer's own."""
    source = replace(plain(_as_one_form(text)), original=text)
    quoted: Part = []
    own: Part = []
    signature = corrects = False
    for start, line, is_quoted in _lines(source):
        for offset, words_ in _sentences(source, start, line):
            if re.match(r"p\.? ?p?s\b|nachtrag|korrektur|update|edit|ach\b", words_):
                signature = False
            correction = bool(_CORRECTION.search(words_))
            sentence = Sentence(
                source,
                offset,
                words_,
                signature and not is_quoted,
                received,
                correction or corrects,
            )
            (quoted if is_quoted else own).append(sentence)
            corrects = correction
            # „Grüße aus Kiel!“ as an opening is no closing.
            signature |= not is_quoted and len(own) > 2 and bool(closing(words_))
    return quoted, own


def _as_one_form(text: str) -> str:
    """Blank out a form's boxes and unticked options, and put a colon after each of its labels."""
    for blanked in (_UNTICKED, _TICKED):
        text = blanked.sub(lambda match: " " * len(match[0]), text)
    return _SEPARATOR.sub(lambda match: match["label"] + ":".ljust(len(match["separator"])), text)


def closing(text: str) -> re.Match[str] | None:
    return _CLOSING.search(text)


def _lines(source: Plain) -> Iterator[tuple[int, str, bool]]:
    """Lines as they were meant: unwrapped, a form label joined to its value, headers dropped."""
    start, pieces, held_quoted, below_header = 0, list[str](), False, False
    for match in re.finditer(r"[^\n]*\n?", source.text):
        raw = match[0].replace("\n", " ")
        mark = _QUOTE_MARK.match(raw)
        indent = mark.end() if mark else 0
        line = raw[indent:].strip()
        if _QUOTE_BEGINS.match(line[:_LONGEST]):
            # Below an introduction, a quote is either marked line by line or runs to the end.
            marked = mark or ">" in source.text[match.end() : match.end() + 4]
            below_header, line = below_header or not marked, ""
        if _MAIL_HEADER.match(line[:_LONGEST]):
            line = ""
        quoted = bool(mark or below_header or _REPLY_SUBJECT.match(line))
        if pieces and not (line and quoted == held_quoted and _continues(pieces[-1].strip(), line)):
            yield start, "".join(pieces), held_quoted
            pieces = []
        if line:
            if not pieces:
                start, held_quoted = match.start(), quoted
            pieces.append(" " * indent + raw[indent:])


def _continues(previous: str, line: str) -> bool:
    if LABEL.match(line) or _BULLET.match(line) or previous.startswith("betreff"):
        return False
    if previous.endswith(":") or _BARE_LABEL.fullmatch(previous[:60]):
        return len(previous) < 30 and not _BARE_LABEL.fullmatch(line[:60])
    if closing(line[:60]) or LABEL.match(previous):
        return False
    return len(previous) >= _WRAPPED or previous.endswith((" bis", " vom", " und", " nach", " mit"))


def _sentences(source: Plain, start: int, line: str) -> Iterator[tuple[int, str]]:
    stops = (stop.end() for stop in _STOP.finditer(line) if _ends(source, start, line, stop))
    begin = 0
    for end in (*stops, len(line)):
        while begin < end:
            cut = end
            if end - begin > _LONGEST:
                window = line[begin : begin + _LONGEST]
                cut = begin + (window.rfind(", ") + 1 or window.rfind(" ") + 1 or _LONGEST)
            piece = line[begin:cut]
            if piece.strip():
                yield start + begin + len(piece) - len(piece.lstrip()), piece.strip()
            begin = cut


def _ends(source: Plain, start: int, line: str, stop: re.Match[str]) -> bool:
    """Tell a full stop from the dot of a date, an ordinal or an initial."""
    before = line[max(0, stop.start() - 6) : stop.start()]
    numbering = stop.start() <= 2 and before.strip() in list("123456789")
    if numbering or (
        before[-1:].isdigit() and source.original[source.origins[start + stop.start()][0]].isalpha()
    ):
        return False  # the second is an ordinal that was written as a word
    capital = source.original[source.origins[start + stop.end()][0]].isupper()
    if stop[0].startswith("?") and len(line) - stop.end() < 20 and _ANSWER.match(stop[1]):
        return False  # a form's question with its answer
    if stop[0].startswith(".)"):
        return capital
    if not stop[0].startswith(". ") or re.search(r"\d{4}$", before):
        return True
    if _INITIAL.search(before) or (before.endswith(" so") and stop[1][0].isdigit()):
        return False
    if not before[-1:].isdigit():
        return True
    if stop[1].endswith(":") and capital and not _RANKED.match(stop[1]):
        return True  # the next field of a form
    if _ORDINAL.search(before):
        ranks = _BEFORE_ORDINAL.search(line[max(0, stop.start() - 14) : stop.start()])
        return capital and bool(_OPENER.match(stop[1]) or not (ranks or _RANKED.match(stop[1])))
    if "." not in before:
        return not stop[1].startswith("kw")
    # After „6.8.“, a capital may just be the next noun.
    return capital and not (
        _RANKED.match(stop[1]) or stop[1].startswith(("anreise,", "abreise.", "abreise,"))
    )
