"""Decides which of the days in a text begin and end the trip."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from orchestrator.team.reader.days import MONTH, YEAR, Day, Week, days, upcoming, weeks
from orchestrator.team.reader.finding import Doubt, Found, rejected, settle
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import MONTHS, WEEKDAYS, pattern, words

_SEVERAL = "Sie nennen mehr als einen möglichen Termin."
_VAGUE = "Aus Ihrer Angabe zum Termin gehen die genauen Reisetage nicht hervor."
_NO_SUCH_DAY = "Eines der genannten Daten gibt es im Kalender nicht."
_OTHER_LENGTH = "Die genannte Reisedauer passt nicht zu den genannten Daten."
_OPEN_LENGTH = "Die Reisedauer steht nach Ihrer Nachricht noch nicht fest."

_TIME = r"(?:,?~?\(?(?:(?:ab|um|gegen|ca)~)*\d\d?(?:[:.]\d\d)?~?uhr\)?|~(?:früh|morgens|abends?|\w*mittags?))?"
_UNTIL = pattern(
    rf"{_TIME}[ ,)]*(?:-+>?|bis:?)~*(?:(?:zum|zu|inkl|de[mnr]|einschl\w*|darauf\w*|folgenden|am|christi)~)*"
)
_AND = pattern(r"~?(?:und|/|\+|&|auf)~?(?:de[mn]~)?")
_OR = pattern(r",?~?(?:oder|bzw)~(?:(?:am|de[mnr]|ab|vom|auch|erst|schon)~)*")
_SAME_DAY = pattern(r"[ ,(:]*(?:(?:also|de[mnr]|am)~)*")
_BEGINS = words(
    r"""an(?:reise\w*|kunft\w*|kommen)|hin(?:fahr\w*|reise\w*)?|abfahrt\w*|los\w*|start\w*|beginn\w*
    | ab|vo[nm](?=:?~?$)|check-?~?in|ankommen|1\.~(?:reise)?tag"""
)
_ENDS = words(
    r"""abreise\w*|zurück\w*|rück(?:fahrt|reise|kehr|kunft|weg)\w*|heim(?:fahr|reis|kehr)\w*|heim|(?:reise)?ende|enden|endet
    | bis(?=:?~?(?:zum~|de[mn]~)?$)|check-?~?out|(?:nach|zu)~hause?|letzter~(?:reise)?tag|daheim"""
)
_OTHER_BUSINESS = words(
    r"""\w*antwort\w*|\w*frist\w*|rückmeld\w*|\w*schluss|deadline|bescheid|erreich\w*|\w*büro\w*
    | (?:im|in)~urlaub|urlaub~(?:bin|habe)|verreist|abwesend|außer~haus|geschlossen|\w*versammlung
    | \w*sitzung|elternabend|telefon\w*|anruf\w*|rückruf|geb(?:oren)?|gegr\w*|eingegangen|gesendet
    | (?:schreiben|mail|nachricht|angebot|gespräch|rechnung|anzeige)~vom(?=~$)(?<!angebot~vom)
    | ihre?m?~angebot~vom|melden|entscheid\w*|abstimm\w*|stornier\w*|\w*zahlung|stand(?=:)|besprochen"""
)
_DEADLINE = pattern(r"\b(?:bis|spätestens|vor)(?:~(?:zum|spätestens|de[mn]|bitte))*:?~$")
_STAYING = words(r"bleiben|dauer\w*|aufenthalt|zurück\w*|abreise|rückfahrt|^bis")
_LETTER_DATE = pattern(r"(?:[a-z -]{2,30},~(?:den~)?|datum:~)?")
_EVENT = words(
    r"\w*turnier|\w*ferien|festival|\w*konzert|messe|kongress|tagung|regatta|marathon|\w*feier|findet|\w*markt"
)
_ROUGHLY = words(
    r"irgendwann|flexibel|zeitfenster|(?:um~den|ca|etwa|ungefähr|frühestens|spätestens)(?=~(?:(?:vom|am|ab|de[mn])~)*$)"
)
_SOME_WEEKEND = words(r"(?:ein|einem)~(?:\w+~)?wochenende|ein~paar~tage|einige~tage|beliebig\w*")
_OPEN_ALTERNATIVE = words(
    r"""(?:oder|alternativ\w*|notfalls|ersatzweise|sonst)~(?:\w+~){0,4}
    (?:woche|wochenende|tag)~(?:später|früher|danach|davor|darauf|drauf|vorher|länger)"""
)
_LENGTH = pattern(
    r"""(?<![\w.])(?:(?P<least>\d\d?|eine?)~?(?:-|bis|oder|/)~?)?(?P<count>\d{1,3}|eine[nr]?|ein)[- ]?
    (?:(?:volle|ganze|schöne)n?~)?(?P<unit>nächte|nacht|übernachtung|x~?übernachtung|üf?|tage|tägig\w*|tages\w*|wochen?|wöchig\w*)\b
    | \b(?P<label>nächte|tage)\)?:~?(?P<value>\d{1,3})\b
    | \b(?P<spelled>zwei|drei|vier|fünf|sechs|sieben|acht)(?:tägig|tages)\w*"""
)
_SPELLED = ("zwei", "drei", "vier", "fuenf", "sechs", "sieben", "acht")
_NOT_A_STAY_BEFORE = pattern(
    r"\b(?:vor|in|innerhalb|binnen|nach|seit|davon|nächsten|letzten|pro|jede|die|von)~$"
)
_NOT_A_STAY_AFTER = pattern(
    r"~(?:vor|später|früher|danach|davor|zeit|frei|zur~freien|im~voraus|bedenk|option)"
)
_DAY_TRIP = words(
    r"""tages(?:fahrt|ausflug|tour|reise|trip)|eintägig\w*|ohne~übernachtung|keine~übernachtung
    | (?:selben|gleichen)~(?:tag|abend)|abends~(?:wieder~)?(?:zurück|heim)|für~einen~tag|nur~einen~tag"""
)
_NEXT_DAY = words(
    r"(?:nächsten|folgenden)~(?:tag|morgen)|folgetag|tag~(?:darauf|danach)|tags~darauf"
)
_YEAR = pattern(
    rf"(?<![\w./-])(?P<year>{YEAR})(?!~?(?:€|euro?))|\b(?P<after>über)?(?:nächste|kommende)[sn]~jahr"
)
_MONTH = words(MONTH)
_CHOSEN = pattern(r"\b(?P<nth>[1-4])\.(?:~(?:termin|vorschlag|variante|wochenende|option)|\W*$)")


@dataclass(frozen=True)
class Termin:
    """What is known of the trip's dates. `naechte` stands in for a missing end."""

    anreise: Found[date] | Doubt | None = None
    abreise: Found[date] | Doubt | None = None
    naechte: Found[int] | Doubt | None = None
    choices: tuple[Found[tuple[date, date]], ...] = ()
    """Alternatives that the customer named, for a reply that picks one."""


