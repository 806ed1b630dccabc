"""The head count: the likeliest sum in a text, against every other that could be it."""

from orchestrator.intake.reader.finding import Found, Missing, against, unsure
from orchestrator.intake.reader.nouns import COMPANION, YOUNG, is_thing
from orchestrator.intake.reader.people import NUMBER, OTHER_UNIT, People
from orchestrator.intake.reader.rooms import read_beds
from orchestrator.intake.reader.sentences import Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import AMONG, MIN_GROUP, SPECIAL_NEED, Sum, as_sums
from orchestrator.intake.reader.topics import of_activity, of_occasion

Count = tuple[int, int]
"""The least and the most people. They differ only in a range."""

_INCOMPLETE = "Aus Ihrer Nachricht geht nicht hervor, wie viele Personen insgesamt mitreisen."
_MAX_SUMS = 20

_BOUND = pattern(
    r"""\b(?:mindestens|wenigstens|max\w*|höchstens|bis~zu|über|(?:mehr|weniger)~als|unter|bisher
    | bislang|mitte|fass(?:en|t)|eingeladen|vielleicht)~(?:\w+~)?$"""
)
_WITH_DRIVER = pattern(r"(?<!bus~)\b(?:inkl|mit|samt|davon)~(?:\w+~)?(?:bus)?fahrer\b")
_UNREAD = pattern(
    rf"""(?: (?<!halb~)(?<!statt~)(?!\d{{4}})(?P<who>{NUMBER}(?!{OTHER_UNIT.pattern}|~davon|")
      | (?<=mit~|und~)(?:herrn|frau)\b) | \bund(?=~(?:unser|[ms]ein|ihr|de[rn]))
      | \+ | \b(?:plus|sowie|nebst|samt|dazu(?=~\w)|außer|nicht(?=~(?:mit|ein)ge))\b )
    (?=~?(?:(?:ein|de|di|unser|ihr|\d+(?=~))\w*~)?(?P<noun>[a-z]*))"""
)
_MAY_CHANGE = words(
    r"""(?:evtl|eventuell|vielleicht|oder|können|könnten|kann)~(?:(?!nehmen)\w+~){0,6}
        (?:(?<!nicht~)(?:mehr|weniger|dazukommen|dazu)(?!~als)|\d+~(?:werden|sein))
    | (?:genauso|ebenso|gleich)~viele\w* | (?:überlegen|zögern|schwanken)~noch | abgesagt
    | (?<=^~)und~ich | weitere~folgen | etliche | kommen~noch | platz~(?:haben|finden)
    | bring\w+~.{0,20}(?:partner|kind)\w* | (?:wie~viele|ob)~(?:\w+~){0,6}mit(?:komm|fahr|reis)en
    | (?:(?<!zimmer~)(?<!,~)bis~auf|je~(?:\d+|ein\w*)~(?:kind|erwachs)\w*|hälfte~mit)(?!.*zimmer)"""
)
_COME_ALONG = words(
    r"begleitet~w\w+ | (?:fahr|fähr|komm|reis)(?:en?|t)~(?:\w+~){0,3}(?:mit|\w+zu)(?=\W*$|~und)"
)
_TAKES_ALONG = pattern(r"\b(?:ich~(?!.*\bwir\b).*\b(?:mit|meinen?)|ich~begleite|laden?(?:~wir)?)~$")
_FINAL = pattern(r"^~?(?:macht|bleiben|damit)\b|\b(?:also|somit)\b")
_STILL_OPEN = words(
    r"""(?:\w*zahl|wie~viele(?!~nächte|~tage)|wer~(?:\w+~){0,2}mit(?:fährt|kommt))\b
    (?!~(?:der~|an~)?\w*zimmer),?~(?:\w+,?~){0,9}
    (?:noch~nicht|nichts|wir~noch|offen|unklar|ungewiss|folgt|erst~(?:im|nach|ende|mitte|anfang))"""
)


