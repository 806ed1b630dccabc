"""How far a run has come. All of it is read from the trace, and nothing is estimated."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from orchestrator.desk.records import Run
from orchestrator.harness import Json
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
    events: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class Progress:
    steps: list[Step]
    plan: Plan | None
    """What has been read so far."""

    @property
    def current(self) -> Step | None:
        return next((step for step in self.steps if step.state == "running"), None)


def progress(run: Run, events: Sequence[Json], now: datetime) -> Progress:
    plan = _so_far(events)
    asks_back = bool(plan and plan.anfrage.fehlend)
    steps = {name: Step(_LABELS[name]) for name in _ahead(run, asks_back)}
    if run.status != "running":
        return Progress(list(steps.values()), plan)
    name, since = next(iter(steps)), None
    for event in events:
        begun = _begins(event, steps)
        if begun and (begun != name or since is None):
            moment = datetime.fromisoformat(event["at"])
            _spend(steps[name], "done", since, moment)
            name, since = begun, moment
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


def _begins(event: Json, steps: Container[str]) -> str | None:
    match event:
        case {"kind": "read"}:
            return next(name for name in ("ask", "match", "kalkulation") if name in steps)
        case _ if "ask" in steps:
            return None
        case {"kind": "plan"}:
            return "kalkulation"
        case {"kind": "request", "agent": "texter" | "pruefer" as agent}:
            return str(agent)
    return None


def _spend(step: Step, state: str, since: datetime | None, until: datetime) -> None:
    step.state = state
    if since:
        step.seconds = (step.seconds or 0) + max((until - since).total_seconds(), 0)


def _so_far(events: Sequence[Json]) -> Plan | None:
    for event in reversed(events):
        if event["kind"] in ("found", "plan"):
            return Plan.model_validate(event["plan"])
        if event["kind"] == "read":
            return Plan(anfrage=Anfrage.model_validate(event["anfrage"]))
    return None
