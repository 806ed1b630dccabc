"""All that a run's trace can hold."""

from collections.abc import Iterable
from dataclasses import dataclass

from orchestrator.harness import Json
from orchestrator.harness.events import Asked, Called, Ended, Event, Replied
from orchestrator.team.events import Agreed, Found, Planned, Read


@dataclass(frozen=True, kw_only=True)
class Moved(Event):
    """An approval has reached a state."""

    kind = "approval"
    action: str
    id: str
    position: str
    status: str
    created_by: str
    decided_by: str | None
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Sent(Called):
    """A call on behalf of an approval."""

    approval: str


_TYPES = {
    each.kind: each for each in (Asked, Replied, Called, Ended, Read, Found, Planned, Agreed, Moved)
}


def event_of(stored: Json) -> Event:
    return (Sent if "approval" in stored else _TYPES[stored["kind"]]).of(stored)


def events_of(stored: Iterable[Json]) -> list[Event]:
    return [event_of(each) for each in stored]
