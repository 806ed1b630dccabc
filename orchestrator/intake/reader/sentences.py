"""A sentence, and the context of some words in it: their clause, label and tense."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from orchestrator.intake.reader.spelling import Plain, pattern, words

LABEL = pattern(
    r"(?:[-*•·]|\d[.)])?~?([a-z][a-z /()*.-]{0,40}?)~?\??~?(?::|=|\||\?~(?=ja|nein|\d))"
)
_CLAUSE_BREAK = pattern(
    r",(?!\d)|;|(?<![\d.])~-~(?!\d)|(?<!können~)(?<!haben~)\b(?=aber\b|sondern\b)"
)
_TENSE = words(
    r"""(?P<past>(?<!wie~)(?<!wie~im~)(?<!wie~beim~)
        (?: war(?:en|st)?(?!~(?:da|hier)\b)|hatten?|fuhren|gewesen|ging~es|gings
          | damals|zuletzt|ursprünglich\w*|seinerzeit
          | (?:letzt|vorig|vergangen|vorletzt)\w+~
            (?:jahr|mal|sommer|herbst|frühjahr|winter|\w*(?:fahrt|reise|tour|ausflug))(?!tag)\w*
          | vorjahr\w*|vor~\d+~jahren|im~(?:letzten|vergangenen)~[a-z]+
          | wollten~wir~(?:erst|eigentlich|zuerst|zunächst)
          | (?:eigentlich|erst|zuerst|zunächst)~(?:wollten|sollte)
          | (?:gefahren|gereist)(?!~(?:werden|wird))
          | (?:gut|sehr|so)~gefallen|(?:freude|spaß)~gemacht|(?<!zur~)erinner\w+|geschwärmt
          | denk(?:en|t)(?=~[\w ]{0,40}zurück) ))
    | (?P<present>diesmal|dieses~mal|jetzt|nun|heuer|nächste\w*|kommende\w*|wieder|bitte
        | daher|deshalb|deswegen|darum|sind~es
        | möchten?|wollen|würden?|soll(?:en)?|planen|brauchen|benötigen|suchen|hätten|wären?)"""
)
_YEAR = pattern(
    r"""(?:^|(?<=,~)|(?<=wir~)|(?<=jahr~)|(?<=schon~)|(?<=die~)|(?<=wir~)im~(?!nov|dez)[a-z]+~
        | \((?=\d+\)))(20\d\d)(?=~(?!euro|gegr)[a-z]|\))"""
)
_ONGOING = words(r"sind|ist|haben|hat|bleib\w+|geht|werden|fahren|komm\w+|gerne?|für|termin|also")
_STILL_TRUE = words(
    r"""gedacht|überlegt|vorgestellt|vorgenommen|ausgeguckt|ausgesucht|beschlossen
    | ihnen~(?:\w+~){1,4}(?:genannt|gemeldet|mitgeteilt)
    | vergessen|vorschlag|sieger|favorit|noch~nie|noch~nicht"""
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
    places: Container[str] = ()
    """The words in the names of the places that we serve."""

    @cached_property
    def label(self) -> str:
        """The name of the form field that this is, or nothing."""
        match = LABEL.match(self.text)
        return match[1] if match else ""

    @cached_property
    def breaks(self) -> list[int]:
        return [0, *(m.end() for m in _CLAUSE_BREAK.finditer(self.text)), len(self.text)]

    @cached_property
    def tenses(self) -> list[tuple[int, bool]]:
        """Where the words stand that tell of the past (true) or of this trip (false)."""
        said = (cue for cue in _TENSE.finditer(self.text) if not self.is_place(*cue.span()))
        cues = [(cue.start(), bool(cue["past"])) for cue in said]
        # Mail from late in a year can only mean that year's trip as a past one.
        this_season = self.received.year + (self.received.month > 10)
        cues += [(year.start(), int(year[1]) < this_season) for year in _YEAR.finditer(self.text)]
        cues.sort()
        return cues if any(past for _, past in cues) else []

    def is_place(self, start: int, end: int) -> bool:
        """Tells the town of Waren from the verb."""
        hit = Hit(self, start, end)
        named = hit.capitalised or hit.before.endswith(("nach ", " in ", "auf ", ": "))
        return hit.text in self.places and named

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
    def capitalised(self) -> bool:
        return self.written[0].isupper()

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
        start = max(self.sentence.breaks[self._clause], self.start - 80)
        return self.sentence.text[start : self.start]

    @property
    def tail(self) -> str:
        end = self.sentence.breaks[bisect_left(self.sentence.breaks, self.end)]
        return self.sentence.text[self.end : min(end, self.end + 80)]

    @property
    def clause(self) -> str:
        return self.lead + self.text + self.tail

    @property
    def past(self) -> bool:
        """Whether the words belong to an earlier trip, or to a plan given up."""
        if not self.sentence.tenses or _STILL_TRUE.search(self.clause):
            return False
        if self.text.endswith(str(self.sentence.received.year + 1)):
            return False  # „der einzige freie Termin war der 11. bis 14. Juni“ of next year
        start, end = self.sentence.breaks[self._clause : self._clause + 2]
        after = [past for at, past in self.sentence.tenses if self.start <= at < end]
        # „Ich hatte etwas vergessen: wir sind 19“ starts afresh, „Letztes Jahr: Sylt“ does not.
        colon = self.sentence.text.rfind(": ", 24, self.start)
        before = [(at, past) for at, past in self.sentence.tenses if colon < at < self.start]
        if before and before[-1][0] >= start:
            return before[-1][1]
        if after:
            return after[0]
        carried = bool(before) and before[-1][1]
        return carried and not _ONGOING.search(self.clause)

    @property
    def _clause(self) -> int:
        return bisect_right(self.sentence.breaks, self.start) - 1

    def gap(self, later: "Hit") -> str | None:
        """The text up to a later hit in the same sentence."""
        same = later.sentence is self.sentence
        return self.sentence.text[self.end : later.start] if same else None

    def through(self, other: "Hit") -> "Hit":
        if other.sentence is not self.sentence:
            return self
        return Hit(self.sentence, min(self.start, other.start), max(self.end, other.end))


Part = list[Sentence]


def without_signature(part: Part) -> Part:
    return [sentence for sentence in part if not sentence.signature]


def find(regex: re.Pattern[str], part: Iterable[Sentence]) -> Iterator[tuple[re.Match[str], Hit]]:
    for sentence in part:
        for match in regex.finditer(sentence.text):
            yield match, Hit(sentence, *match.span())
