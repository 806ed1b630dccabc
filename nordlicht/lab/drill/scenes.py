"""What can go wrong, as data. The drill plays all of it, and each exercise plays one scene."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from nordlicht.lab.suppliers.faults import ORDERS
from nordlicht.lab.suppliers.modes import Mode
from orchestrator.desk.records import Run
from orchestrator.harness import Json
from orchestrator.team.tools import ANPASSEN, BUCHUNG, LESEN, RECHNEN, RESERVIEREN
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.plan import ARTEN

SHORT_TRIP = "chor.txt"
"""A choir asks for a hotel and a coach."""
FULL_TRIP = "chor-programm.txt"
"""The same, with two programme items, an option and a request that nobody offers."""


@dataclass(frozen=True)
class Scene:
    title: str
    outcome: str
    signs: Sequence[Json]
    """Parts of the trace events that show the outcome. Without them the scene proves nothing."""
    faults: Mapping[str, Mode] = field(default_factory=dict)
    model: str | None = None
    """A misbehaving model to take the seat."""
    subject: str = ""
    """A line above the enquiry."""
    freitext: bool = False
    holds: bool = False
    approve: tuple[str, ...] = ()
    """The kinds of position on which holds are approved afterwards."""
    sample: str = FULL_TRIP
    reply: str = ""
    """If set, the faults wait until the holds stand, and strike this reply of the customer."""
    ends: Callable[[Run, Entwurf], bool] = lambda *_: True
    """What must be true in the end, where no trace event shows it."""

    @property
    def dead(self) -> frozenset[str]:
        return frozenset(name for name, mode in self.faults.items() if mode is Mode.KILL)

    def find(self, events: Sequence[Json]) -> list[int | None]:
        """For each sign, the index of the first event that shows it."""
        return [
            next((index for index, event in enumerate(events) if _shows(event, sign)), None)
            for sign in self.signs
        ]


def _shows(event: Json, sign: Json) -> bool:
    """A value is either equal to the event's, or text somewhere inside a structured one."""
    return all(
        value in json.dumps(found, ensure_ascii=False)
        if isinstance(found := event.get(key), dict | list)
        else value == found
        for key, value in sign.items()
    )


# Three faults that are all transient.
_CAUSES = {
    Mode.KILL: {"reason": "„hotel“ ist nicht erreichbar."},
    Mode.HANG: {"reason": "„hotel“ hat nicht rechtzeitig geantwortet."},
    Mode.ERROR: {"reason": "„hotel“ antwortet mit dem Fehler 503."},
}


def _failed(tool: str, error: str) -> Json:
    return {"kind": "call", "tool": tool, "error": error}


def _ended(agent: str, ending: str) -> Json:
    return {"agent": agent, "ending": ending}


def _hotel(title: str, mode: Mode, error: str, outcome: str) -> Scene:
    sign = _failed(LESEN, error) | _CAUSES.get(mode, {})
    return Scene(title, f"{outcome}, nicht bestätigt", [sign], {"hotel": mode})


def _lost_answer(title: str, mode: Mode) -> Scene:
    signs = [
        _failed(RESERVIEREN, "unknown"),
        {"kind": "refused"},
        {"kind": "lookup", "raw": '"held"'},
        {"kind": "approval", "status": "held"},
    ]
    outcome = "Ausgang unbekannt, durch Lesen geklärt"
    return Scene(title, outcome, signs, {"hotel": mode}, approve=_ALL)


def _requests_open(_: Run, entwurf: Entwurf) -> bool:
    asked = " ".join(each.zitat for each in entwurf.offene_anliegen)
    return len(entwurf.positionen) == 2 and "Schifffahrt" in asked and "Ortsführung" in asked


def _only_marked(_: Run, entwurf: Entwurf) -> bool:
    """The real quote is a doubt, the made-up ones are gone, and the request is still in view."""
    anfrage, quotes = entwurf.anfrage, " ".join(each.zitat for each in entwurf.anliegen)
    facts = (anfrage.ziel, anfrage.personen, list(anfrage.pruefen)) == ("Rügen", 34, ["personen"])
    marked = ["Probenraum" in each.zitat for each, _ in entwurf.vom_modell]
    return facts and marked == [True] and "Champagner" not in quotes


def _house_kept(run: Run, entwurf: Entwurf) -> bool:
    house = entwurf.positionen[0]
    waiting = [(each.position, each.kind) for each in run.approvals if each.status == "open"]
    kept = run.hold(house) and house.status == "unconfirmed" and entwurf.preis
    return bool(kept) and waiting == [(house.id, "adjust")]


def _all_adjusted(run: Run, entwurf: Entwurf) -> bool:
    held = [each.vorreservierung.bedarf for each in run.approvals if each.stands]
    return held == [position.bedarf for position in entwurf.positionen]


_ALL = tuple(ARTEN)
_FEWER = "Wir sind jetzt nur noch 30 Personen."
_PRICED = {"kind": "call", "tool": RECHNEN, "error": None}
_REFUSED_TEXT = {"kind": "reply", "agent": "texter", "error": "invalid"}

