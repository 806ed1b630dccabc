"""How a reply moves the head count and the single rooms. `replies` says what counts as a change."""

from orchestrator.intake.reader.counts import Count, read_personen
from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.nouns import YOUNG, is_people
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.replies import (
    ASKS,
    NO,
    announced,
    changed,
    in_passing,
    of_us_all,
    statements,
    supposes,
)
from orchestrator.intake.reader.rooms import ALL, SINGLE, rooms_for
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import JOINS, PLUS
from orchestrator.intake.reader.topics import of_occasion, of_some

_MAX_MENTIONS = 50
_RELATIVE = (" mehr", " weniger", " dazu", " zusaetzlich")
_SIZE = pattern(r"(?<!zimmer)(?:zahl|gruppe|stärke|strich)\b(?!~(?:der|an)~\w*zimmer)")
_STAYS = words(r"bleibt|unverändert|gleich|nichts|stimmt(?!.*nicht)")
_GROUP = words(r"wir|\w*zahl|gruppe|(?:erhöh|reduzier|rechn|kalkul)\w+|\w*stand|es|sind|fahren")
_SO_FAR = words(r"bisher|bislang|bis~jetzt|schon|bereits|erst|mindestens|höchstens|davon|von~den")
_INSTEAD = pattern(r"\b(\d+)(?:~[a-z]+)?,?~(?:und~)?(?:(?:an)?statt|nicht)~(?:[a-z]+~){0,2}(\d+)\b")
_BY = pattern(
    r"""^(?=.*\b(?:(?P<up>erhöh|steig|w[aä]e?chs|aufstock)|reduzier|verringer|sink|kürz|verkleiner))
    (?=.*(?:zahl|gruppe|person|teilnehm|zimmer)).*\bum~
    (?P<number>\d+|ein\w?)\b(?!~?(?:uhr|€|%|euro|tag|n[aä]e?cht|woche))(?:~\w+)?"""
)
_IN_ALL = words(r"das~(?:sind|macht)|insgesamt|also|damit|somit|dann|nur~noch|auf~\d+|statt|es")
_COMES = words(
    r"""\w*komm\w+|fährt|fahren|mit\w*|\w*meld\w+|zugesagt|dabei|st[oö]e?ß\w+|\w*schl[io]e?ß\w+
    | sind|werden|weitere\w?|begleite[nt]|rechnen|\w*rück\w+|änder\w+"""
)
_JOINS = words(
    rf"""{JOINS.pattern}|(?:möchten?|wollen|will|würden?)~(?:\w+~){{0,3}}mit(?:kommen|fahren|\W*$)
    | neu~dabei|kommt~(?:nun~|jetzt~)?(?:doch|auch)\W*$|bring(?:t|en)~.*~mit\W*$"""
)
_LEAVES = words(
    rf"""{DROPS_OUT.pattern}|(?:ist|sind)~(?:\w+~){{0,4}}raus|minus|verl[aä]e?ss\w+~(?:uns|die)
    | nicht~(?:\w+~)?teil(?:nehmen)?|zurückgezogen|storniert|streichen(?!~da)|abziehen
    | entf[aä]e?ll\w+|(?:sagt|sagen|steigt|steigen|scheide\w|zieht|ziehen)~.*\b(?:ab|aus|weg)\W*$"""
)
_NEW = words(r"neue?[ns]?|\d\.|\w*gemeldet|noch|auch|nun|jetzt")
_AMONG = pattern(r"~(?:der|unserer)~(\w+)")
_FURTHER = pattern(rf"{PLUS.pattern}|(?<!nur)~noch~$|dafür")
_ALONG = words(r"mit(?:f[aä]e?hr\w+|komm\w+|reis\w+|(?=\W*$|,|~und|~\())|dabei|begleite[nt]|doch,")
_PERSONAL = words(r"ab(?:ge)?sag\w+|abgesprungen|mit(?=,)|(?:fährt|kommt)~.*mit\W*$")
_REPLACED = words(r"\w*rück(?:t|en)|ersatz\w*|springt~.*~ein|dafür~(?:fährt|kommt)|\w+n~platz")
_NO_NEWS = words(r"(?:mit|ein)ge(?:zählt|rechnet)|enthalten|am~\w+tag|^für~(?:frau|herrn)")
_FAMILY = pattern(r"familie[^,]*(?:\(|(?:dabei|dazu|mit|abgesagt)[,:])")
_CLOSE = pattern(r"[^(]{0,14}(?:\(|$)|~mehr~|~und~.*zimmer~mehr")
_THE = pattern(r"(?:de[mnr]|die|das|unser\w*|[ms]ein\w*)~(?!ehepaar|beiden)|ich$")
_OF_THINGS = pattern(r"bring|\braus\b")  # „2 Pfund Tee“, „2 Mails sind raus“
_NO_PEOPLE = pattern(r"zimmer(?!.*\b(?:wir|\w*zahl|person|gruppe)).*\#$|steig|verein~hat|^mir~")
_FEWER = words(rf"{_LEAVES.pattern}|(?:streich|verzicht|storn|(?:he)?raus)\w*|weg|frei")
_MORE = words(r"weitere\w?|zusätzlich\w*|(?<!nur~)noch~(?:ein|\d+)|ebenfalls|auch")
_SAME_ROOMS = words(r"bleib\w+|(?:unver)?ändert|stimmt|übernimmt|bisher|liegen|ruhig\w*|hat\W*$")
_SUM = pattern(r"\bein~(\d+)\.~einzelz|einzelz(?:(?!wir)\D)*(?:sind|also|dann|sondern)~(\d+)\W*$")

