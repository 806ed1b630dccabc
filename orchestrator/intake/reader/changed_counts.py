"""How a reply moves the head count and the single rooms. `changes` says what counts as a change."""

from orchestrator.intake.reader import changes
from orchestrator.intake.reader.changes import ASKS, announced, changed, in_passing, supposes
from orchestrator.intake.reader.counts import Count, read_personen
from orchestrator.intake.reader.finding import Found, unsure
from orchestrator.intake.reader.nouns import YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.rooms import ALL, HINT, SINGLE, rooms_for
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import JOINS, PLUS
from orchestrator.intake.reader.topics import of_occasion, of_some

_MAX_MENTIONS = 50
_RELATIVE = (" mehr", " weniger", " dazu", " zusaetzlich")

_UNCHANGED = words(r"ändert~sich~(?:\w+~){0,2}nicht\w?|\w*zahl~(?:\w+~){0,3}(?:bleibt|gleich)")
_MOVES = words(
    r"""abgesagt|abgesprungen|nachgemeldet|zuwachs|angeschlossen|begleite[nt]~uns|hinzu~komm\w+
    | bleib(?:t|en)~(?:da|hier|daheim|zu~hause) | bekommen~noch~\d+
    | (?:weitere|neue)\w?~.*\b(?:dabei|mit)(?=\W*$|,)
    | (?:fährt|kommt|fahren|kommen)~(?:\w+~){0,2}(?:auch|noch|nicht|doch)~(?:mehr~)?mit(?=\W*$)"""
)
_TOPIC = words(
    r"""(?:teilnehmer|personen)?zahl|leute|personen|teilnehmer|gruppe|klasse|liste|wir~sind|sind~wir
    | doppelzimmer(?=.*(?:dazu|weg|mehr|weniger))"""
)
_GROUP = words(
    r"""wir|\w*zahl|gruppe|erhöh\w+|reduzier\w+|rechnen|kalkul\w+|angebot|liste|teilnehm\w+|\w*stand
    | fahren~mit|mitfahren|es~(?:sind|werden|fahren|kommen)|(?:sind|werden)~es"""
)
_INSTEAD = pattern(r"\b(\d+)(?:~[a-z]+)?,?~(?:und~)?(?:(?:an)?statt|nicht)~(?:[a-z]+~){0,2}(\d+)\b")
_BY = pattern(
    r"""^(?=.*\b(?:(?P<up>erhöh|steig|wachs|aufstock)|reduzier|verringer|sink|kürz|verkleiner))
    (?=.*(?:zahl|gruppe|person|teilnehm))(?:(?!zimmer).)*\bum~
    (?P<number>\d+|eine)\b(?!~?(?:uhr|€|%|euro|tag|n[aä]e?cht|woche|\w*zimmer))"""
)
_IN_ALL = words(r"das~(?:sind|macht)|insgesamt|also|damit|somit|dann|nur~noch|auf~\d+|statt|es")
_COMES = words(r"komm\w+|fährt|fahren|mit\w*|\w*gemeldet|zugesagt|dabei|\w*anmeldung\w*")
_WANTS_TO_COME = words(r"(?:möchten?|wollen|will|würden?)~(?:\w+~){0,3}mit(?:kommen|fahren)?")
_STRUCK = pattern(r"abgesagt~ha|minus~$|streichen~(?:sie|wir)~(?:bitte~)?$")
_REPLACED = words(r"rückt~(?:\w+~)?nach|nachrück\w+|ersatz\w*|springt~(?:\w+~){0,2}ein|verstorben")
_ALONG = words(r"mit(?:fahren|kommen|reisen|(?=\W*$|~und|~\())|dabei|begleite[nt]")
_THE = pattern(r"(?:de[mnr]|die|das|unser\w*)~(?!ehepaar|beiden)|ich$")
_NO_PEOPLE = pattern(r"zimmer(?!.*\b(?:wir|\w*zahl|person\w*|gruppe)\b).*\#$|steig|verein~hat")
_FEWER = words(
    rf"{DROPS_OUT.pattern}|(?:entf[aä]e?ll|streich|verzicht|stornier)\w+|(?:he)?raus\w*|weg|frei"
)
_MORE = words(r"weitere\w?|zusätzlich\w*|(?<!nur~)noch~(?:ein|\d+)|ebenfalls|auch")
_SAME_ROOMS = words(r"bleib\w+|ändert|unverändert|liegen|erdgeschoss|ruhig\w*|übernimmt|hat\W*$")
_ROOMS = pattern(rf"\beinzelzimmer\b|zimmer(?=~teilen)|{HINT.pattern}")
_RIGHT = pattern(r"\D*(?:richtig~sind|es~sind|wir~brauchen|reichen)~(?:[a-z]+~){0,2}(\d+)(?!~?\w)")

