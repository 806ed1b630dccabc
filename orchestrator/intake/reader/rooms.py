"""The single rooms, and the head count that a list of rooms implies."""

import re
from collections.abc import Iterator

from orchestrator.intake.reader.finding import Found, against, rejected, unsure
from orchestrator.intake.reader.nouns import COMPANION, EVERYONE, YOUNG, is_people, is_thing
from orchestrator.intake.reader.people import NUMBER, People
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

ALL = -1
"""Stands for as many single rooms as there are people."""

SINGLE = pattern(
    r"""(?:(?<![a-z])|(?<=\dx))
    (?: einzelzimmer(?!-?(?:zuschl|aufschl|aufpr|preis|kosten))(?:-?[a-z]+)? | e(?:inzel)?[- ]zimmer
      | single~?rooms? | (?<=[\dx]~)single | einzel(?=-~|-,|[,.)]|$|~und|~?/)
      | (?<=\d~)einzel(?!person|reis|zahl|gäng|kart|tick|preis)[a-z]{2,} | (?:ihr|sein)~eigenes\W*$
      | (?:einzel|allein)(?:belegung|unterbringung|(?:be)?nutzung) | eigene[snm]?~(?:zimmer|kammer)
      | zimmer~(?:\w+~)?(?:für~(?:[sm]ich|uns(?=\W*$)|(?:eine|1)~person)|alleine?|nicht~teilen)
      | (?:alleine?|einzeln|für~sich)~(?:zu~)?
        (?:schlafen|pennen|unter(?:ge|zu|b)\w+|wohnen|beleg\w+|(?:im~)?zimmer|logieren|\w*nächt\w+en)
      | (?:schlafen|schläft|wohnen|wohnt|nächtigen|übernachten|jeweils|bitte|rest)~(?:\w+~)?
        (?:alleine?|einzeln|solo|für~sich)(?!~(?:aus|auf|an|be|ab)\w*en\b)
      | (?<=[ernt\d]~)einzeln(?=\W*$|[,;)]) )(?![a-z])"""
)
_NUMBER_BEFORE = pattern(
    rf"""(?P<number>{NUMBER})~?(?:x|mal|stück)?~?(?:(?:an)?statt~(?:[a-z]+~){{0,2}}\d+~)?
    (?:(?:weitere|zusätzliche|ruhige|normale|barrierefreie|davon|als)~
      | \w*zimmer~(?:zur|in|als|mit|für)~)*$"""
)
_NUMBER_AFTER = pattern(
    rf"""(?:~?\([^)\d]*\))?(?:(?:~[a-z]+){{1,3}}(?=[:?]))?~?(?P<colon>[:=|?(])?~*
    (?:ja,?~\(?|(?:ca|insgesamt|bitte|etwa|genau|nur|jetzt)~)?
    (?P<number>{NUMBER})(?!\.?~?(?:doppel|nächte|tage|€|euro|\d))
    | (?:,?~(?!und\b|oder|bus|für|\w*zimmer)[a-z]+|~von~\d+(?=~auf)){{1,6}}?
    (?<!\bam|\bzu)(?<!\bvo[mn])~(?P<later>{NUMBER})
    (?=$|[,;!)]|\.$|~(?:stück|mal|und|statt|erhöh|reduz|ge|benöt|vor\b|bitte|mehr|weniger))"""
)
_ONE = pattern(r"\b(?:ein(?:e[mn]?)?|einzige)~(?:[a-z]+e[sn]~|(?:davon~)?i[mn]~)?$")
_COUNTS = pattern(r"~?(?:(?:und|von~denen|davon|nur|etwa|ca)~)*\d|.*\bund~\d+~(?:wollen|möchten)")
_THOSE = pattern(r"\b(?:die|der|den|diese)~(?:\d+~|beiden~)?$")
_EACH = words(r"je|jeweils|jede[rmn]?|pro|beide")
_ALL = words(r"alle[ns]?|jede[rmn]?|nur|durchweg|aus\w+(?:lich|los)|sämtlich\w*|unterbringung")
_ALL_OF_THEM = pattern(r"\b(?:alle|durchweg|aus\w+(?:lich|los))~(?:\w{2,5}~){0,2}$")
_NONE = words(
    r"k(?:ei|oa|ee)n\w*|nicht|nein|ohne|niemand|weder|unnötig|verzicht\w+|entf[aä]e?ll\w+|zu~teuer"
)
_NO_WISH = words(r"zuschlag|aufpreis|aufschlag|koste[tn]|bleibt|ändert|(?:bus)?fahrer\w*")
_REST = words(r"rest\w*|übrigen?|sonst|ansonsten|anderen|mehrbett\w*|familienzimmer")
_NOT_ALL = words(r"bis~auf|außer|drittel|viertel|fast|meisten|jede\w?~\d|evtl|vielleicht|oder")
_FURTHER = pattern(
    r"""[^.]{0,45}\b(?:und|dazu|plus|außerdem)~(?:noch~)?
        (?:(?:\d|eine[sn]?)~(?:weitere|für(?!~den~(?:bus)?fahrer))|für~(?:mich|\d))
    | [^.]{0,20},~(?:ach~)?(?:nein|nee|nur~\d+\W*$|\d+~(?:müss|soll|reich))
    | ,~(?:\w+~){1,3}(?:auch|ebenso|ebenfalls)\W*$ | ~\D{0,12}für~\w+,~\w+~und~"""
)
_ONE_TOO = pattern(r"\b(?:auch|ebenfalls|noch)~(?:gerne?~)?(?:1|eines)(?=\W*$|~haben)")
_TOO = words(r"auch|ebenfalls|weitere\w?|zusätzlich\w*")
_IN_ALL = words(r"also|somit|statt|nur~noch|es~(?:sind|werden)")
_THEY = pattern(r"^[ (](?:für~)?(?:die|welche|denen|diese|beide|je|jeweils|letztere)\b|\(\D*$")
_WANTED_BY = pattern(
    r"~(?:(?:bitte|nur)~)?(?:für|(?:brauch|benötig|wünsch|möcht|woll|bekomm)en?\b)"
)
HINT = pattern(
    r"""einzel(?![nhprtf]|zimmer(?!.*diesmal)|ka|ko[sn]|ab|an) | (?:allein|einzel)(?:steh|reis|schl) | schnarch
    | \bsingle\b | \d~?x~?1\b | (?:nicht~i\w+|kein)~doppelzimmer
    | doppelzimmer~(?:\w+~){0,2}(?:nicht|niemand|keine[rn]?)\b 
    | teilen~(?:\w+~){0,2}zimmer~(?:nicht|ung) | teilen,?~(?:bis~auf|außer) | niemand.*zimmer~teil
    | (?<=[a-z]~)(?:den|einen)~(?=einzelzimmer-?(?:zu|auf))|für~sich~(?:sein|bleiben|haben)
    | (?:zimmer|schlaf|schläf|bett|nächtig|unterbring).{0,40}
        \b(?:alleine?|für~(?:sich|mich)|einzeln|teilen~nicht|nicht~teilen|solo|separat)\b
    | \b(?:alleine?|(?:eigen|einzeln|separat|getrennt)e\w?|niemandem|je|jeweils|jede[rn]?)
        ~(?:\w+~){0,3}(?:zimmer|kammer|stube|schlaf|nächtig)"""
)
_OUT_OF = pattern(r"[a-z]~(?:unter|von)~(?:den|unseren)~$")
_LIST = pattern(r"(?:^|[,:;]~)(?:[a-z]+~)?[a-z]+,~$")
_NEXT_TOPIC = pattern(r"\w*zimmer|\d+~?doppel|\bsonst|\bund~(?:ein\w*~)?bus|\d+\.\d")
_WHO = pattern(
    rf"""(?:(?P<number>{NUMBER})(?!\.)|\bbeiden?\b)(?:~(?:der|unserer|von~den))?
    (?:~(?!und)(?P<noun>[a-z]+))? | \b(?P<word>[a-z]+)"""
)
_PLAIN_ROOMS = pattern(rf"({NUMBER})~(?:hotel)?zimmer\b")
_SHARING = pattern(rf"({NUMBER})~(?:[a-z]+~){{0,2}}(?:i[mn]|teilen~sich)~(?:doppel|mehrbett)")
_ESCORT = pattern(rf"{COMPANION.pattern}|ich")
_BEDS = {"einzel": 1, "doppel": 2, "drei": 3, "vier": 4, "fuenf": 5, "sechs": 6}
_KIND = r"einzel|doppel|(?:drei|vier|fünf|sechs|[2-8]-?)(?:bett|er)-?"
_RANGE = pattern(r"(?:\d~?(?:-|bis|oder)|\b(?:mindestens|höchstens|maximal|max|bis~zu))~?$")
_ROOMS = pattern(
    rf"""(?P<number>{NUMBER}|\bein)~?(?:x~?)?(?:(?:voll~)?[a-z]+te~)?
        (?P<kind>{_KIND})(?:zimmer|-(?=~|,)|(?<=el)\b(?!-))
    | \b(?P<label>{_KIND})zimmer:~?(?P<value>{NUMBER})"""
)


