"""Turns days as they are spelled into dates."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from orchestrator.intake.reader.days import Day, Week, upcoming
from orchestrator.intake.reader.finding import Found, Missing
from orchestrator.intake.reader.sentences import Hit
from orchestrator.intake.reader.spelling import WEEKDAYS, pattern

VAGUE = "Aus Ihrer Angabe zum Termin gehen die genauen Reisetage nicht hervor."
_NO_SUCH_DAY = "Eines der genannten Daten gibt es im Kalender nicht."

_MONTH_WRAP = 15  # „vom 30. bis 2. Mai“ begins in April; „vom 14. bis 11. Mai“ is a slip

# A parish is named after its feast, and the Orthodox calendar is not ours.
_OTHER = pattern(
    r"""(?:\b(?:st\.?|sankt|\w*pfarr(?:ei|e|verband)|\w*gemeinde|\w*kirche|\w*chor|kita)
    | orthodox\w*)(?:-|~)"?(?:christi(?:-|~))?$"""
)


@dataclass(frozen=True)
class Calendar:
    """What the rest of the text adds to a day that is not spelled out."""

    received: date
    year: int | None
    month: int | None
    week: Week | None

    def period(self, first: Day, last: Day) -> Found[tuple[date, date]] | Missing | None:
        """None for two weekdays that nothing ties to a date."""
        hits: tuple[Hit, ...] = (first.hit.through(last.hit),)
        try:
            if first.dated:
                start = self._first(first, last)
            elif last.dated:
                end = self._first(last)
                start = end - timedelta((end.weekday() - (first.weekday or 0)) % 7 or 7)
            elif self.week and not _OTHER.search(self.week.hit.before):
                start, hits = self._in_week(self.week, first, last), (*hits, self.week.hit)
            else:
                return None
            end = self._last(last, start)
        except (ValueError, OverflowError):
            return Missing(_NO_SUCH_DAY, hits) if first.month or last.month else None
        return _objection(first, start) or _objection(last, end) or Found((start, end), hits)

    def single(self, day: Day, after: date | None = None) -> Found[date] | Missing:
        try:
            if after:
                value = self._last(day, after)
            elif self.week and not day.dated:
                value = self._in_week(self.week, day, None)
            else:
                value = self._first(day)
        except (ValueError, OverflowError):
            return Missing(_NO_SUCH_DAY if day.month else VAGUE, (day.hit,))
        return _objection(day, value) or Found(value, (day.hit,))

    def _first(self, day: Day, last: Day | None = None) -> date:
        year = day.year or self.year
        if day.holiday or day.month:
            if last and last.year and not day.year:
                month = day.in_year(last.year).month if day.holiday else day.month or 0
                year = last.year - (month - (last.month or 12) > 6)
            return upcoming(day.in_year, year, self.received)
        if last and last.month and day.day and last.day:
            end = upcoming(last.in_year, last.year or year, self.received)
            if day.day - last.day > _MONTH_WRAP:
                end = end.replace(day=1) - timedelta(1)
            return end.replace(day=day.day)
        return upcoming(replace(day, month=self.month).in_year, year, self.received)

    def _last(self, day: Day, first: date) -> date:
        if not day.dated:
            return first + timedelta(((day.weekday or 0) - first.weekday()) % 7 or 7)
        if not day.holiday and not day.month:
            wraps = first.day - (day.day or 0) > _MONTH_WRAP
            return (first.replace(day=1) + timedelta(31 * wraps)).replace(day=day.day or 0)
        # A return shortly before the start is a slip, not a trip of a year.
        return upcoming(day.in_year, day.year, first - timedelta(180))

    def _in_week(self, week: Week, first: Day, last: Day | None) -> date:
        anchor = upcoming(week.in_year, week.year or self.year, self.received)
        if week.calendar_week:
            return anchor + timedelta(first.weekday or 0)
        start = anchor - timedelta((anchor.weekday() - (first.weekday or 0)) % 7)
        # „Himmelfahrtswochenende, Freitag bis Sonntag“ begins after the holiday.
        missed = self._last(last, start) < anchor if last else (anchor - start).days > 3
        return start + timedelta(7 * missed)


def _objection(day: Day, value: date) -> Missing | None:
    if day.holiday and day.weekday is None and not day.shift and _OTHER.search(day.hit.before):
        return Missing(VAGUE, (day.hit,))
    if day.weekday is None or day.weekday == value.weekday():
        return None
    actual, said = WEEKDAYS[value.weekday()].title(), WEEKDAYS[day.weekday].title()
    return Missing(f"Der {value:%d.%m.%Y} ist ein {actual}, kein {said}.", (day.hit,))