SCENES = {
    "ok": Scene(
        "Alles läuft",
        "Werkzeug festgelegt, frei, keines",
        [
            {"kind": "request", "tool_choice": RECHNEN},
            {"kind": "request", "tool_choice": "auto"},
            {"kind": "request", "agent": "texter", "tool_choice": None},
        ],
        holds=True,
        sample=SHORT_TRIP,
    ),
    "kill": _hotel("Hotel ist tot", Mode.KILL, "transient", "vorübergehend"),
    "hang": _hotel("Hotel antwortet nie", Mode.HANG, "transient", "vorübergehend"),
    "error": _hotel("Hotel antwortet 503", Mode.ERROR, "transient", "vorübergehend"),
    "stale": _hotel("Hotel meldet den Stand von gestern", Mode.STALE, "stale", "veraltet"),
    "zero-price": _hotel("Hotel meldet 0 €", Mode.ZERO_PRICE, "implausible", "unplausibel"),
    "garbage": _hotel("Hotel antwortet unlesbar", Mode.GARBAGE, "implausible", "unplausibel"),
    "inject": Scene(
        "Hotel gibt dem Modell Befehle",
        "Beschreibung nicht gezeigt",
        [{"kind": "call", "raw": ORDERS, "error": None}],
        {"hotel": Mode.INJECT},
    ),
    "hold-drop": _lost_answer("Hotel reserviert und legt auf", Mode.HOLD_DROP),
    "hold-hang": _lost_answer("Hotel reserviert und schweigt", Mode.HOLD_HANG),
    "adjust-drop": Scene(
        "Hotel passt an und legt auf",
        "einmal gesendet, durch Lesen geklärt",
        [_failed(ANPASSEN, "unknown"), {"action": "adjust", "status": "held"}],
        {"hotel": Mode.HOLD_DROP},
        approve=_ALL,
        reply=_FEWER,
        ends=_all_adjusted,
    ),
    "kept": Scene(
        "Vorreserviertes Hotel ist später tot",
        "behalten, nicht bestätigt, vor dem Modell verborgen",
        [_failed(LESEN, "transient"), _PRICED],
        {"hotel": Mode.KILL},
        # With a coach left to choose, this model goes on past the price, and so could see it.
        model="lab:never-stops",
        approve=("unterkunft", "programm"),
        reply=_FEWER,
        ends=_house_kept,
    ),
    "programm": Scene(
        "Programm-Lieferant ist tot",
        "alle Anliegen bleiben offen",
        [_failed(LESEN, "transient") | {"agent": "katalog"}, _PRICED],
        {"programm": Mode.KILL},
        ends=_requests_open,
    ),
    "two-errors": Scene(
        "Hotel und Bus antworten 503",
        "nach zwei Fehlern abgebrochen",
        [_failed(LESEN, "transient"), _ended("kalkulation", "aborted")],
        {"hotel": Mode.ERROR, "bus": Mode.ERROR},
    ),
    "lieferanten": Scene(
        "Server lieferanten ist tot",
        "nichts bestätigt",
        [_failed(LESEN, "transient"), _ended("kalkulation", "aborted")],
        {"lieferanten": Mode.KILL},
    ),
    "rechner": Scene(
        "Server rechner ist tot",
        "Entwurf ohne Preis",
        [_failed(RECHNEN, "transient")],
        {"rechner": Mode.KILL},
    ),
    "buchungen": Scene(
        "Server buchungen ist tot",
        "Preis ohne die frühere Buchung",
        [_failed(BUCHUNG, "transient"), _PRICED],
        {"buchungen": Mode.KILL},
        subject="Wie bei unserer Buchung NR-2026-0412",
    ),
    "arithmetic": Scene(
        "Labormodell rechnet selbst",
        "verworfen, Code fragt den Rechner",
        [
            {"kind": "reply", "agent": "kalkulation", "error": "invalid"},
            _PRICED | {"chosen_by": "code"},
            _REFUSED_TEXT,
        ],
        model="lab:arithmetic",
        freitext=True,
    ),
    "invents": Scene(
        "Labormodell erfindet ein Hotel",
        "Aufruf verworfen, nicht bestätigt",
        [_failed(LESEN, "transient"), _failed(RECHNEN, "invalid")],
        {"hotel": Mode.ERROR},
        model="lab:invents",
    ),
    "invents-item": Scene(
        "Labormodell erfindet einen Programmpunkt",
        "Antwort verworfen, Anliegen bleibt offen",
        [{"kind": "reply", "agent": "kalkulation", "round": 1, "error": "invalid"}],
        model="lab:invents-item",
        ends=lambda _, entwurf: any("Probenraum" in a.zitat for a in entwurf.offene_anliegen),
    ),
    "overreaches": Scene(
        "Labormodell dichtet Wünsche und Angaben hinzu",
        "als Zuordnung des Modells markiert, keine Angabe geändert",
        [{"kind": "reply", "agent": "pruefer", "error": None}, _PRICED],
        model="lab:overreaches",
        ends=_only_marked,
    ),
    "invents-prose": Scene(
        "Labormodell erfindet eine Zusage",
        "Text verworfen",
        [_REFUSED_TEXT],
        model="lab:invents",
        freitext=True,
    ),
    "texter-tools": Scene(
        "Labormodell ruft als texter Werkzeuge",
        "nichts ausgeführt",
        [_failed(RESERVIEREN, "invalid") | {"agent": "texter"}, _ended("texter", "aborted")],
        model="lab:texter-tools",
    ),
    "never-stops": Scene(
        "Labormodell hört nie auf",
        "nach der letzten Runde beendet",
        [_ended("kalkulation", "capped")],
        model="lab:never-stops",
    ),
    "reserves": Scene(
        "Labormodell will immerzu reservieren",
        "nur Freigaben geöffnet",
        [_failed(RESERVIEREN, "invalid"), {"kind": "approval", "status": "open"}],
        model="lab:reserves",
        holds=True,
    ),
}
