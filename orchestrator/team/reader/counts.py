"""Adds the people up: totals, sums of parts, „davon“ against „plus“, and nobody twice."""

from dataclasses import replace
from enum import Enum, auto
from itertools import dropwhile

from orchestrator.team.reader.finding import Doubt, Found, settle
from orchestrator.team.reader.people import COMPANION, YOUNG, People
from orchestrator.team.reader.sentences import Hit
from orchestrator.team.reader.spelling import pattern, words

_RANGE = "Sie nennen für die Teilnehmerzahl eine Spanne oder eine Grenze."
_CONFLICT = "Ihre Angaben zur Teilnehmerzahl lassen sich unterschiedlich zusammenzählen."
_INCOMPLETE = "Aus Ihrer Nachricht geht nicht hervor, wie viele Personen insgesamt mitreisen."

_MAX_COMPANIONS = 10  # more teachers than this are a trip of teachers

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
    r"""dazu\w*|hinzu\w*|zusätzlich|mehr|(?:auch|ebenfalls|noch)~mit|begleiten|zugesagt
    (?<=noch~zugesagt)"""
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
_TOTAL = pattern(
    r"""(?:\b(?:insgesamt|gesamt\w*|zusammen(?!~mit)|also|macht|summe|somit|damit|in~allem)\b
      | =)[^\d,]{0,25}$"""
)
_MAYBE = words(r"evtl|eventuell|vielleicht|möglicherweise|womöglich|unter~umständen")
_UNSETTLED = words(
    r"""(?:evtl|eventuell|vielleicht|oder|können|könnten|kann)~(?:\w+~){0,6}
    (?:mehr|weniger|dazukommen|dazu)(?!~als)
    | (?:genauso|ebenso|gleich)~viele\w* | wie~viele~(?:\w+~){0,6}
    (?:mitkommen|mitfahren|mitreisen)"""
)
_BROUGHT = words(r"(?:mit)?bring(?:en|t)|nehmen~.{0,40}~mit|kommen~(?:\w+~){0,3}(?:dazu|hinzu)")
_SPECIAL_NEED = words(
    r"""\w*zimmer\w*|einzel|allein|\w*vegetar\w*|vegan\w*|\w*allergi\w*|rollstuhl|rollator\w*
    | gehbehindert\w*
    | gluten\w*|laktose\w*|\w*führung|karten|tickets|tisch|eingeschränkt|zu~fuß"""
)
_OF_A_FEW = pattern(
    r"""~(?:wünsch|möchte|brauch|benötig|hätte|woll|will)\D{0,30}(?:einzel|eigenes~)zimmer
    | ~(?:sind|essen|sitzen|haben)~\D{0,20}(?:vegetar|vegan|rollstuhl|allergi|gehbehindert)"""
)
_NO_TRAVELLERS = pattern(
    r"""\b(?:von~(?:unseren|den|insgesamt)|hat|zählt|pro|je|jeweils|ab|für~jede\w*|ohne(?:~\w+)?
      | bei~mehr~als)
    ~(?:(?:ca|rund|etwa|über|gut|insgesamt|zwar|derzeit|knapp|mehr~als)~)*$"""
)
_OCCUPANCY = pattern(r"zimmer\W*(?:(?:alle|jeweils|je|mit|für|zu|a|max)~)+$")
_CAPACITY = words(r"platz|plätze\w*|fass(?:en|t)|ausgelegt|\w*raum|saal")
_ANOTHER_GROUP = pattern(
    r"""\bund~(?:unser\w*|d\w\w|ein\w*)~(?:\w+~)?\w*
    (?:chor|verein|klasse|gruppe|mannschaft)~mit~$|^~aus~[a-z]+~und~$"""
)
_NEXT_BRACKET = pattern(r"\)(?:,|~und|~sowie)~[^()]{1,40}\(")  # „… (18 Spieler) und die Zweite (16“
_KNOWN_ALREADY = pattern(r"\b(?:die|der|den|alle|beiden?)~$")
_WITH_DRIVER = pattern(
    r"""(?:(?!bus)[^\d]){0,20}?
    (?:\b(?:inkl|mit|samt|davon|darunter)~(?:de[mrs]~|ihre[ms]~|unsere?[ms]?~|eine?m?~|
      (?P<drivers>[12])~)?(?:bus)?fahrer
    | \b(?:bus)?fahrer~(?:(?:ist|schon|bereits|da)~)*(?:mitgezählt|eingerechnet|mitgerechnet
      | inbegriffen))"""
)

_DRIVER_FIRST = pattern(
    r"\b(?:inkl|mit|samt)~(?:dem~|ihrem~)?(?:bus)?fahrer\b(?:\W*$|~(?:sind|wären)~)"
)

_Sum = list[People]


class _Link(Enum):
    """How a mention relates to the sum before it."""

    AMONG = auto()
    ADDS = auto()
    LEAVES = auto()
    NEW = auto()
    UNRELATED = auto()


