"""The readings among which a clerk settles a doubt."""

from dataclasses import dataclass
from datetime import date

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.german import gruppengroesse
from orchestrator.web.shown import text


@dataclass(frozen=True)
class Reading:
    werte: dict[str, object]
    zitat: str
    current: bool

    @property
    def label(self) -> str:
        match self.werte:
            case {"personen": int(least), "personen_bis": int(most)}:
                return gruppengroesse(least, most)
        texts = (text(value) for value in self.werte.values() if value is not None)
        return " bis ".join(dict.fromkeys(texts)) or "keine Angabe"


def readings(anfrage: Anfrage) -> dict[str, list[Reading]]:
    """For each field in doubt. What stands now comes first, even if no candidate names it."""
    stated = dict(anfrage) | dict(anfrage.wuensche)
    found = {}
    for feld, kandidaten in anfrage.pruefen.items():
        names = [*(name for each in kandidaten for name in each.werte), feld]
        now = {name: stated[name] for name in names}
        if feld == "personen":
            now["personen_bis"] = anfrage.personen_bis
        current, others = Reading(now, "", True), []
        for each in kandidaten:
            werte = {name: _value(name, value) for name, value in each.werte.items()}
            if werte.items() <= now.items():
                current = Reading(now, each.zitat, True)
            else:
                others.append(Reading(werte, each.zitat, False))
        found[feld] = [current, *others]
    return found


def _value(name: str, value: object) -> object:
    is_day = name in ("anreise", "abreise") and value
    return date.fromisoformat(str(value)) if is_day else value
