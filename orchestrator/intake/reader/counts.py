"""The head count: the likeliest sum in a text, against every other that could be it."""

from orchestrator.intake.reader.finding import Found, Missing, against, unsure
from orchestrator.intake.reader.nouns import COMPANION, YOUNG
from orchestrator.intake.reader.people import People
from orchestrator.intake.reader.rooms import read_beds
from orchestrator.intake.reader.sentences import Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import MIN_GROUP, SPECIAL_NEED, Sum, as_sums
from orchestrator.intake.reader.topics import of_occasion

Count = tuple[int, int]
"""The least and the most people. They differ only in a range."""

_INCOMPLETE = "Aus Ihrer Nachricht geht nicht hervor, wie viele Personen insgesamt mitreisen."
_SEVERAL = "Sie nennen mehr als eine mögliche Personenzahl."
_MAX_SUMS = 20

_BOUND = pattern(
    r"""\b(?:mindestens|wenigstens|max\w*|höchstens|bis~zu|über|(?:mehr|weniger)~als|unter|bisher
    | bislang|mitte|fass(?:en|t)|eingeladen|vielleicht)~(?:\w+~)?$ | fahrer\b"""
)
_MAY_CHANGE = words(
    r"""(?:evtl|eventuell|vielleicht|oder|können|könnten|kann)~(?:(?!nehmen)\w+~){0,6}
        (?:(?<!nicht~)(?:mehr|weniger|dazukommen|dazu)(?!~als)|\d+~(?:werden|sein))
    | (?:genauso|ebenso|gleich)~viele\w* | (?:überlegen|zögern|schwanken)~noch | abgesagt
    | (?<=^~)und~ich | weitere~folgen | etliche | kommen~noch
    | (?:wie~viele|ob)~(?:\w+~){0,6}mit(?:kommen|fahren|reisen)
    | bring\w+~(?:\w+~){0,2}(?:partner|frau|kind|famil|jemand)\w*
    | (?:(?<!zimmer~)(?<!,~)bis~auf|je~(?:\d+|ein\w*)~(?:kind|erwachs)\w*|hälfte~mit)(?!.*zimmer)
    | platz~(?:haben|finden) | (?<!bus~)(?:inkl|mit|samt|davon)~(?:\w+~)?(?:bus)?fahrer"""
)
_COME_ALONG = words(
    r"begleitet~w\w+ | (?:fahr|fähr|komm|reis)(?:en?|t)~(?:\w+~){0,3}(?:mit|\w+zu)(?=\W*$|~und)"
)
_TAKES_ALONG = pattern(r"\b(?:ich~(?!.*\bwir\b).*\b(?:mit|meinen?)|ich~begleite|laden?(?:~wir)?)~$")
_FINAL = pattern(r"^~?(?:macht|bleiben|damit)\b|\b(?:also|somit)\b")
_STILL_OPEN = words(
    r"""(?:\w*zahl|wie~viele(?!~nächte|~tage)|wer~(?:\w+~){0,2}mit(?:fährt|kommt))\b
    (?!~(?:der~|an~)?\w*zimmer),?~(?:\w+,?~){0,9}
    (?:noch~nicht|wir~noch|offen|unklar|ungewiss|folgt|erst~(?:im|nach|ende|mitte|anfang))"""
)


def read_personen(part: Part, mentions: list[People]) -> Found[Count] | Missing | None:
    sums = [s for s in as_sums(mentions) if _may_be_the_group(s)]
    beds = read_beds(part)
    by_beds = Found((beds.value, beds.value), beds.hits) if beds else None
    if not sums:
        return by_beds
    chosen = max(sums, key=_rank)
    found = _added(chosen.summands)
    if any(mention.spread > 2 and " oder " in mention.hit.text for mention in chosen.summands):
        return Missing(_SEVERAL, found.hits)
    weak = chosen.is_pool or chosen.summands[0].guess
    if by_beds and (weak or chosen.size < MIN_GROUP or by_beds.value == found.value):
        return found if by_beds.value == found.value else by_beds
    staff = [m for m in chosen.summands if COMPANION.fullmatch(m.noun)]
    only_staff = staff == chosen.summands and chosen.size < 8
    if only_staff or (weak and (chosen.size > 100 or any(find(_STILL_OPEN, part)))):
        return Missing(_INCOMPLETE, found.hits)
    others = [s for s in sums if s is not chosen and _could_be_it(s, chosen)]
    rivals = [_added(s.summands) for s in others[:_MAX_SUMS]]
    for mention in chosen.unclear[:_MAX_SUMS]:
        rest = [other for other in chosen.summands if other.hit != mention.hit]
        rivals.append(_added(rest if len(rest) < len(chosen.summands) else [*rest, mention]))
    if not (chosen.is_total or staff):
        escorts = [m for m in mentions if COMPANION.fullmatch(m.noun) and not m.dependent]
        rivals += [_added([*chosen.summands, mention]) for mention in escorts[:1]]
    # A list of rooms forgets nobody, but double rooms alone may be only those of the couples.
    if by_beds and by_beds.value[0] > found.value[1] and not _corrects(chosen):
        return against(by_beds, [found, *rivals])
    if by_beds and any("einzel" in hit.text for hit in by_beds.hits):
        rivals.append(by_beds)
    found = against(found, rivals)
    return unsure(found) if _is_open(part, chosen, bool(chosen.is_total or staff)) else found