def read_personen(part: Part, mentions: list[People]) -> Found[Count] | Missing | None:
    sums = [s for s in as_sums(mentions) if _may_be_the_group(s)]
    still_open = any(find(_STILL_OPEN, part))
    beds = read_beds(part, singles_suffice=not (sums or still_open))
    by_beds = Found((beds.value, beds.value), beds.hits) if beds else None
    if not sums:
        return unsure(by_beds) if by_beds and len(by_beds.hits) == 1 else by_beds
    chosen = max(sums, key=_rank)
    found, first = _added(chosen.summands), chosen.summands[0]
    weak = chosen.is_pool or first.guess
    # A list of rooms forgets nobody, but double rooms alone may be only those of the couples.
    more = by_beds and by_beds.value[0] >= found.value[1] and not _corrects(chosen)
    if by_beds and (more or weak or of_occasion(first.hit)):
        return found if by_beds.value == found.value else against(by_beds, [found])
    staff = [m for m in chosen.summands if COMPANION.fullmatch(m.noun)]
    only_staff = staff == chosen.summands and chosen.size < 8
    large = chosen.size > 100 and not first.stated
    if only_staff or (weak and large) or (still_open and (weak or large)):
        return Missing(_INCOMPLETE, found.hits)
    others = [s for s in sums if s is not chosen and _could_be_it(s, chosen)]
    rivals = [_added(s.summands) for s in others[:_MAX_SUMS]]
    for mention in chosen.unclear[:_MAX_SUMS]:
        rest = [other for other in chosen.summands if other.hit != mention.hit]
        rivals.append(_added(rest if len(rest) < len(chosen.summands) else [*rest, mention]))
    if not (escorted := bool(chosen.is_total or staff)):
        escorts = [m for m in mentions if COMPANION.fullmatch(m.noun) and not m.dependent]
        rivals += [_added([*chosen.summands, mention]) for mention in escorts[:1]]
    if by_beds and any("einzel" in hit.text for hit in by_beds.hits):
        rivals.append(by_beds)
    if _WITH_DRIVER.search(first.hit.clause) and chosen.is_total:
        found, rivals = Found((found.value[0] - 1, found.value[1] - 1), found.hits), [found]
    found = against(found, rivals)
    return unsure(found) if _is_open(part, chosen, escorted) else found


def _may_be_the_group(candidate: Sum) -> bool:
    first = candidate.summands[0]
    small = candidate.size < MIN_GROUP and not (first.noun and first.stated)
    some = SPECIAL_NEED.search(first.hit.clause) or of_occasion(first.hit)
    return not small or (first.everyone and not some)


def _rank(candidate: Sum) -> tuple[int, ...]:
    first = candidate.summands[0]
    sure = not all(m.guess for m in candidate.summands) or first.stated
    return (
        candidate.size >= MIN_GROUP,
        not (candidate.is_pool or candidate.narrowed),
        sure and (first.stated or not of_activity(first.hit)),
        first.hit.span[0] if _corrects(candidate) else -1,
        candidate.is_total,
        first.stated,
        candidate.size,
    )


def _corrects(candidate: Sum) -> bool:
    first = candidate.summands[0]
    said = first.hit.sentence.corrects or _FINAL.search(first.hit.lead)
    about_rooms = "zimmer" in first.hit.before[-40:] and not first.noun
    return bool(said and (first.stated or candidate.is_total) and not about_rooms)


def _could_be_it(other: Sum, chosen: Sum) -> bool:
    """A much smaller number is some of the group, and so are parts that fall short of a total."""
    first, said = other.summands[0], chosen.summands[0].hit
    summed_up = said.sentence.corrects and _FINAL.search(said.lead) and first.hit.span < said.span
    if other.is_pool or (summed_up and chosen.size > other.size / 2):
        return False
    if chosen.is_total and not other.is_total and not (first.guess and first.hit.sentence.corrects):
        return other.size > chosen.size and (not first.guess or of_occasion(said))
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
        any(m.number is None or (m.spread > 2 and " oder " in m.hit.text) for m in chosen.summands)
        or all(m.of_class or YOUNG.fullmatch(m.noun) for m in chosen.summands)
        or (not escorted and (along or _TAKES_ALONG.search(first.hit.before)))
        or chosen.is_pool
        or any(m.hit.text.startswith(("de", "die", "herr", "frau")) for m in chosen.summands)
        or _leaves_unread(chosen)
        or (chosen.size < MIN_GROUP * (1 if first.everyone else 2) and not first.stated)
        or (first.guess and not (first.noun or first.stated or first.spread))
        or (_BOUND.search(first.hit.lead) and not first.spread)
        or _MAY_CHANGE.search(f"{last.after} {following[:60]}")
        or any(not of_occasion(hit) for _, hit in find(_STILL_OPEN, part))
    )


def _leaves_unread(chosen: Sum) -> bool:
    """Whether the sentences that count the group hold a number, name or „plus“ that adds nobody."""
    read = [mention.hit for mention in chosen.summands[:_MAX_SUMS]]
    for match, hit in find(_UNREAD, {hit.sentence.start: hit.sentence for hit in read}.values()):
        ours = [summand for summand in read if summand.sentence is hit.sentence]
        reach = hit.end + (0 if match["who"] else 20)  # a „plus“ stands before its summand
        taken = any(summand.start < reach and hit.start < summand.end for summand in ours)
        early = hit.start < ours[0].start and (chosen.is_total or hit.past or "von" in hit.lead)
        some = match["who"] and (AMONG.search(hit.before) or SPECIAL_NEED.search(hit.clause))
        if not (taken or early or some or of_occasion(hit) or is_thing(match["noun"])):
            return True
    return False
