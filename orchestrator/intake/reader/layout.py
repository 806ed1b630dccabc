"""Cuts a message into its quoted and its own part, and each part into sentences.

No sentence is longer than `_LONGEST`, and patterns only ever see one sentence. That keeps
reading time linear, whatever the text.
"""

import re
from collections.abc import Container, Iterator
from datetime import date

from orchestrator.intake.reader.forms import FIELD_NAME, as_form
from orchestrator.intake.reader.sentences import LABEL, Part, Sentence
from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, Plain, pattern, words

_LONGEST = 500
_WRAPPED = pattern(r".{55,100}(?<!\d{5})")  # a line that a mail program may have broken

_QUOTE_MARK = pattern(
    r"""~?(?:>~?)+
    | \[?\d\d?\.\d\d?\.(?:\d{2,4})?,~\d\d:\d\d(?::\d\d)?(?:\]|~-)~[^:]{1,30}:  # a pasted chat"""
)
_POSTSCRIPT = pattern(
    r"""p\.?~?p?s\b | nachtrag|nachsatz|ergänzung|zusatz|korrektur|update|edit|ach\b|übrigens
    # No signature speaks of „wir“.
    | .{0,80}\b(?:wir~(?!freuen|danken|sind~für)|ich~(?!freue|danke)).{20}"""
)
_QUOTE_BEGINS = pattern(
    r"""[-_ ]{0,40}(?:ursprüngliche|weitergeleitete|original|forwarded)[- ]?(?:nachricht|message)
    | anfang~der~weitergeleiteten | (?:am|on)~.{0,120}\b(?:schrieb|wrote)\b
    | .{0,80}\bschrieb~am~ | am~.{0,160}\bfolgendes~geschrieben | (?:gesendet|sent):"""
)
_FORWARDED = pattern(r"(?:von|from):~[a-z].{0,100}\n(?:an|to|datum|date|betreff|gesendet|sent):")
# At the very top, a header introduces no quote: the mail itself was pasted with it.
_OWN_HEADER = pattern(
    r"""(?:betreff:.*\n)?\s*(?:von|from):~?\D.*\n(?=(?:.*\n){0,4}(?:gesendet|sent|betreff|subject):)
    (?:(?:gesendet|sent|datum|date|an|to|cc|betreff|subject):.*\n){1,6}"""
)
_MAIL_HEADER = pattern(r"(?:von|an|cc|from|to):.*@ | (?:datum|date):.*\d:\d\d")
_REPLY_SUBJECT = pattern(r"betreff:~?(?:re|aw|wg|fwd?|antw)\b")
_BULLET = pattern(r"[-*•·+]~ | \d\) | \d\.~[a-z]+: | [a-z]{2,10},?~[\d.]{4,10}~-~[a-z]{3}")
_CLOSING = pattern(
    r"""(?:^|(?<=[.!?,]~))(?:[a-z]+~){0,3}(?:gr(?:ü|u)ss(?:e|en|le)?|gröten)\b(?!~(?:gott|euch|sie))
    | \b(?:mfg|lg|vg|glg|hochachtung\w*)\b | ^(?:ahoi|tschüss?|herzlichst|--|mit~\w+gruß)\W*$"""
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
_ANSWER = pattern(
    r"(?:\d|(?:ja|nein|nee|nö|keine?n?|brauchen~wir|haben~wir)\b)[^.!?]{0,20}(?:[.!]|$)"
)
_OPENER = words(
    r"""wir|ich|sie|es|da[sz]?u?|die|der|den|ein\w{0,2}|bitte|bus|davon|unser\w*|für|mit|alle|und
    | könn\w+|anreise|abreise|danke|ziel|termin|am|vom|wie|was|kein\w*"""
)
_CORRECTION = words(
    r"""korrektur|korrigier\w*|berichtig\w*|nachtrag|ergänzung|update|edit|p\.?s
    | halt(?=[,!:])|stopp?|moment|sorry|entschuldig\w*|pardon|quatsch|unsinn|blödsinn|ach~nein|nee
    | nein(?=,~(?:doch|warte|\d))|meinte?~(?:natürlich|ich)|ich~meinte?|gemeint
    | richtig~(?:ist|sind)|(?:ist|sind)~richtig|es~gilt|maßgeblich|streich(?:t|en|e)
    | vertan|vertippt|verschrieben|verzählt|verrechnet|verwechselt|\w*fehler|irrtum|versehen\w*
    | falsch\w*|zahlendreher|oben~(?:ist|steht)|überholt|hinfällig|veraltet
    | geändert|\w*änder(?:ung|n|t)|verschieb\w+|verschoben|verleg(?:t|en)|neuer~termin|also~vom
    | (?<!nicht~)entschieden~haben|gewonnen~hat|umentschieden|umdisponier\w+|schwenken
    | (?:zu|ab)gesagt|erhöh\w+|reduzier\w+
    | stattdessen|doch(?!~(?:bitte|mal|gern))|sondern|diesmal|womit
    | inzwischen|mittlerweile|nur~noch|jetzt|nun|nunmehr|neu"""
)
_BARE_LABEL = pattern(rf"{FIELD_NAME}[ *?]*")


def split(text: str, received: date, places: Container[str] = ()) -> tuple[Part, Part]:
    """The sentences quoted from earlier mail, and the writer's own."""
    source = as_form(text)
    quoted: Part = []
    own: Part = []
    signature = postscript = announced = False
    for start, line, is_quoted in _lines(source):
        for offset, sentence in _sentences(source, start, line):
            if signature and not is_quoted and _POSTSCRIPT.match(sentence):
                signature, postscript = False, True
            correction = bool(_CORRECTION.search(sentence))
            corrects = correction or announced or (postscript and not is_quoted)
            signed, part = signature and not is_quoted, quoted if is_quoted else own
            part.append(Sentence(source, offset, sentence, signed, received, corrects, places))
            announced = correction
            # „Grüße aus Kiel!“ as an opening is no closing.
            signature |= not is_quoted and len(own) > 2 and bool(closing(sentence))
    return quoted, own


def closing(text: str) -> re.Match[str] | None:
    return _CLOSING.search(text)


def _lines(source: Plain) -> Iterator[tuple[int, str, bool]]:
    """Lines as they were meant: unwrapped, a form label joined to its value, headers dropped."""
    start, pieces, held_quoted, below_header = 0, list[str](), False, False
    header = _OWN_HEADER.match(source.text[: 4 * _LONGEST])
    for match in re.finditer(r"[^\n]*\n?", source.text):
        raw = match[0].replace("\n", " ")
        mark = _QUOTE_MARK.match(raw)
        indent = mark.end() if mark else 0
        line = raw[indent:].strip()
        forwarded = match.start() and _FORWARDED.match(source.text, match.start())
        if header and match.start() < header.end():
            line = line if line.startswith("betreff") else ""
        elif forwarded or _QUOTE_BEGINS.match(line[:_LONGEST]):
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
    unfinished = previous.endswith((" bis", " vom", " und", " nach", " mit"))
    return unfinished or bool(_WRAPPED.fullmatch(previous))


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
    if stop[0].startswith("?") and _ANSWER.match(line, stop.end()):
        return False  # a question with its short answer
    if not stop[0].startswith(". ") or re.search(r"\d{4}$", before):
        return True
    if re.search(r"(?<![a-z0-9])[a-z]$", before):  # an initial
        return False
    if not source.original[source.origins[start + stop.start() - 1][0]].isdigit():
        return True
    if _ORDINAL.search(before):
        ranks = _BEFORE_ORDINAL.search(line[max(0, stop.start() - 14) : stop.start()])
        return capital and bool(_OPENER.match(stop[1]) or not (ranks or _RANKED.match(stop[1])))
    if "." not in before:
        return not stop[1].startswith("kw")
    # After „6.8.“, a capital may just be the next noun.
    return capital and not (
        _RANKED.match(stop[1]) or stop[1].startswith(("anreise,", "abreise.", "abreise,"))
    )
