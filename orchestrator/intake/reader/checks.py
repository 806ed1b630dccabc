"""Turns values that cannot be right into doubts, whoever gave them."""

from datetime import date, timedelta

from orchestrator.intake.reader.dates import Termin
from orchestrator.intake.reader.finding import Doubt, Found

MAX_NAECHTE = 60
MAX_PERSONEN = 1000

_Date = Found[date] | Doubt | None
_Number = Found[int] | Doubt | None


def checked_dates(termin: Termin, today: date, day_trip: bool) -> tuple[_Date, _Date]:
    first, last, nights = termin.anreise, termin.abreise, termin.naechte
    if last is None and isinstance(nights, Doubt):
        last = nights
    if (
        first is None
        and isinstance(last, Found)
        and isinstance(nights, Found)
        and last.value > today
    ):
        first = Found(last.value - timedelta(nights.value), nights.hits)
    if isinstance(first, Found) and first.value < today:
        doubt = Doubt(f"Der {first.value:%d.%m.%Y} liegt in der Vergangenheit.", first.hits)
        return doubt, doubt
    if isinstance(nights, Found):
        day_trip |= nights.value == 0
        if last is None and isinstance(first, Found) and first.value.year < date.max.year - 20:
            last = Found(first.value + timedelta(nights.value), nights.hits)
    if not isinstance(last, Found):
        return first, last
    if not isinstance(first, Found):
        past = Doubt(f"Der {last.value:%d.%m.%Y} liegt in der Vergangenheit.", last.hits)
        return first, past if last.value < today else last
    length = (last.value - first.value).days
    if length < 0:
        reason = (
            f"Die Abreise am {last.value:%d.%m.%Y} läge vor der Anreise am {first.value:%d.%m.%Y}."
        )
    elif length > MAX_NAECHTE:
        reason = f"Reisen über mehr als {MAX_NAECHTE} Nächte bieten wir leider nicht an."
    elif length == 0 and not day_trip:
        return first, Doubt(
            "Anreise und Abreise fallen auf denselben Tag. "
            "Falls Sie eine Tagesfahrt planen, genügt ein kurzer Hinweis.",
            last.hits,
        )
    else:
        return first, last
    return Doubt(reason, first.hits), Doubt(reason, last.hits)


def checked_personen(personen: _Number, einzelzimmer: int) -> _Number:
    if not isinstance(personen, Found):
        return personen
    if not 1 <= personen.value <= MAX_PERSONEN:
        return Doubt(
            f"Wir können Reisen für 1 bis {MAX_PERSONEN} Personen anbieten.", personen.hits
        )
    if einzelzimmer > personen.value:
        return Doubt("Sie nennen mehr Einzelzimmer als Reisende.", personen.hits)
    return personen