def _may_be_the_group(candidate: Sum) -> bool:
    first = candidate.summands[0]
    small = candidate.size < MIN_GROUP and (first.guess or not first.noun or not first.stated)
    some = SPECIAL_NEED.search(first.hit.clause) or of_occasion(first.hit)
    return not small or (first.everyone and not some)


def _rank(candidate: Sum) -> tuple[int, ...]:
    first = candidate.summands[0]
    sure = not all(m.guess for m in candidate.summands) or first.stated
    return (
        candidate.size >= MIN_GROUP,
        not (candidate.is_pool or candidate.narrowed),
        sure and (first.stated or not SPECIAL_NEED.search(first.hit.tail[:20])),
        first.hit.span[0] if _corrects(candidate) else -1,
        candidate.is_total,
        first.stated,
        candidate.size,
    )


def _corrects(candidate: Sum) -> bool:
    first = candidate.summands[0]
    said = first.hit.sentence.corrects or (first.stated and _FINAL.search(first.hit.lead))
    about_rooms = "zimmer" in first.hit.before[-40:] and not first.noun
    return bool(said and (first.stated or candidate.is_total) and not about_rooms)


def _could_be_it(other: Sum, chosen: Sum) -> bool:
    """A much smaller number is some of the group, and so are parts that fall short of a total."""
    first, said = other.summands[0], chosen.summands[0].hit
    summed_up = said.sentence.corrects and _FINAL.search(said.lead) and first.hit.span < said.span
    if other.is_pool or (summed_up and chosen.size > other.size / 2):
        return False
    if first.guess and (first.hit.sentence is said.sentence or first.hit.sentence.corrects):
        return other.size >= chosen.size / 2 and not (first.noun and chosen.is_total)
    if chosen.is_total and not other.is_total:
        return other.size > chosen.size and not first.guess
    return other.size >= chosen.size / 2 or (first.stated and other.size >= MIN_GROUP)


def _added(summands: list[People]) -> Found[Count]:
    least = sum(mention.number or 0 for mention in summands)
    most = least + sum(mention.spread for mention in summands)
    return Found((least, most), tuple(mention.hit for mention in summands))


def _is_open(part: Part, chosen: Sum, escorted: bool) -> bool:
    """Whether the words leave room for another count without giving one."""
    first, last = chosen.summands[0], chosen.summands[-1].hit
    later = (s.whole for s in part if s.start > last.sentence.start)
    following = next(("" if of_occasion(hit) else hit.text for hit in later), "")
    along = {hit.clause for _, hit in find(_COME_ALONG, part) if not of_occasion(hit)}
    along -= {mention.hit.clause for mention in chosen.summands}
    return bool(
        any(mention.number is None for mention in chosen.summands)
        or all(m.of_class or YOUNG.fullmatch(m.noun) for m in chosen.summands)
        or (not escorted and (along or _TAKES_ALONG.search(first.hit.before)))
        or chosen.is_pool
        or (chosen.size < MIN_GROUP * (1 if first.everyone else 2) and not first.stated)
        or (first.guess and not (first.noun or first.stated or first.spread))
        or (_BOUND.search(first.hit.lead) and not first.spread)
        or _MAY_CHANGE.search(f"{last.after} {following[:60]}")
        or any(not of_occasion(hit) for _, hit in find(_STILL_OPEN, part))
    )
