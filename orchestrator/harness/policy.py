"""Who chooses the tool: what a round offers, and what the model may make of it (2.6-02)."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from jsonschema import Draft202012Validator

from orchestrator.harness.agent import Agent
from orchestrator.harness.errors import Failure, invalid
from orchestrator.harness.limits import Limits
from orchestrator.harness.model import Json, Reply, Request, ToolCall, ToolSpec
from orchestrator.harness.state import State

_MAX_CHARACTERS = 20_000
_MAX_SCORES = 200


def offer(agent: Agent, state: State, choice: str) -> list[ToolSpec]:
    """The agent's own tools that have a schema now. A fixed tool is offered alone."""
    return [
        ToolSpec(tool.name, tool.description, schema)
        for tool in agent.tools
        if choice in ("auto", "required", tool.name)
        if (schema := tool.parameters(state) if callable(tool.parameters) else tool.parameters)
    ]


def tidy(reply: Reply, offered: Sequence[ToolSpec], limits: Limits) -> Reply:
    """The reply within bounds, and with nothing that JSON cannot hold.

    A valid call that is repeated runs once. An invalid one is an error each time.
    """
    calls: list[ToolCall] = []
    for given in reply.calls:
        call = ToolCall(_text(given.name, 64), given.arguments if _fits(given.arguments) else None)
        if call not in calls or refuse_call(call, offered):
            calls.append(call)
        if len(calls) == limits.calls_per_reply:
            break
    confidence = {
        _text(str(name), 64): score if isinstance(score, float) and 0 <= score <= 1 else 0.0
        for name, score in islice(reply.confidence.items(), _MAX_SCORES)
    }
    text = _text(reply.text, _MAX_CHARACTERS)
    return replace(reply, text=text, calls=tuple(calls), confidence=confidence)


def refuse_reply(reply: Reply, request: Request) -> Failure | None:
    """Endpoints ignore `tool_choice` and `response_format`, so both are enforced here."""
    if reply.calls:
        return None
    if request.tool_choice != "auto":
        return invalid(f"Rufe jetzt {' oder '.join(tool.name for tool in request.tools)} auf.")
    if request.response_schema is None:
        return None
    try:
        return _misfit(json.loads(reply.text), request.response_schema)
    except (ValueError, RecursionError):
        return invalid("Antworte nur mit JSON nach dem Schema.")


def refuse_call(call: ToolCall, offered: Sequence[ToolSpec]) -> Failure | None:
    """A tool that was not offered is not executed, whatever any server has."""
    schema = next((tool.parameters for tool in offered if tool.name == call.name), None)
    if schema is None:
        names = ", ".join(tool.name for tool in offered) or "keines"
        return invalid(f"Dieses Werkzeug steht nicht zur Wahl. Erlaubt: {names}.")
    if call.arguments is None:
        return invalid("Die Argumente sind kein lesbares JSON-Objekt.")
    return _misfit(call.arguments, schema)


def _misfit(value: object, schema: Json) -> Failure | None:
    # The correction quotes no value: it stays in the history, and an id in it could expire.
    error = next(Draft202012Validator(schema).iter_errors(value), None)
    if error is None:
        return None
    if error.path:
        return invalid(f"Der Wert für „{error.path[0]}“ ist nach dem Schema nicht erlaubt.")
    return invalid(f"Erwartet werden genau diese Felder: {', '.join(schema.get('required', ()))}.")


def _text(text: str, limit: int) -> str:
    return text[:limit].encode(errors="replace").decode().replace("\x00", "")


def _fits(arguments: Json | None) -> bool:
    try:
        written = json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, TypeError, RecursionError):
        return False
    nesting = written.count(b"[") + written.count(b"{")
    return isinstance(arguments, dict) and len(written) <= _MAX_CHARACTERS and nesting < 100