@dataclass(frozen=True)
class _Calendar:
    """What the rest of the text adds to a date that is not spelled out."""

    received: date
    year: int | None
    month: int | None
    weeks: list[Week]

    def first(self, day: Day, last: Day | None = None) -> date:
        year = day.year or self.year
        if day.holiday or day.month:
            if last and last.year and not day.year:
                year = last.year - ((day.month or 0) - (last.month or 12) > 6)
            return upcoming(day.in_year, year, self.received)
        if last and last.month and day.day and last.day:
            end = upcoming(last.in_year, last.year or year, self.received)
            if day.day - last.day > 15:  # „vom 30. bis 2. Mai“
                end = end.replace(day=1) - timedelta(1)
            return end.replace(day=day.day)
        return upcoming(replace(day, month=self.month).in_year, year, self.received)

    def last(self, day: Day, first: date) -> date:
        if not day.dated:
            return first + timedelta(((day.weekday or 0) - first.weekday()) % 7 or 7)
        if not day.holiday and not day.month:
            wraps = first.day - (day.day or 0) > 15
            month = first.replace(day=1) + timedelta(31 if wraps else 0)
            return month.replace(day=day.day or 0)
        # A return shortly before the start is a slip, not a trip of a year.
        return upcoming(day.in_year, day.year, first - timedelta(180))

    def period(self, first: Day, last: Day) -> Found[tuple[date, date]] | Doubt | None:
        hits = (first.hit.through(last.hit), last.hit)[: 1 if first.hit.gap(last.hit) else 2]
        try:
            if first.dated:
                start = self.first(first, last)
            elif last.dated:
                end = self.first(last)
                start = end - timedelta((end.weekday() - (first.weekday or 0)) % 7 or 7)
            elif len(self.weeks) == 1:
                start, hits = self.in_week(first, last), (*hits, self.weeks[0].hit)
            else:
                return Doubt(_SEVERAL, hits) if self.weeks else None
            end = self.last(last, start)
        except ValueError:
            return Doubt(_NO_SUCH_DAY if first.month or last.month else _VAGUE, hits)
        return _mismatch(first, start) or _mismatch(last, end) or Found((start, end), hits)

    def in_week(self, first: Day, last: Day | None) -> date:
        week = self.weeks[0]
        anchor = upcoming(week.in_year, week.year or self.year, self.received)
        if week.calendar_week:
            return anchor + timedelta(first.weekday or 0)
        start = anchor - timedelta((anchor.weekday() - (first.weekday or 0)) % 7)
        # „Himmelfahrtswochenende, Freitag bis Sonntag“ begins after the holiday.
        return start + timedelta(7) if last and self.last(last, start) < anchor else start


