"""The first and the last day: the likeliest period in a text, against the others."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from orchestrator.intake.reader.calendar import VAGUE, Calendar
from orchestrator.intake.reader.days import MONTH, YEAR, Day, weeks
from orchestrator.intake.reader.finding import Found, Missing, against, latest, unsure
from orchestrator.intake.reader.lengths import is_rough, may_be_a_day_trip, read_naechte
from orchestrator.intake.reader.roles import Roles, about_trip, roles
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import MONTHS, pattern, words
from orchestrator.intake.reader.topics import names_a_place, of_occasion

Period = tuple[date, date]
_Date = Found[date] | Missing

_SEVERAL = "Sie nennen mehr als einen möglichen Termin."
_USUAL_STAY = timedelta(10)
SOON = timedelta(45)
_FAR = timedelta(62)
_MAX_DAYS = 30  # of each role

_EVENT = words(
    r"""\w*turnier|\w*ferien|\w*festival|\w*konzert|\w*messe|kongress|tagung|regatta|\w*marathon
    | \w*meisterschaft\w*|\w*markt|\w*fest|findet|läuft|bei~uns(?!~(?:ab|los))|zu~(?:gast|besuch)"""
)
_OF_THE_TRIP = pattern(r"fahr|reis|\bkomm|^.{0,45}$")
_ROUGHLY = pattern(
    r"""\birgendwann | \b(?:vor|nach)~dem~$
    | \b(?:(?<!geht~)(?<!ginge~)(?<!es~)(?<!sich~)um~den|ca|etwa|ungefähr|frühestens
        | spätestens|z\.~?b\.?|beispiel)~(?:(?:vom|am|ab|de[mn])~)*$
    | \b(?:kurz|wochen?|wochenende|tage|monate?|zeit)~(?:vor|nach|um)~(?:de[mnr]~|christi~)?$"""
)
_OR_AFTER = pattern(
    rf"""\)?,?~?\(?(?:oder|bzw|evtl|vielleicht|alternativ|notfalls)~
    (?:(?:am|de[mnr]|ab|vom|auch|erst|schon|bis|zum|im|ende|anfang|mitte|eine?|die|das|über)~)*
    (?:\d|{MONTH}|\w+tag\b|mittwoch|woche|pfingst|oster)"""
)
_OPTIONS = words(
    r"oder|wahl|variante|termin(?:e|~\d)|möglich|genauso|zur~not|die~einen|ginge|option|ausweich\w+"
)
_MAY_SHIFT = words(
    rf"""(?:woche\w*|(?<!am~)tage?|nacht|nächte)~(?:später|früher|danach|davor|darauf|vorher|länger)
    | (?:verschieb|verleg|verschob)\w+ | am~vor(?:tag|abend)(?!~(?:von|vor|des|zum?)\b)
    | (?:meinte?|gemeint|sondern|alternativ\w*|notfalls|auch)~(?:\w+~){{0,3}}(?:{MONTH})"""
)
_YEAR = pattern(
    rf"""(?<![\w./-])(?P<year>{YEAR})(?!~?(?:€|euro?)|-\d)|\b(?P<after>über)?
    (?:nächste|kommende)[sn]~jahr"""
)
_PART_OF_A_DATE = pattern(rf"(?:\d\.|\d\.?~?(?:{MONTH}))~$")
_MONTH = words(rf"({MONTH})(?:-?woche(?:nende)?)?")
_A_NIGHT = pattern(r"letzte~\w*nacht(?!.*auf)|(?<!\d~)nächte(?:~am|:)?~[\d., ]+und|den~nächten?~v")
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
    if (day := termin.anreise) and not (termin.period or named.firsts) and may_be_a_day_trip(part):
        return Termin(unsure(Found((day.value, day.value), day.hits)))
    if not isinstance(period := termin.period, Found):
        return termin
    start, end = period.value
    if _A_NIGHT.search(period.hits[-1].clause):  # the group leaves on the morning after
        period = against(replace(period, value=(start, _lasting(end, 1)[1])), [period])
    elif isinstance(nights, Found) and nights.value and start < end:
        said = nights.hits[0]
        other_length = abs((end - start).days - nights.value) > 3 * is_rough(said)
        if other_length and (not is_rough(said) or said.sentence is period.hits[0].sentence):
            period = against(period, [Found(_lasting(start, nights.value), nights.hits)])
    later = (hit for _, hit in find(_MAY_SHIFT, part) if hit.span > period.hits[-1].span)
    shifts = (hit for hit in later if not (of_occasion(hit) or " nicht" in hit.tail))
    explained = isinstance(nights, Found) and nights.hits[0] in period.hits
    return Termin(unsure(period) if not explained and any(map(about_trip, shifts)) else period)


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
        months.pop() if len(months) == 1 else anreise.month if anreise else None,
        named[0] if len(named) == 1 and not _OR_AFTER.match(named[0].hit.after) else None,
    )


def _lasting(start: date, nights: int) -> Period:
    return start, date.fromordinal(min(start.toordinal() + nights, date.max.toordinal()))


def _open(first: Hit, last: Hit) -> Missing | None:
    if _ROUGHLY.search(first.lead):
        return Missing(VAGUE, (first,))
    if _OR_AFTER.match(last.after):
        return Missing(_SEVERAL, (first,))
    return None


def _from_ranges(calendar: Calendar, named: Roles) -> Termin | None:
    """„Vom 11. bis 14. Juni“. The dates of a tournament count only if the trip has no others."""
    both_ends = all(any(day.dated for day in days) for days in (named.firsts, named.lasts))
    ranges = named.ranges[:_MAX_DAYS]
    own = [(a, b) for a, b in ranges if not _EVENT.search(f"{a.hit.lead} {b.hit.tail[:25]}")]
    tiers = [[(a, b) for a, b in some if a.dated or b.dated] for some in (own, ranges)]
    best = tiers[0] or ([] if both_ends else tiers[1] or own or ranges)
    read = [(period, a, b) for a, b in best if (period := calendar.period(a, b))]
    periods = [period for period, _, _ in read if isinstance(period, Found)]
    # Beside a later period, one in the next weeks is an absence, whatever it is called.
    periods = [p for p in periods if p.value[1] >= calendar.received + SOON] or periods
    choices = tuple(dict.fromkeys(period.value for period in periods))
    for period, first, last in read:
        if missing := period if isinstance(period, Missing) else _open(first.hit, last.hit):
            return Termin(missing, choices=choices)
    if not periods:
        return None
    if len(choices) > 1 and any(_OPTIONS.search(p.hits[0].sentence.text) for p in periods):
        return Termin(Missing(_SEVERAL, periods[0].hits + periods[1].hits), choices=choices)
    chosen = latest(periods)
    start, end = chosen.value
    # A correction that keeps the length moves the trip, and leaves nothing open.
    moved = chosen is not periods[0] and len({b - a for a, b in choices}) == 1
    chosen = against(chosen, periods[1:] if moved else periods)
    for day in (named.firsts + named.lasts)[:_MAX_DAYS]:
        if day.month and isinstance(other := calendar.single(day), Found):
            outside = max(start - other.value, other.value - end)
            if day.hit.sentence.corrects or timedelta(0) < outside <= _USUAL_STAY:
                rival = (start, other.value) if day in named.lasts else (other.value, end)
                chosen = against(chosen, [Found(rival, other.hits)])
        elif day.weekday not in (None, (end if day in named.lasts else start).weekday()):
            chosen = unsure(chosen)
    return Termin(unsure(chosen) if own and best[0] not in own else chosen)


def _from_days(
    calendar: Calendar, named: Roles, nights: Found[int] | Missing | None, known: Termin
) -> Termin:
    """„Anreise am 11. Juni“ with a last day or a length, or the days of an itinerary."""
    firsts = [day for day in named.firsts if day.dated]
    lasts = [day for day in named.lasts if day.dated] or named.lasts
    loose = [day for day in named.loose if not day.holiday] or named.loose
    if known.anreise and not (firsts or lasts or nights):
        lasts, loose = loose, []
    if not (firsts or loose) and calendar.week:
        firsts, lasts = named.firsts or named.weekdays[:1], lasts or named.weekdays[1:]
    dated = sorted(firsts + lasts + loose, key=lambda day: day.hit.span)
    if len(dated) > 2 and not any(day.hit.start > 10 for day in dated):
        firsts, lasts, loose = dated[:1], dated[-1:], []  # an itinerary, a line for each day
    if not (lasts or nights):
        lasts = [last for _, last in named.ranges[:1]]  # „ab 27.9. (Mo–Fr)“
    # Days with no word for either end may be those of other business.
    sentences = len({day.hit.sentence.start for day in firsts + loose})
    guessed = sentences > 1 and not ((lasts or nights) and firsts)
    length = nights if isinstance(nights, Found) else known.naechte
    if not firsts:
        firsts, loose, guessed = loose[:1], loose[1:], guessed or bool(named.firsts)
        # A date on its own is the trip's if its sentence speaks of going, or of little else.
        said = firsts[0].hit.sentence.whole if firsts and not (lasts or length or loose) else None
        if said and not (names_a_place(said) or _OF_THE_TRIP.search(said.text)):
            firsts = []
    first = _one(_read(calendar, firsts, None)) or known.anreise
    if isinstance(first, Missing):
        return Termin(first, naechte=length)
    ends = _read(calendar, lasts, first) or ([] if nights else _read(calendar, loose, first)[-1:])
    last = _one(ends[::-1]) or (nights if isinstance(nights, Missing) else known.abreise)
    if isinstance(last, Missing):
        return Termin(last, first)
    if last and not first and last.value < calendar.received + SOON:
        last = None  # a deadline, whatever it is called
    return _completed(Termin(None, first, last, length, known.choices), guessed)


def _completed(pieces: Termin, guessed: bool) -> Termin:
    first, last, nights = pieces.anreise, pieces.abreise, pieces.naechte
    if first and not last:
        ends = [_lasting(first.value, nights.value)[1]] if nights else []
        ends += [end for start, end in pieces.choices if start == first.value]
        last = Found(ends[0], nights.hits if nights else ()) if ends else None
    elif last and nights and not first and last.value.year > date.min.year + 100:
        first = Found(last.value - timedelta(nights.value), nights.hits)
        guessed = True  # the day may be that of leaving home, or of other business
    if not (first and last):
        return replace(pieces, anreise=unsure(first) if first and guessed else first)
    period = Found((first.value, last.value), first.hits + last.hits)
    period = against(period, (Found((r.value, last.value), r.hits) for r in first.rivals))
    period = against(period, (Found((first.value, r.value), r.hits) for r in last.rivals))
    odd_length = nights.rivals if nights else first.value == last.value
    return Termin(unsure(period) if odd_length or guessed else period)


def _read(calendar: Calendar, days: list[Day], first: Found[date] | None) -> list[_Date]:
    """The days as dates. One far from the `first` is other business, such as a deadline."""
    after = first.value if first else None
    dated = (day for day in days[:_MAX_DAYS] if day.dated or after or calendar.week)
    dates = (_open(day.hit, day.hit) or calendar.single(day, after) for day in dated)
    return [d for d in dates if isinstance(d, Missing) or not after or abs(d.value - after) < _FAR]


def _one(dates: list[_Date]) -> _Date | None:
    found = [day for day in dates if isinstance(day, Found)]
    missing = next((day for day in dates if isinstance(day, Missing)), None)
    return missing or (against(latest(found), found) if found else None)
