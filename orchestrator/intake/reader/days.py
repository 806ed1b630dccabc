"""Finds the days that a text names: dates, holidays and weekdays."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from dateutil.easter import easter

from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, pattern

MONTH = "|".join(MONTHS)
YEAR = r"20\d\d(?!\d)"

_FROM_EASTER = {
    "weiberfastnacht": -52, "rosenmontag": -48, "aschermittwoch": -46, "palmsonntag": -7,
    "gruendonnerstag": -3, "karfreitag": -2, "karsamstag": -1, "ostersamstag": -1,
    "ostersonntag": 0, "ostermontag": 1, "osterdienstag": 2, "himmelfahrt": 39, "vatertag": 39,
    "herrentag": 39, "auffahrt": 39, "pfingstfreitag": 47, "pfingstsamstag": 48,
    "pfingstsonntag": 49, "pfingstmontag": 50, "pfingstdienstag": 51, "fronleichnam": 60,
}  # fmt: skip
_FIXED = {
    "neujahr": (1, 1), "dreikoenig": (1, 6), "valentinstag": (2, 14), "maifeiertag": (5, 1),
    "tag der arbeit": (5, 1), "mariae himmelfahrt": (8, 15), "tag der deutschen einheit": (10, 3),
    "tag der einheit": (10, 3), "reformationstag": (10, 31), "allerheiligen": (11, 1),
    "nikolaus": (12, 6), "heiligabend": (12, 24), "1. weihnachts": (12, 25),
    "2. weihnachts": (12, 26), "silvester": (12, 31),
}  # fmt: skip
_FEASTS = {"oster": 0, "pfingst": 49, "himmelfahrt": 39, "fronleichnam": 60}
_HOLIDAY = rf"""(?P<mary>mari(?:ae?|as|ens)[- ]himmelfahrt)
    | {"|".join(map(re.escape, _FROM_EASTER | _FIXED))} | [1-4]\.~?advent"""
_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})(?:s|abend|morgen|früh|(?:vor|nach)?mittag)?"
_SHORT_WEEKDAY = r"(?:mo|di|mi|do|fr|sa|so)\.?"
_LINK = r"~?(?:-|bis|/|und|\+|auf|oder)~?(?:(?:zum|de[mn]|inkl)~)?"
_NO_UNIT = r"(?!\d|[:,]\d|~?(?:uhr|h\b|€|euro?\b|%|km|personen|leute))"
_RANKED = pattern(r"~(?:(?:reise)?tag|abend|morgen|\w*mittag|nacht|übernachtung|klasse|mal)\b")
_DAY = pattern(
    rf"""(?<![\w.])(?<!\d[:,])
    (?:(?:(?P<count>\d|einen)~)?(?P<unit>tage?|abend|{_WEEKDAY})~(?P<side>vor|nach)~
        (?:de[mr]~|christi~)?
      | (?P<eve>vor(?:abend|tag))~(?:von|vor|des|zum?)~(?:christi~)? )?
    (?:(?P<weekday>{_WEEKDAY}|{_SHORT_WEEKDAY})(?:~(?:früh|abend|morgen))?,?~?(?:de[mnr]~|\()?)?
    (?: (?P<iso_year>{YEAR})[-./](?P<iso_month>\d\d?)[-./](?P<iso_day>\d\d?)(?!\d)
      | (?P<holiday>{_HOLIDAY}|(?(side)(?:oster(?=n)|pfingst(?=en))|(?!)))
        (?:(?:s|feier)?tag|e?n)?(?:e?s)?(?![a-z])(?:~(?P<holiday_year>{YEAR}))?
      | (?P<dash_day>\d\d?)[-/](?P<dash_month>\d\d?)
        (?:[-/](?P<dash_year>{YEAR})|/(?P<slash_year>\d\d))(?!\d)
      | (?P<day>[0-3]?\d)
        (?: (?:\.|te[nr])?~?(?:im~)?(?P<name>{MONTH})(?![a-z])
            (?: ,?~?(?P<name_year>{YEAR})
              | ~'?(?P<name_short>[23]\d)(?=$|[,;)]|\.(?!\d)|~(?:-|bis|nach|mit|für)) )?
          | \.(?:~(?=\d\d?\.(?!\d\d?\.)))?(?P<month>[01]?\d){_NO_UNIT}
            (?:\.~?(?P<year>{YEAR})|\.(?P<short>\d\d)(?![\d:])|~(?P<loose_year>{YEAR})|\.)?
          | (?:\.|te[nr])(?!\d|~{_WEEKDAY}~(?:im|des)~)    # the month is said elsewhere
          | (?={_LINK}(?:\w+,?~)?\d\d?(?:\.|~?(?:{MONTH})))  # „11-14 Juni“
            (?!~(?:oder|und)~\d+\.(?!\d|~?(?:{MONTH}|\d\d?\.|bis|-)))  # „wir sind 25 oder 30.“
        )
    )(?:~?\((?P<weekday_after>{_WEEKDAY}|{_SHORT_WEEKDAY})\))?
    | \b(?P<nth>[1-4]\.|letzte[nr]?)~(?P<nth_weekday>{_WEEKDAY})~(?:im|des)~(?P<nth_month>{MONTH})
        (?:~(?P<nth_year>{YEAR}))?
    | \b(?P<alone>{_WEEKDAY}|(?:mo|di|mi|do|fr|sa)(?={_LINK}{_SHORT_WEEKDAY}(?![a-z]))
        | (?:(?<=[-/])|(?<=-~)|(?<=bis~)){_SHORT_WEEKDAY})(?![a-z])"""
)
_WEEK = pattern(
    rf"""\b(?:kw\.?:?~?|woche~(?=\d\d?\b(?![.:]|~?(?:-|bis|pers|leute))))(?P<kw>\d\d?)(?!\d)
        (?:[/ ](?P<kw_year>{YEAR}))?
    | \b(?P<kw_first>\d\d?)\.?~?(?:kw|woche(?<=\d\d\.~woche))\b
    | \b(?P<nth>[1-4]\.|letzte[nsm]?)~?(?:wochenende~(?:im|des)~)?(?P<month>{MONTH})
        (?:-?wochenende)?(?![a-z])
    | \b(?P<advent>[1-4])\.~?advents-?wochenende
    | (?<!maria.)(?<!mariä.)(?:\b(?P<unit>woche|wochenende)~(?P<side>vor|nach)~(?:christi~)?)?
      \b(?P<feast>{"|".join(_FEASTS)})(?:n|en|s?-?(?:wochenende|(?:feier)?tage))?(?![a-z])"""
)


@dataclass(frozen=True)
class Day:
    """A day as far as it is spelled out."""

    hit: Hit
    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    holiday: str | None = None
    shift: tuple[str, str, int] | None = None
    """„2 Tage vor …“ as unit, side and count."""

    def in_year(self, year: int) -> date:
        """Raises `ValueError` for a day that the calendar lacks."""
        named = self._named(year)
        return _beside(named, *self.shift) if self.shift else named

    def _named(self, year: int) -> date:
        if self.holiday is None:
            return date(year, self.month or 0, self.day or 0)
        if self.holiday in _FIXED:
            return date(year, *_FIXED[self.holiday])
        if (offset := (_FROM_EASTER | _FEASTS).get(self.holiday)) is not None:
            return _from_easter(offset, year)
        return _advent(int(self.holiday[0]), year)

    @property
    def dated(self) -> bool:
        return bool(self.day or self.holiday)


@dataclass(frozen=True)
class Week:
    """A week or weekend, which yields dates only together with weekdays."""

    hit: Hit
    in_year: Callable[[int], date]
    """A day of it that the trip includes, or the Monday of a calendar week."""
    calendar_week: bool = False
    year: int | None = None


def upcoming(in_year: Callable[[int], date], year: int | None, earliest: date) -> date:
    """The day in the given year, or else its next occurrence."""
    if year:
        return in_year(year)
    with suppress(ValueError):  # 29 February and week 53 may exist next year
        if (day := in_year(earliest.year)) >= earliest:
            return day
    return in_year(earliest.year + 1)


def days(part: Part) -> Iterator[Day]:
    for match, hit in find(_DAY, part):
        day = Day(
            hit,
            _number(match, "day", "iso_day", "dash_day"),
            MONTHS.index(match["name"]) + 1
            if match["name"]
            else _number(match, "month", "iso_month", "dash_month"),
            _number(match, *(name for name in _DAY.groupindex if name.endswith(("year", "short")))),
            holiday="mariae himmelfahrt" if match["mary"] else match["holiday"],
        )
        if day.year and day.year < 100:
            day = replace(day, year=2000 + day.year)
        if name := match["weekday"] or match["weekday_after"] or match["alone"]:
            day = replace(day, weekday=weekday_of(name))
        if match["side"] or match["eve"]:
            count = int(match["count"]) if (match["count"] or "").isdigit() else 1
            shift = (match["unit"] or "tag", match["side"] or "vor", count)
            day = replace(day, shift=shift, weekday=None)
        if match["nth"]:
            day = _nth(day, match["nth"], match["nth_weekday"], match["nth_month"])
        counts = not (day.month or day.holiday) and _RANKED.match(hit.after) and day.weekday is None
        if (day.month or 0) <= 12 and (day.dated or match["alone"]) and not counts:
            yield day


def weeks(part: Part) -> Iterator[Week]:
    for match, hit in find(_WEEK, part):
        if number := _number(match, "kw", "kw_first"):
            monday = partial(date.fromisocalendar, week=number, day=1)
            yield Week(hit, monday, True, _number(match, "kw_year"))
        elif match["advent"]:
            yield Week(hit, partial(_advent, int(match["advent"])))
        elif match["side"]:
            feast, after = _FEASTS[match["feast"]], match["side"] == "nach"
            if match["unit"] == "woche" and feast % 7 == 0:  # its Monday
                yield Week(hit, partial(_from_easter, feast + (1 if after else -6)), True)
            elif match["unit"] == "wochenende":  # its Sunday
                sunday = feast + (7 - feast % 7 if after else -(feast % 7 or 7))
                yield Week(hit, partial(_from_easter, sunday))
        elif match["feast"] and not hit.before.endswith(("vor ", "nach ")):
            yield Week(hit, partial(_from_easter, _FEASTS[match["feast"]]))
        elif match["nth"] and "wochenende" in match[0]:
            yield Week(hit, _nth(Day(hit), match["nth"], "samstag", match["month"]).in_year)
    for day in days(part):
        feast = (day.holiday or "").startswith(tuple(_FEASTS))
        if day.holiday and not (feast or day.hit.before.endswith(("vor ", "nach "))):
            yield Week(day.hit, day.in_year, year=day.year)


def _beside(day: date, unit: str, side: str, count: int) -> date:
    """The day or weekday before or after a day."""
    if unit.startswith(("tag", "abend")):
        return day + timedelta(count if side == "nach" else -count)
    if side == "vor":
        return day - timedelta((day.weekday() - weekday_of(unit)) % 7 or 7)
    return day + timedelta((weekday_of(unit) - day.weekday()) % 7 or 7 * (side == "nach"))


def weekday_of(name: str) -> int:
    return [weekday[:2] for weekday in WEEKDAYS].index(name[:2])


def _number(match: re.Match[str], *groups: str) -> int | None:
    return next((int(match[group]) for group in groups if match[group]), None)


def _from_easter(offset: int, year: int) -> date:
    return easter(year) + timedelta(offset)


def _advent(number: int, year: int) -> date:
    eve = date(year, 12, 24)
    return eve - timedelta(eve.isoweekday() % 7, weeks=4 - number)


def _nth(day: Day, nth: str, weekday: str, month: str) -> Day:
    """The first Friday from the 8th on is the second one; the last is in the last 7 days."""
    number = MONTHS.index(month) + 1
    length = monthrange(day.year or day.hit.sentence.received.year + 1, number)[1]
    start = (7 * int(nth[0]) if nth[0].isdigit() else length) - 6
    return replace(day, day=start, month=number, shift=(weekday, "ab", 1))