def read_termin(part: Part, received: date, known: Termin) -> Termin:
    """Update what earlier messages said with what this part says."""
    calendar = _calendar(part, received, known)
    nights = settle(list(_lengths(part)), _OPEN_LENGTH)
    ranges, singles = _pair(_merged(list(days(part))))
    ranges = [(first, last) for first, last in ranges if _about_trip(first.hit.through(last.hit))]
    singles = [day for day in singles if _about_trip(day.hit) and not _aside(day, received)]
    if len(ranges) > 1:
        ranges = [pair for pair in ranges if not _EVENT.search(pair[0].hit.clause)] or ranges
    periods = [found for pair in ranges if (found := _period(calendar, *pair))]
    if periods:
        found = _from_periods(calendar, periods, singles, nights)
    else:
        found = _from_singles(calendar, part, singles, nights, known)
    if alternative := next(find(_OPEN_ALTERNATIVE, part), None):
        return _doubted(Doubt(_SEVERAL, (alternative[1],)))
    return found


def _calendar(part: Part, received: date, known: Termin) -> _Calendar:
    years = {
        int(match["year"]) if match["year"] else received.year + 1 + bool(match["after"])
        for match, hit in find(_YEAR, part)
        if _about_trip(hit)
        and not _DEADLINE.search(hit.sentence.text[: hit.start].rstrip("0123456789. ") + " ")
    } & set(range(received.year + 1, received.year + 4))
    months = {MONTHS.index(match[0]) + 1 for match, hit in find(_MONTH, part) if _about_trip(hit)}
    if not months and isinstance(known.anreise, Found):
        months = {known.anreise.value.month}
    named = {week.hit.text: week for week in weeks(part) if _about_trip(week.hit)}
    return _Calendar(
        received,
        years.pop() if len(years) == 1 else None,
        months.pop() if len(months) == 1 else None,
        list(named.values()),
    )


