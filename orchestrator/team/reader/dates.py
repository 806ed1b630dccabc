"""Decides which of the days in a text begin and end the trip."""

from dataclasses import dataclass, replace
from datetime import date

from orchestrator.team.reader.calendar import VAGUE, Calendar, Period
from orchestrator.team.reader.days import MONTH, YEAR, Day, weeks
from orchestrator.team.reader.finding import Doubt, Found, settle
from orchestrator.team.reader.lengths import implied_naechte, is_rough, read_naechte
from orchestrator.team.reader.roles import Roles, about_trip, roles
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import MONTHS, pattern, words

_SEVERAL = "Sie nennen mehr als einen möglichen Termin."
_OTHER_LENGTH = "Die genannte Reisedauer passt nicht zu den genannten Daten."

_USUAL_STAY = 10  # days

_EVENT = words(
    r"""\w*turnier|\w*ferien|\w*festival|\w*konzert|\w*messe|kongress|tagung|regatta|\w*marathon
    | \w*meisterschaft\w*|\w*markt|\w*fest|findet|läuft"""
)
_ROUGHLY = pattern(
    r"""\birgendwann | \bzeitfenster
    | \b(?:(?<!geht~)(?<!ginge~)(?<!es~)(?<!sich~)um~den|ca|etwa|ungefähr|frühestens|spätestens|z\.~?b\.?|beispiel)~(?:(?:vom|am|ab|de[mn])~)*$
    | \b(?:kurz|wochen?|wochenende|tage|monate?|zeit)~(?:vor|nach|um)~(?:de[mnr]~|christi~)?$"""
)
_WINDOW = words(
    r"""(?:ein|einem)~(?:\w+~)?wochenende|ein~paar~tage|einige~tage|beliebig\w*|zwischen|flexibel
    | egal"""
)
_OR_BEFORE = words(r"oder|alternativ\w*|ausweich\w*|ersatz\w*|notfalls|bzw")
_OR_AFTER = pattern(
    rf"""\)?,?~?\(?(?:oder|bzw|evtl|vielleicht)~
    (?:(?:am|de[mnr]|ab|vom|auch|erst|schon|bis|zum|im|ende|anfang|mitte)~)*
    (?:\d|{MONTH}|\w+tag\b|mittwoch)"""
)
_SHIFTED = words(
    r"""(?:oder|alternativ\w*|notfalls|ersatzweise|sonst|auch)~(?:\w+~){0,4}(?:woche|wochenende|tag|nacht)~
        (?:später|früher|danach|davor|darauf|drauf|vorher|länger|mehr)
    | (?:tag|tage|nacht)~(?:früher|vorher|davor|zuvor|länger|später)~
        (?:an|ab|zurück|bleiben|los|kommen|fahren)\w*
    | am~vor(?:tag|abend)(?!~(?:von|vor|des|zum?)\b)"""
)
_SEVERAL_DATES = words(r"termine|möglich\w*|entweder|auswahl|frage|option\w*|wahlweise")
_YEAR = pattern(
    rf"""(?<![\w./-])(?P<year>{YEAR})(?!~?(?:€|euro?)|-\d)|\b(?P<after>über)?
    (?:nächste|kommende)[sn]~jahr"""
)
_PART_OF_A_DATE = pattern(rf"(?:\d\.|\d\.?~?(?:{MONTH}))~$")
_MONTH = words(rf"({MONTH})(?:-?woche(?:nende)?)?")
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
    calendar, named, nights = _calendar(part, known), roles(part), read_naechte(part)
    firsts, lasts = _dated_first(named.firsts), _dated_first(named.lasts)
    both_ends = bool(firsts and lasts and firsts[0].dated and lasts[0].dated)
    # The dates of a tournament are the trip's only if the text has no others.
    ranges = [pair for pair in named.ranges if not _EVENT.search(pair[0].hit.lead)]
    ranges = ranges or ([] if both_ends else named.ranges)
    ranges = [pair for pair in ranges if pair[0].dated or pair[1].dated] or (
        [] if both_ends else ranges
    )
    periods = [period for pair in ranges if (period := _period(calendar, *pair))]
    if (shifted := next(find(_SHIFTED, part), None)) and (
        not both_ends or _OR_BEFORE.match(shifted[0][0])
    ):
        return _doubted(
            Doubt(_SEVERAL if _OR_BEFORE.match(shifted[0][0]) else VAGUE, (shifted[1],))
        )
    if periods:
        return _from_periods(calendar, periods, named, nights)
    for match, hit in find(_CHOSEN, part if known.choices else ()):
        if int(match["nth"]) <= len(known.choices):
            start, end = known.choices[int(match["nth"]) - 1]
            return Termin(Found(start, (hit,)), Found(end, (hit,)))
    loose = [day for day in named.loose if not day.holiday] or named.loose
    if pair := _only_two(firsts, lasts, loose):
        firsts, lasts = [pair[0]], [pair[1]]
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


