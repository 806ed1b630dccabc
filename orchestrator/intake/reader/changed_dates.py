"""How a reply moves the first and the last day. `changes` says what counts as a change."""

from datetime import date, timedelta

from orchestrator.intake.reader import changes
from orchestrator.intake.reader.calendar import Calendar
from orchestrator.intake.reader.changes import ASKS, CHANGE, announced, changed
from orchestrator.intake.reader.dates import Period, calendar_of
from orchestrator.intake.reader.days import Day
from orchestrator.intake.reader.finding import Found, Missing, rejected, unsure
from orchestrator.intake.reader.lengths import is_rough, read_naechte
from orchestrator.intake.reader.roles import Roles, roles
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

_SHIFT = pattern(
    r"""\b(?P<count>\d\d?|eine?n?)~(?:(?P<more>weitere|zusätzliche)n?~|\w+en?~)?
    (?P<unit>tage?|nacht|nächte|übernachtung|wochen?|wochenende)\b"""
)
_WAY = words(
    r"""(?P<earlier>früher|eher|vorher|vor(?:verleg|zieh|zuzieh|gezog)\w+|nach~vorne?|vor(?=\W*$))
    | (?P<later>später|nach~hinten|versch[io]e?b\w+(?!.*(?:vorn|früher)))
    | (?P<longer>länger|mehr|verlänger\w+|\w*häng\w+|dran|zusätzlich|dazu)
    | (?P<shorter>kürzer|weniger|\w*kürz\w+|streich\w+)"""
)
_ARRIVAL = words(r"anreis\w+|anzureisen|(?:an)?kommen|ankunft|hin(?:fahr\w+)?|los\w*|an(?=\W*$)")
_RETURN = words(r"abreis\w+|abzureisen|zurück\w*|rück\w+|heim\w*|nach~hause|ab(?=\W*$)")
_END_STAYS = pattern(
    r"\b(?:abreise|rück|heim|ende|zurück)\w*~(?:\w+~){0,5}(?:bleibt|unverändert|wie~[gbv])"
)
_WHOLE = words(r"\w*(?:schieb|schob|verleg|vorzieh)\w*|alles|ganze\w?|komplett\w*|\w*termin")
_TRIP = words(
    r"\w*fahr\w+|\w*reis\w+|\w*termin|zeitraum|wochenende|datum|daten|angebot|bleiben|kommen|los"
)
_WE_GO = words(r"wir~(?:fahren|reisen|kommen)|(?:fahren|reisen|kommen)~wir|\w*termin|anreise")
_OTHER_DAY = words(r"erst|schon|bereits|bleiben~(?:\w+~){0,2}bis")
_ARRIVES = pattern(r"\b(?:kommen|reisen|fahren)~(?:\w+~){0,3}(?:schon|bereits|erst)~am~$")
_BUSINESS = words(
    r"\w*zahlung|zahlen|überweis\w+|\w*frist|option|melden?|bescheid|antwort\w*|liste|entscheidung|bedenkzeit|brauchen"
)


def changed_termin(part: Part, old: Period) -> Found[Period] | Missing | None:
    """Dates that are spelled out win over „eine Woche später“, which they usually explain."""
    calendar, named = calendar_of(part, old[0]), roles(part)
    for first, last in reversed(named.ranges):
        period, hit = calendar.period(first, last), first.hit
        if not period or _aside(hit):
            continue
        # A clause that holds little but the dates is about the trip, too.
        ours = _TRIP.search(hit.clause) or len(hit.lead + last.hit.tail) < 25
        clear = ours and (announced(hit) or ASKS.search(hit.clause) or _WE_GO.search(hit.lead))
        if isinstance(period, Missing):
            return period if clear else unsure(Found(old, period.hits))
        if period.value != old and (ours or announced(hit)):
            return changed(old, period, clear and " oder " not in hit.sentence.text)
    ends = _ends(calendar, named, old)
    both = ends and ends.value[0] != old[0] and ends.value[1] != old[1]
    return (None if both else _shifted(part, old)) or ends or _resized(part, old)


def _aside(hit: Hit) -> bool:
    other = _BUSINESS.search(hit.clause) or changes.PROGRAMME.search(hit.clause)
    return bool(other) or changes.in_passing(hit)