def _merged(found: list[Day]) -> list[Day]:
    """Join two names of one day: „Himmelfahrt (6. Mai)“."""
    merged: list[Day] = []
    for day in found:
        gap = merged[-1].hit.gap(day.hit) if merged else None
        if (
            gap is not None
            and _SAME_DAY.fullmatch(gap)
            and bool(day.holiday) != bool(merged[-1].holiday)
            and day.dated
            and merged[-1].dated
        ):
            other = merged.pop()
            day = replace(other if day.holiday else day, hit=other.hit.through(day.hit))
        merged.append(day)
    return merged


def _pair(found: list[Day]) -> tuple[list[tuple[Day, Day]], list[Day]]:
    ranges: list[tuple[Day, Day]] = []
    singles: list[Day] = []
    previous: Day | None = None
    for day in found:
        if previous and _joined(previous, day):
            ranges.append((singles.pop(), day))
            previous = None
        else:
            singles.append(day)
            previous = day
    return ranges, singles


def _joined(first: Day, last: Day) -> bool:
    gap = first.hit.gap(last.hit)
    if gap is None:
        return False
    if _AND.fullmatch(gap):
        between = first.hit.before.endswith(("zwischen ", "zwischen dem "))
        return (
            between or (first.day or -1) + 1 == last.day or (first.weekday, last.weekday) == (5, 6)
        )
    return bool(_UNTIL.fullmatch(gap))


def _about_trip(hit: Hit) -> bool:
    if hit.past or rejected(hit) or hit.sentence.signature:
        return False
    if _BEGINS.search(
        hit.lead[-14:].replace("ab ", "").replace("vo", "")
    ) or hit.sentence.label.endswith(("termin", "zeitraum")):
        return True
    return not _OTHER_BUSINESS.search(hit.lead) and not _OTHER_BUSINESS.search(hit.tail[:40])


def _aside(day: Day, received: date) -> bool:
    """A deadline, the date of the letter, or a number that only looks like a day."""
    hit = day.hit
    if (
        day.day
        and not day.month
        and day.weekday is None
        and not hit.before.endswith(("am ", "zum ", "dem ", "den ", "bis ", "ab "))
    ):
        return True
    if _DEADLINE.search(hit.before) and words(r"angebot\w*|preis\w*|info\w*").search(hit.clause):
        return not _STAYING.search(hit.lead[1:])
    today = (day.day, day.month, day.year) == (received.day, received.month, received.year)
    dateline = today or (hit.before.endswith((", ", ", den ")) and day.year == received.year)
    return dateline and not hit.after.strip(". ") and bool(_LETTER_DATE.fullmatch(hit.before))


def _period(calendar: _Calendar, first: Day, last: Day) -> Found[tuple[date, date]] | Doubt | None:
    found = calendar.period(first, last)
    if isinstance(found, Found):
        long = (found.value[1] - found.value[0]).days > 7
        window = long and (
            _SOME_WEEKEND.search(first.hit.sentence.text) or "zwischen" in first.hit.lead
        )
        if window or _ROUGHLY.search(first.hit.lead):
            return Doubt(_VAGUE, found.hits)
        if _OR.match(last.hit.after) and _OR.sub("", last.hit.after, 1)[:1].isdigit():
            return Doubt(_SEVERAL, found.hits) if not _UNTIL.search(last.hit.after) else found
    return found


