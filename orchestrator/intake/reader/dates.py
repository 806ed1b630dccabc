"""Decides which of the days in a text begin and end the trip."""

from dataclasses import dataclass, replace
from datetime import date

from orchestrator.intake.reader.calendar import VAGUE, Calendar, Period
from orchestrator.intake.reader.days import MONTH, YEAR, Day, Week, weeks
from orchestrator.intake.reader.finding import Doubt, Found, settle
from orchestrator.intake.reader.lengths import implied_naechte, is_rough, read_naechte
from orchestrator.intake.reader.roles import DEADLINE, TRAVEL, Roles, about_trip, roles
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import MONTHS, pattern, words

_SEVERAL = "Sie nennen mehr als einen möglichen Termin."
_OTHER_LENGTH = "Die genannte Reisedauer passt nicht zu den genannten Daten."

_USUAL_STAY = 10  # days

_EVENT = words(
    r"""\w*turnier|\w*ferien|\w*festival|\w*konzert|\w*messe|kongress|tagung|regatta|\w*marathon
    | \w*meisterschaft\w*|\w*markt|\w*fest|findet|läuft"""
)
_ROUGHLY = pattern(
    r"""\birgendwann
    | \b(?:(?<!geht~)(?<!ginge~)(?<!es~)(?<!sich~)um~den|ca|etwa|ungefähr|frühestens|spätestens
        | z\.~?b\.?|beispiel)~(?:(?:vom|am|ab|de[mn])~)*$
    | \b(?:vor|nach)~dem~$
    | \b(?:kurz|wochen?|wochenende|tage|monate?|zeit)~(?:vor|nach|um)~(?:de[mnr]~|christi~)?$"""
)
_WINDOW = words(
    r"""(?:ein|einem)~(?:\w+~)?wochenende|ein~paar~tage|einige~tage
    | beliebig\w*|zwischen|flexibel|egal|zeitfenster"""
)
_OR_BEFORE = words(r"oder|alternativ\w*|ausweich\w*|ersatz\w*|notfalls|bzw")
_OR_AFTER = pattern(
    rf"""\)?,?~?\(?(?:oder|bzw|evtl|vielleicht)~
    (?:(?:am|de[mnr]|ab|vom|auch|erst|schon|bis|zum|im|ende|anfang|mitte)~)*
    (?:\d|{MONTH}|\w+tag\b|mittwoch)"""
)
_SHIFTED = words(
    r"""(?:oder|alternativ\w*|notfalls|ersatzweise|sonst|auch|nicht~(?:klappt|geht),)~(?:\w+~){0,4}
        (?:woche|wochenende|tag|nacht)~
        (?:später|früher|danach|davor|darauf|drauf|vorher|länger|mehr)
    | (?:tag|tage|nacht)~(?:früher|vorher|davor|zuvor|länger|später(?!~(?:zurück|ab)))~
        (?:an|ab|zurück|bleiben|los|kommen|fahren)\w*
    | (?:evtl|eventuell|vielleicht)~(?:\w+~){0,4}(?:tage?|nacht|nächte)~(?:länger|früher|mehr)
    | (?:verschieb|verleg|verschob)\w+~(?:\w+~){0,3}um~\w+~(?:woche|tag)\w*
    | neue[nsr]?~(?:datum|termin)~(?:\w+~){0,3}(?:noch~nicht|offen)
    | kein\w*~neue\w~(?:datum|termin) | bleiben~(?:\w+~){1,3}länger
    | am~vor(?:tag|abend)(?!~(?:von|vor|des|zum?)\b)"""
)
_SPELLED_OUT = pattern(r"\D{0,40}(?:\b(?:also|auf|nämlich|bis)|:)~\D{0,25}\d\d?\.")
_SEVERAL_DATES = words(r"termine|möglich\w*|entweder|auswahl|frage|option\w*|wahlweise")
_YEAR = pattern(
    rf"""(?<![\w./-])(?P<year>{YEAR})(?!~?(?:€|euro?)|-\d)|\b(?P<after>über)?
    (?:nächste|kommende)[sn]~jahr"""
)
_PART_OF_A_DATE = pattern(rf"(?:\d\.|\d\.?~?(?:{MONTH}))~$")
_MONTH = words(rf"({MONTH})(?:-?woche(?:nende)?)?")
_OTHER_MONTH = words(
    rf"""(?:meinte?|gemeint|sondern|alternativ\w*|ausweich\w*|notfalls|wahlweise
        | (?:ginge|geht)~(?:\w+~)?auch)~(?:[a-z]+~){{0,4}}({MONTH})"""
)
_CHOSEN = pattern(
    r"\b(?P<nth>[1-4])\.(?:~(?:termin|vorschlag|variante|wochenende|option)|\W*$|~bitte)"
)

