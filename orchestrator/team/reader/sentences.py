"""Cuts a message into parts and sentences, and gives each match its context.

No sentence is longer than `_LONGEST`, and patterns only ever see one sentence. That keeps
reading time linear, whatever the text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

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
_LABEL = pattern(
    r"(?:[-*•·]|\d[.)])?~?([a-z][a-z /()*.-]{0,40}?)~?\??~?(?::|=|\||\?~(?=ja|nein|\d))"
)
_BULLET = pattern(r"[-*•·+]~ | \d\) | \d\.~[a-z]+:")
_CLOSING = pattern(
    r"""(?:^|(?<=[.!?,]~))(?:[a-z]+~){0,3}(?:gr(?:ü|u)ss(?:e|en|le)?|gröten)\b(?!~(?:gott|euch|sie))
    | \b(?:mfg|lg|vg|glg|hochachtungsvoll)\b | ^(?:ahoi|tschüss?|herzlichst|--)\W*$"""
)
_STOP = pattern(r"[.!?]+[\")]?~(?=(\S+))")
_ORDINAL = pattern(r"(?<![\d.'])(?:[0-2]?\d|3[01])$")
_BEFORE_ORDINAL = pattern(
    r"""(?:^|[-(/:]~?|\b(?:d[aei]\w{1,2}|[aiv]o?m|zu[mr]|beim|unser\w*|ihr\w*|bis|ab|und|beiden
      | \d)~)\d+$"""
)
_ANSWER = pattern(r"\d|(?:ja|nein|keine?)\b")
_INITIAL = pattern(r"(?<![a-z0-9])[a-z]$")
_OPENER = words(
    r"""wir|ich|sie|es|da[sz]?u?|die|der|den|ein\w{0,2}|bitte|bus|davon|unser\w*|für|mit|alle|und
    | könn\w+|anreise|abreise|danke|ziel|termin|am|vom|wie|was|kein\w*"""
)
_CALENDAR = words("|".join((*MONTHS, *WEEKDAYS, "bis", "kw", "kalenderwoche")))
_CLAUSE_BREAK = pattern(r",(?!\d)|;|(?<![\d.])~-~(?!\d)|\b(?=aber\b|sondern\b)")
_CORRECTION = words(
    r"""korrektur|korrigier\w*|berichtig\w*|nachtrag|update|edit|stattdessen|halt(?=[,!:])|stopp?
    | moment
    | sorry|entschuldig\w*|pardon|quatsch|vertan|vertippt|verschrieben|verzählt|tippfehler
    | irrtum
    | meinte?~(?:natürlich|ich)|ich~meinte?|ach~nein|nee|nein(?=,~(?:doch|warte|\d))|geändert
    | änderung|verschieben|verschoben|neuer~termin|doch(?!~(?:bitte|mal|gern))|p\.?s|richtig~
    (?:ist|sind)
    | inzwischen|mittlerweile|nur~noch|jetzt|nun|nunmehr|neu|sondern|diesmal|(?:zu|ab)gesagt"""
)
_TENSE = words(
    r"""(?P<past>(?<!wie~)(?<!wie~im~)(?<!wie~beim~)(?:war(?:en|st)?|hatten?|damals|fuhren
      | gewesen|ursprünglich|seinerzeit
      | (?:letzt|vorig|vergangen|vorletzt)\w+~(?:jahr|mal|sommer|herbst|frühjahr|winter|\w*fahrt
        | \w*reise)\w*
      | vorjahr\w*|vor~\d+~jahren|ging~es|gings|wollten~wir~(?:erst|eigentlich|zuerst|zunächst)
      | (?:eigentlich|erst|zuerst|zunächst)~(?:wollten|sollte)|(?:gefahren|gereist)
      (?!~(?:werden|wird))|im~(?:letzten|vergangenen)~[a-z]+|(?:gut|sehr|so)~gefallen|
      (?:freude|spaß)~gemacht|erinner\w+
      | geschwärmt))
    | (?P<present>diesmal|dieses~mal|jetzt|nun|heuer|möchten?|wollen|würden?|soll(?:en)?|planen
      | brauchen|benötigen
      | suchen|nächste\w*|kommende\w*|wieder|bitte|hätten|wären?)"""
)
_OPENING_YEAR = pattern(r"(?:^|(?<=,~)|(?<=wir~)|(?<=jahr~)|(?<=schon~))(20\d\d)(?=~[a-z])")
_ONGOING = words(r"sind|ist|geht|werden|fahren|kommen|gerne?|für|termin|also|\d+~personen")
_STILL_TRUE = words(r"gedacht|überlegt|vorgestellt|noch~nie|noch~nicht|ausgeguckt|ausgesucht")
_UNTICKED = re.compile(r"(?:\[ ?\]|\( \)|☐)[^\[(☐☑☒\n]{0,40}")
_TICKED = re.compile(r"\[[xX]\]|\([xX]\)|[☑☒]")
_BARE_LABEL = pattern(
    r"""(?:(?:ihre?|gewünschte[sr]?|anzahl|der|davon)~)*(?:\w*ziel|\w*reise\w*|\w*fahrt|von|bis
      | \w*termin|\w*zeitraum|personen\w*
    |teilnehme\w+|gruppengröße|\w+zimmer|bus\w*|nächte|erwachsene|kinder)
    (?:~(?:gewünscht|benötigt))?[ *?]*"""
)


@dataclass(frozen=True)
class Sentence:
    source: Plain
    start: int
    text: str
    signature: bool
    """Stands below the closing greeting, and not in a postscript."""
    received: date
    corrects: bool
    """It or the sentence before it says that something has changed."""

    @cached_property
    def label(self) -> str:
        """The name of the form field that this is, or nothing."""
        match = _LABEL.match(self.text)
        return match[1] if match else ""

    @cached_property
    def breaks(self) -> list[int]:
        return [0, *(m.end() for m in _CLAUSE_BREAK.finditer(self.text)), len(self.text)]

    @cached_property
    def tenses(self) -> list[tuple[int, bool]]:
        """Where the words stand that tell of the past (true) or of this trip (false)."""
        cues = [(cue.start(), bool(cue["past"])) for cue in _TENSE.finditer(self.text)]
        # Mail from late in a year can only mean that year's trip as a past one.
        this_season = self.received.year + (self.received.month > 10)
        cues += [
            (year.start(), int(year[1]) < this_season) for year in _OPENING_YEAR.finditer(self.text)
        ]
        cues.sort()
        return cues if any(past for _, past in cues) else []

    @property
    def whole(self) -> "Hit":
        return Hit(self, 0, len(self.text))


@dataclass(frozen=True)
class Hit:
    """Some words of a sentence."""

    sentence: Sentence
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def span(self) -> tuple[int, int]:
        """Where the words stand in the message."""
        offset = self.sentence.start
        return self.sentence.source.span(offset + self.start, offset + self.end)

    @property
    def written(self) -> str:
        start, end = self.span
        return self.sentence.source.original[start:end]

    @property
    def before(self) -> str:
        """The last words of the sentence up to here."""
        return self.sentence.text[max(0, self.start - 80) : self.start]

    @property
    def after(self) -> str:
        return self.sentence.text[self.end : self.end + 80]

    @property
    def lead(self) -> str:
        """The last words of the clause up to here."""
        return self.sentence.text[
            max(self.sentence.breaks[self._clause], self.start - 80) : self.start
        ]

    @property
    def tail(self) -> str:
        breaks = self.sentence.breaks
        return self.sentence.text[
            self.end : min(breaks[bisect_left(breaks, self.end)], self.end + 80)
        ]

    @property
    def clause(self) -> str:
        return self.lead + self.text + self.tail

    @property
    def past(self) -> bool:
        """Whether the words belong to an earlier trip, or to a plan given up."""
        if not self.sentence.tenses or _STILL_TRUE.search(self.clause):
            return False
        start, end = self.sentence.breaks[self._clause : self._clause + 2]
        before = [(at, past) for at, past in self.sentence.tenses if at < self.start]
        after = [past for at, past in self.sentence.tenses if self.start <= at < end]
        if before and before[-1][0] >= start:
            return before[-1][1]
        if after:
            return after[0]
        return bool(before) and before[-1][1] and not _ONGOING.search(self.clause)

    @property
    def _clause(self) -> int:
        return bisect_right(self.sentence.breaks, self.start) - 1

    def gap(self, later: "Hit") -> str | None:
        """The text up to a later hit in the same sentence."""
        return (
            self.sentence.text[self.end : later.start] if later.sentence is self.sentence else None
        )

    def through(self, other: "Hit") -> "Hit":
        if other.sentence is not self.sentence:
            return self
        return Hit(self.sentence, min(self.start, other.start), max(self.end, other.end))


Part = list[Sentence]


def find(regex: re.Pattern[str], part: Iterable[Sentence]) -> Iterator[tuple[re.Match[str], Hit]]:
    for sentence in part:
        for match in regex.finditer(sentence.text):
            yield match, Hit(sentence, *match.span())


def split(text: str, received: date) -> tuple[Part, Part]:
    """The sentences quoted from earlier mail, and the writer's own."""
    source = replace(plain(_ticked_only(text)), original=text)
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


def _ticked_only(text: str) -> str:
    """Blank out a form's boxes, and the options that are not ticked."""
    for blanked in (_UNTICKED, _TICKED):
        text = blanked.sub(lambda match: " " * len(match[0]), text)
    return text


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
    if _LABEL.match(line) or _BULLET.match(line) or previous.startswith("betreff"):
        return False
    if previous.endswith(":") or _BARE_LABEL.fullmatch(previous[:60]):
        return len(previous) < 30 and not _BARE_LABEL.fullmatch(line[:60])
    if closing(line[:60]) or _LABEL.match(previous):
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
    if _ORDINAL.search(before):
        ranks = _BEFORE_ORDINAL.search(line[max(0, stop.start() - 14) : stop.start()])
        return capital and bool(_OPENER.match(stop[1]) or not (ranks or _CALENDAR.match(stop[1])))
    if "." not in before:
        return not stop[1].startswith("kw")
    # After „6.8.“, a capital may just be the next noun.
    return capital and not (
        _CALENDAR.match(stop[1]) or stop[1].startswith(("anreise,", "abreise.", "abreise,"))
    )
