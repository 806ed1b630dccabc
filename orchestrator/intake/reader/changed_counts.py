"""How a reply moves the head count and the single rooms. `changes` says what counts as a change."""

from orchestrator.intake.reader import changes
from orchestrator.intake.reader.changes import ASKS, announced, changed, in_passing, supposes
from orchestrator.intake.reader.counts import Count, read_personen
from orchestrator.intake.reader.finding import Found, unsure
from orchestrator.intake.reader.nouns import YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.rooms import ALL, SINGLE, rooms_for
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import JOINS, PLUS
from orchestrator.intake.reader.topics import of_activity, of_occasion, of_some

_MAX_MENTIONS = 50
_RELATIVE = (" mehr", " weniger", " dazu", " zusaetzlich")

_UNCHANGED = words(
    r"(?:ändert|tut)~sich~(?:\w+~){0,2}nicht\w?|\w*zahl~(?:\w+~){0,3}(?:bleibt|gleich)"
)
_MOVES = words(
    r"""abgesagt|abgesprungen|nachgemeldet|zuwachs|angeschlossen|begleite[nt]~uns|hinzu~komm\w+
    | bleib(?:t|en)~(?:da|hier|daheim|zu~hause)
    | (?:fährt|kommt|fahren|kommen)~(?:\w+~){0,2}
    (?:auch|noch|nicht|doch|natürlich|ebenfalls)~(?:mehr~)?mit(?=\W*$)"""
)
_TOPIC = words(
    r"(?:teilnehmer|personen)?zahl|leute|personen|teilnehmer|gruppe|klasse|wir~sind|sind~wir|doppelzimmer(?=.*(?:dazu|weg|mehr|weniger))"
)
_A_DETAIL = words(
    r"steig(?:en|t)~.*\b(?:zu|ein)|zustieg|im~(?:verein|vorstand|\w*ausschuss)|verein~hat"
)
_IN_SUM = pattern(r"\b(?:das~(?:sind|macht|wären)|also|damit|somit|insgesamt|sind~(?:wir|es))\b")
_GROUP = words(
    r"""wir|\w*zahl|gruppe|erhöh\w+|reduzier\w+|rechnen|kalkul\w+|angebot|liste|teilnehm\w+
    | fahren~mit|mitfahren|es~(?:sind|werden|fahren|kommen)|(?:sind|werden)~es"""
)
_INSTEAD = pattern(
    r"""\b(?P<new>\d+)(?:~[a-z]+)?,?~(?:und~)?(?:(?:an)?statt
    | nicht)~(?:[a-z]+~){0,2}(?P<old>\d+)\b"""
)
_BY = pattern(
    r"""^(?=.*\b(?:(?P<up>erhöh|steig|wachs|aufstock)|reduzier|verringer|sink|kürz|verkleiner))
    (?=.*(?:zahl|gruppe|person|teilnehm))(?:(?!zimmer).)*\bum~
    (?P<number>\d+|eine)\b(?!~?(?:uhr|€|%|euro|tag|n[aä]e?cht|woche|\w*zimmer))"""
)
_LIKEWISE = pattern(r"(?:\bund~(?:dazu|auch|außerdem)|,~(?:ebenso|außerdem|dazu))~$")
_COMES = words(r"komm\w+|fährt|fahren|mit\w*|\w*gemeldet|zugesagt|dabei|anmeldung\w*")
_WANTS_TO_COME = words(
    r"(?:möchten?|wollen|will|würden?)~(?:\w+~){0,3}mit(?:kommen|fahren|reisen)?"
)
_STRUCK = pattern(r"abgesagt~ha|minus~$|streichen~(?:sie|wir)~(?:bitte~)?$")
_FURTHER = words(r"noch|stand|neu|jetzt|nun")
_REPLACED = words(
    r"rückt~(?:\w+~)?nach|nachrück\w+|ersatz\w*|springt~(?:\w+~){0,2}ein|platz~übern\w+"
)
_OF_THINGS = pattern(r"~(?:unserer|der|von~den)~(?:fahrer|autos|\w*zimmer|\w*punkte)")
_ALONG = words(r"mit(?:fahren|kommen|reisen|(?=\W*$|~und|~\())|dabei")
_THE = pattern(r"(?:de[mnr]|die|das|unser\w*)~(?!ehepaar|beiden)|ich$")
_OF_ROOMS = pattern(r"zimmer(?!.*\b(?:wir|\w*zahl|person\w*|gruppe)\b)")
_FEWER = words(
    rf"{DROPS_OUT.pattern}|entf[aä]e?ll\w+|streich\w+|(?:he)?raus\w*|weg|frei|verzicht\w+|stornier\w+"
)
_MORE = words(r"weitere\w?|zusätzlich\w*|(?<!nur~)noch~(?:ein|\d+)|ebenfalls|auch")
_WANTS = words(r"nimmt|nehmen|möchten?|brauch\w+|bekomm\w+|kriegt|will|wollen|hätten?")
_IN_ALL = words(r"insgesamt|also|damit|somit|dann|nur~noch|auf~\d+|statt|es~(?:werden|sind)|davon")
_SAME_ROOMS = words(
    r"bleib\w+|ändert|unverändert|liegen|nebeneinander|erdgeschoss|ruhig\w*|hat(?=\W*$)"
)

