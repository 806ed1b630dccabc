"""Groups mentions of people into sums: „plus“ adds, „davon“ does not, and nobody counts twice."""

from dataclasses import replace
from enum import Enum, auto

from orchestrator.team.reader.nouns import COMPANION, YOUNG
from orchestrator.team.reader.people import People
from orchestrator.team.reader.sentences import Hit
from orchestrator.team.reader.spelling import pattern, words

_AMONG = words(
    r"davon|wovon|darunter|hiervon|von~(?:denen|uns|ihnen)|unter~(?:ihnen|uns|den)|nämlich|und~zwar"
)
_INCLUDING = pattern(r"\binkl~(?:\w+~)?$")
_BREAKDOWN = pattern(r"~?(?:[(:=]|-)~?(?:ca~)?")
_ALREADY_COUNTED = words(
    r"""(?<!nicht~)(?:mitgezählt|eingerechnet|mitgerechnet|enthalten|inbegriffen|eingeschlossen)
    | schon~(?:mit~)?(?:dabei|drin)"""
)
_PLUS = pattern(
    r"""\+|&|\b(?:plus|dazu|hinzu|außerdem|zusätzlich|sowie|weitere|nebst|begleitet|begleiten
      | obendrauf)\b"""
)
_PLUS_AFTER = words(
    r"""dazu\w*|hinzu\w*|zusätzlich|mehr|(?:auch|ebenfalls|noch)~mit|begleiten|noch~zugesagt"""
)
_ANOTHER = pattern(r"(?<!nur~)\bnoch~$")
_COMES = words(r"fährt|kommt|reist|fahren|kommen")
_JOINS = words(r"mit(?=\W*$)|mitfahren|mitkommen|angemeldet|zugesagt|gemeldet|dabei")
_MINUS = words(
    r"""abgesagt|abgesprungen|weniger|(?:fallen|fällt)~(?:\w+~)?(?:aus|weg)|nicht~(?:mehr~)?mit
    | abgemeldet"""
)
_SUBGROUP = (
    r"(?:(?:in|aus)~der~|die~)?(?:klasse~)?\d\d?~?[a-f]~?(?:[(:]|mit|sind~es|hat)?~?"  # „6b (“
)
_AND = pattern(
    rf"""(?:\b(?:und|mit|samt)|[,/;])~?(?:(?:noch|ca|etwa|natürlich|auch|die|den|unsere\w?)~)*
    (?:{_SUBGROUP})?$"""
)
_OF_A_SUBGROUP = pattern(rf"\b{_SUBGROUP}$")
TOTAL = pattern(
    r"""(?:\b(?:insgesamt|gesamt\w*|zusammen(?!~mit)|also|macht|summe|somit|damit|in~allem)\b
      | =)[^\d,]{0,25}$"""
)
_MAYBE = words(r"evtl|eventuell|vielleicht|möglicherweise|womöglich|unter~umständen")
_SPECIAL_NEED = words(
    r"""\w*zimmer\w*|einzel|allein|\w*vegetar\w*|vegan\w*|\w*allergi\w*|gluten\w*|laktose\w*
    | rollstuhl|rollator\w*|gehbehindert\w*|eingeschränkt|zu~fuß|\w*führung|karten|tickets|tisch"""
)
_OF_A_FEW = pattern(
    r"""~(?:wünsch|möchte|brauch|benötig|hätte|woll|will)\D{0,30}(?:einzel|eigenes~)zimmer
    | ~(?:sind|essen|sitzen|haben)~\D{0,20}(?:vegetar|vegan|rollstuhl|allergi|gehbehindert)"""
)
_NO_TRAVELLERS = pattern(
    r"""\b(?:hat|zählt|pro|je|jeweils|ab|für~jede\w*|ohne(?:~\w+)?|bei~mehr~als)
    ~(?:(?:ca|rund|etwa|über|gut|insgesamt|zwar|derzeit|knapp|mehr~als)~)*$"""
)
_OUT_OF = pattern(r"\bvon~(?:unseren|den|insgesamt)~(?:(?:ca|rund|etwa|über|gut|knapp)~)*$")
_OCCUPANCY = pattern(r"zimmer\W*(?:(?:alle|jeweils|je|mit|für|zu|a|max)~)+$")
_SHARING = pattern(r"~(?:\w+~){0,2}\w*zimmer|~untergebracht|~schlafen")
_CAPACITY = words(r"platz|plätze\w*|fass(?:en|t)|ausgelegt|\w*raum|saal")
_ANOTHER_GROUP = pattern(
    r"""\bund~(?:unser\w*|d\w\w|ein\w*)~(?:\w+~)?\w*(?:chor|verein|klasse|gruppe|mannschaft)~mit~$
    | ^~aus~[a-z]+~und~$"""
)
_NEXT_BRACKET = pattern(r"\)(?:,|~und|~sowie)~[^()]{1,40}\(")  # „… (18 Spieler) und die Zweite (16“
_KNOWN_ALREADY = pattern(r"\b(?:die|der|den|alle|beiden?)~$")


