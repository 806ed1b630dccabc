"""Groups the mentions of people in a text into sums, so that nobody counts twice."""

import re
from dataclasses import replace

from orchestrator.intake.reader.links import (
    AND,
    EACH_BRINGS,
    MINUS,
    PLUS,
    TOTAL,
    UNCOUNTED_WRITER,
    Link,
    Sum,
    link,
    no_travellers,
)
from orchestrator.intake.reader.people import TRAVELS_WITH, People
from orchestrator.intake.reader.spelling import pattern, words

_MAYBE = words(r"evtl|eventuell|vielleicht|möglicherweise|womöglich|unter~umständen")
_OF_A_FEW = pattern(
    r"""~(?:wünsch|möchte|brauch|benötig|hätte|woll|will)\D{0,30}(?:einzel|eigenes~)zimmer
    | ~(?:sind|essen|sitzen|haben)~\D{0,20}(?:vegetar|vegan|rollstuhl|allergi|gehbehindert)"""
)


def as_sums(mentions: list[People]) -> list[Sum]:
    sums: list[Sum] = []
    previous, relation = None, Link.NEW
    for mention in mentions:
        if not sums:
            relation = Link.NEW if _opens(mention) else Link.UNRELATED
        elif not (previous and _list_goes_on(relation, previous, mention)):
            relation = link(sums[-1], mention)
        if relation is Link.NEW:
            sums.append([mention] if sums else _with_leading(mentions, mention))
        elif relation is Link.ADDS:
            sums[-1].append(replace(mention, number=_added(mention, sums[-1][-1])))
        elif relation is Link.LEAVES:
            sums[-1].append(replace(mention, number=mention.number and -mention.number))
        previous = mention
    return sums


def _added(mention: People, last: People) -> int | None:
    if _MAYBE.search(mention.hit.lead):
        return None
    each = mention.dependent and EACH_BRINGS.search(mention.hit.before)
    return last.number if each else mention.number


def _opens(mention: People) -> bool:
    a_few = _OF_A_FEW.match(mention.hit.tail) and not mention.stated
    leaves = MINUS.search(re.split(r"\d", mention.hit.tail)[0]) and not mention.stated
    return not (mention.dependent or a_few or leaves or no_travellers(mention))


def _with_leading(mentions: list[People], first: People) -> Sum:
    """„Meine Frau und ich sowie 10 Freunde“: a list may begin before its first number."""
    listed = [first]
    for mention in reversed(mentions[: mentions.index(first)]):
        gap = mention.hit.gap(listed[0].hit) or ""
        joined = len(gap) < 14 and (AND.match(gap.lstrip()) or PLUS.search(gap))
        besides = gap and UNCOUNTED_WRITER.search(mention.hit.clause)
        leads = TRAVELS_WITH.fullmatch(gap) and not first.everyone
        if not (mention.dependent and mention.number and (joined or besides or leads)):
            break
        listed.insert(0, mention)
    return listed


def _list_goes_on(relation: Link, previous: People, mention: People) -> bool:
    """Whether a list of people who are not added continues."""
    gap = previous.hit.gap(mention.hit)
    if relation is Link.UNRELATED:
        return not previous.dependent and gap in (" und ", " sowie ", ", ")
    if relation is not Link.AMONG or gap is None or mention.stated:
        return False
    adds = PLUS.search(gap.replace("sowie", "").replace("+", ""))
    return not (")" in gap or TOTAL.search(gap) or adds)
