"""Settles the head count from the sums in a text, or says why it cannot."""

from itertools import dropwhile, pairwise

from orchestrator.team.reader.finding import Doubt, Found, settle
from orchestrator.team.reader.nouns import COMPANION, YOUNG
from orchestrator.team.reader.people import People
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words
from orchestrator.team.reader.sums import (
    TOTAL,
    Sum,
    as_sums,
    changes,
    is_included,
    is_minority,
    is_total,
)

_RANGE = "Sie nennen für die Teilnehmerzahl eine Spanne oder eine Grenze."
_CONFLICT = "Ihre Angaben zur Teilnehmerzahl lassen sich unterschiedlich zusammenzählen."
_INCOMPLETE = "Aus Ihrer Nachricht geht nicht hervor, wie viele Personen insgesamt mitreisen."

_MIN_GROUP = 5  # a smaller number that nothing explains is no head count
_MAX_COMPANIONS = 10  # more teachers than this are a trip of teachers

_UNSETTLED = words(
    r"""(?:evtl|eventuell|vielleicht|oder|können|könnten|kann)~(?:\w+~){0,6}
        (?:mehr|weniger|dazukommen|dazu)(?!~als)
    | (?:genauso|ebenso|gleich)~viele\w*
    | wie~viele~(?:\w+~){0,6}(?:mitkommen|mitfahren|mitreisen)"""
)
_STILL_OPEN = words(
    r"""(?:\w*zahl|wie~viele|wer~(?:\w+~){0,2}mit(?:fährt|kommt))\b(?!~(?:der~|an~)?\w*zimmer),?~
    (?:\w+,?~){0,8}(?:noch~nicht|offen|unklar|ungewiss|erst~(?:im|nach|ende|mitte|anfang))"""
)
_ESTIMATE = words(r"ca|etwa|rund|ungefähr|rechnen|kalkulieren")
_LISTED = pattern(r"(?:,|(?:~[\w ]{1,25})?,?~(?:und|sowie|plus|\+))~(?:[\w ]{1,25}~)?")
_BROUGHT = words(r"(?:mit)?bring(?:en|t)|nehmen~.{0,40}~mit|kommen~(?:\w+~){0,3}(?:dazu|hinzu)")
_WITH_DRIVER = pattern(
    r"""(?:(?!bus)[^\d]){0,20}?
    (?: \b(?:inkl|mit|samt|davon|darunter)~
        (?:de[mrs]~|ihre[ms]~|unsere?[ms]?~|eine?m?~|(?P<drivers>[12])~)?(?:bus)?fahrer
      | \b(?:bus)?fahrer~(?:(?:ist|schon|bereits|da)~)*
        (?:mitgezählt|eingerechnet|mitgerechnet|inbegriffen) )"""
)

_DRIVER_FIRST = pattern(
    r"\b(?:inkl|mit|samt)~(?:dem~|ihrem~)?(?:bus)?fahrer\b(?:\W*$|~(?:sind|wären)~)"
)


def read_personen(
    part: Part, mentions: list[People], known: int | None
) -> Found[int] | Doubt | None:
    """`known` is the count from earlier messages, on which „2 kommen noch dazu“ builds."""
    mentions, stray = _credible(mentions, known)
    if known and mentions and not mentions[0].stated and changes(mentions[0].hit):
        start = Hit(mentions[0].hit.sentence, 0, 1)
        mentions = [People(start, known, stated=True), *mentions]
    elif known:
        mentions = list(dropwhile(lambda mention: is_minority(mention, known / 2), mentions))
    sums = as_sums(mentions)
    totals = [summands for summands in sums if is_total(summands)]
    parts = [summands for summands in sums if not is_total(summands)]
    corrected = bool(parts) and parts[-1] is sums[-1] and parts[-1][0].hit.sentence.corrects
    found = settle([_add_up(s) for s in (sums if corrected else totals or parts)], _CONFLICT)
    if not isinstance(found, Found):
        return found
    if _UNSETTLED.search(found.hits[-1].sentence.text, found.hits[-1].end):
        return Doubt(_RANGE, found.hits)
    brought = [m.hit for m in mentions if m.number is None and _BROUGHT.search(m.hit.clause)]
    if brought and brought[-1].span > found.hits[-1].span and not TOTAL.search(found.hits[0].lead):
        return Doubt(_INCOMPLETE, (*found.hits, brought[-1]))
    if not totals:
        # Without a total, nothing may be left over that could change the sum.
        left_over = [mention.hit for mention in stray] or [
            hit for _, hit in find(_STILL_OPEN, part)
        ]
        if left_over and not _ESTIMATE.search(found.hits[0].lead):
            return Doubt(_INCOMPLETE, (*found.hits, left_over[0]))
        only_companions = found.value <= _MAX_COMPANIONS and all(
            COMPANION.fullmatch(m.noun) for s in parts for m in s
        )
        return (
            Doubt(_INCOMPLETE, found.hits)
            if only_companions
            else _with_companions(found, parts[-1], mentions)
        )
    for listed in (_add_up(s) for s in parts if "mitglied" not in s[0].noun):
        if (
            isinstance(listed, Found)
            and listed.value > found.value
            and not found.hits[0].sentence.corrects
        ):
            return Doubt(_CONFLICT, found.hits + listed.hits)
    return found


def _credible(mentions: list[People], known: int | None) -> tuple[list[People], list[People]]:
    """The mentions to add up, and the sizeable numbers that stay unexplained.

    A number without a known noun counts in a list of people, or where no other number does.
    """
    sure = [m for m in mentions if not (m.unsure or m.dependent or COMPANION.fullmatch(m.noun))]
    listed = {
        id(mention)
        for pair in pairwise(mentions)
        if _LISTED.fullmatch(pair[0].hit.gap(pair[1].hit) or "")
        and not any(m.everyone or m.dependent for m in pair)
        for mention in pair
    }
    kept = [m for m in mentions if not m.unsure or id(m) in listed]
    stray = [
        m for m in mentions if m.unsure and id(m) not in listed and (m.number or 0) >= _MIN_GROUP
    ]
    if len(stray) == 1 and not (sure or known):
        return sorted(kept + stray, key=lambda mention: mention.hit.span), []
    return kept, stray


def _add_up(summands: Sum) -> Found[int] | Doubt:
    hits = tuple(mention.hit for mention in summands)
    if any(mention.spread for mention in summands):
        return Doubt(_RANGE, hits)
    if any(mention.number is None for mention in summands):
        return Doubt(_INCOMPLETE, hits)
    driver = _WITH_DRIVER.match(hits[-1].after)
    drivers = int(driver["drivers"] or 1) if driver else bool(_DRIVER_FIRST.search(hits[0].lead))
    return Found(sum(mention.number or 0 for mention in summands) - drivers, hits)


def _with_companions(
    found: Found[int], summands: Sum, mentions: list[People]
) -> Found[int] | Doubt:
    """Children do not travel alone: teachers who are named only for their rooms come along too."""
    companions = [
        m for m in mentions if COMPANION.fullmatch(m.noun) and not m.noun.startswith("eltern")
    ]
    if not all(YOUNG.fullmatch(mention.noun) for mention in summands):
        companions = [m for m in companions if not m.dependent]
    if not companions or any(COMPANION.fullmatch(m.noun) or m.dependent for m in summands):
        return found
    if any(is_included(mention.hit) for mention in companions):
        return found
    return _add_up(
        [*summands, *{mention.noun[:4]: mention for mention in reversed(companions)}.values()]
    )
