"""Reads the single rooms, and the head count that a list of rooms implies."""

from collections.abc import Iterator

from orchestrator.team.reader.counts import NUMBER, PEOPLE, counts
from orchestrator.team.reader.finding import Found, rejected
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words

EVERYONE = -1
"""Stands for the head count, which a later message may still change."""

_SINGLE = words(
    r"einzelzimmer|einzel(?=-|,|\.|$|~und)|einzelbelegung|einzelunterbringung|eigene[sn]~zimmer|zimmer~für~sich|(?:allein|einzeln)~(?:schlafen|unter\w+)|(?<=\d)einzelzimmer"
)
_GLUED = pattern(rf"(?:{_SINGLE.pattern})|(?<=[\dx])einzelzimmer")
_NUMBER_BEFORE = pattern(
    rf"(?P<number>{NUMBER})~?(?:x|mal|stück)?~?(?:(?!personen|leute|nächte|tage)[a-z]+e[ns]?~|davon~|als~)?$"
)
_NUMBER_AFTER = pattern(
    rf"(?:~?\([^)]*\))?(?:~(?:bitte|brauchen|benötigen|bräuchten|wir|werden|sind|es|benötigt|gewünscht|anzahl|ca|nur|jetzt|doch|auf))*~?[:=|?]?~*(?:ja,?~\(?|ca~)?(?P<number>{NUMBER})(?!\.?~?(?:doppel|nächte|personen|€))"
)
_ONE = pattern(r"\bein(?:e[mn]?)?~(?:[a-z]+e[sn]~)?$")
_EACH = words(r"je|jeweils|jede[rm]?|pro")
_ALL = words(
    r"alle[ns]?|jede[rmn]?|nur|ausschließlich|sämtliche\w*|durchweg|pro~person|komplett|lauter|unterbringung"
)
_NONE = words(r"kein\w*|nicht|nein|ohne|niemand|zuschlag|aufpreis|kostet|kosten")
_WHO = pattern(
    rf"(?:(?P<number>{NUMBER})(?!\.)|\b(?P<both>beiden?)\b)(?:~(?:\w+e[nr]?~)?{PEOPLE}\b)?(?!~?(?:doppel|nächte|tage|€))|\b(?P<noun>{PEOPLE}|ich|mich|mir|eine[rm]?(?=~(?:von|davon|möchte|will|braucht)))\b"
)
_DRIVER = words(r"(?:bus)?fahrer\w*|chauffeur")
_MORE = words(r"weitere\w*|noch|zusätzlich\w*|außerdem|auch|ebenfalls|dazu|plus")
_BEDS = {"einzel": 1, "doppel": 2, "drei": 3, "vier": 4, "fuenf": 5, "sechs": 6}
_KIND = r"einzel|doppel|(?:drei|vier|fünf|sechs|[2-8]-?)(?:bett|er)-?|mehrbett|familien"
_ROOMS = pattern(
    rf"""(?P<number>{NUMBER}|\bein)~?(?:x~?)?(?P<kind>{_KIND})(?:zimmer|-(?=~|,))
    | \b(?P<label>{_KIND})zimmer:~?(?P<value>{NUMBER})"""
)
_REST = words(r"rest\w*|übrigen|sonst|ansonsten|anderen|mehrbett\w*|familienzimmer")


def read_einzelzimmer(part: Part) -> Found[int] | None:
    groups = {
        count.noun: count.number for count in counts(part) if count.number and not count.needs_link
    }
    total: Found[int] | None = None
    named = False
    for _, hit in find(_GLUED, (s for s in part if not s.signature)):
        if hit.past or (wish := _wish(hit, groups)) is None:
            continue
        number, for_someone = wish
        adds = _MORE.search(hit.lead) or (named and for_someone and not hit.sentence.corrects)
        if total and adds and EVERYONE not in (number, total.value):
            total = Found(total.value + number, (*total.hits[-9:], hit))
        elif not total or hit.sentence.corrects or not for_someone or number > total.value:
            total = Found(number, (hit,))
        named = for_someone
    return total


