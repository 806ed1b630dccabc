"""The readings among which a clerk settles a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from orchestrator.trip.anfrage import Anfrage, Nachricht
from orchestrator.trip.german import angabe, gruppengroesse


@dataclass(frozen=True)
class Reading:
    werte: dict[str, object]
    zitat: str
    current: bool
    by_model: bool = False

    @property
    def label(self) -> str:
        match self.werte:
            case {"personen": int(least), "personen_bis": int(most)}:
                return gruppengroesse(least, most)
        texts = (angabe(value) for value in self.werte.values() if value is not None)
        return " bis ".join(dict.fromkeys(texts)) or "keine Angabe"


def readings(anfrage: Anfrage, nachrichten: Sequence[Nachricht] = ()) -> dict[str, list[Reading]]:
    """For each field in doubt. What stands now comes first, even if no candidate names it."""
    stated = dict(anfrage) | dict(anfrage.wuensche)
    found = {}
    for feld, kandidaten in anfrage.pruefen.items():
        names = [*(name for each in kandidaten for name in each.werte), feld]
        now = {name: stated[name] for name in names}
        if feld == "personen":
            now["personen_bis"] = anfrage.personen_bis
        belege = (each for each in anfrage.belege if each.feld == feld and nachrichten)
        words = (nachrichten[each.nachricht].text[each.start : each.end] for each in belege)
        current, others = Reading(now, next(words, ""), True), []
        for each in kandidaten:
            werte = {name: _value(name, value) for name, value in each.werte.items()}
            if werte.items() <= now.items():
                current = Reading(now, each.zitat, True)
            else:
                others.append(Reading(werte, each.zitat, False, each.gefunden_von == "modell"))
        found[feld] = [current, *others]
    return found


def _value(name: str, value: object) -> object:
    is_day = name in ("anreise", "abreise") and value
    return date.fromisoformat(str(value)) if is_day else value