def read_einzelzimmer(
    part: Part, mentions: list[People], personen: int | None
) -> Found[int] | None:
    """Rooms for different people add up; otherwise the largest or the corrected counts."""
    groups = {m.noun: m.number for m in reversed(mentions[:50]) if m.number and not m.guess}
    total: Found[int] | None = None
    for _, hit in find(SINGLE, (sentence for sentence in part if not sentence.signature)):
        # „Die Einzelzimmer bitte zum Hof“ speaks of rooms that are counted already.
        known = total and _THOSE.search(hit.lead) and not hit.sentence.corrects
        wish = None if hit.past or known else rooms_for(hit, groups, personen)
        if not wish or not total:
            total = total or wish
            continue
        if hit.sentence.corrects and _IN_ALL.search(hit.clause) and wish.hits[0].text[0].isdigit():
            total = wish
            continue
        earlier = Found(total.value, total.hits)
        both = Found(total.value + wish.value, (*total.hits[-9:], *wish.hits))
        others = [earlier, wish] if ALL in (total.value, wish.value) else [earlier, wish, both]
        named = all(any(_sizes(f.hits[0].clause, {}, False)) for f in (total, wish))
        named |= all(f.hits[0].after.startswith(" fuer ") for f in (total, wish))
        if len(others) > 2 and ((named and not hit.sentence.corrects) or _TOO.search(hit.lead)):
            total = against(both, [earlier])
        elif wish.value != total.value and (total.rivals or not wish.rivals):
            replaces = hit.sentence.corrects or wish.value > total.value or total.rivals
            total = against(wish if replaces else total, others)
    if total:
        more = [Found(total.value + 1, (hit,)) for _, hit in find(_ONE_TOO, part)]
        # „PS: Machen Sie fünf daraus“
        later = (
            m for m in mentions if m.hit.sentence.corrects and m.hit.span > total.hits[-1].span
        )
        more += [
            Found(m.number, (m.hit,))
            for m in later
            if not m.noun and 0 < (m.number or 0) - total.value < 4
        ]
        return against(total, more if total.value > 0 else ())
    return _unread(part, personen)


