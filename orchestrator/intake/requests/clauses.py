"""Cuts what the customer wrote into clauses, without greeting, signature and quoted history."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from orchestrator.intake.reader.layout import split
from orchestrator.intake.reader.sentences import Hit, Sentence
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests.vocabulary import Kind, kind
from orchestrator.trip.anfrage import Anfrage, Nachricht

VERB = words(
    r"""wir|ich|ist|sind|wären?|wird|werden|würden?|hat|haben|hätten?|hatten?|war(?:en)?|soll\w*
    | will|woll\w+|kann|könn\w+|muss|müss\w+|darf|dürf\w+|möchten?|br[aä]e?uch\w+|bleib\w+|kommt
    | geht|gibt|fällt|entfällt|streichen|nehmen|lassen"""
)
_BREAK = pattern(
    r"""(?P<mark>,(?!\d)|(?<!\d),|[;()]|:(?!\d)|(?<![\d.])~-~(?!\d)|~[/|]~)
    | \b(?=sondern\b|dafür~(?:aber|lieber|bitte|gerne?|d\w\w|ein\w*)\b|aber~(?:nicht|kein|ohne|bitte))"""
)
_AND = pattern(r"~(?=und~)")
_BULLET = pattern(r"(?:[-*•·+]|\d\d?[.)](?!~?(?:tag|abend|\d)))~")
_COURTESY = pattern(
    r"""(?:sehr~geehrte|liebe[rs]?~(?!wäre|würde|hätte|d\w\w~|ein|am~)|hallo|hi\b|hey|moin|servus
      | guten~(?:tag|morgen|abend)|grüß~|werte)[^,!:]{0,40}(?:[,!:]|$)(?<![a-z ]{46})
    | (?:hallo|hi|moin|servus)\b | .{0,30}\bgesendet\W*$ | gesendet~(?:von|mit).*"""
)
_CLOSING = pattern(r"(?:\w+~){0,3}\w*gr(?:u|ü)ß(?:e|en)?\b(?!~gott)")
# The reader marks these too, but knowing the word is not answering the request.
_UNANSWERED = ("programm", "sonstige", "fragen", "barrierefrei")


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    start: int
    end: int
    kind: Kind
    noun: bool
    feld: str
    """The field that the reader took from it, or nothing."""


@dataclass(frozen=True, eq=False)
class Clause:
    hit: Hit
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return self.hit.text

    def before(self, word: Word) -> str:
        return self.hit.sentence.text[self.hit.start : word.start]

    def after(self, word: Word) -> str:
        return self.hit.sentence.text[word.end : self.hit.end]


@dataclass(frozen=True)
class Line:
    """A sentence or the item of a list."""

    clauses: tuple[Clause, ...]
    text: str
    heading: str
    """What introduces the list that it stands in: „Optional:“."""
    opens_paragraph: bool


def lines(nachricht: Nachricht, index: int, anfrage: Anfrage) -> list[Line]:
    felder = [""] * len(nachricht.text)
    for beleg in anfrage.belege:
        if beleg.nachricht == index and beleg.feld not in _UNANSWERED:
            size = len(felder[beleg.start : beleg.end])
            felder[beleg.start : beleg.end] = [beleg.feld] * size
    quoted, own = split(nachricht.text, nachricht.received)
    # An enquiry that was forwarded is all quotation.
    forwarded = not index and any(any(felder[slice(*s.whole.span)]) for s in quoted)
    found, heading, end, bare = [], "", 0, False
    for sentence in (*_body(quoted if forwarded else []), *_body(own)):
        gap = nachricht.text[end : sentence.whole.span[0]]
        end = sentence.whole.span[1]
        paragraph = gap.count("\n") > 1
        bullet = _BULLET.match(sentence.text)
        if not bare and (paragraph or (not bullet and VERB.search(sentence.text))):
            heading = ""
        skipped = bullet or _COURTESY.match(sentence.text)
        if clauses := tuple(_clauses(sentence, skipped.end() if skipped else 0, felder)):
            found.append(Line(clauses, sentence.text, heading, paragraph))
        if bare := sentence.text.endswith(":"):
            heading = sentence.text
    return found


def _body(part: list[Sentence]) -> list[Sentence]:
    """Also drops a signature below a greeting of the club's own, such as „Gut Holz“."""
    body = [sentence for sentence in part if not sentence.signature]
    for at in range(len(body) - 1, max(len(body) - 9, 0), -1):
        hit = body[at].whole
        if _CLOSING.match(hit.text) and not VERB.search(hit.text):
            return body[:at] + body[at + 1 :] if len(body) < len(part) else body[:at]
        if VERB.search(hit.text) or _BULLET.match(hit.text) or body[at - 1].text.endswith(":"):
            break
        gap = hit.sentence.source.original[body[at - 1].whole.span[1] : hit.span[0]]
        if gap.count("\n") > 1:
            greets = re.fullmatch(r"[A-ZÄÖÜ]\w+(?: \w+){0,3}!?", hit.written)
            signed = len(body) == len(part) and (at < len(body) - 1 or " " in hit.text)
            return body[:at] if greets and signed else body
    return body


def _clauses(sentence: Sentence, start: int, felder: list[str]) -> Iterator[Clause]:
    text = sentence.text
    cased = not sentence.whole.written[1:].islower()
    marks = [at for mark in _BREAK.finditer(text, start) for at in mark.span()]
    edges = [start, *marks, len(text)]
    for begin, end in zip(edges[::2], edges[1::2], strict=True):
        cuts = [begin]
        for joint in _AND.finditer(text, begin, end):
            if VERB.search(text, cuts[-1], joint.start()) and _is_main(text[joint.end() : end]):
                cuts.append(joint.end())
        for left, right in pairwise((*cuts, end)):
            tokens = re.finditer(r"[a-z]+|\d+", text[left:right])
            hits = [Hit(sentence, left + t.start(), left + t.end()) for t in tokens]
            if hits:
                hit = Hit(sentence, hits[0].start, left + len(text[left:right].rstrip()))
                yield Clause(hit, tuple(_word(hit, cased, felder) for hit in hits))


def _is_main(text: str) -> bool:
    """Whether what follows an „und“ has a verb of its own, before any further „und“."""
    return bool(VERB.search(text[4:].partition(" und ")[0]))


def _word(hit: Hit, cased: bool, felder: list[str]) -> Word:
    text, start = hit.text, hit.span[0]
    capital = hit.written[:1].isupper() if cased else not text.endswith(("en", "t", "ig", "ch"))
    return Word(text, hit.start, hit.end, kind(text), capital, felder[start])
