"""Reads the single rooms, and the head count that a list of rooms implies."""

from bisect import bisect_left
from collections.abc import Iterator

from orchestrator.team.reader.finding import Found, rejected
from orchestrator.team.reader.nouns import COMPANION, EVERYONE, is_people
from orchestrator.team.reader.people import NUMBER, People
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words

ALL, HALF = -1, -2
"""Shares of the head count, which a later message may still change."""

_SINGLE = pattern(
    r"""(?:(?<![a-z])|(?<=\dx))
    (?: einzelzimmer(?!-?(?:zuschl|aufpr))(?:-?(?:wünsche|wunsch|bedarf|anzahl|zahl))?
      | e-zimmer | zimmer~einzel | einzel(?=-~|-,|,|\.|$|~und)
      | einzel(?:belegung|unterbringung|nutzung) | eigene[sn]?~zimmer | zimmer~für~sich
      | (?:allein|einzeln)e?~(?:schlafen|unterge\w+|wohnen|im~zimmer)
      | (?:schlafen|schläft)~(?:\w+~)?(?:alleine?|einzeln) )(?![a-z])"""
)
_NUMBER_BEFORE = pattern(
    rf"""(?P<number>{NUMBER})~?(?:x|mal|stück)?~?
    (?:(?:weitere|zusätzliche|ruhige|normale|barrierefreie|davon|als)~|doppelzimmer~(?:zur|in|als)~)*$"""
)
_NUMBER_AFTER = pattern(
    rf"""(?:~?\([^)\d]*\))?
    (?:~(?:bitte|brauchen|benötigen|bräuchten|hätten|gerne?|wir|sie|werden|sind|es|benötigt|sich
        | gewünscht|anzahl|ca|nur|jetzt|doch|insgesamt|erhöht|auf|(?:von|statt)~\d+))*
    ~?(?P<colon>[:=|?(])?~*(?:ja,?~\(?|ca~)?
    (?P<number>{NUMBER})(?!\.?~?(?:doppel|nächte|tage|€|euro|\d))"""
)
_ONE = pattern(r"\bein(?:e[mn]?)?~(?:[a-z]+e[sn]~)?$")
_EACH = words(r"je|jeweils|jede[rmn]?|pro")
_ALL = words(
    r"""alle[ns]?|jede[rmn]?|nur|ausschließlich|sämtliche\w*|durchweg|pro~person|komplett|lauter
    | unterbringung"""
)
_NONE = words(r"kein\w*|nicht|nein|ohne|niemand")
_ABOUT_PRICE = words(r"zuschlag|aufpreis|aufschlag|koste[tn]")
_DRIVER = words(r"(?:bus)?fahrer\w*|chauffeur")
_MORE = words(r"weitere\w*|noch~ein|zusätzlich\w*|außerdem|auch|ebenfalls")
_REST = words(r"rest\w*|übrigen|sonst|ansonsten|anderen|mehrbett\w*|familienzimmer")
_NEXT_TOPIC = pattern(r"\w*zimmer|\d+~?doppel|\bsonst|\bund~(?:ein\w*~)?bus|\d+\.\d")
_WHO = pattern(
    rf"""(?:(?P<number>{NUMBER})(?!\.|~?(?:doppel|nächte|tage|€))|\bbeiden?\b)
    (?:~(?P<counted>[a-z]+))?
    | \b(?P<word>[a-z]+)"""
)
_ONE_PERSON = pattern(r"ich|mich|mir|einer|jemand")
_LATTER = words(r"letztere[nr]?|letztgenannten?|diese(?=~[a-z]+en~)")
_GROWN_UPS = pattern(r"erwachsene\w*|begleit\w*|betreuer\w*|lehr\w+|aufsicht\w*|leitung")
_RELATIVE = pattern(r"~(?:die|welche)~(?:(?:gerne?|je|jeweils|ein|im)~)*$")
_WHOLE_GROUP = words(r"wir|sind|mit|für")
_JOINED = words(r"und|sowie")

_BEDS = {"einzel": 1, "doppel": 2, "drei": 3, "vier": 4, "fuenf": 5, "sechs": 6}
_KIND = r"einzel|doppel|(?:drei|vier|fünf|sechs|[2-8]-?)(?:bett|er)-?"
_ROOMS = pattern(
    rf"""(?P<number>{NUMBER}|\bein)~?(?:x~?)?(?:(?:voll~)?[a-z]+te~)?
        (?P<kind>{_KIND})(?:zimmer|-(?=~|,))
    | \b(?P<label>{_KIND})zimmer:~?(?P<value>{NUMBER})"""
)


def read_einzelzimmer(part: Part, mentions: list[People]) -> Found[int] | None:
    groups = {m.noun: m.number for m in reversed(mentions[:50]) if m.number and m.noun != "ich"}
    ends = [mention.hit.span[1] for mention in mentions]
    total: Found[int] | None = None
    earlier_named = False
    for _, hit in find(_SINGLE, (sentence for sentence in part if not sentence.signature)):
        wish = _wish(hit, groups)
        if _LATTER.search(hit.lead) and (earlier := bisect_left(ends, hit.span[0])):
            wish = mentions[earlier - 1].number or 1, True
        if hit.past or wish is None:
            continue
        number, named = wish
        adds = _MORE.search(hit.lead) or (earlier_named and named and not hit.sentence.corrects)
        if total and adds and min(number, total.value) >= 0:
            total = Found(total.value + number, (*total.hits[-9:], hit))
        elif not total or hit.sentence.corrects or (number and not named) or number > total.value:
            total = Found(number, (hit,))
        earlier_named = named
    return total


