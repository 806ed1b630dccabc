"""A request as plain turns, since not every chat template renders tools."""

import json

from orchestrator.harness.model import Json, Request
from orchestrator.models.local.grammar import callable_tools, to_json


def turns_for(request: Request) -> list[dict[str, str]]:
    """What changes from round to round comes last, so that the rest stays in the cache."""
    turns: list[dict[str, str]] = []
    for role, content in [*map(_turn, request.messages), ("user", _options(request))]:
        if not content:
            continue
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += f"\n{content}"
        else:
            turns.append({"role": role, "content": content})
    return turns


def _turn(message: Json) -> tuple[str, str]:
    if calls := message.get("tool_calls"):
        functions = [call["function"] for call in calls]
        return "assistant", to_json(
            [{"name": f["name"], "arguments": json.loads(f["arguments"])} for f in functions]
        )
    role = "user" if message["role"] == "tool" else message["role"]
    return role, message.get("content") or ""


def _options(request: Request) -> str:
    lines = [
        f"{tool.name}({_fields(tool.parameters)}): {tool.description}"
        for tool in callable_tools(request)
    ]
    return "\n".join(["\nWerkzeuge:", *lines]) if lines else ""


def _fields(schema: Json) -> str:
    return ", ".join(
        f"{key}: {'|'.join(map(str, field['enum']))}" if "enum" in field else key
        for key, field in schema.get("properties", {}).items()
    )
