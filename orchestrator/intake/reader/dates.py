"""The first and the last day: the likeliest period in a text, against the others."""

from dataclasses import dataclass
from datetime import date, timedelta

from orchestrator.intake.reader.calendar import VAGUE, Calendar
from orchestrator.intake.reader.days import MONTH, YEAR, Day, weeks
from orchestrator.intake.reader.finding import Found, Missing, against, latest, unsure
from orchestrator.intake.reader.lengths import is_rough, read_naechte
from orchestrator.intake.reader.roles import Roles, about_trip, roles
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import MONTHS, pattern, words

Period = tuple[date, date]

_SEVERAL = "Sie nennen mehr als einen möglichen Termin."
_USUAL_STAY = timedelta(10)
_MAX_DAYS = 30  # of each role

_EVENT = words(
    r"""\w*turnier|\w*ferien|\w*festival|\w*konzert|\w*messe|kongress|tagung|regatta|\w*marathon
    | \w*meisterschaft\w*|\w*markt|\w*fest|findet|läuft"""
)
_ROUGHLY = pattern(
    r"""\birgendwann | \b(?:vor|nach)~dem~$
    | \b(?:(?<!geht~)(?<!ginge~)(?<!es~)(?<!sich~)um~den|ca|etwa|ungefähr|frühestens|spätestens|z\.~?b\.?
        | beispiel)~(?:(?:vom|am|ab|de[mn])~)*$
    | \b(?:kurz|wochen?|wochenende|tage|monate?|zeit)~(?:vor|nach|um)~(?:de[mnr]~|christi~)?$"""
)
_WINDOW = words(r"(?:ein|einem)~(?:\w+~)?wochenende|paar~tage|beliebig\w*|zwischen|flexibel|egal")
_OR_BEFORE = words(r"oder|alternativ\w*|ausweich\w*|ersatz\w*|notfalls|bzw|sonst|wahlweise")
_OR_AFTER = pattern(
    rf"""\)?,?~?\(?(?:oder|bzw|evtl|vielleicht|alternativ|notfalls)~
    (?:(?:am|de[mnr]|ab|vom|auch|erst|schon|bis|zum|im|ende|anfang|mitte|eine?|die|das|über)~)*
    (?:\d|{MONTH}|\w+tag\b|mittwoch|woche|pfingst|oster)"""
)
_OPTIONS = words(
    r"oder|wahl|variante|termine|termin~\d|möglich|genauso|zur~not|die~einen|ginge|option\w*"
)
_MAY_SHIFT = words(
    rf"""(?:wochen?|wochenende|tage?|nacht|nächte)~(?:später|früher|danach|davor|darauf|vorher|länger)
    | (?:verschieb|verleg|verschob)\w+ | am~vor(?:tag|abend)(?!~(?:von|vor|des|zum?)\b)
    | (?:meinte?|gemeint|sondern|alternativ\w*|ausweich\w*|notfalls|auch)~(?:\w+~){{0,3}}(?:{MONTH})"""
)
_YEAR = pattern(
    rf"""(?<![\w./-])(?P<year>{YEAR})(?!~?(?:€|euro?)|-\d)|\b(?P<after>über)?
    (?:nächste|kommende)[sn]~jahr"""
)
_PART_OF_A_DATE = pattern(rf"(?:\d\.|\d\.?~?(?:{MONTH}))~$")
_MONTH = words(rf"({MONTH})(?:-?woche(?:nende)?)?")
_CHOSEN = pattern(
    r"\b(?P<nth>[1-4])\.(?:~(?:termin|vorschlag|variante|wochenende|option)|\W*$|~bitte)"
)


@dataclass(frozen=True)
class Termin:
    """A whole period, the reason for having none, or else the pieces of one."""

    period: Found[Period] | Missing | None = None
    anreise: Found[date] | None = None
    abreise: Found[date] | None = None
    naechte: Found[int] | None = None
    choices: tuple[Period, ...] = ()
    """Alternatives that the customer left open."""