_ROOMS = words(r"einzelzimmer|getrennte~zimmer|zimmer(?=~teilen)")
_RIGHT = pattern(
    r"\D*(?:[,:;]~(?:richtig~sind|es~sind|wir~brauchen)|~(?:reichen|genügen))~(?:[a-z]+~){0,2}(?P<number>\d+)(?=[.,;!]|$)"
)

_Step = tuple[People, int]
"""Some who join, or with a negative number leave."""


def changed_personen(part: Part, mentions: list[People], old: Count) -> Found[Count] | None:
    """A new total wins over „zwei mehr“, which it usually explains."""
    mentions = _ours(mentions)
    steps = _steps(mentions)
    stepped = [mention for mention, _ in steps]
    if total := _total([mention for mention in mentions if mention not in stepped], old):
        return total
    for match, hit in find(_BY, part):
        by = int(match["number"]) if match["number"].isdigit() else 1
        return _moved(old, by if match["up"] else -by, (hit,), True)
    step = sum(number for _, number in steps)
    if any(find(_UNCHANGED, part)):
        return None
    if not step:
        # Words for joining or leaving that nothing above accounts for.
        hints = [hit for _, hit in find(_MOVES, changes.statements(part)) if not _aside(hit)]
        hints += [m.hit for m in mentions if _is_left_over(m, old) and not supposes(m.hit.sentence)]
        hinted = unsure(Found(old, (hints[0],))) if hints else changes.unread(part, _TOPIC, old)
        return None if steps else hinted
    unclear = any(supposes(m.hit.sentence) or _perhaps_not_ours(m) for m in stepped)
    # Someone else in the same sentence may come or go as well.
    sentences = [m.hit.sentence for m in stepped if m.dependent]
    others = (m for m in mentions if m not in stepped and m.hit.sentence in sentences)
    unclear |= any(m.noun.startswith(("herr", "frau")) for m in others) and abs(step) == 1
    unclear |= step < 0 and any(find(_REPLACED, part))
    return _moved(old, step, tuple(mention.hit for mention in stepped), not unclear)


def _is_left_over(mention: People, old: Count) -> bool:
    """Some people with a word of change beside them, who are neither a step nor a total."""
    hit = mention.hit
    counted = not (mention.dependent or mention.guess) and mention.number not in old
    return bool(counted and _FURTHER.search(hit.lead) and not of_occasion(hit))


def _perhaps_not_ours(mention: People) -> bool:
    """„Der Ausrichter ist abgesprungen“, but not „der Wirt fährt auch mit“."""
    vague = _THE.match(mention.hit.text) or (mention.guess and mention.noun)
    return (bool(vague) or of_occasion(mention.hit)) and not _ALONG.search(mention.hit.tail)


