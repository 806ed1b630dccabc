"""An agent is data: what it is told, what it may call, and what counts as an answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import cast

from orchestrator.harness.client import McpServer
from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json, Reply
from orchestrator.harness.state import Fact, State
from servers.common.levels import Level

_UNSAID = cast(Level, None)


@dataclass(frozen=True)
class Tool:
    """The orchestrator's own entry for a tool. What a server says of itself grants nothing."""

    name: str
    description: str
    parameters: Json | Callable[[State], Json | None]
    """The JSON schema of what the model may pass. None takes the tool off this round's list."""
    server: McpServer | None = None
    """Only an A2 tool may lack one, since the loop never sends those."""
    level: Level = _UNSAID
    """A0 unless said. Only if A0 is said does a tool run that its server marks as changing."""
    bind: Callable[[Json, State], Json] = lambda arguments, _: arguments
    """Turns the model's arguments into the server's."""
    project: Callable[[Json, Json, State], Iterable[Fact | Failure]] = lambda result, *_: [
        Fact(result)
    ]
    """Splits a result, given what was sent, into facts to show and parts to withhold."""
    perishable: bool = False
    """Whether each fact must carry its source's timestamp."""
    _assumed: bool = field(default=False, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if self.level is _UNSAID:
            vars(self).update(level=Level.A0, _assumed=True)


@dataclass(frozen=True)
class Agent:
    name: str
    prompt: str
    tools: Sequence[Tool] = ()
    steer: Callable[[State], str | None] = lambda _: "auto"
    """The next round's tool choice: `auto`, `required` or a tool's name. None means done."""
    check: Callable[[Reply, State], Failure | None] = lambda *_: None
    """Objects to a reply before it takes effect. The model is told why, and it is one error."""
    response_schema: Json | None = None
    """For an agent without tools: the JSON schema that its answer must fit."""
    text_schema: Callable[[State], Json | None] = lambda _: None
    """See `Request.text_schema`."""
    examples: Sequence[tuple[str, str]] = ()
    """Questions with their answers. They stand before the task, as turns of their own."""


def closed(**properties: Json) -> Json:
    """The JSON schema of an object with exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def one_of(options: Iterable[str]) -> Json:
    """The JSON schema of a choice among strings."""
    return {"type": "string", "enum": list(options)}