def read_termin(part: Part, known: Termin) -> Termin:
    """`known` has the pieces from earlier messages."""
    calendar = calendar_of(part, known.anreise.value if known.anreise else None)
    named, nights = roles(part), read_naechte(part)
    for match, hit in find(_CHOSEN, part if known.choices else ()):
        if int(match["nth"]) <= len(known.choices):
            return Termin(Found(known.choices[int(match["nth"]) - 1], (hit,)))
    termin = _from_ranges(calendar, named) or _from_days(calendar, named, nights, known)
    if not isinstance(period := termin.period, Found):
        return termin
    start, end = period.value
    near = isinstance(nights, Found) and (
        not is_rough(nights.hits[0]) or nights.hits[0].gap(period.hits[0]) is not None
    )
    if isinstance(nights, Found) and near and start < end:
        slack = 3 if "woch" in nights.hits[0].text else is_rough(nights.hits[0])
        if abs((end - start).days - nights.value) > slack and nights.value:
            period = against(period, [Found(_lasting(start, nights.value), nights.hits)])
    shifts = (hit for _, hit in find(_MAY_SHIFT, part) if hit.span > period.hits[-1].span)
    return Termin(unsure(period) if any(map(about_trip, shifts)) else period)


def calendar_of(part: Part, anreise: date | None) -> Calendar:
    """The one year, month and week that a text names beside its days."""
    received = part[0].received
    years = {
        int(match["year"]) if match["year"] else received.year + 1 + bool(match["after"])
        for match, hit in find(_YEAR, part)
        if about_trip(hit) and not _PART_OF_A_DATE.search(hit.before)
    } & set(range(received.year + 1, received.year + 4))
    months = {MONTHS.index(match[1]) + 1 for match, hit in find(_MONTH, part) if about_trip(hit)}
    named = list({week.hit.text: week for week in weeks(part) if about_trip(week.hit)}.values())
    return Calendar(
        received,
        years.pop() if len(years) == 1 else None,
        months.pop() if len(months) == 1 else anreise and anreise.month,
        named[0] if len(named) == 1 and not _OR_AFTER.match(named[0].hit.after) else None,
    )


def _lasting(start: date, nights: int) -> Period:
    return start, date.fromordinal(min(start.toordinal() + nights, date.max.toordinal()))


def _open(first: Hit, last: Hit) -> Missing | None:
    if _ROUGHLY.search(first.lead):
        return Missing(VAGUE, (first,))
    if _OR_AFTER.match(last.after) or _OR_BEFORE.search(first.lead[-25:]):
        return Missing(_SEVERAL, (first,))
    return None


def _from_ranges(calendar: Calendar, named: Roles) -> Termin | None:
    """„Vom 11. bis 14. Juni“. The dates of a tournament count only if the trip has no others."""
    both_ends = all(any(day.dated for day in days) for days in (named.firsts, named.lasts))
    ranges = named.ranges[:_MAX_DAYS]
    own = [(a, b) for a, b in ranges if not _EVENT.search(f"{a.hit.lead} {b.hit.tail[:25]}")]
    own = own or ([] if both_ends else ranges)
    own = [(a, b) for a, b in own if a.dated or b.dated] or ([] if both_ends else own)
    read = [(period, a, b) for a, b in own if (period := calendar.period(a, b))]
    periods = [period for period, _, _ in read if isinstance(period, Found)]
    periods = [p for p in periods if p.value[1] >= calendar.received] or periods
    for period, first, last in read:
        if missing := period if isinstance(period, Missing) else _open(first.hit, last.hit):
            return Termin(missing, choices=tuple(dict.fromkeys(p.value for p in periods)))
    if not periods:
        return None
    choices = tuple(dict.fromkeys(period.value for period in periods))
    if len(choices) > 1 and any(_OPTIONS.search(p.hits[0].sentence.text) for p in periods):
        return Termin(Missing(_SEVERAL, periods[0].hits + periods[1].hits), choices=choices)
    chosen = against(latest(periods), periods)
    start, end = chosen.value
    if (end - start).days > 7 and _WINDOW.search(chosen.hits[0].sentence.text):
        return Termin(Missing(VAGUE, chosen.hits))
    for day in (named.firsts + named.lasts + named.loose)[:_MAX_DAYS]:
        other = calendar.single(day) if day.month else None
        if day.dated and _OR_BEFORE.search(day.hit.lead[-25:]):
            return Termin(Missing(_SEVERAL, (*chosen.hits, day.hit)))
        if not isinstance(other, Found) or other.value in chosen.value:
            continue
        outside = max(start - other.value, other.value - end)
        first = other.value < start or (other.value < end and day not in named.lasts)
        moved = (other.value, end) if first else (start, other.value)
        if outside > _USUAL_STAY:
            moved = _lasting(other.value, (end - start).days)
        said = day not in named.loose and timedelta(0) < outside <= _USUAL_STAY
        if said or (day.hit.sentence.corrects and (outside.days > 0 or day not in named.loose)):
            chosen = against(chosen, [Found(moved, other.hits)])
    return Termin(chosen)