Sum = list[People]


class _Link(Enum):
    """How a mention relates to the sum before it."""

    AMONG = auto()
    ADDS = auto()
    LEAVES = auto()
    NEW = auto()
    UNRELATED = auto()


def changes(hit: Hit) -> bool:
    """Whether the people join or leave a group that is known already."""
    return bool(
        _PLUS.search(hit.lead)
        or _ANOTHER.search(hit.lead)
        or _PLUS_AFTER.search(hit.tail)
        or _MINUS.search(hit.tail)
    )


def is_included(hit: Hit) -> bool:
    return bool(
        _ALREADY_COUNTED.search(hit.tail)
        or _INCLUDING.search(hit.before)
        or _AMONG.search(hit.lead)
    )


def is_total(summands: Sum) -> bool:
    first = summands[0]
    return first.everyone or bool(TOTAL.search(first.hit.lead) and not YOUNG.fullmatch(first.noun))


def as_sums(mentions: list[People]) -> list[Sum]:
    sums: list[Sum] = []
    previous, link = None, _Link.NEW
    for mention in mentions:
        if not sums:
            link = _Link.UNRELATED if _no_opening(mention) else _Link.NEW
        elif not (previous and _list_goes_on(link, previous, mention)):
            link = _link(sums[-1], mention)
        if link is _Link.NEW:
            # „Meine Frau und ich sowie 10 Freunde“: the list began before its first number.
            sums.append([*_leading(mentions, mention), mention] if not sums else [mention])
        elif link is _Link.ADDS:
            sums[-1].append(
                replace(mention, number=None) if _MAYBE.search(mention.hit.lead) else mention
            )
        elif link is _Link.LEAVES:
            sums[-1].append(replace(mention, number=mention.number and -mention.number))
        previous = mention
    return sums


def _leading(mentions: list[People], first: People) -> Sum:
    listed = [first]
    for mention in reversed(mentions[: mentions.index(first)]):
        gap = mention.hit.gap(listed[0].hit) or ""
        joined = len(gap) < 14 and (_AND.search(gap) or _PLUS.search(gap))
        besides = gap and mention.hit.before.endswith(("ausser ", "neben "))
        if not (mention.dependent and mention.number and (joined or besides)):
            break
        listed.insert(0, mention)
    return listed[:-1]


def _no_opening(mention: People) -> bool:
    hit = mention.hit
    a_few = _OF_A_FEW.match(hit.tail) and not mention.stated
    return bool(mention.dependent or a_few or _no_travellers(mention))


def _no_travellers(mention: People) -> bool:
    hit = mention.hit
    in_one_room = (mention.number or 0) <= 6 and (
        _OCCUPANCY.search(hit.before) or (hit.before.endswith("zu ") and _SHARING.match(hit.after))
    )
    # „Von den 25 Mitreisenden sitzen 4 im Rollstuhl“, but „von 60 Mitgliedern fahren 25“.
    pool = _OUT_OF.search(hit.before) and not _SPECIAL_NEED.search(hit.tail)
    return bool(in_one_room or pool or _NO_TRAVELLERS.search(hit.before))


def _list_goes_on(link: _Link, previous: People, mention: People) -> bool:
    """Whether a list of people who are not added continues."""
    gap = previous.hit.gap(mention.hit)
    if link is not _Link.AMONG:
        return (
            link is _Link.UNRELATED and not previous.dependent and gap in (" und ", " sowie ", ", ")
        )
    closed = (
        gap is None
        or ")" in gap
        or TOTAL.search(gap)
        or _PLUS.search(gap.replace("sowie", "").replace("+", ""))
    )
    return not closed and not mention.stated