def _wish(hit: Hit, groups: dict[str, int]) -> tuple[int, bool] | None:
    """How many single rooms this mention asks for, and whether it names who gets them."""
    lead = (
        hit.lead
        if "doppelzimmer " in hit.lead[-18:] and "zimmer" not in hit.text
        else hit.lead.rsplit("zimmer", 1)[-1]
    )
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    for_whom = tail if "fuer" in tail[:25] else ""
    after = _NUMBER_AFTER.match(hit.after)
    if (before := _NUMBER_BEFORE.search(lead)) and not (after and after["colon"] in (":", "=")):
        number = Hit(hit.sentence, hit.start - len(lead) + before.start(), hit.end)
        if rejected(number) or (_DRIVER.search(for_whom) and before["number"] == "1"):
            return None
        if not (before["number"] == "1" and _EACH.search(lead[-12:])):
            return int(before["number"]), bool(for_whom)
        lead = lead[: before.start()]
    if after:
        return int(after["number"]), False
    if _ABOUT_PRICE.search(hit.clause):
        return None
    if _NONE.search(lead[-25:]) or _NONE.search(tail):
        return 0, False
    return _for_people(hit, lead, for_whom, groups)


def _for_people(
    hit: Hit, lead: str, for_whom: str, groups: dict[str, int]
) -> tuple[int, bool] | None:
    text = for_whom or lead
    if "haelfte" in lead:
        return HALF, False
    sizes = list(_sizes(text, groups))
    if _RELATIVE.match(lead):  # „fünf Damen, die ein Einzelzimmer wünschen“
        sizes = sizes or list(_sizes(hit.before.removesuffix(hit.lead)[-30:], groups))[-1:]
    elif (
        _ONE.search(lead)
        and (_WHOLE_GROUP.search(lead) or _JOINED.search(lead))
        and not (for_whom or _EACH.search(lead) or any(_sizes(_JOINED.split(lead)[-1], groups)))
    ):
        sizes = []  # „Wir sind 20 Personen und brauchen ein Einzelzimmer“
    if not sizes and _DRIVER.search(hit.clause):
        return None
    if (
        _ONE.search(lead)
        and not _EACH.search(lead + for_whom)
        and (for_whom or not sizes)
        and "alle" not in lead.split()
    ):
        return 1, True
    if _ALL.search(lead + for_whom) and (
        not sizes or (" alle " in f" {lead[-20:]}" and "sind" in lead)
    ):
        return ALL, False
    if sizes:
        whole_list = _JOINED.search(text) and "sind" not in lead and "wir" not in lead
        return sum(sizes) if whole_list else sizes[0 if for_whom else -1], True
    # „die vier Trainer, die brauchen Einzelzimmer“, „3 Dozenten (EZ)“
    earlier = list(_sizes(hit.before.removesuffix(hit.lead)[-30:], groups))
    return (earlier[-1], True) if earlier and not _REST.search(lead) and lead.strip() else None


def _sizes(text: str, groups: dict[str, int]) -> Iterator[int]:
    for match in _WHO.finditer(text):
        word = match["word"]
        if not word:
            yield int(match["number"] or 2)
        elif _ONE_PERSON.fullmatch(word):
            yield 1
        elif EVERYONE.fullmatch(word):
            if text[: match.start()].endswith(("ein ", "eine ", "einen ")):
                yield 1
        elif is_people(word):
            yield (
                1
                if text[: match.start()].endswith(("ein ", "eine ", "einen "))
                else _size(word, groups)
            )


def _size(noun: str, groups: dict[str, int]) -> int:
    """How many „die Lehrkräfte“ are, by what the text says of them elsewhere."""
    same = [number for other, number in groups.items() if other[:4] == noun[:4]]
    if same or not _GROWN_UPS.fullmatch(noun):
        return same[0] if same else 1
    return (
        sum(
            number
            for other, number in groups.items()
            if COMPANION.fullmatch(other) or _GROWN_UPS.fullmatch(other)
        )
        or 1
    )


def read_beds(part: Part) -> Found[int] | None:
    """The beds in a list of rooms, if the list is complete."""
    rooms = [(match, hit) for match, hit in find(_ROOMS, part) if not (hit.past or rejected(hit))]
    kinds = [match["kind"] or match["label"] for match, _ in rooms]
    if set(kinds) <= {"einzel"} or len(set(kinds)) < len(kinds) or any(find(_REST, part)):
        return None
    total = 0
    for (match, _), kind in zip(rooms, kinds, strict=True):
        number = match["number"] or match["value"]
        beds = next((beds for name, beds in _BEDS.items() if kind.startswith(name)), 0) or int(
            kind[0]
        )
        total += beds * (int(number) if number.isdigit() else 1)
    return Found(total, tuple(hit for _, hit in rooms))
