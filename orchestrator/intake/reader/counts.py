"""Settles the head count from the sums in a text, or says why it cannot."""

from dataclasses import replace
from itertools import dropwhile

from orchestrator.intake.reader.finding import Doubt, Found, settle
from orchestrator.intake.reader.links import (
    NEW_TOTAL,
    SPECIAL_NEED,
    TOTAL,
    Sum,
    changes,
    is_included,
    is_minority,
    is_total,
)
from orchestrator.intake.reader.nouns import COMPANION, YOUNG
from orchestrator.intake.reader.people import AGENT, People
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import as_sums

_RANGE = "Sie nennen für die Teilnehmerzahl eine Spanne oder eine Grenze."
_CONFLICT = "Ihre Angaben zur Teilnehmerzahl lassen sich unterschiedlich zusammenzählen."
_INCOMPLETE = "Aus Ihrer Nachricht geht nicht hervor, wie viele Personen insgesamt mitreisen."

_MIN_GROUP = 5  # a smaller number that nothing explains is no head count
_MAX_COMPANIONS = 10  # more teachers than this are a trip of teachers

_UNSETTLED = words(
    r"""(?:evtl|eventuell|vielleicht|oder|können|könnten|kann)~(?:\w+~){0,6}
        (?:(?:mehr|weniger|dazukommen|dazu)(?!~als)|\d+~(?:werden|sein))
    | werden~(?:\w+~){0,4}(?<!nicht~)mehr(?!~als) | (?:liste|anmeldung)~(?:ist|läuft)~noch
    | (?:ein~teil|die~hälfte)~mit(?=\W*$) | (?:sonst|ansonsten|andernfalls|ohne)~\d+(?=\W*$)
    | weitere~folgen | kommen~noch~(?:etliche|einige|welche|ein~paar|weitere)(?=\W*$|~dazu)
    | \w*(?:klasse|gruppe|chor|mannschaft)~kommt~(?:auch|noch)~(?:mit|dazu)(?=\W*$)
    | (?:genauso|ebenso|gleich)~viele\w* | (?:überlegen|zögern|schwanken)~noch | wackel\w+
    | (?:wie~viele|ob)~(?:\w+~){0,6}mit(?:kommen|fahren|reisen|dürfen)
    | (?:aus|von|vom)~(?:[a-z]+~){1,3}\d{1,3}(?=\W*$)  # „…, aus Plön 12“
    | zusagen~(?:stehen~noch~aus|fehlen)"""
)
_STILL_OPEN = words(
    r"""(?:\w*zahl|wie~viele(?!~nächte|~tage)|wer~(?:\w+~){0,2}mit(?:fährt|kommt))\b
    (?!~(?:der~|an~)?\w*zimmer),?~(?:\w+,?~){0,8}
    (?:noch~nicht|wir~noch|offen|unklar|ungewiss|folgt|erst~(?:im|nach|ende|mitte|anfang))"""
)
_CONCLUSION = pattern(
    r"\b(?:also|somit|damit|demnach|folglich|tatsächlich|unterm~strich)\b\D{0,20}$"
)
_MAY_GROW = pattern(
    r"""es~(?:können|könnten)~(?:\w+~){0,4}(?:\d+|mehr|weniger)~(?:\w+~)?(?:werden|sein)
    | ob~(?:\w+~){1,6}mit(?:kommen|fahren|reisen)"""
)
_SOMEONE_CHANGES = words(  # „PS: Holger hat abgesagt.“
    r"""(?:^|(?<=[:,]~))[a-z]+~(?: (?:hat|ist)~(?:\w+~){0,2}(?:abgesagt|abgesprungen)
        | (?:kommt|fährt)~(?:auch|doch)~(?:\w+~)?mit(?=\W*$) )"""
)
_ESTIMATE = words(r"ca|etwa|rund|ungefähr|rechnen|kalkulieren")
_LISTED = pattern(r"(?:,|,?~(?:und|sowie|plus|\+))~")
_ELLIPSIS = pattern(r"(?:~[\w ]{1,25})?(?:,|,?~und)~(?:[\w ]{1,25}~)?")
_BROUGHT = words(r"(?:mit)?bring(?:en|t)|nehmen~.{0,40}~mit|kommen~(?:\w+~){0,3}(?:dazu|hinzu)")
_WITH_DRIVER = pattern(
    r"""(?:(?!bus)[^\d]){0,20}?
    (?: \b(?:inkl|mit|samt|davon|darunter|abzüglich|minus)~
        (?:de[mrs]~|ihre[ms]~|unsere?[ms]?~|eine?m?~|(?P<drivers>[12])~)?(?:bus)?fahrer
      | \b(?:bus)?fahrer~(?:(?:ist|schon|bereits|da)~)*
        (?:mit(?:ge)?(?:zählt|rechnet)|ein(?:ge)?rechnet|inbegriffen) )"""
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
    if totals and _CONCLUSION.search(totals[-1][0].hit.lead):
        totals = totals[-1:]
    corrected = bool(parts) and parts[-1] is sums[-1] and parts[-1][0].hit.sentence.corrects
    found = settle([_add_up(s) for s in (sums if corrected else totals or parts)], _CONFLICT)
    if not isinstance(found, Found):
        return found
    if doubt := _unaccounted(part, found, mentions, stray, bool(totals)):
        return doubt
    if totals:
        return _against_parts(found, parts)
    only_companions = all(COMPANION.fullmatch(m.noun) for summands in parts for m in summands)
    still_open = any(find(_STILL_OPEN, part)) and not _ESTIMATE.search(found.hits[0].lead)
    if still_open or (only_companions and found.value <= _MAX_COMPANIONS):
        return Doubt(_INCOMPLETE, found.hits)
    return _with_companions(found, parts[-1], mentions)


def _unaccounted(
    part: Part, found: Found[int], mentions: list[People], stray: list[People], stated: bool
) -> Doubt | None:
    """Whatever the text leaves over that could change the count."""
    last = found.hits[-1]
    following = next((s.text for s in part if s.start > last.sentence.start), "")
    if _UNSETTLED.search(last.sentence.text, last.end) or _MAY_GROW.match(following):
        return Doubt(_RANGE, found.hits)
    later = (s for s in part if s.corrects and s.start > mentions[-1].hit.sentence.start)
    if any(find(_SOMEONE_CHANGES, later)) and not NEW_TOTAL.search(last.lead):
        return Doubt(_INCOMPLETE, found.hits)
    brought = [m.hit for m in mentions if m.number is None and _BROUGHT.search(m.hit.clause)]
    if brought and brought[-1].span > last.span and not TOTAL.search(found.hits[0].lead):
        return Doubt(_INCOMPLETE, (*found.hits, brought[-1]))
    for mention in stray:
        number, nearby = mention.number or 0, mention.hit.sentence is last.sentence
        if number == found.value or SPECIAL_NEED.search(mention.hit.tail):
            continue
        # A total leaves no room for more people, only for a second total.
        rival = nearby and number > found.value and mention.noun == "weitere"
        if rival or (not stated and (nearby or number > found.value / 2)):
            return Doubt(_INCOMPLETE, (*found.hits, mention.hit))
    return None


def _against_parts(total: Found[int], parts: list[Sum]) -> Found[int] | Doubt:
    if not total.hits[0].sentence.corrects:
        for listed in (
            _add_up(summands) for summands in parts if "mitglied" not in summands[0].noun
        ):
            if isinstance(listed, Found) and listed.value > total.value:
                return Doubt(_CONFLICT, total.hits + listed.hits)
    return total


def _credible(mentions: list[People], known: int | None) -> tuple[list[People], list[People]]:
    """The mentions to add up, and the sizeable numbers that stay unexplained.

    An unsure mention counts in a list of people, as a change, or where no other number does.
    """
    if any((mention.number or 0) >= _MIN_GROUP for mention in mentions):
        mentions = [mention for mention in mentions if not _shares_a_room(mention)]
    kept: list[People] = []
    stray: list[People] = []
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if not mention.unsure or (kept and not mention.dependent and changes(mention.hit)):
            kept.append(mention)
        elif listed := _in_a_list(kept[-1] if kept else None, mention, following):
            kept.append(listed)
        elif (mention.number or 0) >= _MIN_GROUP:
            stray.append(mention)
    sizeable = (m for m in kept if m.stated or (m.number or _MIN_GROUP) >= _MIN_GROUP)
    sure = any(not (m.dependent or COMPANION.fullmatch(m.noun)) for m in sizeable)
    if len(stray) == 1 and not (sure or known):
        return sorted(kept + stray, key=lambda mention: mention.hit.span), []
    return kept, stray


def _shares_a_room(mention: People) -> bool:
    """„Wir schlafen zu dritt.“"""
    few = (mention.number or 0) < _MIN_GROUP
    return few and not mention.noun and mention.hit.before.endswith("zu ")


def _in_a_list(previous: People | None, mention: People, following: People | None) -> People | None:
    """An unsure mention as an item in a list of people."""
    to_next = (following and mention.hit.gap(following.hit)) or ""
    if following and mention.noun == "weitere" and _ELLIPSIS.fullmatch(to_next):
        # „die 8a mit 26 und die 8c mit 27 Kindern“
        shared = not following.dependent and (" und " in to_next or not following.everyone)
        return mention if shared else None
    from_last = (previous and not previous.everyone and previous.hit.gap(mention.hit)) or ""
    continues = _LISTED.fullmatch(from_last)
    goes_on = following and not following.everyone and _LISTED.fullmatch(to_next)
    if not mention.dependent:
        return mention if continues or goes_on else None
    woman = mention.hit.text.startswith("eine ") and mention.noun.endswith("in")
    if continues and (goes_on or woman or AGENT.fullmatch(mention.noun)):
        return mention
    # „20 Musiker und ein Kontrabass“: one unknown noun at the end may be a person or a thing.
    return replace(mention, number=None) if continues and from_last != ", " else None


def _add_up(summands: Sum) -> Found[int] | Doubt:
    hits = tuple(mention.hit for mention in summands)
    if any(mention.spread for mention in summands):
        return Doubt(_RANGE, hits)
    # „Diesmal sind es 2 mehr“ builds on a count that we lack.
    if hits[0].after.startswith(" mehr") or any(mention.number is None for mention in summands):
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
    if any(is_included(m.hit) or summands[-1].hit.gap(m.hit) == " und " for m in companions):
        return found
    return _add_up(
        [*summands, *{mention.noun[:4]: mention for mention in reversed(companions)}.values()]
    )
