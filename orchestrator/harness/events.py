"""What a trace records, as types. Each is stored as one flat JSON object with its `kind`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal, Self, TypeVar

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json, ToolCall, ToolSpec
from servers.common.errors import ErrorClass

Ending = Literal["answered", "done", "aborted", "capped"]


@dataclass(frozen=True)
class Event:
    """A field that is added later needs a default, so that older traces stay readable."""

    kind: ClassVar[str]
    at: datetime

    def stored(self) -> Json:
        stored: Json = {"kind": self.kind}
        for name, value in vars(self).items():
            if name == "failure":
                stored |= _flat(value)
            else:
                stored[name] = _WRITE[name](value) if name in _WRITE else value
        return stored

    @classmethod
    def of(cls, stored: Json) -> Self:
        stored = stored | {"failure": _failure(stored)}
        names = (name for name in cls.__dataclass_fields__ if name in stored and name != "kind")
        return cls(**{n: _READ[n](stored[n]) if n in _READ else stored[n] for n in names})


@dataclass(frozen=True, kw_only=True)
class Asked(Event):
    """A round begins."""

    kind = "request"
    agent: str
    round: int
    model: str
    messages: Sequence[Json]
    tools: Sequence[ToolSpec]
    tool_choice: str | None
    response_schema: Json | None
    oldest_fact: datetime | None
    examples: int = 0


@dataclass(frozen=True, kw_only=True)
class Replied(Event):
    kind = "reply"
    agent: str
    round: int
    text: str
    calls: Sequence[ToolCall]
    input_tokens: int
    output_tokens: int
    confidence: Mapping[str, float] = field(default_factory=dict)
    failure: Failure | None
    ms: int


@dataclass(frozen=True, kw_only=True)
class Called(Event):
    kind = "call"
    agent: str
    tool: str
    round: int = 0
    chosen_by: str
    arguments: Json
    sent: Json | None
    proposed: bool = False
    raw: Json | None
    seen: Json | None = None
    withheld: Sequence[Failure] = ()
    failure: Failure | None
    attempts: int
    ms: int
    errors: int = 0
    """Of this agent in a row, with this call."""


@dataclass(frozen=True, kw_only=True)
class Ended(Event):
    kind = "end"
    agent: str
    ending: Ending


_E = TypeVar("_E", bound=Event)


def pick(stored: Iterable[Json], *types: type[_E]) -> list[_E]:
    """The events of these types, in their order."""
    by_kind = {each.kind: each for each in types}
    return [by_kind[each["kind"]].of(each) for each in stored if each["kind"] in by_kind]


def failures(stored: Iterable[Json]) -> list[Failure]:
    """Of replies and calls, in their order."""
    return [failure for each in stored if (failure := _failure(each))]


def _flat(failure: Failure | None) -> Json:
    return {"error": failure and failure.error.value, "reason": failure and failure.reason}


def _failure(flat: Json) -> Failure | None:
    return Failure(ErrorClass(flat["error"]), flat["reason"]) if flat.get("error") else None


_WRITE: dict[str, Callable[[Any], object]] = {
    "at": datetime.isoformat,
    "oldest_fact": lambda moment: moment and moment.isoformat(),
    "tools": lambda tools: [vars(tool) for tool in tools],
    "calls": lambda calls: [vars(call) for call in calls],
    "withheld": lambda failures: [_flat(failure) for failure in failures],
}
_READ: dict[str, Callable[[Any], Any]] = {
    "at": datetime.fromisoformat,
    "oldest_fact": lambda text: text and datetime.fromisoformat(text),
    "tools": lambda tools: [ToolSpec(**tool) for tool in tools],
    "calls": lambda calls: [ToolCall(**call) for call in calls],
    "withheld": lambda failures: [_failure(failure) for failure in failures],
}
