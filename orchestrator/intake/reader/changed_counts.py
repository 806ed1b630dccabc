"""How a reply moves the head count and the single rooms. `changes` says what counts as a change."""

from collections.abc import Iterator

from orchestrator.intake.reader import changes
from orchestrator.intake.reader.changes import ASKS, announced, changed, in_passing, supposes
from orchestrator.intake.reader.counts import Count, read_personen
from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.nouns import YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.rooms import ALL, HINT, SINGLE, rooms_for
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import JOINS, PLUS
from orchestrator.intake.reader.topics import of_occasion, of_some

_MAX_MENTIONS = 50
_RELATIVE = (" mehr", " weniger", " dazu", " zusaetzlich")

_SIZE = pattern(r"(?:zahl|gruppe|stärke)\b")
_TOPIC = words(
    r"""(?:teilnehmer|personen)?zahl|leute|personen|teilnehmer|gruppe|klasse|wir~sind|sind~wir
    | doppelzimmer(?=.*(?:dazu|weg|mehr|weniger))|abgesagt|abgesprungen|nachgemeldet|zuwachs"""
)
_GROUP = words(
    r"""wir|\w*zahl|gruppe|erhöh\w+|reduzier\w+|rechnen|kalkul\w+|angebot|liste|teilnehm\w+|\w*stand
    | fahren~mit|mitfahren|es~(?:sind|werden|fahren|kommen)|(?:sind|werden)~es|gehen~sie"""
)
_INSTEAD = pattern(r"\b(\d+)(?:~[a-z]+)?,?~(?:und~)?(?:(?:an)?statt|nicht)~(?:[a-z]+~){0,2}(\d+)\b")
_BY = pattern(
    r"""^(?=.*\b(?:(?P<up>erhöh|steig|w[aä]e?chs|aufstock)|reduzier|verringer|sink|kürz|verkleiner))
    (?=.*(?:zahl|gruppe|person|teilnehm|zimmer))(?P<of>.*)\bum~
    (?P<number>\d+|ein\w?)\b(?!~?(?:uhr|€|%|euro|tag|n[aä]e?cht|woche))(?P<unit>~\w+)?"""
)
_IN_ALL = words(r"das~(?:sind|macht)|insgesamt|also|damit|somit|dann|nur~noch|auf~\d+|statt|es")
_COMES = words(
    r"""\w*komm\w+|fährt|fahren|mit\w*|\w*meld\w+|zugesagt|dabei|st[oö]e?ß\w+|\w*schl[io]e?ß\w+
    | sind|werden|weitere\w?|begleite[nt]|rechnen|\w*rück\w+"""
)
_JOINS = words(
    rf"""{JOINS.pattern}|(?:möchten?|wollen|will|würden?)~(?:\w+~){{0,3}}mit(?:kommen|fahren|\W*$)
    | neu~(?:dabei|an)\w*|bring(?:t|en)~.*~mit\W*$|(?:rück|spring)(?:t|en)~.*(?:nach|ein)\W*$
    | nachgerückt|eingesprungen"""
)
_LEAVES = words(
    rf"""{DROPS_OUT.pattern}|(?:ist|sind)~(?:\w+~){{0,4}}(?:raus|verstorben|erkrankt)|minus
    | (?:verlassen|verlässt)~(?:uns|die)|nicht~(?:\w+~)?teil\w*|zurückgezogen|storniert|ausgeschieden
    | (?:sagt|sagen|steigt|steigen|scheide\w|zieht|ziehen)~.*(?:ab|aus|weg)\W*$|streichen(?!~da)"""
)
_DEDUCT = pattern(r"\bziehen~sie~.*\bab\b|abziehen|reduzieren|(?:ist|sind)~(?:\w+~)?raus")
_ALONG = words(r"mit(?:fahren|kommen|reisen|(?=\W*$|,|~und|~\())|dabei|begleite[nt]")
_REPLACED = words(r"rückt~(?:\w+~){0,3}nach|nach(?:ge)?rück\w+|ersatz\w*|springt~(?:\w+~){0,3}ein")
_THE = pattern(r"(?:de[mnr]|die|das|unser\w*)~(?!ehepaar|beiden)|ich$")
_NO_PEOPLE = pattern(r"zimmer(?!.*\b(?:wir|\w*zahl|person\w*|gruppe)\b).*\#$|steig|verein~hat")
_FEWER = words(
    rf"{DROPS_OUT.pattern}|(?:entf[aä]e?ll|streich|verzicht|stornier)\w+|(?:he)?raus\w*|weg|frei"
)
_MORE = words(r"weitere\w?|zusätzlich\w*|(?<!nur~)noch~(?:ein|\d+)|ebenfalls|auch")
_SAME_ROOMS = words(r"bleib\w+|ändert|unverändert|liegen|erdgeschoss|ruhig\w*|übernimmt|hat\W*$")
_ROOMS = pattern(rf"\beinzelzimmer\b|zimmer(?=~teilen)|{HINT.pattern}")
_RIGHT = pattern(r"\D*(?:richtig~sind|es~sind|wir~brauchen|reichen)~(?:[a-z]+~){0,2}(\d+)(?!~?\w)")
_NTH = pattern(r"\b(?:ein|das)~(\d+)\.~$")
_CUT = words(r"nur|statt|reich\w+|genüg\w+|reduzier\w+|insgesamt|sind|werden|auf")