_Step = tuple[People, int]  # some who join, or with a negative number leave


def changed_personen(part: Part, mentions: list[People], old: Count) -> Found[Count] | None:
    """A new total wins over „zwei mehr“, which it usually explains."""
    steps = _steps(mentions := _ours(mentions))
    stepped, step = [mention for mention, _ in steps], sum(number for _, number in steps)
    total = _total([mention for mention in mentions if mention not in stepped], old)
    if total and (not total.rivals or (step and total.rivals[0].value[0] == old[0] + step)):
        return (*total.rivals, total)[0]  # it is clear, or the steps bear it out
    if any(_STAYS.search(hit.clause) for _, hit in find(_SIZE, part)) or (steps and not step):
        return None
    if (by := _by(part, rooms=False)) or total or not steps:
        return _moved(old, by.value, by.hits, True) if by else total
    replaced = all(number < 0 for _, number in steps) and any(find(_REPLACED, part))
    # „Der Ausrichter ist abgesprungen“ may be none of us, but „der Wirt fährt auch mit“ is.
    hits = tuple(mention.hit for mention in stepped)
    vague = (hit for hit in hits if _THE.match(hit.text) or of_occasion(hit))
    clear = all(_ALONG.search(hit.clause + hit.after) for hit in vague) and not replaced
    clear &= not any(supposes(h.sentence) or _NO_NEWS.search(h.clause + h.after) for h in hits)
    return _moved(old, step, hits, clear and abs(step) < old[0] / 2)


def _by(part: Part, *, rooms: bool) -> Found[int] | None:
    """„Die Zahl steigt um drei“, said of the rooms or of the people."""
    for match, hit in find(_BY, part):
        number = int(match["number"]) if match["number"].isdigit() else 1
        if ("zimmer" in hit.text) == rooms and not in_passing(hit):
            return Found(number if match["up"] else -number, (hit,))
    return None


def _ours(mentions: list[People]) -> list[People]:
    """A bare number, which the # stands for, counts what the sentence last spoke of."""
    own = (m for m in mentions[:_MAX_MENTIONS] if not in_passing(m.hit))
    return [m for m in own if not _NO_PEOPLE.search(m.hit.clause if m.noun else m.hit.before + "#")]


