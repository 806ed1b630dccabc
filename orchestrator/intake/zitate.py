"""From a model's quotes to open requests and doubts. A quote counts only if it is real."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count

from pydantic import BaseModel, Field, ValidationError

from orchestrator.intake.requests import passages
from orchestrator.trip.anfrage import Beleg, Kandidat, Nachricht
from orchestrator.trip.change import Change, Fields
from orchestrator.trip.checks import vetted
from orchestrator.trip.lesung import Lesung
from orchestrator.trip.plan import Anliegen, Plan

FELDER = ("ziel", "anreise", "abreise", "personen", "einzelzimmer", "bus")


@dataclass(frozen=True)
class Stelle:
    """`zitat` is `nachrichten[nachricht].text[start:end]`."""

    nachricht: int
    start: int
    end: int
    zitat: str

    def touches(self, other: "Stelle | Anliegen | Beleg") -> bool:
        return (
            self.nachricht == other.nachricht and self.start < other.end and other.start < self.end
        )


@dataclass(frozen=True)
class Abweichung:
    feld: str
    wert: str
    stelle: Stelle


class _Werte(BaseModel):
    ziel: str | None = None
    anreise: date | None = None
    abreise: date | None = None
    personen: int | None = Field(default=None, ge=1, le=1000)
    einzelzimmer: int | None = Field(default=None, ge=0, le=1000)
    bus: bool | None = None


def wert(feld: str, text: str) -> str | int | bool | None:
    """A model's text as the field's value, as JSON has it. None unless it is well-formed."""
    given = vetted(text) if feld == "ziel" else {"ja": "true", "nein": "false"}.get(text, text)
    try:
        value: str | int | None = _Werte.model_validate({feld: given}).model_dump(mode="json")[feld]
    except ValidationError:
        return None
    return value


def find(zitat: str, nachrichten: Sequence[Nachricht]) -> Stelle | None:
    """Where these words stand, however the lines are broken."""
    if not any(map(str.isalnum, zitat)):
        return None
    words = re.compile(r"\s+".join(map(re.escape, zitat.split())))
    found = ((index, words.search(each.text)) for index, each in enumerate(nachrichten))
    return next((Stelle(index, *hit.span(), hit[0]) for index, hit in found if hit), None)


def sentences(plan: Plan, nachrichten: Sequence[Nachricht], *, rest: bool = False) -> list[Stelle]:
    """With `rest`, only those that say more than the reader has taken from them."""
    return [
        Stelle(index, start, end, each.text[start:end])
        for index, each in enumerate(nachrichten)
        for start, end in passages(each, index, plan.anfrage, rest=rest)
    ]


def unexplained(plan: Plan, nachrichten: Sequence[Nachricht]) -> list[Stelle]:
    """The sentences in which code has found neither a fact nor a request."""
    found = sentences(plan, nachrichten, rest=True)
    known: list[Anliegen | Beleg] = [*plan.anliegen, *plan.anfrage.belege]
    return [each for each in found if not any(map(each.touches, known))]


def change(plan: Plan, uebersehen: Iterable[Stelle], abweichend: Iterable[Abweichung]) -> Change:
    """It only adds: no request is taken out, and no field is set."""
    known: list[Stelle | Anliegen] = [each for each in plan.anliegen if not each.position]
    numbers = count(plan.next_nr)
    anliegen: dict[int, Fields | None] = {}
    for stelle in uebersehen:
        if not any(map(stelle.touches, known)):
            known.append(stelle)
            anliegen[next(numbers)] = vars(stelle) | {"gefunden_von": "modell"}
    anfrage, pruefen = plan.anfrage.model_dump(mode="json"), {}
    for each in abweichend:
        feld, value = each.feld, wert(each.feld, each.wert)
        settled = plan.gesetzt_von.get(feld) == "sachbearbeitung" or feld in plan.anfrage.pruefen
        # To say nothing of a coach and to want none give the same offer.
        if not (settled or value is None or value == (anfrage[feld] or False)):
            zitat = each.stelle.zitat
            pruefen[feld] = (Kandidat(werte={feld: value}, zitat=zitat, gefunden_von="modell"),)
    if "anreise" in pruefen and "abreise" in pruefen:  # either day alone may make no trip at all
        (first,), (last,) = pruefen["anreise"], pruefen["abreise"]
        both = first.model_copy(update={"werte": first.werte | last.werte})
        pruefen["anreise"] = pruefen["abreise"] = (both,)
    return Change(von="modell", anliegen=anliegen, lesung=Lesung(pruefen=pruefen))