def _unread(part: Part, personen: int | None) -> Found[int] | None:
    """A doubt where the words or the sums point to single rooms that were not found."""
    for _, hit in find(HINT, part):
        if not hit.past or "diesmal" in hit.after:
            who = list(_sizes(hit.lead, {}))[-1:] if hit.lead.strip()[:1].isdigit() else []
            return (
                against(Found(sum(who), (hit,)), [Found(0, (hit,))])
                if who
                else unsure(Found(0, (hit,)))
            )
    for match, hit in find(_PLAIN_ROOMS, part):
        if personen and personen < 2 * int(match[1]) - 1 < 2 * personen and not hit.past:
            found = Found(2 * int(match[1]) - personen, (hit,))  # if the others are double rooms
            return found if found.value == personen else unsure(found)
    if (beds := read_beds(part)) and personen and personen / 2 < beds.value < personen:
        return against(Found(0, beds.hits), [Found(personen - beds.value, beds.hits)])
    return None


def rooms_for(hit: Hit, groups: dict[str, int], personen: int | None) -> Found[int] | None:
    """How many single rooms one mention asks for. `groups` says how many „die Lehrer“ are."""
    of_a_room = "zimmer " in hit.lead[-18:] and not hit.text.startswith("einzelzimmer")
    lead = hit.lead if of_a_room else hit.lead.rsplit("zimmer", 1)[-1]
    lead = lead.rsplit(". ", 1)[-1]
    lead = lead[lead.rfind("(") :] if "(" in lead[:-1] and ")" not in lead else lead
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    before, after = _NUMBER_BEFORE.search(lead), _NUMBER_AFTER.match(hit.after)
    answered = after and after["colon"] in (":", "=") and "personen" not in hit.tail
    if before and not (answered or (after and after["later"] and "werden" in hit.tail)):
        said = Hit(hit.sentence, hit.start - len(lead) + before.start(), hit.end)
        if rejected(said) or (before["number"] == "1" and "fahrer" in tail[:25]):
            return None
        if not (before["number"] == "1" and _EACH.search(lead[-12:])):
            found = Found(int(before["number"]), (said,))
            open_ended = _RANGE.search(said.before) or _FURTHER.match(hit.after)
            return unsure(found) if open_ended else found
        lead = lead[: before.start()]
    if after:
        said = Hit(hit.sentence, hit.start, hit.end + after.end(after.lastgroup or 0))
        found = Found(int(after["number"] or after["later"]), (said,))
        return unsure(found) if _FURTHER.match(said.after) else found
    of_people = hit.text != "einzeln" or any(_sizes(lead, groups)) or _REST.search(lead)
    if _NO_WISH.search(lead[-30:] + tail[:25]) or not of_people:
        return None
    said = Hit(hit.sentence, hit.start - len(lead.lstrip()), hit.end)
    if _NONE.search(lead[-25:]) or _NONE.search(tail):
        return unsure(Found(0, (hit,))) if _FURTHER.match(hit.after) else Found(0, (hit,))
    if "haelfte" in lead and personen:
        return Found(personen // 2, (said,))
    shared = sum(map(_beds, _ROOMS.finditer(hit.before)))
    shared += sum(int(match[1]) for match in _SHARING.finditer(hit.before))
    if _REST.search(lead) and shared and personen:
        return Found(max(0, personen - shared), (said,))
    for_whom = tail if "fuer" in tail[:25] or (_WANTED_BY.match(tail) and len(lead) < 5) else ""
    found = _for_people(said, lead, for_whom, groups)
    return unsure(found) if _NOT_ALL.search(hit.clause) or _FURTHER.match(hit.after) else found


def _for_people(said: Hit, lead: str, for_whom: str, groups: dict[str, int]) -> Found[int]:
    """„Die Lehrkräfte je ein Einzelzimmer“, „alle im Einzelzimmer“, „drei Dozenten (EZ)“."""
    text, each = for_whom or lead, _EACH.search(lead + for_whom) or " alle " in f" {lead}"
    sizes, earlier = list(_sizes(text, groups)), list(_sizes(said.before[-40:], groups))[-1:]
    if _THEY.search(lead) and earlier and (not sizes or " ich " in lead):
        values = earlier
    elif _ALL.search(lead + for_whom) and (not sizes or _ALL_OF_THEM.search(lead)):
        # „4 Lehrer, jeder im Einzelzimmer“ may mean only those, and children have none.
        staff = _ESCORT.fullmatch(said.before.rstrip(" ,(").rsplit(" ")[-1]) and not sizes
        some = staff or any(map(YOUNG.fullmatch, groups))
        values = [(sizes or earlier or [0])[-1], ALL] if some else [ALL]
    elif _ONE.search(lead) and not (each or _COUNTS.match(lead)) and sizes != [1, 1]:
        values = [1, *(size for size in sizes or earlier * (lead != " ein ") if 0 < size < 13)]
    elif not sizes:
        values = (
            [2, 0] if each and " und " in text else [*(earlier or _sizes("betreuer", groups)), 0]
        )
    else:
        nearest = sizes[0 if for_whom or lead.lstrip().startswith("fuer ") else -1]
        joined = " und " in text and sum(sizes) <= 12 and not ("sind" in lead or "paare" in lead)
        values = (
            [sum(sizes), *[nearest] * (len(text) > 60 and not each)]
            if joined
            else [nearest, *(s for s in sizes if 1 < s < nearest)]
        )
        # „Je“ takes two, and a list may have begun before the comma.
        values += [0] * bool(
            0 in sizes or (each and values == [1]) or (joined and _LIST.search(said.before))
        )
    first, *others = (Found(value or 1, (said,)) for value in values)
    return unsure(against(first, others)) if 0 in values else against(first, others)


def _sizes(text: str, groups: dict[str, int], numbers: bool = True) -> Iterator[int]:
    """How many people each word stands for: 0 for a plural that the text counts nowhere."""
    for match in _WHO.finditer(text):
        word = match["word"] or ""
        if not word and numbers and not is_thing(match["noun"] or ""):
            number = int(match["number"] or 2)
            yield 0 if number > 12 and YOUNG.fullmatch(match["noun"] or "") else number
        elif word in ("ich", "mich", "mir", "er", "ihn", "einer", "jemand"):
            yield 1
        elif is_people(word) and not (
            EVERYONE.fullmatch(word) or _OUT_OF.search(text[: match.start()])
        ):
            same = [number for other, number in groups.items() if other[:4] == word[:4]]
            staff = sum(number for other, number in groups.items() if _ESCORT.fullmatch(other))
            if text[: match.start()].endswith(("ein ", "eine ", "einen ")) or word.endswith("in"):
                yield 1
            elif same or word.startswith(("erwachsen", "begleit", "betreu", "lehr", "aufsicht")):
                yield same[0] if same else staff
            else:
                yield int(not word.endswith(("n", "e", "team", "leitung")))


def read_beds(part: Part) -> Found[int] | None:
    """The beds in a list of rooms, if the list is complete."""
    rooms = [(match, hit) for match, hit in find(_ROOMS, part) if not (hit.past or rejected(hit))]
    kinds = [match["kind"] or match["label"] for match, _ in rooms]
    open_ended = any(_REST.search(hit.after) or _RANGE.search(hit.before) for _, hit in rooms)
    if set(kinds) <= {"einzel"} or len(set(kinds)) < len(kinds) or open_ended:
        return None
    beds = sum(_beds(match) for match, _ in rooms)
    return Found(beds, tuple(hit for _, hit in rooms)) if beds > 4 else None


def _beds(rooms: re.Match[str]) -> int:
    kind, number = rooms["kind"] or rooms["label"], rooms["number"] or rooms["value"]
    each = next((beds for name, beds in _BEDS.items() if kind.startswith(name)), 0) or int(kind[0])
    return each * (int(number) if number.isdigit() else 1)
