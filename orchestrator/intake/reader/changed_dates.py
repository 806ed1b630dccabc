"""How a reply moves the first and the last day. `replies` says what counts as a change."""

from datetime import date, timedelta

from orchestrator.intake.reader.calendar import Calendar
from orchestrator.intake.reader.dates import SOON, Period, calendar_of
from orchestrator.intake.reader.days import Day
from orchestrator.intake.reader.finding import Found, Missing, rejected, unsure
from orchestrator.intake.reader.lengths import is_rough, read_naechte
from orchestrator.intake.reader.replies import (
    ASKS,
    NO,
    WE_GO,
    announced,
    changed,
    in_passing,
    of_us_all,
    statements,
)
from orchestrator.intake.reader.roles import Roles, roles
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import WEEKDAYS, pattern, words

_SHIFT = pattern(
    r"""\b(?P<count>\d\d?|eine?n?|ne|(?:d(?:en|ie|as)|am)(?=~\w+~da(?:nach|vor|rauf)|~letzte~nacht))
    ~(?:(?P<more>weitere|zusätzliche)n?~|\w+en?~)?
    (?P<unit>tage?|nacht|nächte|übernachtung|woche(?:n|nende)?|\w+tag(?=~da(?:nach|rauf)))\b"""
)
_WAY = words(
    r"""(?P<earlier>früher|eher|vorher|(?:da)?vor(?=\W*$)|vor(?:verleg|z|gez)\w+|nach~vorne?)
    | (?P<later>später|da(?:nach|rauf)(?=\W*$)|nach~hinten|versch[io]e?b\w+(?!.*(?:vorn|früher)))
    | (?P<longer>länger|mehr|verlänger\w+|\w*häng\w+|dran|zusätzlich|dazu)
    | (?P<shorter>kürzer|weniger|\w*kürz\w+|streich\w+)"""
)
_LESS = ("earlier", "shorter")
_ARRIVAL = words(r"an(?:zu)?reis\w+|(?:an)?kommen|ankunft|eintreffen|hin|hinfahr\w+|los\w*|an\W*$")
_RETURN = words(r"abreis\w+|abzureisen|zurück\w*|rück\w+|heim\w*|nach~hause|checken|ab(?=\W*$)")
_END_STAYS = pattern(r"\b(?:abreise|rück|heim|zurück)\w*~(?:\w+~){0,5}(?:bleibt|unver|wie~[gbv])")
_WHOLE = words(r"\w*(?:schieb|schob|verleg|vorzieh|ausweich|umbuch)\w*|alles|ganze\w?|\w*termin")
_SHIFTS = words(r"\w*(?:bleib|häng|kürz|leg|rutsch|n[aä]e?cht)\w*|dran|dazu|nehmen|nach")
_LENGTH = pattern(r"\b(?:auf|für|die|[ai]n|seit|nach|vor)~(?:alle~)?$")
_MUST = pattern(r"(?!.*(?:uhr|hotel)).*\b(?:müssen|soll|bitte)\b")
_THEN = pattern(r"(?:dann|wenn~ja|falls~ja)\b.*(?:bitte|nehm|buch)|bitte(?!.*nicht).*~um\b")
_OTHER_WEEK = pattern(r"~(?:in~)?der~(?:(woche~dar?(?:auf|nach)|folge|nächste)|woche~\w+vor)")
_TRIP = words(r"\w*fahr\w+|\w*reis\w+|zeitraum|wochenende|dat(?:um|en)|bleiben|kommen|verlänger\w+")
_OTHER_DAY = words(r"erst|schon|bereits|bleiben~(?:\w+~){0,2}bis|a[nb]reise|(?:ab|rück)fahrt")
_BUSINESS = words(
    r"""zahlen|überweis\w+|\w*frist|option|melden?|bescheid|antwort\w*|\w*liste|entscheidung
    | bedenkzeit|brauchen|gebraucht|uhr(?=~los)"""
)


def changed_termin(part: Part, old: Period) -> Found[Period] | Missing | None:
    """Dates that are spelled out win over „eine Woche später“, which they usually explain."""
    calendar, named, shifted = calendar_of(part, old[0]), roles(part), _shifted(part, old)
    nights = read_naechte(statements(part))
    nights = nights if isinstance(nights, Found) and not _aside(nights.hits[0]) else None
    ends = _ends(calendar, named, old, nights)
    for first, last in reversed(named.ranges):
        period, hit = calendar.period(first, last), first.hit.through(last.hit)
        if not period and WE_GO.search(hit.lead):  # „wir fahren jetzt Donnerstag bis Sonntag“
            period = Found((_near(first, old[0]), _near(last, old[1])), (hit,))
        if not period or _aside(hit) or (isinstance(period, Found) and period.value == old):
            continue
        # A clause that holds little but the dates is about the trip, too.
        ours = _is_the_trip(hit) or len(hit.lead + hit.tail) < 30 or "wir " in hit.lead
        goal = WE_GO.search(hit.lead) or hit.lead.endswith((" auf ", " auf den "))
        elsewhere = hit.tail.startswith((" zum ", " zur ", " ins "))  # may be another trip
        said = (goal and not elsewhere) or announced(hit) or ASKS.search(hit.clause)
        denied = NO.search(hit.tail) or " oder " in hit.sentence.text
        clear = ours and said and of_us_all(hit) and not denied
        if not clear and any(other and not other.rivals for other in (shifted, ends)):
            continue  # a period in doubt yields to a change that is clear
        if isinstance(period, Missing):
            return period if clear else unsure(Found(old, period.hits))
        if ours or period.value[0] > hit.sentence.received + SOON:
            # „Geht auch der 11. bis 13.? Dann bitte umbuchen.“
            then = next((s.text for s in part if s.start > hit.sentence.start), "")
            ordered = hit.sentence.text[-1] == "?" and _THEN.match(then) and not denied
            return period if ordered else changed(old, period, clear)
    # Both tell of one change. If they disagree on a day that is spelled out, that day is right.
    if ends and shifted and (shifted.rivals or set(ends.value) - {*old, *shifted.value}):
        return ends
    return shifted or ends or _resized(nights, old)