_Nights = Found[int] | Doubt | None


@dataclass(frozen=True)
class Termin:
    """What is known of the trip's dates. `naechte` stands in for a missing end."""

    anreise: Found[date] | Doubt | None = None
    abreise: Found[date] | Doubt | None = None
    naechte: _Nights = None
    choices: tuple[tuple[date, date], ...] = ()
    """Alternatives that the customer named, for a reply that picks one."""


def read_termin(part: Part, known: Termin) -> Termin:
    """Update what earlier messages said with what this part says."""
    calendar, nights = _calendar(part, known), read_naechte(part)
    named = _without_deadlines(calendar, roles(part))
    firsts, lasts = _dated_first(named.firsts), _dated_first(named.lasts)
    both_ends = bool(firsts and lasts and firsts[0].dated and lasts[0].dated)
    ranges = _trip_ranges(named.ranges, both_ends)
    for match, hit in find(_SHIFTED, part):
        spelled_out = both_ends or _SPELLED_OUT.match(hit.after)
        if (alternative := _OR_BEFORE.match(match[0])) or not spelled_out:
            return _doubted(Doubt(_SEVERAL if alternative else VAGUE, (hit,)))
    if periods := _periods(
        calendar, ranges, _in_order(firsts + lasts + named.weekdays), named.loose
    ):
        return _unless_other_month(part, _from_periods(calendar, periods, named, nights))
    for match, hit in find(_CHOSEN, part if known.choices else ()):
        if int(match["nth"]) <= len(known.choices):
            start, end = known.choices[int(match["nth"]) - 1]
            return Termin(Found(start, (hit,)), Found(end, (hit,)))
    loose = [day for day in named.loose if not day.holiday] or named.loose
    singles = _in_order(firsts + lasts + loose)
    if len(firsts) < 2 and _only_two(calendar, singles):
        firsts, lasts = singles[:1], singles[1:]
    elif loose and not any(day.dated for day in firsts):
        only_end_missing = isinstance(known.anreise, Found) and not isinstance(known.abreise, Found)
        if only_end_missing and not (lasts or nights or known.naechte):
            lasts = loose
        else:
            firsts = [day for day in loose if not _EVENT.search(day.hit.clause)] or loose
    if len(firsts) == len(ranges) == 1 and not lasts and not ranges[0][0].dated:
        # „in der Woche vom 27.9. (Mo–Fr)“
        firsts, lasts = [replace(firsts[0], weekday=ranges[0][0].weekday)], [ranges[0][1]]
    clear = len(firsts) == len(lasts) == 1 and not any(_unsure(day.hit) for day in firsts + lasts)
    if clear and (period := _period(calendar, firsts[0], lasts[0])):
        return _from_periods(calendar, [period], Roles(), nights)
    return _from_ends(
        calendar, firsts, lasts, nights or (None if lasts else implied_naechte(part)), known
    )


def _unless_other_month(part: Part, termin: Termin) -> Termin:
    """„Es ginge auch im Juli“ and „ich meinte Juli“ leave the dates before them in doubt."""
    first, last = termin.anreise, termin.abreise
    if isinstance(first, Found) and isinstance(last, Found):
        for match, hit in find(_OTHER_MONTH, part):
            other = MONTHS.index(match[1]) + 1 not in (first.value.month, last.value.month)
            if other and hit.span > first.hits[-1].span and about_trip(hit):
                return _doubted(Doubt(_SEVERAL, (*first.hits, hit)))
    return termin


def _in_order(named: list[Day]) -> list[Day]:
    return sorted(named, key=lambda day: day.hit.span)


