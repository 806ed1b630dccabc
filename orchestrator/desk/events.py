"""All that a run's trace can hold."""

from collections.abc import Iterable
from dataclasses import dataclass

from orchestrator.harness import Failure, Json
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


@dataclass(frozen=True, kw_only=True)
class LookedUp(Event):
    """The supplier's record was read, to settle an unknown outcome."""

    kind = "lookup"
    id: str
    """Of the approval."""
    uri: str
    raw: Json | None
    failure: Failure | None
    ms: int


@dataclass(frozen=True, kw_only=True)
class Refused(Event):
    """Someone decided an approval that was decided already, as a second click does."""

    kind = "refused"
    id: str
    by: str
    decision: str


_TYPES = {
    each.kind: each
    for each in (
        Asked,
        Replied,
        Called,
        Ended,
        Read,
        Found,
        Planned,
        Agreed,
        Moved,
        LookedUp,
        Refused,
    )
}


def raw_and_failure(answer: Json | Failure) -> tuple[Json | None, Failure | None]:
    """A server's answer as an event holds it."""
    return (None, answer) if isinstance(answer, Failure) else (answer, None)


def event_of(stored: Json) -> Event:
    return (Sent if "approval" in stored else _TYPES[stored["kind"]]).of(stored)


def events_of(stored: Iterable[Json]) -> list[Event]:
    return [event_of(each) for each in stored]
