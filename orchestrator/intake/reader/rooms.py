"""Reads the single rooms, and the head count that a list of rooms implies."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.intake.reader.finding import Found, rejected
from orchestrator.intake.reader.nouns import COMPANION, COUPLE, EVERYONE, THING, YOUNG, is_people
from orchestrator.intake.reader.people import NUMBER, People
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

_SINGLE = pattern(
    r"""(?:(?<![a-z])|(?<=\dx))
    (?: einzelzimmer(?!-?(?:zuschl|aufschl|aufpr|preis|kosten))(?:-?[a-z]+)?
      | einzel[- ]zimmer | e-zimmer | zimmer~einzel | single~?rooms?
      | einzel(?=-~|-,|,|\.|$|~und) | (?<=\d~)einer(?=\W*$)
      | (?:einzel|allein)(?:belegung|unterbringung|(?:be)?nutzung) | einzeln~beleg\w+
      | eigene[sn]?~zimmer | zimmer~für~sich | (?<=zimmer~für~)alleinreisende
      | (?:ihr|sein|kein)~zimmer~(?:nicht~)?teilen
      | (?:allein|einzeln)e?~(?:schlafen|unterge\w+|wohnen|im~zimmer)
      | (?:schlafen|schläft|wohnen|wohnt|nächtigen|übernachten)~(?:\w+~)?(?:alleine?|einzeln|solo)
    )(?![a-z])"""
)
_NUMBER_BEFORE = pattern(
    rf"""(?P<number>{NUMBER})~?(?:x|mal|stück)?~?(?:(?:an)?statt~(?:[a-z]+~){{0,2}}\d+~)?
    (?:(?:weitere|zusätzliche|ruhige|normale|barrierefreie|davon|als)~
      | \w*zimmer~(?:zur|in|als|mit|für)~)*$"""
)
_NUMBER_AFTER = pattern(
    rf"""(?:~?\([^)\d]*\))?(?:(?:~[a-z]+){{1,3}}(?=[:?]))?~?(?P<colon>[:=|?(])?~*(?:ja,?~\(?|ca~)?
    (?P<number>{NUMBER})(?!\.?~?(?:doppel|nächte|tage|€|euro|\d))"""
)
_FREE_NUMBER = pattern(
    rf"""(?:,?~(?!und\b|oder|bus|\w*zimmer)[a-z]+|~von~\d+(?=~auf)){{0,8}}?,?
    (?<!\bam)(?<!\bab)(?<!\bum)(?<!\bzu)(?<!\bvo[mn])(?<!\bbis)
    (?<!\bden)(?<!\bdie)(?<!anderen)(?<!übrigen)
    ~(?P<number>{NUMBER})(?=$|[,;!)]|\.$|~(?P<next>[a-z]+))"""
)
_ONE = pattern(r"\b(?:ein(?:e[mn]?)?|einzige)~(?:[a-z]+e[sn]~|(?:davon~)?i[mn]~)?$")
_COUNT = pattern(rf"{NUMBER}|\bein\b")
_EACH = words(r"je|jeweils|jede[rmn]?|pro")
_ALL = words(
    r"""alle[ns]?|jede[rmn]?|nur|ausschließlich|sämtlich\w*|allesamt|ausnahmslos|durchweg
    | pro~person|komplett|lauter|unterbringung"""
)
_NONE = words(r"kein\w*|nicht|nein|ohne|niemand")
_ABOUT_PRICE = words(r"zuschlag|aufpreis|aufschlag|koste[tn]")
_DRIVER = words(r"(?:bus)?fahrer\w*|chauffeur")
_MORE = words(r"weitere\w*|noch~ein|zusätzlich\w*|außerdem|auch|ebenfalls")
_REST = words(r"rest\w*|übrigen|sonst|ansonsten|anderen|mehrbett\w*|familienzimmer")
_FRACTIONS = {"haelfte": 2, "drittel": 3, "viertel": 4}
_EXCEPT = pattern(
    r"\b(?:bis~auf|außer)~(?:für~|de[mnr]~|die~)?(?:(?P<number>\d+)~|ein\w*~)?(?P<noun>[a-z]+)"
)
_NEXT_TOPIC = pattern(r"\w*zimmer|\d+~?doppel|\bsonst|\bund~(?:ein\w*~)?bus|\d+\.\d")
_WHO = pattern(
    rf"""(?:(?P<number>{NUMBER})(?!\.|~?(?:doppel|nächte|tage|€))|\bbeiden?\b)
    (?:~(?:der|unserer|von~den))?
    (?:~(?!und|oder)[a-z]+e[nr]?(?=~(?:damen|herren|frauen|männer|personen)))?(?:~[a-z]+)?
    | \b(?P<word>[a-z]+)"""
)
_ONE_PERSON = pattern(r"ich|mich|mir|eine[rs]|jemand")
_LATTER = words(r"letztere[nr]?|letztgenannten?|diese(?=~[a-z]+en~)")
_GROWN_UPS = pattern(r"erwachsene\w*|begleit\w*|betreuer\w*|lehr\w+|aufsicht\w*|leitung")
_RELATIVE = pattern(
    r"""~(?:für~)?(?:die|welche|denen|(?:so)?dass~sie|weil~sie)~
    (?:(?:ich|wir|gerne?|je|jeweils|ein|im)~)*$
    | ~(?:wünsch|möcht|brauch|benötig)\w+~(?:je~|jeweils~)?ein~$"""
)
_WHOLE_GROUP = words(r"wir|sind|mit|für|und~(?:nur~)?ein")
_WITHOUT = pattern(r"\bohne~\w+")
_THEY = pattern(r"^~(?:die|diese|sie|beide|je|jeweils|denen|ihnen|im|in|mit|bitte)\b|\($")
_FURTHER = pattern(
    r"\b(?:und|dazu|plus)~(?:(\d)~weitere~für|für~mich~(?:auch~)?1|1~für~(?!\w+~\w*fahrer))"
)
_GETS = pattern(r"~(?:brauch|benötig|bekomm|erhalt|erhält|möcht|wünsch)\w+~(?!wir|ich)")
_CORRECTED = pattern(
    r"""(?::?~\d+)?\W+(?:ach~)?(?:nein|nee|quatsch|sorry|pardon|besser)\W+
    (?:doch~|lieber~)?(\d+)(?:[,!]|\.?$)"""
)
_JOINED = words(r"und|sowie")

_BEDS = {"einzel": 1, "doppel": 2, "drei": 3, "vier": 4, "fuenf": 5, "sechs": 6}
_KIND = r"einzel|doppel|(?:drei|vier|fünf|sechs|[2-8]-?)(?:bett|er)-?"
_RANGE = pattern(r"(?:\d~?(?:-|bis|oder)|\b(?:mindestens|höchstens|maximal|max|bis~zu))~?$")
_ROOMS = pattern(
    rf"""(?P<number>{NUMBER}|\bein)~?(?:x~?)?(?:(?:voll~)?[a-z]+te~)?
        (?P<kind>{_KIND})(?:zimmer|-(?=~|,))
    | \b(?P<label>{_KIND})zimmer:~?(?P<value>{NUMBER})"""
)


@dataclass(frozen=True)
class Share:
    """Single rooms as a share of the head count, which a later message may still change."""

    divisor: int = 1
    without: int = 0

    def of(self, personen: int) -> int:
        return max(0, personen - self.without) // self.divisor


_Wish = tuple[int | Share, bool] | None
"""How many single rooms a mention asks for, and whether it names who gets them."""


def read_einzelzimmer(part: Part, mentions: list[People]) -> Found[int | Share] | None:
    groups = {m.noun: m.number for m in reversed(mentions[:50]) if m.number and m.noun != "ich"}
    ends = [mention.hit.span[1] for mention in mentions]
    total: Found[int | Share] | None = None
    earlier_named = False
    for _, hit in find(_SINGLE, (sentence for sentence in part if not sentence.signature)):
        wish = _wish(hit, groups)
        if _LATTER.search(hit.lead) and (earlier := bisect_left(ends, hit.span[0])):
            wish = mentions[earlier - 1].number or 1, True
        restated = total and hit.lead.strip() in ("also", "sprich", "das heisst")
        if hit.past or wish is None or restated:
            continue
        number, named = wish
        more = _MORE.search(hit.lead) or hit.after.startswith((" mehr", " dazu", " zusaetzlich"))
        adds = more or (earlier_named and named and not hit.sentence.corrects)
        so_far, said = total.value if total else None, _with_number(hit, number)
        if not (total and isinstance(number, int) and isinstance(so_far, int)):
            total = Found(number, (said,))
        elif adds:
            total = Found(so_far + number, (*total.hits[-9:], said))
        elif hit.sentence.corrects or (number and not named) or number > so_far:
            total = Found(number, (said,))
        earlier_named = named
    return total


def _with_number(hit: Hit, number: int | Share) -> Hit:
    """The words from the rooms to their number, if it is written in the same clause."""
    start, end = hit.start - len(hit.lead), hit.end + len(hit.tail)
    written = [
        hit.through(Hit(hit.sentence, *match.span()))
        for match in _COUNT.finditer(hit.sentence.text, start, end)
        if number == (int(match[0]) if match[0].isdigit() else 1)
    ]
    return min(written, key=lambda words: len(words.text), default=hit)


def _wish(hit: Hit, groups: dict[str, int]) -> _Wish:
    lead = (
        hit.lead
        if "zimmer " in hit.lead[-18:] and not hit.text.startswith("einzelzimmer")
        else hit.lead.rsplit("zimmer", 1)[-1]
    )
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    for_whom = tail if "fuer" in tail[:25] or (not lead.strip() and _GETS.match(tail)) else ""
    if corrected := _CORRECTED.match(hit.after):
        return int(corrected[1]), False
    after = _NUMBER_AFTER.match(hit.after)
    if (before := _NUMBER_BEFORE.search(lead)) and not (after and after["colon"] in (":", "=")):
        number = Hit(hit.sentence, hit.start - len(lead) + before.start(), hit.end)
        if rejected(number) or (_DRIVER.search(for_whom) and before["number"] == "1"):
            return None
        if not (before["number"] == "1" and _EACH.search(lead[-12:])):
            return int(before["number"]) + _further(hit), bool(for_whom)
        lead = lead[: before.start()]
    if after:
        return int(after["number"]), False
    if _ABOUT_PRICE.search(hit.clause):
        return None
    spoken_for = any(_sizes(lead, groups)) or _ONE.search(lead)
    if not spoken_for and (free := _free_number(hit)):
        return free, False
    if _NONE.search(lead[-25:]) or _NONE.search(tail):
        return 0, False
    return _for_people(hit, lead, for_whom, groups)


def _further(hit: Hit) -> int:
    """„… und eins für den Chorleiter“."""
    further = _FURTHER.search(hit.after)
    return int(further[1] or 1) if further else 0


def _free_number(hit: Hit) -> int | None:
    if not (match := _FREE_NUMBER.match(hit.sentence.text, hit.end)):
        return None
    if (word := match["next"]) and word not in ("stueck", "mal"):
        noun = Hit(hit.sentence, *match.span("next")).capitalised
        if (
            noun
            or is_people(word)
            or THING.fullmatch(word)
            or "zimmer" in hit.sentence.text[match.end() :][:30]
        ):
            return None
    return int(match["number"])


def _for_people(hit: Hit, lead: str, for_whom: str, groups: dict[str, int]) -> _Wish:
    text = for_whom or lead
    if share := _share(hit, lead):
        return share, False
    sizes = list(_sizes(text, groups))
    earlier = list(_sizes(_WITHOUT.sub("", hit.before.removesuffix(hit.lead))[-35:], groups))
    if _RELATIVE.match(lead):  # „fünf Damen, die ein Einzelzimmer wünschen“
        sizes = earlier[-1:] or sizes
    elif (
        _ONE.search(lead)
        and _WHOLE_GROUP.search(lead)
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
        return 1 + _further(hit), True
    if _ALL.search(lead + for_whom) and (
        not sizes or (" alle " in f" {lead[-20:]}" and "sind" in lead)
    ):
        return Share(), False
    if sizes:
        *others, _ = _JOINED.split(text)
        # In „12 fahren nur zum Musical mit und 4 wollen …“ the „und“ joins clauses, not people.
        short = others and len(others[-1].split()) <= 5 and "paare" not in others[-1]
        listed = short and "sind" not in lead and "wir" not in lead
        first = for_whom or lead.lstrip().startswith("fuer ")
        return sum(sizes) if listed else sizes[0 if first else -1], True
    # „die vier Trainer, die brauchen Einzelzimmer“, „3 Dozenten (EZ)“
    return (
        (earlier[-1], True) if earlier and _THEY.search(lead) and not _REST.search(lead) else None
    )


def _sizes(text: str, groups: dict[str, int]) -> Iterator[int]:
    for match in _WHO.finditer(text):
        word = match["word"]
        single = text[: match.start()].endswith(("ein ", "eine ", "einen "))
        if not word:
            yield int(match["number"] or 2)
        elif _ONE_PERSON.fullmatch(word) or (single and is_people(word)):
            yield 1
        elif is_people(word) and not EVERYONE.fullmatch(word):
            yield _size(word, groups)


def _share(hit: Hit, lead: str) -> Share | None:
    """„Die Hälfte“, „alle bis auf ein Ehepaar“, or „der Rest“ after the shared rooms."""
    if divisor := next((n for name, n in _FRACTIONS.items() if name in lead), None):
        return Share(divisor)
    exception = _EXCEPT.search(hit.sentence.text)
    if exception and is_people(exception["noun"]) and _ALL.search(hit.clause):
        each = 2 if COUPLE.fullmatch(exception["noun"]) else 1
        return Share(without=int(exception["number"] or 1) * each)
    if _REST.search(lead) and (shared := sum(map(_beds, _ROOMS.finditer(hit.before)))):
        return Share(without=shared)
    return None


def _size(noun: str, groups: dict[str, int]) -> int:
    """How many „die Lehrkräfte“ are, by what the text says of them elsewhere."""
    same = [number for other, number in groups.items() if other[:4] == noun[:4]]
    if same or not _GROWN_UPS.fullmatch(noun):
        return same[0] if same else 1
    children = any(YOUNG.fullmatch(other) for other in groups)
    return (
        sum(
            number
            for other, number in groups.items()
            if COMPANION.fullmatch(other)
            or _GROWN_UPS.fullmatch(other)
            or (
                children
                and is_people(other)
                and not (YOUNG.fullmatch(other) or EVERYONE.fullmatch(other))
            )
        )
        or 1
    )


def read_beds(part: Part) -> Found[int] | None:
    """The beds in a list of rooms, if the list is complete."""
    rooms = [(match, hit) for match, hit in find(_ROOMS, part) if not (hit.past or rejected(hit))]
    kinds = [match["kind"] or match["label"] for match, _ in rooms]
    open_ended = any(find(_REST, part)) or any(_RANGE.search(hit.before) for _, hit in rooms)
    if set(kinds) <= {"einzel"} or len(set(kinds)) < len(kinds) or open_ended:
        return None
    return Found(sum(_beds(match) for match, _ in rooms), tuple(hit for _, hit in rooms))


def _beds(rooms: re.Match[str]) -> int:
    kind, number = rooms["kind"] or rooms["label"], rooms["number"] or rooms["value"]
    each = next((beds for name, beds in _BEDS.items() if kind.startswith(name)), 0) or int(kind[0])
    return each * (int(number) if number.isdigit() else 1)
