"""What a reply changes in a field that is set.

Only a clear statement about this trip moves a value. Words that may or may not be a change leave
it standing, with the change as its rival. Anything in passing yields nothing.
"""

import re
from datetime import date, timedelta
from typing import TypeVar

from orchestrator.intake.reader.bus import read_bus
from orchestrator.intake.reader.counts import Count, read_personen
from orchestrator.intake.reader.dates import Period, calendar_of
from orchestrator.intake.reader.days import Day
from orchestrator.intake.reader.destination import SIDE_TRIP, elsewhere, is_aimed, is_wanted
from orchestrator.intake.reader.finding import Found, Missing, against, rejected, unsure
from orchestrator.intake.reader.gazetteer import Gazetteer
from orchestrator.intake.reader.lengths import read_naechte
from orchestrator.intake.reader.nouns import YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.roles import about_trip, roles
from orchestrator.intake.reader.rooms import ALL, SINGLE, rooms_for
from orchestrator.intake.reader.sentences import Hit, Part, Sentence, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.sums import JOINS, PLUS
from orchestrator.trip.anfrage import Anfrage

T = TypeVar("T")

_CHANGE = words(
    r"""(?:an)?statt\w*|anstelle|sondern|doch|lieber|jetzt?|nun|nunmehr|inzwischen|mittlerweile
    | nur~noch|neue?[nrs]?|endgültig\w*|\w*änder\w+|verschieb\w+|verschoben|verleg\w+|vorverleg\w+
    | um(?:buch|plan|stell|entsch|disp|schreib)\w+|wechsel\w*|erhöh\w+|reduzier\w+|korr\w+
    | entschieden|beschlossen|geeinigt|vertan|vertippt|richtig~(?:ist|sind)|müssen"""
)
_ASKS = words(
    r"""bitte\w*|brauch\w+|bräucht\w+|benötig\w+|möchten?|wollen|hätten?|wünsch\w+|soll(?:en)?
    | nehmen|(?:können|könnten|würden)~sie|gerne?|muss|reicht|genügt|ergänz\w+|budget"""
)
_IF = words(
    r"""falls|wenn(?!~(?:möglich|es~geht|das~geht))|ob|sofern|angenommen|vielleicht|evtl|eventuell
    | möglicherweise|womöglich|überleg\w+|^sollten?|was~(?:würde|wäre|kostet|passiert)|unklar"""
)
_POLITE = pattern(r"\b(?:können|könnten|würden|könnt)~(?:sie|ihr|wir)\b|\bbitte\b")
_OTHERS = words(
    r"""(?:übernächste|andere|spätere|eigene|separate|weitere|nächste)\w?~
        (?:jahr|mal|\w*fahrt|\w*reise|anfrage|gruppe|verein)
    | (?:mein|unser|ihr)e?~(?:\w+~)?(?:schwester|bruder|tochter|sohn|kolleg\w+|nachbar\w*|schwager)
        ~(?:\w+~){0,8}(?:nach|in|im|an)
    | urlaub|kur|dort~zu"""
)
_MEETING = words(
    r"(?<!nach~de[mr]~)(?<!seit~de[mr]~)(?:\w*sitzung|\w*versammlung|elternabend|im~vorstand)"
)
_OTHER_GROUP = words(r"andere\w?~(?:gruppe|reise|anfrage|fahrt)")
_UNCHANGED = words(r"ändert~sich~(?:\w+~){0,2}nicht\w?|\w*zahl~(?:\w+~){0,3}(?:bleibt|gleich)")
_PART_ONLY = words(
    r"""(?:zu[mr]|beim?|für~d\w\w|an~der)~(?:\w+~)?
        \w*(?:führung|probe|(?<!mu)essen|abend|konzert|besichtigung|besuch|wanderung|programm)
    | vegetar\w+|vegan\w*|karten|tickets|steig\w+|zustieg"""
)
_GROUP = words(
    r"wir|\w*zahl|gruppe|erhöh\w+|reduzier\w+|rechnen|kalkul\w+|angebot|liste|es~(?:sind|werden|fahren)"
)
_PERHAPS_NOT_OURS = pattern(r"(?:de[mnr]|die|das|unser\w*)~(?!ehepaar|beiden)|ich$")
_OF_THINGS = pattern(r"~(?:unserer|der|von~den)~(?:fahrer|autos|\w*zimmer|\w*punkte)")
_WANTS_TO_COME = words(
    r"(?:möchten?|wollen|will|würden?)~(?:\w+~){0,3}mit(?:kommen|fahren|reisen)?"
)
_FORMER = pattern(r"\b(?:(?:an)?statt|anstelle|nicht|von)~(?:[a-z]+~){0,3}(\d+)\b(?!\.\d)")
_FEWER = words(
    rf"{DROPS_OUT.pattern}|entf[aä]e?ll\w+|streich\w+|(?:he)?raus\w*|weg|frei|stornier\w+"
)
_MORE = words(r"weitere\w?|zusätzlich\w*|(?<!nur~)noch~(?:ein|\d+)|ebenfalls|auch")
_IN_ALL = words(r"insgesamt|also|damit|somit|dann|nur~noch|auf~\d+|statt")
_SHIFT = pattern(
    r"""\b(?P<count>\d\d?|eine?n?)~(?:(?P<more>weitere|zusätzliche)n?~|\w+en?~)?
    (?P<unit>tage?|nacht|nächte|übernachtung|wochen?)\b"""
)
_WAY = words(
    r"""(?P<earlier>früher|eher|vorher|vor(?:verleg|zieh|zuzieh|gezog)\w+|nach~vorne?|vor(?=\W*$))
    | (?P<later>später|nach~hinten)
    | (?P<longer>länger|mehr|verlänger\w+|\w*häng\w+|dran|zusätzlich|dazu)
    | (?P<shorter>kürzer|weniger|\w*kürz\w+|streich\w+)"""
)
_ARRIVAL = words(
    r"anreis\w+|anzureisen|ankommen|ankunft|hin(?:fahr\w+)?|los\w*|start\w*|vorne?|an\W*$"
)
_RETURN = words(r"abreis\w+|abzureisen|zurück\w*|rück\w+|heim\w*|nach~hause|ab\W*$")
_STAYS = pattern(r"\b(?:abreise|rück|heim|ende)\w*~(?:\w+~){0,4}(?:bleibt|unverändert|wie~g)")
_WHOLE = words(r"\w*(?:schieb|schob|verleg|vorzieh)\w*|alles|ganze\w?|komplett\w*|termin")
_TRIP = words(
    r"\w*fahr\w+|\w*reis\w+|\w*termin|zeitraum|wochenende|datum|daten|angebot|bleiben|kommen|los"
)
_WE_GO = words(r"wir~(?:fahren|reisen|kommen)|(?:fahren|reisen|kommen)~wir|termin|anreise")
_OTHER_DAY = words(r"erst|schon|bereits|bleiben~(?:\w+~){0,2}bis")
_EARLY = pattern(r"\b(?:kommen|reisen|fahren)~(?:\w+~){0,3}(?:schon|bereits|erst)~am~$")
_NOT_THE_TRIP = words(
    r"\w*führung|\w*probe|\w*(?<!mu)essen|\w*zahlung|zahlen|frist|option|melden?|bescheid|antwort\w*"
)
_NO_COACH = words(
    r"""kein\w*~(?:\w+~)?\w*bus|ohne~\w*bus|streich\w+|(?:he)?raus\w*|entfällt|weglassen|verzicht\w+
    | (?:brauchen|benötigen)~(?:\w+~){0,4}nicht|nicht~(?:mehr|nötig|benötigt)|hinfällig|erledigt"""
)
_COACH = words(r"\w*bus\w*|abhol\w+|abfahrt\w*|abgeholt")
_HOUSE = words(r"\w*hotel|haus|unterkunft|\w*zimmer\w*|barriere\w+|\w*herberge")
_ONLY = words(r"nur|reicht|genügt|statt|lediglich|umstell\w+")
_LIMIT = words(r"budget|höchstens|max\w*|mehr~als|\w*grenze|limit|unter")