def _from_periods(
    calendar: _Calendar,
    periods: list[Found[tuple[date, date]] | Doubt],
    singles: list[Day],
    nights: Found[int] | Doubt | None,
) -> Termin:
    dated = [
        p
        for p in periods
        if isinstance(p, Found) or p.reason != _VAGUE or _ROUGHLY.search(p.hits[0].lead)
    ]
    period = settle(dated or periods, _SEVERAL)
    if not isinstance(period, Found):
        return replace(_doubted(period), choices=tuple(p for p in periods if isinstance(p, Found)))
    start, end = (Found(day, period.hits) for day in period.value)
    for day in singles:
        if not day.dated:
            continue
        gap = day.hit.gap(period.hits[0]) if day.hit.start < period.hits[0].start else None
        if (gap and _OR.fullmatch(gap)) or words(
            r"oder|alternativ\w*|ausweich\w*|ersatz\w*"
        ).search(day.hit.lead):
            return _doubted(Doubt(_SEVERAL, (*period.hits, day.hit)))
        role = _role(day.hit)
        if role and day.hit.span > period.hits[-1].span:
            other = _single(calendar, day, start.value if role == "abreise" else None)
            if (
                isinstance(other, Found)
                and other.value == (start if role == "anreise" else end).value
            ):
                continue
            if isinstance(other, Doubt) or not day.hit.sentence.corrects:
                return _doubted(Doubt(_SEVERAL, (*period.hits, day.hit)))
            start, end = (other, end) if role == "anreise" else (start, other)
    if isinstance(nights, Found) and start.value <= end.value:
        # „3 Tage“ is often said of three nights.
        slack = "tag" in nights.hits[0].text or "woche" in nights.hits[0].text
        if abs((end.value - start.value).days - nights.value) > slack:
            return _doubted(Doubt(_OTHER_LENGTH, (*period.hits, *nights.hits)))
    return Termin(
        start,
        end,
        Found(0) if start.value == end.value and nights and isinstance(nights, Found) else None,
    )


def _from_singles(
    calendar: _Calendar,
    part: Part,
    singles: list[Day],
    nights: Found[int] | Doubt | None,
    known: Termin,
) -> Termin:
    chosen = next(find(_CHOSEN, part), None)
    if chosen and int(chosen[0]["nth"]) <= len(known.choices):
        start, end = known.choices[int(chosen[0]["nth"]) - 1].value
        return Termin(Found(start, (chosen[1],)), Found(end, (chosen[1],)))
    roles = [(day, _role(day.hit)) for day in singles]
    firsts = [day for day, role in roles if role == "anreise"]
    lasts = [
        day
        for day, role in roles
        if role == "abreise"
        and (day.dated or not _DEADLINE.search(day.hit.before) or "bleiben" in day.hit.clause)
    ]
    loose = [day for day, role in roles if role is None and day.dated]
    loose = [day for day in loose if not day.holiday] or loose
    if loose and not any(day.dated for day in firsts):
        if (
            isinstance(known.anreise, Found)
            and not isinstance(known.abreise, Found)
            and not lasts
            and not nights
        ):
            lasts = loose
        else:
            firsts = loose + firsts
    firsts = [day for day in firsts if day.dated] or firsts
    lasts = [day for day in lasts if day.dated] or lasts
    if len(firsts) == len(lasts) == 1 and (period := _period(calendar, firsts[0], lasts[0])):
        return _from_periods(calendar, [period], [], nights)
    first = settle([_single(calendar, day, None) for day in firsts], _SEVERAL)
    if first is None and calendar.weeks and not lasts and known.anreise is None:
        first = Doubt(_VAGUE, (calendar.weeks[0].hit,))
    anreise = first or known.anreise
    if isinstance(anreise, Doubt):
        return Termin(
            anreise, anreise if first else known.abreise, nights or known.naechte, known.choices
        )
    after = anreise.value if anreise else None
    last = settle([_single(calendar, day, after) for day in lasts if day.dated or after], _SEVERAL)
    nights = nights or (None if last else _implied_length(part))
    if last or nights:
        return Termin(anreise, last, nights)
    # A new first day makes the old last day a guess.
    moved = (
        isinstance(first, Found)
        and isinstance(known.anreise, Found)
        and first.value != known.anreise.value
    )
    return Termin(
        anreise,
        None if moved or (first and isinstance(known.abreise, Doubt)) else known.abreise,
        known.naechte,
        known.choices,
    )


