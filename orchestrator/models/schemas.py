"""A response schema as an endpoint gets it: in words for the prompt, and strict if it can be."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from orchestrator.harness.model import Json

# What the strict modes of both OpenAI and Azure accept. The harness checks the rest anyway.
_OBJECT = {"type", "description", "properties", "required", "additionalProperties"}
_STRICT_KEYWORDS = _OBJECT | {"title", "enum", "items"}
_STRICT_DEPTH = 5
_STRICT_PROPERTIES = 100
_STRICT_VALUES = 500
_STRICT_CHARACTERS = 7500


def in_words(schema: Json) -> str:
    """A line for each property. Values that several of them share are listed once."""
    if not schema.get("properties") or schema.keys() - _OBJECT:
        return f"Antworte nur mit JSON nach diesem Schema: {_compact(schema)}"
    shapes = {name: _shape(each) for name, each in schema["properties"].items()}
    shared = [shape for shape, uses in Counter(shapes.values()).items() if uses > 1]
    lines = ["Antworte nur mit einem JSON-Objekt mit diesen Feldern.", *_said(schema)]
    lines += [f"Typ {number} ist {shape}" for number, shape in enumerate(shared, 1)]
    for name, shape in shapes.items():
        kind = f"Typ {shared.index(shape) + 1}" if shape in shared else shape
        optional = "" if name in schema.get("required", ()) else ", darf fehlen"
        field = f"- {_compact(name)} ({kind}{optional})"
        lines.append(": ".join([field, *_said(schema["properties"][name])]))
    return "\n".join(lines)


def is_strict(schema: Json) -> bool:
    """An endpoint refuses a request that claims `strict` for a schema that does not qualify."""
    parts = list(_parts(schema, 1))
    if schema.get("type") != "object" or not all(_qualifies(*each) for each in parts):
        return False
    names = [name for part, _ in parts for name in part.get("properties", ())]
    values = [str(value) for part, _ in parts for value in part.get("enum", ())]
    return (
        len(names) <= _STRICT_PROPERTIES
        and len(values) <= _STRICT_VALUES
        and sum(map(len, names + values)) <= _STRICT_CHARACTERS
    )


def _shape(schema: Json | bool) -> str:
    if isinstance(schema, bool):
        return _compact(schema)
    bare = {key: value for key, value in schema.items() if key != "description"}
    if bare.keys() - {"type"} == {"enum"}:
        return f"ein Wert aus {_compact(bare['enum'])}"
    return f"JSON nach dem Schema {_compact(bare)}"


def _said(schema: Json | bool) -> list[str]:
    """On one line, since a description may quote a customer, who must not add a field."""
    words = [] if isinstance(schema, bool) else schema.get("description", "").split()
    return [" ".join(words)] if words else []


def _parts(schema: Any, depth: int) -> Iterator[tuple[Any, int]]:
    yield schema, depth
    if isinstance(schema, dict):
        items = [schema["items"]] if "items" in schema else []
        for part in [*schema.get("properties", {}).values(), *items]:
            yield from _parts(part, depth + 1)


def _qualifies(part: Any, depth: int) -> bool:
    if not isinstance(part, dict) or part.keys() - _STRICT_KEYWORDS or depth > _STRICT_DEPTH:
        return False
    if part.get("type") == "object":
        required = set(part.get("required", ())) == set(part.get("properties", ()))
        return required and part.get("additionalProperties") is False
    if part.get("type") == "array":
        return "items" in part
    return part.get("type") in ("string", "number", "integer", "boolean")


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
