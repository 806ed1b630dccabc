"""Gathers the words around a match that bear on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from orchestrator.intake.reader.spelling import pattern
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.clauses import Clause, Line, Word
from orchestrator.intake.requests.match import INSTEAD, Match

Relation = Literal["", "replaced", "choice", "attribute"]

_NEXT_ITEM = pattern(
    r"~(?:und|sowie|aber)~(?:evtl|eventuell|vielleicht|optional|als|nicht|kein\w*)\b|~statt~"
)
_AT = pattern(r"\b(?:am|beim?)~(?:de[mr]~)?$")
_ATTRIBUTE = pattern(r"~(?:de[rs]|im|von|(?:für|über|gegen|von)~d\w\w|(?:auf|in)~de[mr])~(?:\w+~)?")
_HEDGED = pattern(r"evtl|eventuell|vielleicht|optional")
_BECAUSE = pattern(r"(?:weil|denn|damit(?!~ist|~sind)|sodass|bis)\b")
_NOT_THIS = pattern(r"\bnicht~(?!nur)(?:\w+~){0,3}$")
_NO_SUBJECT = pattern(
    r"""\w*(?:preis|programm|angebot|punkt$)|interess|bedarf|kost|frag|dank|mal$|fall|opt
    | (?:position|posten|sache)$"""
)
_ORDERS_IT = pattern(r"(?:also~|dann~)?\w+~(?:sie|wir)~(?:\w+~)?(?:ihn|sie|es|d\w\w|diese\w?)\b")


@dataclass(frozen=True)
class Scope:
    """The words that bear on a match."""

    before: str
    after: str
    lead: str
    """What comes first and names nothing itself: a heading, „Wer möchte, …“."""
    sequel: str
    """What follows and names nothing itself."""
    verdict: str
    """The part of the sequel that can only be about it: „…, das brauchen wir nicht“."""
    question: bool
    listed: bool
    """Its clause has no verb."""
    among_others: bool
    """The sentence names further offers."""
    ahead: tuple[Word, ...]
    """The words before it in its phrase that are neither grammar nor its name."""
    behind: tuple[Word, ...]
    relation: Relation
    """To something else in the clause. An attribute: „der Käse bei der Weinprobe“."""

    @property
    def own(self) -> str:
        return f"{self.before}es{self.after}"

    @property
    def said(self) -> str:
        return f"{self.own}, {self.verdict}"

    @property
    def things(self) -> bool:
        return any(word.noun for word in (*self.ahead, *self.behind))


def scope_of(match: Match, line: Line, matches: Sequence[Match], following: Line | None) -> Scope:
    """`following` is the next sentence, if that names no offer."""
    clause, named = match.clause, {other.clause for other in matches}
    at = line.clauses.index(clause)
    sequel = list(takewhile(lambda c: c not in named and not _is_item(c), line.clauses[at + 1 :]))
    item = next(iter(line.clauses[at + 1 + len(sequel) :]), None)
    after = _NEXT_ITEM.split(clause.after(match.anchor))[0]
    if item:
        sequel = [between for between in sequel if not cues.CONDITION.match(between.text)]
    elif following and not following.opens_paragraph and _refers_back(following.text):
        sequel += () if _changes_subject(following.clauses[0]) else following.clauses
    split = len(sequel) > 1 and cues.RELATIVE.match(sequel[0].text)
    if not cues.VERB.search(clause.text):
        # The verb may come later: „A, die Sie nennen, ist nichts“, „A, B und C brauchen wir nicht“.
        opening, _, rest = item.text.partition(" und ") if item and not sequel else ("", "", "")
        if split or (len(sequel) > 1 and cues.VERB.match(sequel[1].text)):
            after += f" {sequel[1].text}"
        elif (cues.VERB.search(rest) or cues.refuses(rest)) and not cues.VERB.search(opening):
            after += f" {rest}"
    others = tuple(
        word
        for word in match.phrase
        if word.kind in ("content", "setting") and not any(word in m.explains for m in matches)
    )
    return Scope(
        _before(match, matches),
        after,
        _lead(line, at, named),
        ", ".join(later.text for later in sequel),
        ", ".join(c.text for c in takewhile(lambda c: not _changes_subject(c), sequel)),
        line.text.endswith("?"),
        clause.is_listed and not split,
        len(matches) > 1,
        tuple(word for word in others if word.start < match.anchor.start),
        tuple(word for word in others if word.start > match.anchor.start),
        _relation(match, [m for m in matches if m.clause is clause], others, item),
    )


def _before(match: Match, matches: Sequence[Match]) -> str:
    """In „wir hatten A, B und C“, the bare names share the words before the first."""
    own, at = match.clause.before(match.anchor), matches.index(match)
    if at and all(word in match.explains or word.text in ("und", "oder") for word in match.phrase):
        last = matches[at - 1]
        joined = last.clause is match.clause or last.clause.hit.gap(match.clause.hit) == ", "
        if joined and match.clause.is_listed and cues.VERB.search(shared := _before(last, matches)):
            return shared
    return own


def _lead(line: Line, at: int, named: set[Clause]) -> str:
    """A label holds for its whole list, a condition for the next item only."""
    lead, seen = line.heading, False
    for earlier in line.clauses[:at]:
        if earlier in named:
            lead, seen = "".join(lead.rpartition(":")[:2]), True
        elif earlier.is_label:
            lead = f"{earlier.text}:" if seen else f"{lead}, {earlier.text}:"
        elif not seen or cues.CONDITION.match(earlier.text):
            lead += f", {earlier.text}"
    return lead


def _relation(
    match: Match, beside: list[Match], others: Sequence[Word], item: Clause | None
) -> Relation:
    anchor, text = match.anchor, match.clause.hit.sentence.text
    before = match.clause.before(anchor)
    but = item and item.text.startswith("sondern") and _NOT_THIS.search(before)
    if match.phrase[0].text in INSTEAD or but:
        return "replaced"
    for thing in (word for word in others if word.noun):
        joined = _ATTRIBUTE.fullmatch(text, thing.end, max(anchor.start, thing.end))
        if _AT.search(before) or joined:
            return "attribute"
    return "choice" if any(m.phrase[0].text == "oder" for m in beside[1:]) else ""


def _refers_back(text: str) -> bool:
    """„Das ist uns zu teuer.“ „Streichen Sie es bitte.“"""
    return bool(cues.REFERS_BACK.match(text) or _ORDERS_IT.match(text))


def _is_item(clause: Clause) -> bool:
    heads = clause.is_label and not cues.VERB.search(clause.text)
    return heads or bool(_HEDGED.match(clause.text) and _changes_subject(clause))


def _changes_subject(clause: Clause) -> bool:
    return bool(_BECAUSE.match(clause.text)) or any(
        word.noun and word.kind != "grammar" and not _NO_SUBJECT.match(word.text)
        for word in clause.words
    )
