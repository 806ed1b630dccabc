"""How a reply moves the head count and the single rooms. `changes` says what counts as a change."""

from orchestrator.intake.reader import changes
from orchestrator.intake.reader.changes import ASKS, announced, changed, in_passing, supposes
from orchestrator.intake.reader.counts import Count, read_personen
from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.nouns import YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.rooms import ALL, SINGLE, rooms_for
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import JOINS, PLUS

_MAX_MENTIONS = 50

_UNCHANGED = words(r"ändert~sich~(?:\w+~){0,2}nicht\w?|\w*zahl~(?:\w+~){0,3}(?:bleibt|gleich)")
_A_DETAIL = words(r"vegetar\w+|vegan\w*|steig(?:en|t)~.*\b(?:zu|ein)|zustieg|im~verein")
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
    (?!.*zimmer)(?=.*(?:zahl|gruppe|person|teilnehm)).*\bum~(?P<number>\d+|eine)\b(?!~?(?:uhr|€
    | %))"""
)
_COMES = words(r"komm\w+|fährt|fahren|mit\w*|\w*gemeldet|zugesagt|dabei|anmeldung\w*")
_WANTS_TO_COME = words(
    r"(?:möchten?|wollen|will|würden?)~(?:\w+~){0,3}mit(?:kommen|fahren|reisen)?"
)
_OF_THINGS = pattern(r"~(?:unserer|der|von~den)~(?:fahrer|autos|\w*zimmer|\w*punkte)")
# „Der Ausrichter ist abgesprungen“ need not be one of the group.
_PERHAPS_NOT_OURS = pattern(r"(?:de[mnr]|die|das|unser\w*)~(?!ehepaar|beiden)|ich$")
_FEWER = words(
    rf"{DROPS_OUT.pattern}|entf[aä]e?ll\w+|streich\w+|(?:he)?raus\w*|weg|frei|stornier\w+"
)
_MORE = words(r"weitere\w?|zusätzlich\w*|(?<!nur~)noch~(?:ein|\d+)|ebenfalls|auch")
_IN_ALL = words(r"insgesamt|also|damit|somit|dann|nur~noch|auf~\d+|statt")
_SAME_ROOMS = words(
    r"bleib\w+|ändert|unverändert|liegen|nebeneinander|erdgeschoss|ruhig\w*|hat(?=\W*$)"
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
    if not step or any(find(_UNCHANGED, part)):
        return None
    unclear = any(
        supposes(m.hit.sentence) or _PERHAPS_NOT_OURS.match(m.hit.text) or (m.guess and m.noun)
        for m in stepped
    )
    return _moved(old, step, tuple(mention.hit for mention in stepped), not unclear)


def _ours(mentions: list[People]) -> list[People]:
    """Not those of another trip, and not those who only come to a dinner."""
    return [
        m
        for m in mentions[:_MAX_MENTIONS]
        if not (in_passing(m.hit) or _A_DETAIL.search(m.hit.clause))
        and not changes.PROGRAMME.search(m.hit.clause)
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
        ours = first.stated or instead or _GROUP.search(text) or (asked and first.everyone and new)
        said = first.stated or new or first.hit.lead.endswith(("auf ", ": ", "genau "))
        if (ours or said or len(text) < 15) and (first.stated or not (first.guess and first.noun)):
            some = pupils or (
                sentence.label and len(parts) == 1 and not first.everyone and first.noun
            )
            plausible = new or old[0] / 2 < total.value[0] < 2 * old[1]
            clear = (ours or len(text) < 15) and (said or asked) and plausible and not some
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
            steps.append((mention, step))
    return steps


def _step(mention: People) -> int:
    hit, number = mention.hit, mention.number or 0
    own_words = mention.noun + hit.tail.split(" und wir ")[0]
    total = mention.stated and number >= 10 and not hit.after.startswith((" mehr", " weniger"))
    thing = mention.guess and (mention.noun if mention.dependent else _OF_THINGS.match(hit.after))
    if total or thing or ("zimmer" in hit.tail[:20] and not JOINS.search(hit.tail[:20])):
        return 0
    if DROPS_OUT.search(own_words) or "abgesagt ha" in hit.lead:
        return -number
    further = PLUS.search(hit.lead) or hit.lead.endswith(" noch ") or "dafuer" in hit.lead
    wants_to = number < 10 and _WANTS_TO_COME.search(own_words)
    joins = JOINS.search(hit.text + own_words[len(mention.noun) :]) or wants_to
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
        asks_about_them = text.endswith("?") and not ASKS.search(text)
        if rooms and not (asks_about_them or _SAME_ROOMS.search(hit.clause)):
            moved = next((n for m, n in reversed(steps) if m.hit.span < hit.span), 0)
            so_far = found.value if found else old
            found = _rooms(hit, rooms, moved, old, so_far) or found
    return found


def _rooms(hit: Hit, rooms: Found[int], moved: int, old: int, so_far: int) -> Found[int] | None:
    """One mention of single rooms, after `moved` people have joined or left."""
    said, asked = rooms.hits[0], ASKS.search(hit.sentence.text)
    fewer = _FEWER.search(hit.clause) or (moved < 0 and "hatte" in hit.clause)
    if in_passing(hit) and not (hit.past and fewer):
        return None
    number, sure = rooms.value, not rooms.rivals
    counted = said.text[0].isdigit() or said.text[-1].isdigit()
    if moved and not counted and "kein" not in hit.clause:
        if moved < 0 and not fewer:
            return None
        # „die hatten Einzelzimmer“, „beide im Einzelzimmer“
        number, sure = number if sure and number > 0 else abs(moved), True
    elif moved > 0 and number == 0:
        return None  # the newcomers need none
    more = _MORE.search(hit.clause) or JOINS.search(hit.tail) or 0 < number <= min(moved, old)
    in_all = counted and _IN_ALL.search(said.lead + said.text)
    if number in (0, ALL) or in_all or (counted and not (fewer or more)):
        clear = announced(hit) or asked or in_all or len(hit.sentence.text) < 25
        some = not counted and changes.SOME_OF_US.search(hit.lead)
        whole = not some and (number != ALL or "alle" in hit.clause)
        return changed(old, Found(number, rooms.hits), clear and sure and whole)
    if number == old and not (fewer or more or moved or announced(hit)):
        return None  # it only says who gets the rooms that we know of
    value = max(0, so_far - number if fewer else so_far + number)
    said_so = fewer or more or moved or (asked and number <= 2) or announced(hit)
    return changed(old, Found(value, rooms.hits), said_so and sure)