def _trip_ranges(ranges: list[tuple[Day, Day]], both_ends: bool) -> list[tuple[Day, Day]]:
    """The dates of a tournament, and bare weekdays, are the trip's only if it has no others."""
    own = [(a, b) for a, b in ranges if not _EVENT.search(f"{a.hit.lead} {b.hit.tail[:25]}")]
    own = own or ([] if both_ends else ranges)
    return [(a, b) for a, b in own if a.dated or b.dated] or ([] if both_ends else own)


def _periods(
    calendar: Calendar, ranges: list[tuple[Day, Day]], others: list[Day], loose: list[Day]
) -> list[Period]:
    if not any(day.dated for day in others):
        if len(others) == 2 and not ranges:
            ranges = [(others[0], others[1])]  # two weekdays, which a week may tie to dates
        if not calendar.week and len(loose) == 1 and loose[0].month and loose[0].weekday is None:
            day = loose[0]  # „das Konzert am 12. Juni: Freitag hin, Sonntag zurück“
            calendar = replace(calendar, week=Week(day.hit, day.in_year, year=day.year))
    periods = [period for pair in ranges if (period := _period(calendar, *pair))]
    ahead = [p for p in periods if isinstance(p, Doubt) or p.value[1] >= calendar.received]
    return ahead or periods


def _dated_first(named: list[Day]) -> list[Day]:
    return [day for day in named if day.dated] or named


def _without_deadlines(calendar: Calendar, named: Roles) -> Roles:
    """A „bis …“ that falls before the trip is about something else, whatever the words."""
    starts = [calendar.period(*pair) for pair in named.ranges]
    values = [start.value[0] for start in starts if isinstance(start, Found)]
    singles = (calendar.single(day) for day in named.firsts + named.loose if day.dated)
    values += [start.value for start in singles if isinstance(start, Found)]
    earliest = min(values, default=date.min)

    def is_deadline(day: Day) -> bool:
        end = calendar.single(day) if day.month and DEADLINE.search(day.hit.before) else None
        # „vom 30.12. an … bis 2.1.“ ends in the year after.
        return isinstance(end, Found) and 0 < (earliest - end.value).days < 365 - _USUAL_STAY * 3

    return replace(named, lasts=[day for day in named.lasts if not is_deadline(day)])


def _only_two(calendar: Calendar, named: list[Day]) -> bool:
    """Two dates in order are the trip, even if the words do not say which is which."""
    if len(named) != 2 or not all(day.month or day.holiday for day in named):
        return False
    first, last = named
    if first.hit.sentence is not last.hit.sentence and not last.hit.sentence.label:
        return False  # „Wir kommen am 14. Mai. Am 15. Mai singen wir.“
    for hit in (first.hit, last.hit):
        if (
            _EVENT.search(hit.clause)
            or _SEVERAL_DATES.search(hit.sentence.text)
            or hit.sentence.corrects
        ):
            return False
    period = calendar.period(first, last)
    return isinstance(period, Found) and 0 < (period.value[1] - period.value[0]).days <= _USUAL_STAY


def _calendar(part: Part, known: Termin) -> Calendar:
    received = part[0].received
    years = {
        int(match["year"]) if match["year"] else received.year + 1 + bool(match["after"])
        for match, hit in find(_YEAR, part)
        if about_trip(hit) and not _PART_OF_A_DATE.search(hit.before)
    } & set(range(received.year + 1, received.year + 4))
    months = {MONTHS.index(match[1]) + 1 for match, hit in find(_MONTH, part) if about_trip(hit)}
    if not months and isinstance(known.anreise, Found):
        months = {known.anreise.value.month}
    named = list({week.hit.text: week for week in weeks(part) if about_trip(week.hit)}.values())
    return Calendar(
        received,
        years.pop() if len(years) == 1 else None,
        months.pop() if len(months) == 1 else None,
        named[0] if len(named) == 1 and not _OR_AFTER.match(named[0].hit.after) else None,
    )


def _unsure(hit: Hit) -> Doubt | None:
    if _ROUGHLY.search(hit.lead):
        return Doubt(VAGUE, (hit,))
    if _OR_AFTER.match(hit.after) or _OR_BEFORE.search(hit.lead[-12:]):
        return Doubt(_SEVERAL, (hit,))
    return None