def _total(mentions: list[People], old: Count) -> Found[Count] | None:
    """The last sentence that counts the whole group anew."""
    sizeable = (m for m in reversed(mentions) if m.stated or (m.number or 0) > old[0] / 3)
    for sentence in dict.fromkeys(m.hit.sentence for m in sizeable):
        own = [mention for mention in mentions if mention.hit.sentence is sentence]
        total, instead = read_personen([sentence], own), _INSTEAD.search(sentence.text)
        if not isinstance(total, Found) or not (parts := [m for m in own if m.hit in total.hits]):
            continue
        first, hit, rest = parts[0], parts[0].hit, parts[-1].hit.tail.split(" und ")[0]
        if (pupils := all(YOUNG.fullmatch(m.noun) for m in parts)) and instead:  # the teachers stay
            return _moved(old, int(instead[1]) - int(instead[2]), total.hits, True)
        settles = old[0] <= total.value[0] <= old[1] != old[0]
        if not first.stated and (of_occasion(hit) or (first.guess and first.noun and not settles)):
            continue
        # Words for the whole group count it, and so does a clause with little but the number.
        bare = not (lead := hit.lead.rsplit(":")[-1]).strip() and len(rest) < 16
        everyone = (first.everyone and first.noun) or (_GROUP.search(hit.clause) and not pupils)
        said = first.stated or bare or settles or announced(hit) or ASKS.search(hit.clause)
        near = old[0] / 2 < total.value[0] < 2 * old[1] or (first.stated and len(rest) < 2)
        # „Die Feuerwehr fährt mit 40 Mann“, „22 Leute wollen vorne sitzen“
        others = of_occasion(hit) or (" mit " in hit.lead and not of_us_all(hit))
        doing = rest.count(" ") > 1 and not (first.stated or settles or _COMES.search(rest))
        ours = (everyone or instead or bare) and not (others or doing or _SO_FAR.search(lead))
        if said or (ours and (hit.lead.endswith(" auf ") or supposes(sentence))):
            return changed(old, Found(total.value, total.hits), ours and near)
    return None


def _moved(old: Count, step: int, hits: tuple[Hit, ...], clear: bool) -> Found[Count]:
    return changed(old, Found((old[0] + step, old[1] + step), hits), clear)


def _steps(mentions: list[People]) -> list[_Step]:
    steps: list[_Step] = []
    for mention in mentions:
        hit, step = mention.hit, _step(mention)
        # In „die Leitung schickt eine weitere Kraft“ and „2 Cousinen der Braut“ one is meant.
        beside = (m for m in mentions if m.hit.clause == hit.clause and not _THE.match(m.hit.text))
        aside = _THE.match(hit.text) and " und " not in hit.clause and any(m.noun for m in beside)
        # „2 mehr, das Ehepaar Ott kommt dazu“ and „4 weniger: 2 Paare“ say one thing twice.
        counted, so_far = [m for m, _ in steps if not m.dependent], sum(n for _, n in steps)
        listed = any({":", "("} & {*(m.hit.gap(hit) or "")} for m in counted if step * so_far > 0)
        named = listed or (mention.dependent and counted and step == so_far)
        if step and not (aside or named or (steps and steps[-1][0].hit.span[1] > hit.span[0])):
            again = step == so_far and hit.after.startswith(_RELATIVE[:2])
            sums_up = again or (_IN_ALL.search(hit.lead) and abs(step) >= abs(so_far))
            steps = [*(s for s in steps if not sums_up or s[1] * step < 0), (mention, step)]
    return steps


