"""The model's seat: what goes to a model, and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from orchestrator.harness.errors import Failure

Json = dict[str, Any]


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Request:
    """One round. It has tools or a response schema, never both."""

    agent: str
    messages: Sequence[Json]
    """In the chat-completions format: system, user, then calls, results and corrections."""
    tools: Sequence[ToolSpec] = ()
    tool_choice: str = "auto"
    """`auto`, `required`, or the name of the one tool to call."""
    response_schema: Json | None = None
    """Where each field is an `enum` with a question as its `description`, a back end may score the
    options of each instead of writing the answer."""
    text_schema: Json | None = None
    """A string's schema (`enum`, `pattern` or `maxLength`) that a reply in plain text should fit.

    It is advice for back ends that decode under a grammar. The agent checks the reply anyway.
    """
    fresh_for: float | None = None
    """Seconds until a result in it expires. After that it may not be sent again."""


@dataclass(frozen=True)
class ToolCall:
    """A model's proposal. The harness mints the id; `arguments` is None if they were unreadable."""

    name: str
    arguments: Json | None


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: Sequence[ToolCall] = ()
    input_tokens: int = 0
    output_tokens: int = 0
    confidence: Mapping[str, float] = field(default_factory=dict)
    """From 0 to 1 for each field of the answer, if the back end has scored its options."""


class Model(Protocol):
    @property
    def label(self) -> str:
        """Names the model to people, as in `rules` or `openai:gpt-5`."""

    @property
    def capable(self) -> bool:
        """Whether it is worth asking for more than a choice among options."""

    async def complete(self, request: Request) -> Reply | Failure:
        """Answer one request. A fault of the model or its endpoint is returned, not raised."""