def _role(hit: Hit) -> str | None:
    """Which end of the trip the nearest cue makes of a day."""
    lead = pattern(r".*(?:\d\.?|\bund\b)").sub("", hit.lead) or hit.lead[-12:]
    if hit.lead.strip() in ("", "dem", "den"):
        lead = (
            hit.before.rsplit(".", 1)[-1][-30:]
            if hit.before.endswith(("tag, ", "dem ", "den "))
            else ""
        )
    cues = [
        (m.start(), role)
        for role, cue in (("anreise", _BEGINS), ("abreise", _ENDS))
        for m in cue.finditer(lead)
    ]
    if cues:
        return max(cues)[1]
    tail = pattern(r"\d|\bund\b|,").split(
        hit.after.lstrip(", ") if hit.before.endswith(("am ", "dem ")) else hit.tail
    )[0]
    if _ENDS.search(tail.replace("bis", "")):
        return "abreise"
    return "anreise" if _BEGINS.search(tail.replace("ab ", "").replace("vo", "")) else None


def _single(calendar: _Calendar, day: Day, after: date | None) -> Found[date] | Doubt:
    if _ROUGHLY.search(day.hit.lead):
        return Doubt(_VAGUE, (day.hit,))
    if _OR.match(day.hit.after) or day.hit.before.endswith(("oder ", "oder am ")):
        return Doubt(_SEVERAL, (day.hit,))
    try:
        if after:
            value = calendar.last(day, after)
        elif day.dated or len(calendar.weeks) != 1:
            value = calendar.first(day)
        else:
            value = calendar.in_week(day, None)
    except ValueError:
        return Doubt(_NO_SUCH_DAY if day.month else _VAGUE, (day.hit,))
    return _mismatch(day, value) or Found(value, (day.hit,))


def _mismatch(day: Day, value: date) -> Doubt | None:
    if day.weekday in (None, value.weekday()):
        return None
    actual, said = (WEEKDAYS[n or 0].title() for n in (value.weekday(), day.weekday))
    return Doubt(f"Der {value:%d.%m.%Y} ist ein {actual}, kein {said}.", (day.hit,))


def _lengths(part: Part) -> Iterator[Found[int] | Doubt]:
    """Lengths of stay, in nights. Nights that are spelled out win over days."""
    matches = [
        (match, hit)
        for match, hit in find(_LENGTH, part)
        if not (hit.past or rejected(hit) or _OTHER_BUSINESS.search(hit.lead))
        and not _NOT_A_STAY_BEFORE.search(hit.before)
        and not _NOT_A_STAY_AFTER.match(hit.after)
        and not (match[0].startswith("ein") and "tages" in match[0])
    ]
    in_nights = [
        (m, hit)
        for m, hit in matches
        if not any(unit in m[0] for unit in ("tag", "taeg", "woch", "woech"))
    ]
    for match, hit in in_nights or matches:
        count = match["count"] or match["value"] or str(_SPELLED.index(match["spelled"]) + 2)
        number = int(count) if count.isdigit() else 1
        if match["least"] or words(r"(?:mindestens|max|maximal|höchstens|bis~zu)~$").search(
            hit.before
        ):
            yield Doubt(_OPEN_LENGTH, (hit,))
        elif in_nights:
            yield Found(number, (hit,))
        else:
            yield Found(number * 7 if "wo" in (match["unit"] or "") else number - 1, (hit,))


def _implied_length(part: Part) -> Found[int] | None:
    for nights, phrase in ((1, _NEXT_DAY), (0, _DAY_TRIP)):
        for _, hit in find(phrase, part):
            if not hit.past and not rejected(hit) and (not nights or _ENDS.search(hit.clause)):
                return Found(nights, (hit,))
    return None


def is_day_trip(part: Part) -> bool:
    return any(not rejected(hit) for _, hit in find(_DAY_TRIP, part))


def _doubted(doubt: Doubt | None) -> Termin:
    return Termin(doubt, doubt)