def _aside(hit: Hit) -> bool:
    """Of another trip, or only of those who come to a dinner."""
    return bool(_A_DETAIL.search(hit.clause)) or of_activity(hit) or in_passing(hit)


def _ours(mentions: list[People]) -> list[People]:
    return [
        m
        for m in mentions[:_MAX_MENTIONS]
        if not _aside(m.hit)
        # A bare number counts what the sentence last spoke of.
        and (m.noun or not _OF_ROOMS.search(m.hit.before))
    ]


def _total(mentions: list[People], old: Count) -> Found[Count] | None:
    """The last sentence that counts the whole group anew."""
    sizeable = (m for m in reversed(mentions) if m.stated or (m.number or 0) > old[0] / 3)
    for sentence in dict.fromkeys(m.hit.sentence for m in sizeable):
        own = [mention for mention in mentions if mention.hit.sentence is sentence]
        total, text = read_personen([sentence], own), sentence.text
        if not isinstance(total, Found) or not (parts := [m for m in own if m.hit in total.hits]):
            continue
        first, instead = parts[0], _INSTEAD.search(text)
        pupils = all(YOUNG.fullmatch(mention.noun) for mention in parts)
        if pupils and instead:  # „50 Schüler statt 52“: the teachers stay
            return _moved(old, int(instead["new"]) - int(instead["old"]), total.hits, True)
        new, asked = announced(first.hit), not first.guess and (ASKS.search(text) or len(text) < 15)
        # A clause that holds little but the number is about the group, too.
        bare = len(first.hit.lead.rsplit(":")[-1] + parts[-1].hit.tail) < 14
        bare, new = (
            bare and not (first.guess and first.noun),
            new or first.hit.lead.endswith(" nur "),
        )
        ours = first.stated or instead or _GROUP.search(text) or (bare and (new or ": " in text))
        said = first.stated or new or first.hit.lead.endswith(("auf ", ": ", "genau "))
        if (ours or said or len(text) < 15) and (first.stated or not (first.guess and first.noun)):
            some = pupils or (
                sentence.label and len(parts) == 1 and not first.everyone and first.noun
            )
            plausible = new or old[0] / 2 < total.value[0] < 2 * old[1]
            clear = (ours or len(text) < 15) and (said or asked) and plausible and not some
            if of_occasion(first.hit) and not first.stated:
                continue
            clear = clear and not of_occasion(first.hit)
            return changed(old, Found(total.value, total.hits), clear)
    return None


def _moved(old: Count, step: int, hits: tuple[Hit, ...], clear: bool) -> Found[Count]:
    return changed(old, Found((old[0] + step, old[1] + step), hits), clear)


def _steps(mentions: list[People]) -> list[_Step]:
    steps: list[_Step] = []
    for mention in mentions:
        step = _step(mention)
        gap = steps[-1][0].hit.gap(mention.hit) if steps else None
        if gap and _LIKEWISE.search(gap) and not (mention.guess and not mention.noun):
            step = step or (mention.number or 0) * (1 if steps[-1][1] > 0 else -1)
        # In „2 mehr, das Ehepaar Ott kommt dazu“ the name adds nobody.
        named = mention.dependent and any(n == step and not m.dependent for m, n in steps)
        inside = steps and steps[-1][0].hit.span[1] > mention.hit.span[0]
        if step and not mention.dependent and _IN_SUM.search(mention.hit.lead):
            steps = [earlier for earlier in steps if earlier[1] * step < 0]
        if step and not (named or inside):
            steps.append((mention, step))
    return steps