_Step = tuple[People, int]
"""Some who join, or with a negative number leave."""


def changed_personen(part: Part, mentions: list[People], old: Count) -> Found[Count] | None:
    """A new total wins over „zwei mehr“, which it usually explains."""
    mentions = _ours(mentions)
    steps = _steps(mentions)
    stepped, step = [mention for mention, _ in steps], sum(number for _, number in steps)
    total = _total([mention for mention in mentions if mention not in stepped], old)
    if total and not total.rivals:
        return total
    if changes.stays(part, _SIZE) or (steps and not step):
        return None
    for by, hit in _by(part, rooms=False):
        return _moved(old, by, (hit,), True)
    if not steps:
        return total or changes.unread(part, _TOPIC, old)
    replaced = all(number < 0 for _, number in steps) and any(find(_REPLACED, part))
    clear = all(map(_is_clear, stepped)) and not replaced and abs(step) < old[0] / 2
    return total or _moved(old, step, tuple(mention.hit for mention in stepped), clear)


def _by(part: Part, *, rooms: bool) -> Iterator[tuple[int, Hit]]:
    """„Die Zahl steigt um drei“, said of the rooms or of the people."""
    for match, hit in find(_BY, part):
        if ("zimmer" in match["of"] + (match["unit"] or "")) == rooms:
            number = int(match["number"]) if match["number"].isdigit() else 1
            yield number if match["up"] else -number, hit


def _is_clear(mention: People) -> bool:
    """„Der Ausrichter ist abgesprungen“ may be none of us, but „der Wirt fährt auch mit“ is."""
    hit = mention.hit
    vague = _THE.match(hit.text) or (mention.guess and mention.noun) or of_occasion(hit)
    return not (supposes(hit.sentence) or (vague and not _ALONG.search(hit.clause + hit.after)))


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
        # A clause that holds little but the number is about the group.
        bare = len(hit.lead.rsplit(":")[-1]) < 12 and len(parts[-1].hit.tail) < 16
        cued = announced(hit) or hit.lead.endswith(("auf ", ": ", "genau ", " nur ", "stand "))
        cued |= hit.tail.startswith((" fix", " fest")) or len(text) < 15
        ours = first.stated or instead or (bare and cued) or _GROUP.search(text)
        said = first.stated or cued or (ASKS.search(text) and not first.guess)
        if ours or cued or (first.everyone and first.noun and total.value != old):
            some = pupils or (sentence.label and len(parts) == 1 and first.noun and not first.everyone)
            near = old[0] / 2 < total.value[0] < 2 * old[1] or (announced(hit) and _all_of_us(first))
            clear = ours and said and near and not (some or of_occasion(hit))
            return changed(old, Found(total.value, total.hits), clear)
    return None


def _all_of_us(mention: People) -> bool:
    """Only „wir sind nur noch 12“ can halve the group, not „jetzt wollen 12 früher los“."""
    return "wir" in mention.hit.lead.split() and len(mention.hit.tail) < 3