def _from_days(
    calendar: Calendar, named: Roles, nights: Found[int] | Missing | None, known: Termin
) -> Termin:
    """„Anreise am 11. Juni“ with a last day or a length, or the days of an itinerary."""
    firsts = [day for day in named.firsts if day.dated]
    lasts = [day for day in named.lasts if day.dated] or named.lasts
    loose = [day for day in named.loose if not day.holiday] or named.loose
    loose = [day for day in loose if not _EVENT.search(day.hit.clause)] or loose
    if known.anreise and not (firsts or lasts or nights):
        lasts, loose = loose, []
    if not firsts and not loose and calendar.week:
        firsts, lasts = named.firsts or named.weekdays[:1], lasts or named.weekdays[1:]
    # Without a word for either end, the days may be those of other business.
    guessed = len(loose) > 1 and not firsts if lasts or nights else len(firsts + loose) > 1
    guessed &= len({day.hit.sentence.start for day in firsts + loose}) == 2
    found_loosely = bool(loose) and not (firsts or nights)
    firsts, later = (firsts, loose) if firsts else (loose[:1], loose[1:])
    starts = [_open(day.hit, day.hit) or calendar.single(day) for day in firsts[:_MAX_DAYS]]
    if missing := next((start for start in starts if isinstance(start, Missing)), None):
        return Termin(missing, naechte=nights if isinstance(nights, Found) else None)
    found = [start for start in starts if isinstance(start, Found)]
    first = against(latest(found), found) if found else known.anreise
    ends = _ends(calendar, lasts, first) or ([] if nights else _ends(calendar, later, first)[-1:])
    if not lasts and not nights and named.ranges and not named.ranges[0][1].dated:
        ends = _ends(calendar, [named.ranges[0][1]], first)  # „ab 27.9. (Mo–Fr)“
    if missing := next((end for end in (*ends, nights) if isinstance(end, Missing)), None):
        return Termin(missing, first)
    found = [end for end in ends if isinstance(end, Found)]
    last = against(found[-1], found) if found else known.abreise
    length = nights if isinstance(nights, Found) else known.naechte
    if first and not last and (same := [c for c in known.choices if c[0] == first.value]):
        last = Found(same[0][1], first.hits)
    if first and not last and length:
        last = Found(_lasting(first.value, length.value)[1], length.hits)
    elif last and not first and length and last.value > calendar.received:
        first = Found(last.value - timedelta(length.value), length.hits)
    if not (first and last):
        return Termin(
            None, unsure(first) if first and found_loosely else first, last, length, known.choices
        )
    period = Found((first.value, last.value), first.hits + last.hits)
    period = against(period, (Found((r.value, last.value), r.hits) for r in first.rivals))
    period = against(period, (Found((first.value, r.value), r.hits) for r in last.rivals))
    same_day = first.value == last.value and not length
    return Termin(unsure(period) if same_day or guessed else period)


def _ends(
    calendar: Calendar, named: list[Day], first: Found[date] | None
) -> list[Found[date] | Missing]:
    """A day far from the first one is other business, such as a deadline."""
    after = first.value if first else None
    ends = [
        _open(day.hit, day.hit) or calendar.single(day, after)
        for day in named[:_MAX_DAYS]
        if day.dated or after
    ]
    return [
        end
        for end in ends
        if not (after and isinstance(end, Found) and abs(end.value - after) > 3 * _USUAL_STAY)
    ]
