"""Keeps the Anfrage consistent: what cannot be right is missing, or capped and in doubt."""

from dataclasses import replace
from datetime import date
from typing import Any

from orchestrator.intake.reader.finding import Findings, Found, Missing, against, unsure
from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.plan import MAX_NAECHTE

_MAX_PERSONEN = 1000


def checked(findings: Findings, bisher: Anfrage, today: date) -> Findings:
    result = dict(findings)
    for name in ("termin", "anreise", "abreise", "personen"):
        if isinstance(found := findings.get(name), Found):
            # A trip that has begun can still be prolonged.
            begun = name == "termin" and found.value[0] == bisher.anreise
            earliest = found.value[0] if begun else today
            if reason := _impossible(name, found, earliest):
                result[name] = Missing(reason, found.hits)
            elif found.rivals:
                rivals = tuple(r for r in found.rivals if not _impossible(name, r, earliest))
                result[name] = unsure(replace(found, rivals=rivals))
    return result | _with_rooms(result, bisher)


def _impossible(name: str, found: Found[Any], earliest: date) -> str | None:
    first, last = found.value if isinstance(found.value, tuple) else (found.value, found.value)
    if name == "personen":
        served = 1 <= first <= last <= _MAX_PERSONEN
        return None if served else f"Wir können Reisen für 1 bis {_MAX_PERSONEN} Personen anbieten."
    if first < earliest:
        return f"Der {first:%d.%m.%Y} liegt in der Vergangenheit."
    if last < first:
        return f"Die Abreise am {last:%d.%m.%Y} läge vor der Anreise am {first:%d.%m.%Y}."
    if (last - first).days > MAX_NAECHTE:
        return f"Reisen über mehr als {MAX_NAECHTE} Nächte bieten wir leider nicht an."
    return None


def _with_rooms(findings: Findings, bisher: Anfrage) -> Findings:
    count, rooms = findings.get("personen"), findings.get("einzelzimmer")
    personen = count.value[0] if isinstance(count, Found) else None if count else bisher.personen
    most = personen or _MAX_PERSONEN
    if not isinstance(rooms, Found):
        if not isinstance(count, Found):
            return {}
        rooms = Found(bisher.einzelzimmer, count.hits)
        if most > bisher.einzelzimmer == bisher.personen:
            # Everyone had a single room, so the newcomers may want one too.
            return {"einzelzimmer": against(rooms, [replace(rooms, value=most)])}
        if rooms.value <= most:
            return {}
    rivals = tuple(replace(rival, value=min(rival.value, most)) for rival in rooms.rivals)
    capped = Found(min(rooms.value, most), rooms.hits, rivals)
    return {"einzelzimmer": unsure(capped) if rooms.value > most else capped}