def _step(mention: People) -> int:
    """The nearest words that say „comes“ or „leaves“ decide."""
    hit = mention.hit
    number = mention.number or int(hit.lead.endswith((" kommt ", " faehrt ")))
    total = (mention.stated or mention.spread) and number >= 10
    noun = among[1] if (among := _AMONG.match(hit.after)) else mention.dependent and mention.noun
    unknown = mention.guess and noun and not (is_people(noun) or _PERSONAL.search(hit.after))
    rooms = "zimmer" in hit.tail[:20] and not JOINS.search(f"{hit.lead},{hit.tail.split('(')[0]}")
    things = mention.guess and mention.noun and _OF_THINGS.search(hit.clause)
    if (total and not hit.after.startswith(_RELATIVE)) or rooms or unknown or things:
        return 0
    own = hit.lead.rsplit(" und ")[-1] + hit.text + hit.tail.split(" und ")[0]
    family = hit.sentence.text if mention.noun and _FAMILY.search(hit.before) else ""
    for said in filter(None, (own, hit.clause.split(" und wir ")[0], family)):
        if _LEAVES.search(said):
            return -number
        # „Zwei brauchen zusätzlich ein Kissen“ adds nobody, nor does „noch 3 Kopien“.
        close = _CLOSE.match(hit.tail) and not (mention.guess and mention.noun)
        if (_FURTHER.search(hit.lead) or _JOINS.search(said)) and (close or _COMES.search(said)):
            return number
    # „Eine Freundin, die wir lange kennen, hat sich gemeldet und kommt mit“
    later = hit.sentence.text[hit.end :]
    new = _NEW.search(hit.text + later) and number < 10 and not _THE.match(hit.text)
    return number if new and _ALONG.search(later) and not NO.search(later) else 0


def changed_einzelzimmer(
    part: Part, mentions: list[People], old: int, personen: int | None
) -> Found[int] | None:
    if by := _by(part, rooms=True):
        return changed(old, Found(max(0, old + by.value), by.hits), "einzel" in by.hits[0].text)
    for match, hit in find(_SUM, statements(part)):
        return changed(old, Found(int(match[1] or match[2]), (hit,)), not in_passing(hit))
    steps, found = _steps(_ours(mentions)), None
    for _, hit in find(SINGLE, without_signature(part)):
        rooms, text = rooms_for(hit, {}, personen), hit.sentence.text
        asks_about_them = text.endswith("?") and not ASKS.search(text)
        if rooms and not (asks_about_them or _SAME_ROOMS.search(hit.clause)):
            moved = next((n for m, n in reversed(steps) if m.hit.span < hit.span), 0)
            found = _rooms(hit, rooms, moved, old, found.value if found else old) or found
    return found


def _rooms(hit: Hit, rooms: Found[int], moved: int, old: int, so_far: int) -> Found[int] | None:
    """One mention of single rooms, after `moved` people have joined or left."""
    said, number, sure = rooms.hits[0], rooms.value, not rooms.rivals
    counted = any(said.text[end].isdigit() for end in (0, -1)) and " ein " not in said.text
    asked = announced(hit) or ASKS.search(hit.sentence.text)
    fewer = _FEWER.search(hit.clause) or (moved < 0 and (hit.past or not number))
    if (in_passing(hit) and not (hit.past and fewer)) or (moved > 0 and not number):
        return None
    if not counted and (moved > 0 or (moved and fewer)):  # „die hatten Einzelzimmer“
        number, sure = number if sure and number > 0 else abs(moved), "dritte" not in hit.lead
    elif fewer and not counted and " alle " in hit.clause:
        number, sure = 0, True
    further = _MORE.search(hit.clause + hit.after[:14]) or JOINS.search(hit.tail)
    more = further or 0 < number <= moved
    relative = said.after.startswith(_RELATIVE) or "weitere" in said.text
    in_all = counted and not relative and _IN_ALL.search(said.lead + said.text)
    if number in (0, ALL) or in_all or (counted and not (fewer or more)):
        clear = asked or in_all or len(hit.sentence.text) < 25
        whole = counted or (not of_some(hit) and (number != ALL or "alle" in hit.clause))
        # A few may come on top of the others; a „nicht“ beside a number may deny something else.
        vague = number < old / 2 and not in_all if number > 0 else any(map(str.isdigit, hit.tail))
        return changed(old, Found(number, rooms.hits), clear and sure and whole and not vague)
    value = max(0, so_far - number if fewer else so_far + number)
    said_so = fewer or more or "doch" in hit.lead or (number <= 2 and ASKS.search(hit.clause))
    return changed(old, Found(value, rooms.hits), said_so and sure)
