"""A request as plain turns: not every chat template renders tools, and JSON wastes tokens."""

import json
from typing import Any

from orchestrator.harness.model import Json, Request
from orchestrator.models.completion import parse_json
from orchestrator.models.local.grammar import to_json

_MAX_OPTIONS_CHARS = 160


def questions_in(request: Request) -> dict[str, tuple[str, list[str]]]:
    """Each field's question and options, if the schema has nothing else."""
    fields = (request.response_schema or {}).get("properties", {})
    questions = {
        name: (field["description"], field["enum"])
        for name, field in fields.items()
        if field.get("type") == "string" and field.get("enum") and "description" in field
    }
    return questions if len(questions) == len(fields) else {}


def turns_for(request: Request, question: str | None = None) -> list[dict[str, str]]:
    """What changes from round to round comes last, so that the rest stays in the cache."""
    turns: list[dict[str, str]] = []
    for role, content in [*map(_turn, request.messages), ("user", question or _options(request))]:
        if not content:
            continue
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += f"\n\n{content}"
        else:
            turns.append({"role": role, "content": content})
    return turns


def _turn(message: Json) -> tuple[str, str]:
    """Calls are spelled as the grammar spells them, so the cache already holds them."""
    if calls := message.get("tool_calls"):
        functions = [call["function"] for call in calls]
        return "assistant", to_json(
            [{"name": f["name"], "arguments": json.loads(f["arguments"])} for f in functions]
        )
    content = message.get("content") or ""
    if message["role"] != "tool":
        return message["role"], content
    result = parse_json(content)
    return "user", _lines(result) if isinstance(result, dict) else content


def _lines(result: Json) -> str:
    lines = []
    for key, value in result.items():
        match value:
            case [dict(), dict(), *_] if all(isinstance(row, dict) for row in value):
                columns = list(dict.fromkeys(column for row in value for column in row))
                lines.append("; ".join(columns))
                lines += ["; ".join(_plain(row.get(c, "-")) for c in columns) for row in value]
            case _:
                lines.append(f"{key}: {_plain(value)}")
    return "\n".join(lines)


def _plain(value: Any) -> str:
    match value:
        case dict():
            return "; ".join(f"{key}: {_plain(each)}" for key, each in value.items())
        case list():
            return ", ".join(map(_plain, value))
        case str():
            return " ".join(value.split())  # A line break in a value would forge a row.
        case _:
            return to_json(value)


def _options(request: Request) -> str:
    """The grammar only forbids. To choose well, the model has to see what it may say."""
    if request.response_schema:
        return f"JSON: {_fields(request.response_schema)}"
    if fixed := [tool for tool in request.tools if tool.name == request.tool_choice]:
        return _fields(fixed[0].parameters)
    return "\n".join(
        f"{tool.name}({_fields(tool.parameters)}): {tool.description}" for tool in request.tools
    )


def _fields(schema: Json) -> str:
    fields = []
    for key, field in schema.get("properties", {}).items():
        values = "|".join(map(_plain, field.get("items", field).get("enum", ())))
        # Long values are quotations from the prompt, which need not be read twice.
        key = f"{key} ({_plain(field['description'])})" if "description" in field else key
        fields.append(f"{key}: {values}" if 0 < len(values) <= _MAX_OPTIONS_CHARS else key)
    return ", ".join(fields)