def _wish(hit: Hit, groups: dict[str, int]) -> tuple[int, bool] | None:
    """How many single rooms this mention asks for, and whether it names who gets them."""
    lead = hit.lead.rsplit("zimmer", 1)[-1]
    tail = pattern(r"\w*zimmer|\d+~?doppel|\bsonst").split(hit.tail)[0]
    for_whom = tail if words("für").search(tail[:20]) else ""
    if before := _NUMBER_BEFORE.search(lead):
        number = Hit(hit.sentence, hit.start - len(lead) + before.start(), hit.end)
        if rejected(number) or (_DRIVER.search(for_whom) and before["number"] == "1"):
            return None
        if not _EACH.search(lead[-12:]) and not _NUMBER_AFTER.match(
            hit.after.replace(" ", "#", 1) if ":" not in hit.after[:2] else hit.after
        ):
            return int(before["number"]), bool(for_whom)
        lead = lead[: before.start()]
    if after := _NUMBER_AFTER.match(hit.after):
        return int(after["number"]), False
    if _NONE.search(lead[-25:]) or _NONE.search(tail):
        return (
            (0, False)
            if not words(r"fahrer|zuschlag|aufpreis|koste\w+").search(hit.clause)
            else None
        )
    people = list(_people(for_whom or lead, groups))
    if not people and _DRIVER.search(hit.clause):
        return None
    if (
        _ONE.search(lead)
        and not _EACH.search(lead + tail)
        and (for_whom or not people)
        and not _ALL.search(lead[:-8])
    ):
        return 1, True
    if _ALL.search(lead + for_whom) and not (
        people
        and not words(
            r"alle\w*~\d*~?(?:teilnehmer|personen)|jede\w*~(?:teilnehmer|person)|pro~person"
        ).search(lead + for_whom)
    ):
        return EVERYONE, False
    if people:
        whole_list = words("und|sowie").search(for_whom or lead) and not words(r"sind|wir").search(
            lead
        )
        return sum(people) if whole_list else people[0 if for_whom else -1], True
    if words("im|in").search(lead[-4:]) and not _REST.search(lead):
        earlier = list(_people(hit.before.removesuffix(hit.lead)[-30:], groups))
        return (earlier[-1], True) if earlier else None
    return None


def _people(text: str, groups: dict[str, int]) -> Iterator[int]:
    for match in _WHO.finditer(text):
        if match["number"] or match["both"]:
            yield int(match["number"] or 2)
        else:
            yield _size(match["noun"], groups)


def _size(noun: str, groups: dict[str, int]) -> int:
    """How many „die Lehrkräfte“ are, by what the text said of them before."""
    if same := [number for other, number in groups.items() if other[:4] == noun[:4]]:
        return same[0]
    grown_ups = words(r"erwachsene\w*|\w*begleit\w*|\w*betreu\w*|lehr\w+|\w*trainer\w*")
    if grown_ups.fullmatch(noun) and not noun.endswith(("in", "kraft")):
        return sum(number for other, number in groups.items() if grown_ups.fullmatch(other)) or 1
    return 1


def read_beds(part: Part) -> Found[int] | None:
    """The beds in a list of rooms, if the list is complete."""
    rooms = [
        (match, hit) for match, hit in find(_ROOMS, part) if not hit.past and not rejected(hit)
    ]
    kinds = [match["kind"] or match["label"] for match, _ in rooms]
    if set(kinds) <= {"einzel"} or len(set(kinds)) < len(kinds) or any(find(_REST, part)):
        return None
    total = 0
    for (match, _), kind in zip(rooms, kinds, strict=True):
        beds = (
            int(kind[0])
            if kind[0].isdigit()
            else next((n for name, n in _BEDS.items() if kind.startswith(name)), 0)
        )
        number = match["number"] or match["value"]
        total += beds * (int(number) if number.isdigit() else 1)
    return Found(total, tuple(hit for _, hit in rooms))