def _aside(hit: Hit) -> bool:
    return bool(_BUSINESS.search(hit.clause)) or in_passing(hit)


def _is_the_trip(hit: Hit) -> bool:
    return any(words.search(hit.clause) for words in (_TRIP, _WHOLE, _ARRIVAL, _RETURN, WE_GO))


def _ends(
    calendar: Calendar, named: Roles, old: Period, nights: Found[int] | None
) -> Found[Period] | None:
    """„Anreise schon am 10.“, „erst am Montag heim“, „auf den 18. Juni verschieben“."""
    moves = [day for day in named.loose if day.hit.lead.endswith(("auf den ", "auf ", "neu "))]
    if old[0] == old[1]:
        going = [day for day in named.weekdays + named.firsts if WE_GO.search(day.hit.lead)]
        moves = moves or going or [day for day in named.loose if of_us_all(day.hit)]
    unnamed = (day for day in named.weekdays + named.loose if _OTHER_DAY.search(day.hit.lead))
    firsts = moves + [day for day in unnamed if _is_the_trip(day.hit)] + named.firsts
    days, hits, clear = list(old), list[Hit](), True
    for end, candidates in enumerate((firsts, named.lasts)):
        for day in [day for day in candidates if not _aside(day.hit)][-1:]:
            hit, dated = day.hit, calendar.single(day) if day.month or day.holiday else None
            to = dated.value if isinstance(dated, Found) else _near(day, old[end])
            if to != old[end] and (day in moves or _is_the_trip(hit)):
                goal = _OTHER_DAY.search(hit.lead) or WE_GO.search(hit.lead)
                said = goal or announced(hit) or _MUST.match(hit.clause)
                denied = NO.search(hit.clause) or isinstance(dated, Missing)
                clear &= bool(said and not denied) and of_us_all(hit)
                comes = to < old[0] and not _RETURN.search(hit.clause)
                days[0 if comes else end], hits = to, [*hits, hit]
    if not hits:
        return None
    moved = Found((days[0], old[1] + (days[0] - old[0])), tuple(hits))
    as_long = nights and timedelta(nights.value) == old[1] - old[0]
    if days[1] == old[1] and (moves or as_long or old[0] == old[1]):
        return changed(old, moved, clear)
    if days[1] == old[1] and (days[0] >= old[1] or (old[0] - days[0]).days > 3):
        return changed(old, unsure(moved), clear)  # a first day far off takes the last with it
    return changed(old, Found((days[0], days[1]), tuple(hits)), clear and days[0] <= days[1])


def _near(day: Day, old: date) -> date:
    """„Erst am Montag“ or „am 14.“, as the nearest such day."""
    if day.weekday is not None and (week := _OTHER_WEEK.match(day.hit.after)):
        return old + timedelta(day.weekday - old.weekday() + (7 if week[1] else -7))
    around = (old + timedelta(offset) for offset in sorted(range(-15, 16), key=abs))
    return next((d for d in around if d.day == day.day or d.weekday() == day.weekday), old)


def _shifted(part: Part, old: Period) -> Found[Period] | None:
    """„Eine Woche später“, „eine Nacht anhängen“, „einen Tag früher, Abreise bleibt“."""
    for match, hit in find(_SHIFT, part):
        tail = hit.tail.split(" und ")[0]
        clause, way = hit.lead + tail, _WAY.search(tail) or _WAY.search(hit.lead)
        direction = "longer" if match["more"] else way and way.lastgroup
        a_length = _LENGTH.search(hit.lead) and not hit.text.startswith("d")
        if not direction or _aside(hit) or rejected(hit) or a_length:
            continue
        weekly = match["unit"].startswith(("woche", WEEKDAYS[old[0].weekday()]))
        count = int(match["count"]) if match["count"].isdigit() else 1
        step = timedelta(count * (1 + 6 * weekly) * (-1 if direction in _LESS else 1))
        ours = len(clause) < 30 or _is_the_trip(hit) or _SHIFTS.search(clause)
        clear = ours and (weekly or match["unit"] not in WEEKDAYS) and not NO.search(tail)
        arrival, back = _ARRIVAL.search(clause), _RETURN.search(clause)
        only_arrival = arrival and not (back or weekly or _WHOLE.search(clause))
        if direction in ("longer", "shorter"):
            front = "vorn" in clause or "davor" in clause
            period = (old[0] - step, old[1]) if front else (old[0], old[1] + step)
        elif only_arrival or any(find(_END_STAYS, part)):
            period = (old[0] + step, old[1])
        else:
            period = (old[0] if back and not arrival else old[0] + step, old[1] + step)
        return changed(old, Found(period, (hit,)), clear and of_us_all(hit))
    return None


def _resized(nights: Found[int] | None, old: Period) -> Found[Period] | None:
    """„Nur zwei Nächte statt drei“."""
    if not nights or (is_rough(hit := nights.hits[0]) and not hit.lead.endswith("auf ")):
        return None
    period = Found((old[0], old[0] + timedelta(nights.value)), nights.hits)
    said = nights.value and (announced(hit) or hit.lead.endswith(("auf ", "bitte ")))
    return changed(old, period, said and of_us_all(hit)) if period.value != old else None