def _period(calendar: Calendar, first: Day, last: Day) -> Period | None:
    period = calendar.period(first, last)
    if isinstance(period, Found):
        long = (period.value[1] - period.value[0]).days > 7
        window = _WINDOW.search(first.hit.sentence.text) or first.hit.lead.endswith("ferien (")
        if _ROUGHLY.search(first.hit.lead) or (long and window):
            return Doubt(VAGUE, period.hits)
    return period


def _from_periods(
    calendar: Calendar, periods: list[Period], named: Roles, nights: _Nights
) -> Termin:
    period = settle(periods, _SEVERAL)
    if isinstance(period, Found) and _OR_AFTER.match(period.hits[0].after):
        period = Doubt(_SEVERAL, period.hits)
    if not isinstance(period, Found):
        choices = tuple(p.value for p in periods if isinstance(p, Found))
        return replace(_doubted(period), choices=choices)
    said = period.hits[0]
    for hit in (day.hit for day in named.loose):
        # A date with a length of its own is a second trip.
        rival = nights and nights.hits[0].sentence is hit.sentence is not said.sentence
        if rival or _OR_BEFORE.search(hit.lead) or _OR_AFTER.match(hit.after):
            return _doubted(Doubt(_SEVERAL, (*period.hits, hit)))
    start, end = period.value
    first = _reconciled(calendar, Found(start, period.hits), named.firsts, None)
    last = _reconciled(calendar, Found(end, period.hits), named.lasts, start)
    if isinstance(first, Doubt) or isinstance(last, Doubt):
        return _doubted(next(found for found in (first, last) if isinstance(found, Doubt)))
    length = (last.value - first.value).days
    if isinstance(nights, Found) and length >= 0 and not said.sentence.corrects:
        slack = 3 if "woch" in nights.hits[0].text else is_rough(nights.hits[0])
        if abs(length - nights.value) > slack:
            return _doubted(Doubt(_OTHER_LENGTH, (*period.hits, *nights.hits)))
    return Termin(first, last)


def _reconciled(
    calendar: Calendar, end: Found[date], days: list[Day], after: date | None
) -> Found[date] | Doubt:
    """One end of a range, which other days named for that end confirm, correct or contradict."""
    said = end.hits[0]
    for day in days:
        hit, conflict = day.hit, Doubt(_SEVERAL, (said, day.hit))
        if not day.dated:
            arrives = "reise" in hit.lead or hit.lead.endswith("schon am ")
            if arrives and day.weekday != end.value.weekday():
                return conflict  # „12./13. Juni, Anreise am Freitag“
            continue
        other, later = calendar.single(day, after), hit.span > said.span
        if not later and said.sentence.corrects:
            continue
        if isinstance(other, Doubt):
            return conflict
        apart = abs((other.value - end.value).days)
        relevant = TRAVEL.search(hit.clause) or _OR_BEFORE.search(hit.lead)
        if apart and later and hit.sentence.corrects:
            end = other
        elif apart and (relevant or apart <= _USUAL_STAY):  # not „die Ferien beginnen am 1. Juli“
            return conflict
    return end


def _from_ends(
    calendar: Calendar, firsts: list[Day], lasts: list[Day], nights: _Nights, known: Termin
) -> Termin:
    firsts = [day for day in firsts if day.dated or calendar.week]
    first = settle([_unsure(day.hit) or calendar.single(day) for day in firsts], _SEVERAL)
    if not (first or known.anreise or (nights and lasts)) and calendar.week:
        first = Doubt(VAGUE, (calendar.week.hit,))
    anreise = first or known.anreise
    after = anreise.value if isinstance(anreise, Found) else None
    last = settle(
        [_unsure(day.hit) or calendar.single(day, after) for day in lasts if day.dated or after],
        _SEVERAL,
    )
    if last or nights:
        return Termin(anreise, last, nights, known.choices)
    if isinstance(first, Found):
        if chosen := [choice for choice in known.choices if choice[0] == first.value]:
            return Termin(first, Found(chosen[0][1], first.hits))
        # A new first day makes the old last day a guess.
        if isinstance(known.abreise, Doubt) or (
            isinstance(known.anreise, Found) and known.anreise.value != first.value
        ):
            return Termin(first, None, known.naechte)
    return replace(known, anreise=anreise)


def _doubted(doubt: Doubt | None) -> Termin:
    return Termin(doubt, doubt)