def statements(part: Part) -> Part:
    """The sentences that neither ask nor suppose."""
    return [sentence for sentence in part if not (sentence.signature or _supposes(sentence))]


def requests(part: Part) -> Part:
    return [s for s in statements(part) if _ASKS.search(s.text) or _CHANGE.search(s.text)]


def about_the_coach(part: Part) -> Part:
    return [sentence for sentence in part if _COACH.search(sentence.text)]


def about_the_house(part: Part) -> Part:
    return [sentence for sentence in part if _HOUSE.search(sentence.text)]


def is_wish(feld: str, wish: Found[object], bisher: Anfrage) -> bool:
    """Whether the words ask for it: „Rollatoren“ or „Frühstück“ alone change no house."""
    clause = wish.hits[0].clause
    if feld.startswith("budget"):
        return bool(_LIMIT.search(wish.hits[0].sentence.text))
    if wish.value == "Frühstück":
        return bool(_ONLY.search(clause))
    return feld == "verpflegung" or bool(_HOUSE.search(clause))


def _supposes(sentence: Sentence) -> bool:
    asks = sentence.text.endswith("?") and not _POLITE.search(sentence.text)
    return asks or bool(_IF.search(sentence.text))


def _in_passing(hit: Hit) -> bool:
    return (
        hit.sentence.signature
        or hit.past
        or bool(_OTHERS.search(hit.clause) or _OTHER_GROUP.search(hit.before))
    )