def _ends(calendar: Calendar, named: Roles, old: Period) -> Found[Period] | None:
    """„Anreise schon am 10.“, „erst am Montag heim“, „auf den 18. Juni verschieben“."""
    unnamed = named.weekdays + named.loose
    moves = [day for day in named.loose if _WHOLE.search(day.hit.clause) and announced(day.hit)]
    firsts = moves + [day for day in unnamed if _ARRIVES.search(day.hit.lead)] + named.firsts
    days, hits, clear = list(old), list[Hit](), True
    for end, candidates in enumerate((firsts, named.lasts)):
        for day in [day for day in candidates if not _aside(day.hit)][-1:]:
            to, hit = calendar.single(day) if day.month else _near(day, old[end]), day.hit
            travels = _TRIP.search(hit.clause) or _RETURN.search(hit.clause)
            if isinstance(to, Found) and to.value != old[end] and travels:
                dated = day.month and _WE_GO.search(hit.lead)
                said = dated or CHANGE.search(hit.sentence.text) or _OTHER_DAY.search(hit.lead)
                clear = clear and bool(said) and not changes.SOME_OF_US.search(hit.lead)
                days[end], hits = to.value, [*hits, hit]
    if not hits:
        return None
    moved = Found((days[0], old[1] + (days[0] - old[0])), tuple(hits))
    if days[1] == old[1] and (moves or old[0] == old[1]):
        return changed(old, moved, clear)
    if days[1] == old[1] and (days[0] >= old[1] or (old[0] - days[0]).days > 3):
        return changed(old, unsure(moved), clear)  # a first day far off takes the last with it
    return changed(old, Found((days[0], days[1]), tuple(hits)), clear)


def _near(day: Day, old: date) -> Found[date] | None:
    """„Erst am Montag“ or „am 14.“, as the nearest such day."""
    around = (old + timedelta(offset) for offset in sorted(range(-10, 11), key=abs))
    fits = (d for d in around if (d.day == day.day if day.day else d.weekday() == day.weekday))
    return next((Found(value, (day.hit,)) for value in fits), None)


def _shifted(part: Part, old: Period) -> Found[Period] | None:
    """„Eine Woche später“, „eine Nacht anhängen“, „einen Tag früher, Abreise bleibt“."""
    for match, hit in find(_SHIFT, part):
        tail = hit.tail.split(" und ")[0]
        clause = hit.lead + tail
        way = _WAY.search(tail) or _WAY.search(hit.lead)
        direction = "longer" if match["more"] else way and way.lastgroup
        if not direction or _aside(hit) or rejected(hit) or hit.lead.endswith("auf "):
            continue
        weeks = match["unit"].startswith("woche")
        step = timedelta((int(match["count"]) if match["count"].isdigit() else 1) * (1 + 6 * weeks))
        step *= -1 if direction in ("earlier", "shorter") else 1
        arrival, back = _ARRIVAL.search(clause), _RETURN.search(clause)
        if direction in ("longer", "shorter"):
            front = "vorn" in clause or "davor" in clause
            period = (old[0] - step, old[1]) if front else (old[0], old[1] + step)
        elif any(find(_END_STAYS, part)) or (
            arrival and not (back or weeks or _WHOLE.search(clause))
        ):
            period = (old[0] + step, old[1])
        else:
            period = (old[0] if back and not arrival else old[0] + step, old[1] + step)
        return changed(old, Found(period, (hit,)), not changes.SOME_OF_US.search(hit.lead))
    return None


def _resized(part: Part, old: Period) -> Found[Period] | None:
    """„Nur zwei Nächte statt drei“."""
    nights = read_naechte(changes.requests(part))
    if not isinstance(nights, Found) or _aside(hit := nights.hits[0]):
        return None
    if is_rough(hit) and not hit.lead.endswith("auf "):
        return None
    period = Found((old[0], old[0] + timedelta(nights.value)), nights.hits)
    clear = (
        (announced(hit) or hit.lead.endswith("auf "))
        and nights.value
        and not changes.SOME_OF_US.search(hit.lead)
    )
    return changed(old, period, clear) if period.value != old else None