def _link(summands: Sum, mention: People) -> _Link:
    hit, last = mention.hit, summands[-1]
    gap = last.hit.gap(hit)
    between = (hit.before if gap is None else gap).rsplit(")", 1)[-1][-60:]
    if _no_travellers(mention) or (_CAPACITY.search(hit.clause) and not mention.stated):
        return _Link.UNRELATED
    if not mention.dependent and TOTAL.search(between) and last.number is not None:
        return _Link.NEW
    if _MINUS.search(hit.tail) and not mention.stated and mention.number:
        return _Link.LEAVES
    if (gap is not None and _BREAKDOWN.fullmatch(gap) and last.number) or _AMONG.search(between):
        return _Link.AMONG
    if _INCLUDING.search(between) or (
        _ALREADY_COUNTED.search(hit.after.split(".")[0][:45]) and not mention.stated
    ):
        return _Link.AMONG
    joins = (
        _ANOTHER.search(hit.lead) or (mention.dependent and _COMES.search(hit.clause))
    ) and _JOINS.search(hit.tail)
    plus = bool(
        _PLUS.search(between[-30:])
        or (joins and not mention.stated)
        or (_PLUS_AFTER.search(hit.tail[:35]) and not mention.stated)
    )
    listed = gap is not None and len(between) < 45 and bool(_AND.search(between))
    for_a_need = bool(_SPECIAL_NEED.search(hit.clause)) and not mention.stated
    repeated = any(other.noun.rstrip("n") == mention.noun.rstrip("n") for other in summands[-9:])
    if mention.dependent:
        if for_a_need:
            return _Link.UNRELATED
        if mention.number == 1 and (plus or between.endswith(("ausser ", "neben "))):
            return _Link.ADDS
        joined = plus or (listed and (len(between) < 14 or last.noun == "ich"))
        same = (
            mention.number != 1 and last.noun[:6] == mention.noun[:6]
        )  # „Kolleginnen und Kollegen“
        return _Link.ADDS if joined and not (same or mention.everyone) else _Link.UNRELATED
    if (
        for_a_need
        and not (plus and mention.noun == "weitere")
        and not (
            len(between) < 8
            and (plus or listed)
            and not mention.everyone
            and (plus or not last.everyone)
        )
    ):
        return _Link.UNRELATED
    if (
        plus
        or (listed and _ANOTHER_GROUP.search(between))
        or (listed and not last.everyone and not mention.everyone)
    ):
        return _Link.ADDS
    if listed and last.everyone and not mention.everyone:
        # „30 Personen und 2 Kinder“ adds; „30 Personen, 2 Kinder“ says who they are.
        return (
            _Link.ADDS
            if "und" in between or (COMPANION.fullmatch(mention.noun) and "teilnehm" in last.noun)
            else _Link.AMONG
        )
    if gap and _NEXT_BRACKET.fullmatch(gap) and last.hit.before.endswith("("):
        return _Link.ADDS
    if _KNOWN_ALREADY.search(hit.before):
        return _Link.UNRELATED
    repeated &= not _OF_A_SUBGROUP.search(hit.before)
    if not (
        is_total(summands)
        or mention.everyone
        or repeated
        or (hit.sentence.corrects and mention.stated)
    ):
        return _Link.ADDS
    size = sum(other.number or 0 for other in summands[-99:])
    limit = size if last.everyone and not hit.sentence.corrects else size / 2
    few = is_minority(mention, limit) and "mitglied" not in last.noun
    return _Link.UNRELATED if few else _Link.NEW


def is_minority(mention: People, limit: float) -> bool:
    """Whether a few of the group do something: „4 Personen möchten ins Museum“."""
    hit = mention.hit
    acts = not hit.lead.endswith(("mit ", "fuer ")) and hit.clause.strip(" .!") != hit.text
    few = (mention.number or 0) < limit and not _JOINS.search(hit.tail)
    return few and (acts or bool(_SPECIAL_NEED.search(hit.clause))) and not mention.stated
