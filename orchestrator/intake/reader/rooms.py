"""The single rooms, and the head count that a list of rooms implies."""

import re
from collections.abc import Iterator

from orchestrator.intake.reader.finding import Found, against, rejected, unsure
from orchestrator.intake.reader.nouns import COMPANION, EVERYONE, YOUNG, is_people, is_thing
from orchestrator.intake.reader.people import NUMBER, People
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import pattern, words

ALL = -1
"""Stands for as many single rooms as there are people."""

SINGLE = pattern(
    r"""(?:(?<![a-z])|(?<=\dx))
    (?: einzelzimmer(?!-?(?:zuschl|aufschl|aufpr|preis|kosten))(?:-?[a-z]+)? | e(?:inzel)?[- ]zimmer
      | single~?rooms? | (?<=[\dx]~)single | einzel(?=-~|-,|[,.)]|$|~und|~?/)
      | (?<=\d~)einzel(?!person|reis|zahl|gäng|kart|tick|preis)[a-z]{2,} | (?:ihr|sein)~eigenes\W*$
      | (?:einzel|allein)(?:belegung|unterbringung|(?:be)?nutzung) | eige?ne[snm]?~(?:zimmer|kammer)
      | zimmer~(?:\w+~)?(?:für~(?:[sm]ich|uns(?=\W*$)|(?:eine|1)~person)|allein\w*|nicht~teilen)
      | (?:alleine?|einzeln|für~sich)~
        (?:schl(?:afen|äft)|pennen|unter(?:ge|zu|b)\w+|wohnen|beleg\w+|(?:im~)?zimmer|logieren|nächtigen)
      | (?:schlafen|schläft|wohnen|wohnt|nächtigen|übernachten|jeweils|bitte|rest)~(?:[a-z]+~)?
        (?:alleine?|einzeln|solo|für~sich)(?!~(?:aus|auf|an|be|ab)\w*en\b)
      | (?:(?<=[ernt\d]~)einzeln|(?<=\d~)alleine?)(?=\W*$|[,;)]) )(?![a-z])"""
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
    (?=$|[,;!)]|\.$|~(?:stück|mal|und|statt|erhöh|reduz|ge|benöt|vor|nötig|bitte|mehr|weniger))"""
)
_ANSWERED = pattern(r"[^\d]*[:=](?!.*personen)|~werden~(?:\w+~)?\d")  # „aus 9 EZ werden 10“
_ONE = pattern(r"\b(?:ein(?:e[mn]?)?|einzige)~(?:[a-z]+e[sn]~|(?:davon~)?i[mn]~)?$")
_COUNTS = pattern(r"~?(?:(?:und|von~denen|davon|nur|etwa|ca)~)*(\d+)")
_EACH = words(r"je|jeweils|jede[rmn]?|pro|beide")
_ALL = words(r"alle[ns]?|jede[rmn]?|nur|durchweg|aus\w+(?:lich|los)|sämtlich\w*|unterbringung")
_NONE = words(r"k(?:ei|oa)n\w*|nicht|nein|ohne|niemand|weder|unnötig|entf[aä]e?ll\w+|zu~teuer")
_NO_WISH = words(r"zuschlag|aufpreis|aufschlag|koste[tn]|bleibt|ändert|berührt|(?:bus)?fahrer\w*")
_REST = words(r"rest\w*|übrigen?|sonst|ansonsten|anderen|mehrbett\w*|familienzimmer")
_NOT_ALL = words(r"bis~auf|außer|drittel|viertel|fast|meisten|jede\w?~\d|evtl|vielleicht|oder")
_FURTHER = pattern(
    r"""[^.]{0,45}\b(?:und|dazu|plus|außerdem)~(?:noch~)?
        (?:(?:\d|eine[sn]?)~(?:weitere|für(?!~den~(?:bus)?fahrer))|für~(?:mich|\d))
    | [^.]{0,20},~(?:ach~)?(?:nein|nee|nur~\d+\W*$|\d+~(?:müss|soll|reich))
    | ,~(?:\w+~){1,3}(?:auch|ebenso|ebenfalls)\W*$ | ~\D{0,12}für~\w+,~\w+~und~"""
)
_ONE_TOO = pattern(r"\b(?:auch|ebenfalls|noch(?!~einz))~(?:\w+~){0,4}(?:1|ein[ez]\w+)(?=\W*$|~hab)")
_IN_ALL = words(r"also|somit|statt|nur~noch|es~(?:sind|werden)")
_THEY = pattern(r"^[ (](?:für~)?(?:die|welche|denen|diese|beide|je|jeweils|letztere)\b|\(\D*$")
_WANT = pattern(r"~(?:brauch|benötig|wünsch|möcht|woll|bekomm)en?\b")
_HINT = pattern(
    r"""einzel(?![nhprtf]|zimmer|ka|ko[sn]|ab|an) | allein(?:steh|reis|schl) | schnarch
    | \bsingle\b | \d~?x~?1\b | (?:nicht~i\w+|kein)~doppelzimmer | doppelzimmer~(?:\w+~){0,2}nicht\b
    | teilen,?~(?:bis~auf|außer|\w+~zimmer~nicht) | niemand.*zimmer~teil | für~sich~(?:sein|bleib)
    | einzelreis | \bden~einzelzimmer-?(?:zu|auf) | \d+~(?:hotel)?zimmer\b
    | (?:zimmer|schlaf|schläf|bett|nächtig|unterbring).{0,40}\b(?:allein\w*|für~[sm]ich|einzeln
        | teilen~nicht|nicht~teilen|solo|separat|ungern|bis~auf|außer|ausnahme\w*)\b
    | \b(?:alleine?|(?:eigen|einzeln|separat|getrennt)e\w?|niemandem|je|jeweils|jede[rn]?)
        ~(?:\w+~){0,3}(?:zimmer|kammer|stube|schlaf|nächtig)"""
)
_LIST = pattern(r"(?:^|[,:;]~)(?:[a-z]+~)?[a-z]+,~$")  # that began before the comma
_NEXT_TOPIC = pattern(r"\w*zimmer|\d+~?doppel|\bsonst|\bund~(?:ein\w*~)?bus|\d+\.\d")
_WHO = pattern(
    rf"""(?:(?P<number>{NUMBER})(?!\.~?\w)|\bbeiden?\b)(?:~(?:der|unserer|von~den))?
    (?:~(?!und)(?P<noun>[a-z]+)(?:~(?:unter|von)~den~\w+)?)? | \b(?P<word>[a-z]+)"""
)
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
    part: Part, mentions: list[People], personen: int | None, group_in_doubt: bool = False
) -> Found[int] | None:
    """The corrected or else the largest number, against the others. A guess yields to them."""
    groups = {m.noun: m.number for m in reversed(mentions[:50]) if m.number and not m.guess}
    wishes: list[Found[int]] = []
    for _, hit in find(SINGLE, without_signature(part)):
        if not hit.past and (wish := rooms_for(hit, groups, personen)):
            in_all = hit.sentence.corrects and _IN_ALL.search(hit.clause)
            wishes = [wish] if in_all else [*wishes[-9:], wish]
    late = [wish for wish in wishes if wish.rivals and wish.hits[0].sentence.corrects]
    if not (wishes := [wish for wish in wishes if not wish.rivals] or wishes):
        return _unread(part, personen)
    chosen = max(reversed(wishes), key=lambda w: (w.hits[0].sentence.corrects, w.value))
    values, hits = [wish.value for wish in wishes], tuple(wish.hits[0] for wish in wishes)
    theirs = {hit.clause for hit in hits if any(map(is_people, hit.clause.split()))}
    if min(values) > 0 and (len(set(values)) > 1 or len(theirs) > 1):
        wishes.append(Found(sum(values), hits))
    # „PS: Machen Sie fünf daraus“
    bare = (m for m in mentions if m.hit.sentence.corrects and not m.noun and chosen.value > 1)
    wishes += [Found(n, (m.hit,)) for m in bare if 0 < (n := m.number or 0) - chosen.value < 4]
    wishes += [Found(chosen.value + 1, (hit,)) for _, hit in find(_ONE_TOO, part)]
    derived = chosen.value not in (0, 1) and str(chosen.value) not in chosen.hits[0].text
    return against(unsure(chosen) if derived and group_in_doubt else chosen, [*wishes, *late])


def _unread(part: Part, personen: int | None) -> Found[int] | None:
    """A doubt where the words or the sums point to single rooms that were not found."""
    for _, hit in [*find(_HINT, part), *(said for said in find(SINGLE, part) if said[1].past)]:
        who = None if hit.past else _COUNTS.match(hit.lead) or _COUNTS.match(hit.text)
        found = Found(int(who[1]) if who else 0, (hit,))
        return found if hit.text == f"{personen} zimmer" else unsure(found)
    if (beds := read_beds(part)) and personen and personen / 2 < beds.value < personen:
        return against(Found(0, beds.hits), [Found(personen - beds.value, beds.hits)])
    return None


def rooms_for(hit: Hit, groups: dict[str, int], personen: int | None) -> Found[int] | None:
    """How many single rooms one mention asks for. `groups` says how many „die Lehrer“ are."""
    of_a_room = "zimmer " in hit.lead[-18:] and not hit.text.startswith("einzelzimmer")
    lead = (hit.lead if of_a_room else hit.lead.rsplit("zimmer", 1)[-1]).rsplit(". ", 1)[-1]
    lead = lead[lead.rfind("(") :] if "(" in lead[:-1] and ")" not in lead else lead
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    before, after = _NUMBER_BEFORE.search(lead), _NUMBER_AFTER.match(hit.after)
    if before and not (after and _ANSWERED.match(hit.tail)):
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
    shared += sum(map(int, _SHARING.findall(hit.before)))
    if _REST.search(lead) and shared and personen:
        return Found(max(0, personen - shared), (said,))
    for_whom = "fuer" in tail[:25] or (len(lead) < 2 and _WANT.match(tail))
    values = _for_people(said, lead, tail if for_whom else "", groups)
    first, *others = (Found(value or 1, (said,)) for value in values)
    guess = 0 in values or _NOT_ALL.search(hit.clause) or _FURTHER.match(hit.after)
    return unsure(against(first, others)) if guess else against(first, others)


def _for_people(said: Hit, lead: str, for_whom: str, groups: dict[str, int]) -> list[int]:
    """The likeliest number first, and a 0 among them if it is only a guess."""
    text, each = for_whom or lead, _EACH.search(lead + for_whom) or " alle " in lead
    sizes, earlier = list(_sizes(text, groups)), list(_sizes(said.before[-40:], groups))[-1:]
    if _THEY.search(lead) and earlier and (not sizes or " ich " in lead):
        return earlier
    if _ALL.search(text) and not sizes:
        # „4 Lehrer, jeder im Einzelzimmer“ may mean only those, and children have none.
        few = [size for size in earlier if 0 < size < 13 and len(groups) > 1]
        staff = _ESCORT.fullmatch(said.before.rstrip(" ,(").rsplit(" ")[-1])
        return [*few, ALL] if staff or any(map(YOUNG.fullmatch, groups)) else [ALL, *few]
    if _ONE.search(lead) and not (each or _COUNTS.match(lead)) and sizes != [1, 1]:
        return [1, *(size for size in sizes or earlier * (lead != " ein ") if 0 < size < 13)]
    if not sizes:
        return [*(earlier or _sizes("betreuer", groups)), 0]
    if " und " in text and sum(sizes) <= 12 and not ("sind" in lead or "paare" in lead):
        return [sum(sizes), 0] if 0 in sizes or _LIST.search(said.before) else [sum(sizes)]
    nearest = sizes[0 if for_whom or lead.lstrip().startswith("fuer ") else -1]
    doubt = 0 in sizes or (each and nearest == 1) or any(1 < size < nearest for size in sizes)
    return [nearest, 0] if doubt else [nearest]


def _sizes(text: str, groups: dict[str, int]) -> Iterator[int]:
    """How many people each word stands for: 0 for a plural that the text counts nowhere."""
    for match in _WHO.finditer(text):
        word, noun, number = match["word"] or "", match["noun"] or "", int(match["number"] or 2)
        if not (word or is_thing(noun)):
            yield 0 if number > 12 and YOUNG.fullmatch(noun) else number  # too many children
        elif word in ("ich", "mich", "mir", "er", "ihn", "einer", "jemand"):
            yield 1
        elif is_people(word) and not EVERYONE.fullmatch(word):
            same = [number for other, number in groups.items() if other[:4] == word[:4]]
            staff = sum(number for other, number in groups.items() if _ESCORT.fullmatch(other))
            if text[: match.start()].endswith(("ein ", "eine ", "einen ")) or word.endswith("in"):
                yield 1
            elif same or word.startswith(("erwachsen", "begleit", "betreu", "lehr", "aufsicht")):
                yield same[0] if same else staff
            else:
                yield int(not word.endswith(("n", "e", "team", "leitung")))


def read_beds(part: Part, singles_suffice: bool = False) -> Found[int] | None:
    """The beds in a list of rooms, if the list is complete."""
    rooms = [(match, hit) for match, hit in find(_ROOMS, part) if not (hit.past or rejected(hit))]
    kinds = [match["kind"] or match["label"] for match, _ in rooms]
    open_ended = any(_REST.search(hit.after) or _RANGE.search(hit.before) for _, hit in rooms)
    beds = sum(_beds(match) for match, _ in rooms)
    too_few = beds < 5 or (set(kinds) == {"einzel"} and not (singles_suffice and beds >= 10))
    unusable = too_few or open_ended or len(set(kinds)) < len(kinds)
    return None if unusable else Found(beds, tuple(hit for _, hit in rooms))


def _beds(rooms: re.Match[str]) -> int:
    kind, number = rooms["kind"] or rooms["label"], rooms["number"] or rooms["value"]
    each = next((beds for name, beds in _BEDS.items() if kind.startswith(name)), 0) or int(kind[0])
    return each * (int(number) if number.isdigit() else 1)