_Step = tuple[People, int]
"""Some who join, or with a negative number leave."""


def changed_personen(part: Part, mentions: list[People], old: Count) -> Found[Count] | None:
    """A new total wins over „zwei mehr“, which it usually explains."""
    mentions = _ours(mentions)
    steps = _steps(mentions)
    stepped, step = [mention for mention, _ in steps], sum(number for _, number in steps)
    if total := _total([mention for mention in mentions if mention not in stepped], old):
        return total
    for match, hit in find(_BY, part):
        by = int(match["number"]) if match["number"].isdigit() else 1
        return _moved(old, by if match["up"] else -by, (hit,), True)
    if any("zimmer" not in hit.clause for _, hit in find(_UNCHANGED, part)) or (steps and not step):
        return None
    if not steps:
        hints = [hit for _, hit in find(_MOVES, changes.statements(part)) if not in_passing(hit)]
        return _hinted(hints[0], mentions, old) if hints else changes.unread(part, _TOPIC, old)
    unclear = any(map(_is_unclear, stepped)) or (step < 0 and any(find(_REPLACED, part)))
    return _moved(old, step, tuple(mention.hit for mention in stepped), not unclear)


def _hinted(hint: Hit, mentions: list[People], old: Count) -> Found[Count]:
    """„Eine weitere Familie ist dabei, vier Personen“: the sentence says how many."""
    own = [m for m in mentions if m.hit.sentence is hint.sentence and not (m.dependent or m.guess)]
    if not (number := sum(mention.number or 0 for mention in own)):
        return unsure(Found(old, (hint,)))
    joins = hint.text.startswith(("weitere", "neue", "zuwachs", "bekommen", "angeschl", "nachgem"))
    return _moved(old, number if joins else -number, (hint,), joins and number < old[0] / 2)


def _is_unclear(mention: People) -> bool:
    """„Der Ausrichter ist abgesprungen“ may be none of us, but „der Wirt fährt auch mit“ is."""
    hit = mention.hit
    vague = _THE.match(hit.text) or (mention.guess and mention.noun) or of_occasion(hit)
    return supposes(hit.sentence) or bool(vague and not _ALONG.search(hit.clause))


def _ours(mentions: list[People]) -> list[People]:
    """A bare number, which the # stands for, counts what the sentence last spoke of."""
    own = (m for m in mentions[:_MAX_MENTIONS] if not in_passing(m.hit))
    return [m for m in own if not _NO_PEOPLE.search(m.hit.clause if m.noun else m.hit.before + "#")]


def _total(mentions: list[People], old: Count) -> Found[Count] | None:
    """The last sentence that counts the whole group anew."""
    sizeable = (m for m in reversed(mentions) if m.stated or (m.number or 0) > old[0] / 3)
    for sentence in dict.fromkeys(m.hit.sentence for m in sizeable):
        own = [mention for mention in mentions if mention.hit.sentence is sentence]
        total, text = read_personen([sentence], own), sentence.text
        if not isinstance(total, Found) or not (parts := [m for m in own if m.hit in total.hits]):
            continue
        first, hit, instead = parts[0], parts[0].hit, _INSTEAD.search(text)
        pupils = all(YOUNG.fullmatch(mention.noun) for mention in parts)
        if pupils and instead:  # „50 Schüler statt 52“: the teachers stay
            return _moved(old, int(instead[1]) - int(instead[2]), total.hits, True)
        if not first.stated and (of_occasion(hit) or (first.guess and first.noun)):
            continue
        cued = announced(hit) or hit.lead.endswith(("auf ", ": ", "genau ", " nur ", "stand "))
        cued |= hit.tail.startswith((" fix", " fest"))
        # A clause that holds little but the number is about the group, too.
        bare = len(hit.lead.rsplit(":")[-1] + parts[-1].hit.tail) < 16 and (cued or len(text) < 15)
        ours = first.stated or instead or bare or _GROUP.search(text)
        said = first.stated or cued or bare or (ASKS.search(text) and not first.guess)
        some = pupils or (sentence.label and len(parts) == 1 and first.noun and not first.everyone)
        plausible = announced(hit) or old[0] / 2 < total.value[0] < 2 * old[1]
        if ours or cued or (first.everyone and first.noun and total.value != old):
            clear = ours and said and plausible and not (some or of_occasion(hit))
            return changed(old, Found(total.value, total.hits), clear)
    return None