def _only_two(firsts: list[Day], lasts: list[Day], loose: list[Day]) -> tuple[Day, Day] | None:
    """Two dates in order are the trip, even if no word says which is which."""
    both = sorted(firsts + loose, key=lambda day: day.hit.span)
    if lasts or len(both) != 2 or both[1] not in loose:
        return None
    if both[0].hit.sentence is not both[1].hit.sentence and not both[1].hit.sentence.label:
        return None  # „Wir kommen am 14. Mai. Am 15. Mai singen wir.“
    for day in both:
        other = _EVENT.search(day.hit.clause) or _SEVERAL_DATES.search(day.hit.sentence.text)
        if other or not day.month or day.hit.sentence.corrects:
            return None
    days_apart = (
        31 * ((both[1].month or 0) - (both[0].month or 0)) + (both[1].day or 0) - (both[0].day or 0)
    )
    return (both[0], both[1]) if 0 < days_apart <= _USUAL_STAY else None


def _dated_first(named: list[Day]) -> list[Day]:
    return [day for day in named if day.dated] or named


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
        if _ROUGHLY.search(first.hit.lead) or (long and _WINDOW.search(first.hit.sentence.text)):
            return Doubt(VAGUE, period.hits)
    return period


def _from_periods(
    calendar: Calendar, periods: list[Period], named: Roles, nights: _Nights
) -> Termin:
    period = settle(periods, _SEVERAL)
    if isinstance(period, Found) and _OR_AFTER.match(period.hits[0].after):
        period = Doubt(_SEVERAL, period.hits)
    if not isinstance(period, Found):
        return replace(
            _doubted(period), choices=tuple(p.value for p in periods if isinstance(p, Found))
        )
    for day in named.loose:
        if _OR_BEFORE.search(day.hit.lead) or _OR_AFTER.match(day.hit.after):
            return _doubted(Doubt(_SEVERAL, (*period.hits, day.hit)))
    ends = [Found(day, period.hits) for day in period.value]
    for end, days in enumerate((named.firsts, named.lasts)):
        for day in (day for day in days if day.dated):
            other = calendar.single(day, period.value[0] if end else None)
            later = day.hit.span > period.hits[0].span
            if (isinstance(other, Found) and other.value == ends[end].value) or (
                not later and period.hits[0].sentence.corrects
            ):
                continue
            if isinstance(other, Doubt) or not (later and day.hit.sentence.corrects):
                return _doubted(Doubt(_SEVERAL, (*period.hits, day.hit)))
            ends[end] = other
    length = (ends[1].value - ends[0].value).days
    if isinstance(nights, Found) and length >= 0 and not period.hits[0].sentence.corrects:
        slack = 3 if "woch" in nights.hits[0].text else is_rough(nights.hits[0])
        if abs(length - nights.value) > slack:
            return _doubted(Doubt(_OTHER_LENGTH, (*period.hits, *nights.hits)))
    return Termin(ends[0], ends[1])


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