def _step(mention: People) -> int:
    hit, number = mention.hit, mention.number or 0
    own_words = mention.noun + hit.tail.split(" und wir ")[0]
    total = mention.stated and number >= 10 and not hit.after.startswith(_RELATIVE)
    thing = (
        mention.guess
        and "begleite" not in hit.lead
        and (mention.noun if mention.dependent else _OF_THINGS.match(hit.after))
    )
    if (
        total
        or thing
        or ("zimmer" in hit.tail[:20] and not JOINS.search(hit.lead + "," + hit.tail[:20]))
    ):
        return 0
    if DROPS_OUT.search(own_words) or _STRUCK.search(hit.lead):
        return -number
    further = PLUS.search(hit.lead) or hit.lead.endswith(" noch ") or "dafuer" in hit.lead
    wants_to = number < 10 and _WANTS_TO_COME.search(own_words)
    joins = JOINS.search(hit.text + own_words[len(mention.noun) :]) or wants_to
    joins = joins or hit.lead.strip() in ("+", "plus") or mention.noun == "neuanmeldungen"
    return number if joins or (further and _COMES.search(hit.clause)) else 0


def changed_einzelzimmer(
    part: Part, mentions: list[People], old: int, personen: int | None
) -> Found[int] | None:
    steps = _steps(_ours(mentions))
    found: Found[int] | None = None
    for _, hit in find(SINGLE, (sentence for sentence in part if not sentence.signature)):
        text = hit.sentence.text
        if (instead := _INSTEAD.search(text)) and int(instead["old"]) == old:
            return changed(old, Found(int(instead["new"]), (hit.sentence.whole,)), True)
        rooms = rooms_for(hit, {}, personen)
        if (right := _RIGHT.match(hit.after)) and not (rooms and rooms.hits[0].text[0].isdigit()):
            return changed(old, Found(int(right["number"]), (hit.sentence.whole,)), True)
        asks_about_them = text.endswith("?") and not ASKS.search(text)
        if rooms and not (asks_about_them or _SAME_ROOMS.search(hit.clause)):
            moved = next((n for m, n in reversed(steps) if m.hit.span < hit.span), 0)
            so_far = found.value if found else old
            found = _rooms(hit, rooms, moved, old, so_far) or found
    return found or changes.unread(part, _ROOMS, old)


def _rooms(hit: Hit, rooms: Found[int], moved: int, old: int, so_far: int) -> Found[int] | None:
    """One mention of single rooms, after `moved` people have joined or left."""
    said, asked = rooms.hits[0], ASKS.search(hit.sentence.text) or _WANTS.search(hit.clause)
    fewer = _FEWER.search(hit.clause) or (moved < 0 and "hatte" in hit.clause)
    if in_passing(hit) and not (hit.past and fewer):
        return None
    number, sure = rooms.value, not rooms.rivals
    counted = said.text[0].isdigit() or said.text[-1].isdigit()
    if moved < 0 and not fewer and _WANTS.search(hit.clause):
        moved = 0  # someone who stays wants it
    if moved and not counted and "kein" not in hit.clause:
        if moved < 0 and not fewer:
            return None
        # „die hatten Einzelzimmer“, „beide im Einzelzimmer“
        number, sure = number if sure and number > 0 else abs(moved), True
    elif moved > 0 and number == 0:
        return None  # the newcomers need none
    more = _MORE.search(hit.clause) or JOINS.search(hit.tail) or 0 < number <= min(moved, old)
    relative = hit.after.startswith(_RELATIVE) or "weitere" in said.text
    in_all = (
        counted
        and not (relative or (moved and "davon" in said.lead))
        and _IN_ALL.search(said.lead + said.text)
    )
    if fewer and not counted and "alle" in hit.clause.split() and not moved:
        return changed(old, Found(0, rooms.hits), True)
    if number in (0, ALL) or in_all or (counted and not (fewer or more)):
        clear = announced(hit) or asked or in_all or len(hit.sentence.text) < 25
        some = not counted and of_some(hit)
        whole = not some and (number != ALL or "alle" in hit.clause)
        return changed(old, Found(number, rooms.hits), clear and sure and whole)
    if number == old and not (fewer or more or moved or announced(hit)):
        return None  # it only says who gets the rooms that we know of
    value = max(0, so_far - number if fewer else so_far + number)
    said_so = fewer or more or moved or (asked and number <= 2) or announced(hit)
    return changed(old, Found(value, rooms.hits), said_so and sure)
