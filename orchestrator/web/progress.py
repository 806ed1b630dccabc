"""How far a run has come. All of it is read from the trace, and nothing is estimated."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from orchestrator.desk.events import events_of
from orchestrator.desk.records import Run
from orchestrator.harness import Json
from orchestrator.harness.events import Asked, Event
from orchestrator.team.events import Found, Planned, Read
from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.plan import Plan

_LABELS = {
    "read": "Anfrage lesen",
    "match": "Anliegen zuordnen",
    "kalkulation": "Angebote abfragen und rechnen",
    "texter": "Brief formulieren",
    "pruefer": "Entwurf prüfen",
    "ask": "Rückfrage vorbereiten",
}


@dataclass
class Step:
    label: str
    state: str = "waiting"
    """Or `running`, or `done`."""
    seconds: float | None = None
    """None if the trace does not say when it began."""
    events: list[Event] = field(default_factory=list)


@dataclass(frozen=True)
class Progress:
    steps: list[Step]
    plan: Plan | None
    """What has been read so far."""

    @property
    def current(self) -> Step | None:
        return next((step for step in self.steps if step.state == "running"), None)


def progress(run: Run, stored: Sequence[Json], now: datetime) -> Progress:
    events = events_of(stored)
    plan = _so_far(events)
    asks_back = bool(plan and plan.anfrage.fehlend)
    steps = {name: Step(_LABELS[name]) for name in _ahead(run, asks_back)}
    if run.status != "running":
        return Progress(list(steps.values()), plan)
    name, since = next(iter(steps)), None
    for event in events:
        begun = _begins(event, steps)
        if begun and (begun != name or since is None):
            _spend(steps[name], "done", since, event.at)
            name, since = begun, event.at
        steps.setdefault(name, Step(_LABELS[name])).events.append(event)
    _spend(steps[name], "running", since, now)
    # After an objection the texter writes again, and the check is still to come.
    for later in list(steps.values())[list(steps).index(name) + 1 :]:
        later.state = "waiting"
    return Progress(list(steps.values()), plan)


def _ahead(run: Run, asks_back: bool) -> list[str]:
    """The steps that are certain. A letter that has its prose is seldom worded again."""
    if asks_back:
        return ["read", "ask"]
    if run.auftrag.ohne_modell:
        return ["kalkulation"]
    return ["read", "match", "kalkulation", *([] if run.plan.wortlaut else ["texter", "pruefer"])]


def _begins(event: Event, steps: Container[str]) -> str | None:
    match event:
        case Read():
            return next(name for name in ("ask", "match", "kalkulation") if name in steps)
        case _ if "ask" in steps:
            return None
        case Planned():
            return "kalkulation"
        case Asked(agent="texter" | "pruefer"):
            return event.agent
    return None


def _spend(step: Step, state: str, since: datetime | None, until: datetime) -> None:
    step.state = state
    if since:
        step.seconds = (step.seconds or 0) + max((until - since).total_seconds(), 0)


def _so_far(events: Sequence[Event]) -> Plan | None:
    for event in reversed(events):
        if isinstance(event, Found | Planned):
            return Plan.model_validate(event.plan)
        if isinstance(event, Read):
            return Plan(anfrage=Anfrage.model_validate(event.anfrage))
    return None