def _changed(old: T, new: Found[T], clear: object) -> Found[T]:
    if clear and not (_supposes(new.hits[0].sentence) or _MEETING.search(new.hits[0].clause)):
        return new
    return against(Found(old, new.hits), [new])


def _says_so(hit: Hit) -> bool:
    return hit.sentence.corrects or bool(_CHANGE.search(hit.sentence.text))


def of_ziel(part: Part, old: str, known: Gazetteer) -> Found[str] | None:
    named = [(place, hit) for sentence in part for place, hit in known.mentions(sentence)]
    given_up = any(place.ziel == old and not is_wanted(hit) for place, hit in named)
    for place, hit in reversed(named):
        if place.ziel == old or _in_passing(hit) or not is_wanted(hit):
            continue
        goal = is_aimed(hit) or given_up
        asked = _CHANGE.search(hit.sentence.text) or (given_up and _ASKS.search(hit.sentence.text))
        if asked or (goal and _ASKS.search(hit.clause)):
            clear = goal and asked and not SIDE_TRIP.search(hit.clause)
            return _changed(old, Found(place.ziel, (hit,)), clear)
    ours = {hit.span[0] for _, hit in named}
    for hit in elsewhere(statements(part)):
        if hit.span[0] not in ours and _CHANGE.search(hit.lead) and not _in_passing(hit):
            return unsure(Found(old, (hit,)))  # another destination, or only another sight
    return None


def of_termin(part: Part, old: Period) -> Found[Period] | Missing | None:
    calendar, named = calendar_of(part, old[0]), roles(part)
    for first, last in reversed(named.ranges):
        period = calendar.period(first, last)
        if not period or _in_passing(first.hit) or _NOT_THE_TRIP.search(first.hit.clause):
            continue
        clear = (
            _says_so(first.hit) or _ASKS.search(first.hit.clause) or _WE_GO.search(first.hit.lead)
        )
        if isinstance(period, Missing):
            return period if clear else unsure(Found(old, period.hits))
        if period.value != old and (clear or _TRIP.search(first.hit.sentence.text)):
            return _changed(old, period, clear and " oder " not in first.hit.sentence.text)
    days, hits, clear = list(old), list[Hit](), True
    early = [day for day in named.weekdays + named.loose if _EARLY.search(day.hit.lead)]
    for end, named_days in enumerate((early + named.firsts, named.lasts)):
        for day in named_days[-1:]:
            value = _near(day, old[end]) if not day.month else calendar.single(day)
            said = _CHANGE.search(day.hit.sentence.text) or _OTHER_DAY.search(day.hit.lead)
            aside = _in_passing(day.hit) or _NOT_THE_TRIP.search(day.hit.clause)
            travels = _TRIP.search(day.hit.clause) or _RETURN.search(day.hit.clause)
            if isinstance(value, Found) and value.value != old[end] and travels and not aside:
                days[end], clear = value.value, clear and bool(said or day.month)
                hits.append(day.hit)
    shifted = _shifted(part, old)
    if shifted and not (hits and named.firsts and named.lasts):
        return shifted
    for day in named.loose if not hits else ():
        moves = _WHOLE.search(day.hit.clause) and _TRIP.search(day.hit.sentence.text)
        if moves and not _in_passing(day.hit) and isinstance(to := calendar.single(day), Found):
            days[0], hits = to.value, [day.hit]
            days[1] = old[1] + (to.value - old[0])
            clear = _says_so(day.hit) and not _NOT_THE_TRIP.search(day.hit.sentence.text)
    nights = read_naechte(requests(part))
    if isinstance(nights, Found) and days[1] == old[1] and _says_so(nights.hits[0]):
        if "naechte" in nights.hits[0].text or "nacht" in nights.hits[0].text:
            days[1], hits = days[0] + timedelta(nights.value), [*hits, *nights.hits]
    if (days[0], days[1]) == old:
        return None
    if days[1] == old[1] and (old[0] == old[1] or not -7 < (days[0] - old[1]).days < 0):
        # A first day far from the old one takes the last day with it.
        moved = Found((days[0], old[1] + (days[0] - old[0])), tuple(hits))
        if abs(days[0] - old[0]).days > 3 or days[0] >= old[1]:
            return _changed(old, unsure(moved), clear)
    return _changed(old, Found((days[0], days[1]), tuple(hits)), clear)