def _moved(old: Count, step: int, hits: tuple[Hit, ...], clear: bool) -> Found[Count]:
    return changed(old, Found((old[0] + step, old[1] + step), hits), clear)


def _steps(mentions: list[People]) -> list[_Step]:
    steps: list[_Step] = []
    for mention in mentions:
        step = _step(mention)
        # In „2 mehr, das Ehepaar Ott kommt dazu“ the name adds nobody.
        named = mention.dependent and any(n == step and not m.dependent for m, n in steps)
        inside = steps and steps[-1][0].hit.span[1] > mention.hit.span[0]
        if step and not (named or inside):
            sums_up = not mention.dependent and _IN_ALL.search(mention.hit.lead)
            steps = [*(s for s in steps if not sums_up or s[1] * step < 0), (mention, step)]
    return steps


def _step(mention: People) -> int:
    hit, number = mention.hit, mention.number or 0
    own_words = hit.tail.split(" und wir ")[0]
    total = mention.stated and number >= 10 and not hit.after.startswith(_RELATIVE)
    thing = mention.guess and (mention.noun if mention.dependent else "unserer" in hit.after[:9])
    rooms = "zimmer" in hit.tail[:20] and not JOINS.search(f"{hit.lead},{hit.tail[:20]}")
    if total or rooms or (thing and "begleite" not in hit.lead):
        return 0
    if DROPS_OUT.search(mention.noun + own_words) or _STRUCK.search(hit.lead):
        return -number
    further = PLUS.search(hit.lead) or hit.lead.endswith(" noch ") or "dafuer" in hit.lead
    joins = JOINS.search(hit.text + own_words) or (number < 10 and _WANTS_TO_COME.search(own_words))
    return number if joins or hit.lead == "+" or (further and _COMES.search(hit.clause)) else 0


def changed_einzelzimmer(
    part: Part, mentions: list[People], old: int, personen: int | None
) -> Found[int] | None:
    steps = _steps(_ours(mentions))
    found: Found[int] | None = None
    for _, hit in find(SINGLE, (sentence for sentence in part if not sentence.signature)):
        rooms, text = rooms_for(hit, {}, personen), hit.sentence.text
        if (right := _RIGHT.match(hit.after)) and not (rooms and rooms.hits[0].text[0].isdigit()):
            return changed(old, Found(int(right[1]), (hit.sentence.whole,)), True)
        asks_about_them = text.endswith("?") and not ASKS.search(text)
        if rooms and not (asks_about_them or _SAME_ROOMS.search(hit.clause)):
            moved = next((n for m, n in reversed(steps) if m.hit.span < hit.span), 0)
            found = _rooms(hit, rooms, moved, old, found.value if found else old) or found
    return found or changes.unread(part, _ROOMS, old)


def _rooms(hit: Hit, rooms: Found[int], moved: int, old: int, so_far: int) -> Found[int] | None:
    """One mention of single rooms, after `moved` people have joined or left."""
    said, number, sure = rooms.hits[0], rooms.value, not rooms.rivals
    counted = said.text[0].isdigit() or said.text[-1].isdigit()
    asked = ASKS.search(hit.sentence.text)
    fewer = _FEWER.search(hit.clause) or (moved < 0 and "hatte" in hit.clause)
    if (in_passing(hit) and not (hit.past and fewer)) or (moved > 0 and not number):
        return None
    theirs = not counted and (moved > 0 or (moved and fewer))
    if theirs:  # „die hatten Einzelzimmer“, „beide im Einzelzimmer“
        number, sure = number if sure and number > 0 else abs(moved), True
    elif fewer and not counted and " alle " in hit.clause:
        number, sure = 0, True
    more = _MORE.search(hit.clause) or JOINS.search(hit.tail) or 0 < number <= moved
    relative = said.after.startswith(_RELATIVE) or "weitere" in said.text
    in_all = counted and not relative and _IN_ALL.search(said.lead + said.text)
    if number in (0, ALL) or in_all or (counted and not (fewer or more)):
        clear = announced(hit) or asked or in_all or len(hit.sentence.text) < 25
        whole = counted or (not of_some(hit) and (number != ALL or "alle" in hit.clause))
        return changed(old, Found(number, rooms.hits), clear and sure and whole)
    value = max(0, so_far - number if fewer else so_far + number)
    said_so = fewer or more or (number <= 2 and (asked or announced(hit)))
    return changed(old, Found(value, rooms.hits), said_so and sure)
