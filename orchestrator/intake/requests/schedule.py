"""Reads on which days, and for how many, something is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from orchestrator.intake.reader.days import Day, days, weekday_of
from orchestrator.intake.reader.sentences import find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests.clauses import Clause, Line, Word
from orchestrator.intake.requests.cues import VERB
from orchestrator.trip.anfrage import Anfrage

Span = tuple[date | None, date | None]

_COUNTED = words(
    r"""(?P<nth>\d\d?)\.~?(?:reise)?(?:tag|abend|morgen|(?:vor|nach)?mittag)|tag~(?P<number>\d\d?)\b
    | (?P<first>(?:anreise|ankunfts)(?:tag|abend)|hin(?:weg|fahrt)|(?:nach~der|bei)~ankunft)
    | (?P<eve>letzten?~abend|abschlussabend)|(?P<last>letzten?~(?:tag|morgen|vormittag)|abreisetag
      | (?:rück|heim)(?:weg|fahrt|reise))|(?P<short>mo|di|mi|do
      | fr(?!\.~(?!\w*(?:mittag|abend|früh)))|sa|so(?=\.?:|\.?~(?:\w*mittag|abend|früh)))\b
    | (?P<evenings>jede[nm]~abend|(?:allen|beiden)~abenden)
    | (?P<all>täglich|jede[nm]~tag|(?:allen?|beiden?)~(?:\d~)?tagen?
      | (?:ganze|gesamte)n?~(?:reise|dauer|aufenthalt))"""
)
_GIVEN_UP = pattern(r"\b(?:statt|anstatt|nicht|vom|von)~(?:(?:am|dem|mehr)~)*$")
_ADDED = pattern(
    r"(?:,~(?:sondern|bitte|gerne?|möglichst|am~besten|am~liebsten|und~zwar)~|~\()(?:\w\w~)?"
)
_THEN = pattern(r"danach|anschließend|dann|(?:am~)?(?:abend|(?:vor|nach)?mittag)|\d+~uhr")
_PART = pattern(
    r"""\b(?:für|mit)~(?:nur~|ca~|etwa~|die~|unsere~)*(?P<a>\d{1,3})~(?:personen|leute|teilnehm\w+
      | kinder|erwachsene|damen|herren|frauen|männer|gäste|von~uns|schüler)
    | \b(?P<b>\d{1,3})~(?:\w+~)?(?:von~uns|davon|aus~der~gruppe)
    | ^(?:nur~|ca~|etwa~)?(?P<c>\d{1,3})~(?:personen|leute|teilnehm\w+|damen|herren)\b"""
)


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    von: date | None
    """None for a day outside the stay."""
    bis: date | None = None


class Schedule:
    """Follows a message line by line, since a day holds for what is listed below it."""

    def __init__(self, anfrage: Anfrage) -> None:
        first, last = anfrage.anreise, anfrage.abreise
        length = (last - first).days + 1 if first and last else 0
        self._stay = [first + timedelta(n) for n in range(min(length, 366))] if first else []
        self._mentions: list[_Mention] = []
        self._heading: list[_Mention] = []
        self._carried: list[_Mention] = []

    def enter(self, line: Line) -> None:
        previous = [] if line.opens_paragraph else self._mentions[-1:] or self._carried
        self._mentions = sorted(self._find(line), key=lambda mention: mention.start)
        opening = line.clauses[0]
        # Another label ends the day's list, unless it is a time: „Optional:“, but not „Abends:“.
        labelled = any(c.is_label for c in line.clauses) and not _THEN.match(opening.text)
        if line.opens_paragraph or self._mentions or labelled or "personen" in line.felder:
            heads = not (VERB.search(opening.text) or "personen" in line.felder)
            heads &= all(word.kind != "content" for word in opening.words)
            first = [m for m in self._mentions[:1] if m.start < opening.hit.end + 3 and not m.bis]
            self._heading = first if heads and len({m.von for m in self._mentions}) == 1 else []
        self._carried = previous if _THEN.match(opening.text) else self._heading

    def days(self, clause: Clause, phrase: Sequence[Word]) -> list[Span]:
        """One entry for each time that the phrase is asked for."""
        mentions, text = self._mentions, clause.hit.sentence.text
        own = [m for m in mentions if phrase[0].start < m.end and m.start < phrase[-1].end]
        # „am Freitag und am Samstag“
        joined = [
            other
            for other in mentions
            for m in own
            if text[min(m.end, other.end) : max(m.start, other.start)] in (" und ", " und am ")
            and clause.hit.start <= other.start
            and (other.start < m.start or other.end >= clause.words[-1].end)
        ]
        # „…, am besten am Samstag“
        added = [
            m
            for m in mentions
            if _ADDED.fullmatch(text, clause.hit.end, max(m.start, clause.hit.end))
        ]
        earlier = [m for m in mentions if m.start < phrase[0].start]
        fronted = [m for m in earlier if m.start >= clause.hit.start or self._leads(m, text)]
        chosen = [*own, *joined] or added or fronted[-1:] or ([] if earlier else self._carried)
        spans = {(m.von, m.bis): None for m in sorted(chosen, key=lambda m: m.start) if m.von}
        return [*spans] or [(None, None)]

    def _leads(self, mention: _Mention, text: str) -> bool:
        """„Samstag Burg, Weinprobe“ dates both, „Burg am Samstag, Weinprobe“ only the first."""
        return not text[mention.end :].startswith((",", ";", ")")) or mention.start < 4

    def _find(self, line: Line) -> Iterator[_Mention]:
        if not self._stay:
            return
        stay, sentence = self._stay, line.clauses[0].hit.sentence
        eve = stay[max(len(stay) - 2, 0)]
        for match, hit in find(_COUNTED, [sentence]):
            if number := match["nth"] or match["number"]:
                day = stay[int(number) - 1] if 0 < int(number) <= len(stay) else None
                yield _Mention(hit.start, hit.end, day)
            elif match["short"]:
                weekday = weekday_of(match["short"])
                yield _Mention(hit.start, hit.end, self._date(Day(hit, weekday=weekday)))
            elif match["all"] or match["evenings"]:
                last = stay[-1] if match["all"] else eve
                yield _Mention(hit.start, hit.end, stay[0], last if last > stay[0] else None)
            else:
                day = stay[0] if match["first"] else eve if match["eve"] else stay[-1]
                yield _Mention(hit.start, hit.end, day)
        read = {w.start for c in line.clauses for w in c.words if w.feld in ("anreise", "abreise")}
        named = [
            day for day in days([sentence]) if day.month or day.weekday is not None or day.holiday
        ]
        while named:
            one = named.pop(0)
            hit, von, bis = one.hit, self._date(one), None
            if named and (hit.gap(named[0].hit) or "").strip(" ,") in ("bis", "-", "bis zum"):
                other = named.pop(0)
                hit, bis = hit.through(other.hit), self._date(other)
            elif _GIVEN_UP.search(hit.before):
                continue
            if read & set(range(hit.start, hit.end)) and (bis or hit.start > 4):
                continue  # the dates of the trip itself, unless one heads a day of its programme
            yield _Mention(hit.start, hit.end, von, bis if von and bis and bis > von else None)

    def _date(self, day: Day) -> date | None:
        def fits(candidate: date) -> bool:
            if day.holiday or day.shift:
                try:
                    return day.in_year(candidate.year) == candidate
                except ValueError:
                    return False
            said = (day.day, day.month, day.weekday)
            real = (candidate.day, candidate.month, candidate.weekday())
            return all(part in (None, value) for part, value in zip(said, real, strict=True))

        fitting = [candidate for candidate in self._stay if fits(candidate)]
        return fitting[0] if len(fitting) == 1 else None


def part_of_group(text: str, anfrage: Anfrage) -> int | None:
    match = _PART.search(text)
    count = int(match["a"] or match["b"] or match["c"]) if match else 0
    return count if 0 < count < (anfrage.personen or 0) else None