def _near(day: Day, old: date) -> Found[date] | None:
    """„Erst am Montag“ or „am 14.“, as the nearest such day."""
    around = (old + timedelta(offset) for offset in sorted(range(-10, 11), key=abs))
    fits = (d for d in around if (d.day == day.day if day.day else d.weekday() == day.weekday))
    return next((Found(value, (day.hit,)) for value in fits), None)


def _shifted(part: Part, old: Period) -> Found[Period] | None:
    """„Eine Woche später“, „eine Nacht anhängen“, „einen Tag früher, Abreise bleibt“."""
    for match, hit in find(_SHIFT, part):
        clause = hit.lead + "|" + hit.tail.split(" und ")[0]
        way = _WAY.search(clause.split("|")[1]) or _WAY.search(clause)
        direction = "longer" if match["more"] else way and way.lastgroup
        if not direction or _in_passing(hit) or not about_trip(hit) or _NOT_THE_TRIP.search(clause):
            continue
        weeks = match["unit"].startswith("woche")
        step = timedelta((int(match["count"]) if match["count"].isdigit() else 1) * (1 + 6 * weeks))
        step *= -1 if direction in ("earlier", "shorter") else 1
        arrival, back = _ARRIVAL.search(clause), _RETURN.search(clause)
        if direction in ("longer", "shorter"):
            front = "vorn" in clause or "davor" in clause
            period = (old[0] - step, old[1]) if front else (old[0], old[1] + step)
        elif any(find(_STAYS, part)) or (arrival and not (back or weeks or _WHOLE.search(clause))):
            period = (old[0] + step, old[1])
        else:
            period = (old[0] if back and not arrival else old[0] + step, old[1] + step)
        some = _SOME.search(hit.lead) and "wir" not in hit.lead.split()
        return _changed(old, Found(period, (hit,)), not some and not rejected(hit))
    return None


_SOME = words(r"ich|herr|frau|einer?|\d+~[a-z]+|einige|ehepaar|kolleg\w+")


def of_personen(part: Part, mentions: list[People], old: Count) -> Found[Count] | None:
    """A new total wins over „zwei mehr“, which it usually explains."""
    mentions = [m for m in mentions if not (_in_passing(m.hit) or _PART_ONLY.search(m.hit.clause))]
    steps = _steps(mentions)
    stepped = {mention.hit for mention, _ in steps}
    sizeable = [m for m in mentions if m.hit not in stepped and not m.dependent]
    sentences = {
        m.hit.sentence.start: m.hit.sentence for m in sizeable if (m.number or 0) > old[0] / 3
    }
    for sentence in list(sentences.values())[:-9:-1]:
        own = [m for m in mentions if m.hit.sentence is sentence and m.hit not in stepped]
        total = read_personen([sentence], own)
        if not isinstance(total, Found) or not (first := [m for m in own if m.hit in total.hits]):
            continue
        former = _FORMER.search(sentence.text)
        pupils = all(YOUNG.fullmatch(mention.noun) for mention in first)
        if pupils and former:  # „50 Schüler statt 52“: the teachers stay
            step = total.value[0] - int(former[1])
            return _changed(old, Found((old[0] + step, old[1] + step), total.hits), True)
        ours = first[0].stated or former or _GROUP.search(sentence.text)
        said = first[0].stated or _says_so(first[0].hit) or _ASKS.search(sentence.text)
        counts = not first[0].guess or not first[0].noun or first[0].stated
        if counts and (ours or said or len(sentence.text) < 25):
            clear = (
                ours and said and not pupils and not (first[0].guess and not _says_so(first[0].hit))
            )
            return _changed(old, Found(total.value, total.hits), clear or len(sentence.text) < 15)
    step = sum(number for _, number in steps)
    if not step or any(find(_UNCHANGED, part)):
        return None
    hits = tuple(mention.hit for mention, _ in steps)
    # „Der Ausrichter ist abgesprungen“ need not be one of the group.
    clear = not any(
        _supposes(m.hit.sentence) or _PERHAPS_NOT_OURS.match(m.hit.text) or (m.guess and m.noun)
        for m, _ in steps
    )
    return _changed(old, Found((old[0] + step, old[1] + step), hits), clear)