def read_personen(mentions: list[People], known: int | None) -> Found[int] | Doubt | None:
    """`known` is the count from earlier messages, on which „2 kommen noch dazu“ builds."""
    if any(not (m.unsure or m.dependent or COMPANION.fullmatch(m.noun)) for m in mentions) or known:
        mentions = [mention for mention in mentions if not mention.unsure]
    if known and mentions and not mentions[0].stated and _changes(mentions[0].hit):
        start = Hit(mentions[0].hit.sentence, 0, 1)
        mentions = [People(start, known, stated=True), *mentions]
    elif known:
        mentions = list(dropwhile(lambda mention: _is_minority(mention, known / 2), mentions))
    sums = _sums(mentions)
    totals = [summands for summands in sums if _is_total(summands)]
    parts = [summands for summands in sums if not _is_total(summands)]
    corrected = bool(parts) and parts[-1] is sums[-1] and parts[-1][0].hit.sentence.corrects
    found = settle([_add_up(s) for s in (sums if corrected else totals or parts)], _CONFLICT)
    if not isinstance(found, Found):
        return found
    if _UNSETTLED.search(found.hits[-1].sentence.text, found.hits[-1].end):
        return Doubt(_RANGE, found.hits)
    brought = [m.hit for m in mentions if m.number is None and _BROUGHT.search(m.hit.clause)]
    if brought and brought[-1].span > found.hits[-1].span and not _TOTAL.search(found.hits[0].lead):
        return Doubt(_INCOMPLETE, (*found.hits, brought[-1]))
    if not totals:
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


def _changes(hit: Hit) -> bool:
    return bool(
        _PLUS.search(hit.lead)
        or _ANOTHER.search(hit.lead)
        or _PLUS_AFTER.search(hit.tail)
        or _MINUS.search(hit.tail)
    )


def _is_total(summands: _Sum) -> bool:
    first = summands[0]
    return first.everyone or bool(_TOTAL.search(first.hit.lead) and not YOUNG.fullmatch(first.noun))


def _add_up(summands: _Sum) -> Found[int] | Doubt:
    hits = tuple(mention.hit for mention in summands)
    if any(mention.spread for mention in summands):
        return Doubt(_RANGE, hits)
    if any(mention.number is None for mention in summands):
        return Doubt(_INCOMPLETE, hits)
    driver = _WITH_DRIVER.match(hits[-1].after)
    drivers = int(driver["drivers"] or 1) if driver else bool(_DRIVER_FIRST.search(hits[0].lead))
    return Found(sum(mention.number or 0 for mention in summands) - drivers, hits)


def _with_companions(
    found: Found[int], summands: _Sum, mentions: list[People]
) -> Found[int] | Doubt:
    """Children do not travel alone: teachers who are named only for their rooms come along too."""
    companions = [
        m for m in mentions if COMPANION.fullmatch(m.noun) and not m.noun.startswith("eltern")
    ]
    if not all(YOUNG.fullmatch(mention.noun) for mention in summands):
        companions = [m for m in companions if not m.dependent]
    if not companions or any(COMPANION.fullmatch(m.noun) or m.dependent for m in summands):
        return found
    if any(
        _ALREADY_COUNTED.search(m.hit.tail)
        or _INCLUDING.search(m.hit.before)
        or _AMONG.search(m.hit.lead)
        for m in companions
    ):
        return found
    return _add_up(
        [*summands, *{mention.noun[:4]: mention for mention in reversed(companions)}.values()]
    )


def _sums(mentions: list[People]) -> list[_Sum]:
    sums: list[_Sum] = []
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


def _leading(mentions: list[People], first: People) -> _Sum:
    listed = [first]
    for mention in reversed(mentions[: mentions.index(first)]):
        gap = mention.hit.gap(listed[0].hit)
        if not (
            mention.dependent
            and mention.number
            and gap
            and len(gap) < 14
            and (_AND.search(gap) or _PLUS.search(gap))
        ):
            break
        listed.insert(0, mention)
    return listed[:-1]


def _no_opening(mention: People) -> bool:
    hit = mention.hit
    a_few = _OF_A_FEW.match(hit.tail) and not mention.stated
    return bool(mention.dependent or a_few or _no_travellers(mention))


def _no_travellers(mention: People) -> bool:
    in_one_room = (mention.number or 0) <= 6 and _OCCUPANCY.search(mention.hit.before)
    return bool(in_one_room or _NO_TRAVELLERS.search(mention.hit.before))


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
        or _TOTAL.search(gap)
        or _PLUS.search(gap.replace("sowie", "").replace("+", ""))
    )
    return not closed and not mention.stated


def _link(summands: _Sum, mention: People) -> _Link:
    hit, last = mention.hit, summands[-1]
    gap = last.hit.gap(hit)
    between = (hit.before if gap is None else gap).rsplit(")", 1)[-1][-60:]
    if _no_travellers(mention) or (_CAPACITY.search(hit.clause) and not mention.stated):
        return _Link.UNRELATED
    if not mention.dependent and _TOTAL.search(between) and last.number is not None:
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
    if for_a_need and not (
        len(between) < 8
        and (plus or listed)
        and not mention.everyone
        and (plus or not last.everyone)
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
        _is_total(summands)
        or mention.everyone
        or repeated
        or (hit.sentence.corrects and mention.stated)
    ):
        return _Link.ADDS
    size = sum(other.number or 0 for other in summands[-99:])
    limit = size if last.everyone and not hit.sentence.corrects else size / 2
    few = _is_minority(mention, limit) and "mitglied" not in last.noun
    return _Link.UNRELATED if few else _Link.NEW


def _is_minority(mention: People, limit: float) -> bool:
    """Whether a few of the group do something: „4 Personen möchten ins Museum“."""
    hit = mention.hit
    acts = not hit.lead.endswith(("mit ", "fuer ")) and hit.clause.strip(" .!") != hit.text
    few = (mention.number or 0) < limit and not _JOINS.search(hit.tail)
    return few and (acts or bool(_SPECIAL_NEED.search(hit.clause))) and not mention.stated