def _moved(old: Count, step: int, hits: tuple[Hit, ...], clear: bool) -> Found[Count]:
    return changed(old, Found((old[0] + step, old[1] + step), hits), clear)


def _steps(mentions: list[People]) -> list[_Step]:
    steps: list[_Step] = []
    for mention in mentions:
        step = 0 if any(_speaks_for(other, mention) for other in mentions) else _step(mention)
        # In „2 mehr, das Ehepaar Ott kommt dazu“ the name adds nobody.
        named = mention.dependent and any(n == step and not m.dependent for m, n in steps)
        inside = steps and steps[-1][0].hit.span[1] > mention.hit.span[0]
        if step and not (named or inside):
            sums_up = _IN_ALL.search(mention.hit.lead) and not mention.hit.text.startswith("d")
            steps = [*(s for s in steps if not sums_up or s[1] * step < 0), (mention, step)]
    return steps


def _speaks_for(other: People, mention: People) -> bool:
    """In „die Leitung hat eine weitere Kraft bewilligt“, only the second one comes."""
    gap = mention.hit.gap(other.hit) if other.hit.start > mention.hit.start else None
    known = mention.dependent and not mention.hit.text.startswith("ein")
    return bool(known and gap and gap in mention.hit.tail and " und " not in gap and not other.guess)


def _step(mention: People) -> int:
    hit, number = mention.hit, mention.number or 0
    own = hit.lead.rsplit(" und ")[-1] + hit.text + hit.tail.split(" und ")[0]
    total = mention.stated and number >= 10 and not hit.after.startswith(_RELATIVE)
    thing = mention.guess and (mention.noun if mention.dependent else "unserer" in hit.after[:9])
    rooms = "zimmer" in hit.tail[:20] and not JOINS.search(f"{hit.lead},{hit.tail[:20]}")
    if total or rooms or (thing and not (_ALONG.match(hit.tail[-3:]) and "zimmer" in hit.after)):
        return 0
    for said in (own, hit.clause.split(" und wir ")[0]):
        if _LEAVES.search(said):
            return -number
        further = PLUS.search(hit.lead) or hit.lead.endswith((" noch ", "+")) or "dafuer" in said
        # „Zwei brauchen zusätzlich ein Kissen“ adds nobody.
        if (further or _JOINS.search(said)) and (len(hit.tail) < 15 or _COMES.search(said)):
            return number
    if " neue" in hit.text and _ALONG.search(hit.after):
        return number
    return -number if not mention.dependent and _DEDUCT.search(hit.after) else 0


def changed_einzelzimmer(
    part: Part, mentions: list[People], old: int, personen: int | None
) -> Found[int] | None:
    steps = _steps(_ours(mentions))
    found = next((changed(old, Found(max(0, old + by), (h,)), True) for by, h in _by(part, rooms=True)), None)
    if found:
        return found
    for _, hit in find(SINGLE, (sentence for sentence in part if not sentence.signature)):
        rooms, text = rooms_for(hit, {}, personen), hit.sentence.text
        if (right := _RIGHT.match(hit.after)) and not (rooms and rooms.hits[0].text[0].isdigit()):
            return changed(old, Found(int(right[1]), (hit.sentence.whole,)), True)
        if nth := _NTH.search(hit.lead):  # „ein viertes Einzelzimmer“
            return changed(old, Found(int(nth[1]), (hit,)), int(nth[1]) == old + 1)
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
    more = more or hit.after.startswith(", zusaetzlich")
    relative = said.after.startswith(_RELATIVE) or "weitere" in said.text
    in_all = counted and not relative and _IN_ALL.search(said.lead + said.text)
    if number in (0, ALL) or in_all or (counted and not (fewer or more)):
        clear = announced(hit) or asked or in_all or len(hit.sentence.text) < 25
        whole = counted or (not of_some(hit) and (number != ALL or "alle" in hit.clause))
        whole &= not 0 < number < old or bool(_CUT.search(hit.clause))  # or are they further ones?
        return changed(old, Found(number, rooms.hits), clear and sure and whole)
    value = max(0, so_far - number if fewer else so_far + number)
    said_so = fewer or more or (number <= 2 and (asked or announced(hit)))
    return changed(old, Found(value, rooms.hits), said_so and sure)