def _steps(mentions: list[People]) -> list[tuple[People, int]]:
    """Those who join or leave, with a sign. A name after their number adds nobody."""
    steps: list[tuple[People, int]] = []
    for mention in mentions:
        hit, number = mention.hit, mention.number or 0
        own_words = hit.tail.split(" und wir ")[0]
        leaves = DROPS_OUT.search(own_words) or "abgesagt ha" in hit.lead
        before = PLUS.search(hit.lead) or hit.lead.endswith(" noch ") or "dafuer" in hit.lead
        joins = (
            JOINS.search(own_words)
            or "weitere" in hit.text
            or (before and _COMES.search(hit.clause))
        )
        joins = joins or (number < 10 and _WANTS_TO_COME.search(own_words))
        last = steps[-1][0].hit if steps else None
        repeats = last and last.sentence is hit.sentence and hit.start < last.end
        total = mention.stated and hit.lead.endswith(("nur noch ", "jetzt ", "nun ", "also "))
        total = total and not hit.after.startswith((" mehr", " weniger"))
        thing = mention.guess and (
            mention.noun if mention.dependent else _OF_THINGS.match(hit.after)
        )
        if (
            number
            and (leaves or joins)
            and not (repeats or total or thing or "zimmer" in own_words[:20])
        ):
            steps.append((mention, -number if leaves else number))
    return steps


_COMES = words(r"komm\w+|fährt|fahren|mit\w*|\w*gemeldet|zugesagt|dabei|anmeldung\w*")


def of_einzelzimmer(
    part: Part, mentions: list[People], old: int, personen: int | None
) -> Found[int] | None:
    steps = _steps([mention for mention in mentions if not _in_passing(mention.hit)][:50])
    found: Found[int] | None = None
    for _, hit in find(SINGLE, (sentence for sentence in part if not sentence.signature)):
        text, moved = hit.sentence.text, [n for m, n in steps if m.hit.span < hit.span][-1:]
        rooms = rooms_for(hit, {}, personen)
        if (
            not rooms
            or _OTHERS.search(hit.clause)
            or "bleib" in hit.clause
            or "aendert" in hit.clause
        ):
            continue
        if instead := re.search(
            rf"(\d+),? (?:und )?(?:nicht|statt) {old}\b|nicht {old}, sondern (\d+)", text
        ):
            return _changed(old, Found(int(instead[1] or instead[2]), (hit.sentence.whole,)), True)
        fewer = _FEWER.search(hit.tail) or (moved and moved[0] < 0 and "hatte" in hit.clause)
        more = _MORE.search(hit.clause) or JOINS.search(hit.tail)
        more = more or (moved and rooms.value <= moved[0] and rooms.value < old)
        whose = rooms.hits[0].text[:1].isalpha() and rooms.value != ALL
        if moved and (rooms.rivals or rooms.value == ALL or "beide" in hit.lead):
            rooms, whose = Found(abs(moved[0]), rooms.hits), True  # „die hatten Einzelzimmer“
        in_all = _IN_ALL.search(rooms.hits[0].lead + rooms.hits[0].text) and not whose
        if hit.past and not fewer:
            continue
        if rooms.value in (0, ALL) or in_all or not (fewer or more or whose):
            value, clear = (
                rooms.value,
                _says_so(hit) or _ASKS.search(text) or in_all or len(text) < 25,
            )
            clear = clear and not (rooms.value == 0 and _SOME.search(hit.lead))
        else:
            value = max(
                0, (found.value if found else old) + (-rooms.value if fewer else rooms.value)
            )
            clear = fewer or more or moved or _ASKS.search(text)
        if not (text.endswith("?") and not _ASKS.search(text)):
            found = _changed(old, Found(value, rooms.hits), clear and not rooms.rivals)
    return found


def of_bus(part: Part, old: bool | None) -> Found[bool] | None:
    found = None
    for sentence in part:
        said = read_bus([sentence])
        if not said or _in_passing(said.hits[0]):
            continue
        hit, text = said.hits[0], sentence.text
        if said.value:
            clear = _ASKS.search(text) or _CHANGE.search(text) or len(text) < 15
            clear = clear and "bus" in text
        else:
            clear = _NO_COACH.search(hit.clause) or _CHANGE.search(text) or old is None
            clear = clear and not _SOME.search(hit.lead) and not _PART_ONLY.search(hit.clause)
        if said.value != old and (clear or (not found and not text.endswith("?"))):
            found = _changed(old, Found(said.value, said.hits), clear)  # type: ignore[assignment]
    return found
