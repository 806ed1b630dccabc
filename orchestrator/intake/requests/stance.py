"""Tells how the customer stands to an offer that they name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from orchestrator.intake.reader.spelling import pattern
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.catalogue import Match
from orchestrator.intake.requests.clauses import Clause, Line, Word

Haltung = Literal["fest", "optional", "abgelehnt"]

_NEXT_ITEM = pattern(
    r"~(?:und|sowie|aber)~(?:evtl|eventuell|vielleicht|optional|als|nicht|kein\w*)\b|~statt~"
)
_ABOUT = pattern(r"\b(?:beim?|wegen|während|zum~thema|bezüglich|vo[nm])~(?:\w+~){0,2}$")
_ATTRIBUTE = pattern(r"~(?:der|des|zu[mr]|für~d\w\w|über~d\w\w|[ai]m|(?:auf|in)~de[mr])~(?:\w+~)?$")
_AT = pattern(r"\b(?:am|beim?)~(?:de[mr]~)?$|^zum~$")
_NOT_THIS = pattern(r"\bnicht~(?!nur)(?=(?:\w+~){0,3}$)")
_NO_SUBJECT = pattern(r"\w*(?:preis|programm|angebot)|interesse|bedarf|kosten|frage|dank|mal$|fall")
_AS_OPTION = pattern(r"\b(?:als|nur|zur)~(?:\w+~)?(?:option|zusatz|extra|wahl)|\boptional\b|fakultativ\b")
_PERHAPS = pattern(r"\b(?:evtl|eventuell|vielleicht|möglicherweise|noch)\b")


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
    others: tuple[Word, ...]
    """The words beside it that are neither grammar nor its name."""
    replaces: bool
    """Something else is given up for it in the same clause."""
    aside: bool
    """The clause is about something that belongs to it: „der Käse bei der Weinprobe“."""

    @property
    def own(self) -> str:
        return f"{self.before}es{self.after}"


def scope(match: Match, line: Line, matches: Sequence[Match], following: Line | None) -> Scope:
    """`following` is the next sentence, if that names no offer."""
    named = {other.clause for other in matches}
    clause, at = match.clause, line.clauses.index(match.clause)
    first = match.anchor
    before, after = clause.before(first), _NEXT_ITEM.split(clause.after(first))[0]
    lead, sequel = line.heading, list[Clause]()
    seen = False
    for earlier in line.clauses[:at]:
        # A label holds for its whole list, a condition for the next item only.
        if earlier.is_label:
            lead = f"{earlier.text}:" if seen else f"{lead}, {earlier.text}:"
        elif earlier in named:
            lead, seen = "".join(lead.rpartition(":")[:2]), True
        elif not seen or _introduces(earlier, clause):
            lead += f", {earlier.text}"
    for later in line.clauses[at + 1 :]:
        if later not in named and not later.is_label:
            sequel.append(later)
            continue
        sequel = [between for between in sequel if not _introduces(between, later)]
        # „A, B und C brauchen wir nicht“
        opening, _, rest = later.text.partition(" und ")
        if cues.VERB.search(rest) and not (sequel or cues.VERB.search(f"{clause.text} {opening}")):
            after += f" {rest}"
        if later.text.startswith("sondern"):
            before = _NOT_THIS.sub("statt ", before)
        break
    else:
        opener = following.clauses[0] if following and not following.opens_paragraph else None
        if opener and cues.REFERS_BACK.match(opener.text) and not _changes_subject(opener, match):
            sequel += following.clauses if following else ()
    # „Die Radtour, die Sie vorschlagen, ist nichts für uns“
    if len(sequel) > 1 and cues.VERB.match(sequel[1].text) and not cues.VERB.search(clause.text):
        after += f" {sequel[1].text}"
    cut = next((n for n, c in enumerate(sequel) if _changes_subject(c, match)), len(sequel))
    others = tuple(
        word
        for word in match.phrase
        if word.kind == "content" and not any(word in other.explains for other in matches)
    )
    # An action („eine Führung im …“) is done at the thing, and is no other thing.
    things = [word for word in others if word.noun and not word.text.endswith("ung")]
    governed = any(
        _ATTRIBUTE.fullmatch(line.text, thing.end, max(first.start, thing.end)) or _AT.search(before)
        for thing in things
    )
    return Scope(
        before,
        after,
        lead,
        ", ".join(later.text for later in sequel),
        ", ".join(later.text for later in sequel[:cut]),
        line.text.endswith("?"),
        others,
        any(cues.REPLACED.search(clause.before(m.anchor)) for m in matches if m.clause is clause),
        bool(governed or _ABOUT.search(before)),
    )


def _introduces(clause: Clause, item: Clause) -> bool:
    apart = clause.hit.before.endswith("(") or item.hit.before.endswith("und ")
    return not apart and bool(cues.CONDITION.match(clause.text))


def _changes_subject(clause: Clause, match: Match) -> bool:
    return any(
        word.noun and word.kind != "grammar" and word not in match.explains
        for word in clause.words
        if not (cues.OPTION.match(word.text) or _NO_SUBJECT.match(word.text))
    )


def _literal(text: str) -> str:
    """Without the turns of phrase in which a „nicht“ refuses nothing."""
    return cues.NO_REFUSAL.sub("so", cues.OPTION.sub("so", text))


def _refuses(text: str) -> bool:
    parts = _literal(text).split(", ")
    return any(cues.DROPPED.search(part) or cues.UNWANTED.search(part) for part in parts)


def in_enquiry(scope: Scope, dated: bool) -> Haltung | None:
    """None if it is only spoken of, or in a way that code cannot judge."""
    own, wish = scope.own, cues.WISH.search(scope.own)
    said = f"{own}, {scope.verdict}"
    done = cues.DONE.search(own) or cues.DONE.search(scope.verdict)
    if done or cues.PAST.search(own) or (cues.PAST.search(scope.lead) and not wish):
        again = cues.AGAIN.search(said) or cues.WISH.search(scope.verdict)
        if again and not cues.NEGATED.search(_literal(scope.verdict or own)):
            return None if _refuses(scope.verdict) else "fest"
        return "abgelehnt" if done or _refuses(said) else None
    listed = not cues.VERB.search(own)
    if (
        cues.REPLACED.search(scope.before)
        or cues.NEGATED_BEFORE.search(_literal(scope.before))
        or cues.NEGATED.search(_literal(own))
        or _refuses(said)
        or (listed and cues.NEGATED_LIST.search(_literal(scope.lead)))
    ):
        return "abgelehnt"
    if scope.aside and any(word.noun for word in scope.others):
        return None
    firm = cues.FIRM.search(own) and not cues.OPTION.search(scope.before)
    if not firm and cues.OPTION.search(f"{scope.lead}, {own}, {scope.sequel}"):
        return "optional"
    if cues.NEGATED.search(_literal(scope.verdict.partition(", ")[0])) and not (wish or dated):
        return None
    # There are too many ways to say no, so a sentence that says more must say yes.
    affirmed = wish or dated or scope.question or cues.PLANNED.search(said)
    affirmed = affirmed or cues.WISH.search(scope.verdict)
    return "fest" if listed or affirmed or not scope.others else None


def in_reply(scope: Scope, planned: Haltung | None, dated: bool) -> Haltung | None:
    """What an item becomes, which is what it was if it only moves. None if nothing changes."""
    own, said = scope.own, f"{scope.own}, {scope.verdict}"
    if scope.aside or (scope.question and not cues.ORDERED.search(own)):
        return None
    hedged = cues.OPTION.search(said) and not cues.FIRM.search(said)
    if cues.UNSETTLED.search(f"{scope.lead.rpartition(', ')[2]}, {own}"):
        return None
    swapped = cues.SWAP.search(own)
    if cues.REPLACED.search(scope.before) or (swapped and not cues.SWAPPED_IN.search(scope.before)):
        places_swapped = swapped and (dated or " und " in own)
        return "abgelehnt" if planned and not (hedged or places_swapped) else None
    if cues.PAST.search(own) or cues.SOMEONE.search(own):
        said = scope.verdict
    elif not cues.VERB.search(own) and scope.lead.endswith(":"):
        said = f"{scope.lead.rpartition(', ')[2][:-1]}, {said}"
    dropped = _refuses(said) or cues.NEGATED_BEFORE.search(_literal(scope.before))
    if cues.STAYS.search(own if dropped else said) and not cues.DROPPED.search(_literal(own)):
        return None
    if planned and dated and cues.MOVED.search(said) and not cues.DROPPED.search(said):
        return None if hedged or dropped else planned
    if hedged and _AS_OPTION.search(said):
        return "optional" if planned != "optional" else None
    if hedged and (planned != "optional" or _PERHAPS.search(said)):
        asked = cues.ADDED.search(said) or cues.WANTED.search(said) or "bitte" in said
        return "optional" if asked and not planned and not dropped else None
    if dropped:
        return "abgelehnt" if planned and not (dated and "nicht" in own) else None
    if planned == "fest" or cues.NEGATED.search(_literal(said)) or cues.NO_REFUSAL.search(own):
        return None
    plain = not any(word.noun for word in scope.others)
    wanted = plain and (cues.WANTED.search(said) or scope.replaces)
    return "fest" if swapped or wanted or cues.ADDED.search(said) else None
