"""The grammar of one round, in llguidance's Lark dialect.

Whitespace and key order are fixed, so that the model is asked only where it has a choice.
Every repetition is bounded, so that any weights come to an end.
"""

import json
from collections.abc import Sequence

from orchestrator.harness.model import Json, Request, ToolSpec

_MAX_CHARS = 400
_MAX_ITEMS = 8
_MAX_DISTINCT = 64  # A rule's parameter has this many bits.
_MAX_NUMBER = 10**9


def grammar_for(request: Request) -> str:
    """Calls are a JSON list of `name` and `arguments`; text beside tools never starts with `[`."""
    rules = _Rules()
    if request.response_schema:
        return rules.start(rules.value(request.response_schema))
    options = []
    free = request.tool_choice in ("auto", "required")
    if tools := [tool for tool in request.tools if free or tool.name == request.tool_choice]:
        calls = [call for tool in tools for call in rules.calls(tool)]
        options.append(rules.distinct(calls, 1, _MAX_ITEMS if free else 1))
    if not tools or request.tool_choice == "auto":
        options.append(rules.text(request.text_schema or {}, beside_calls=bool(tools)))
    return rules.start(" | ".join(options))


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class _Rules:
    """Each method returns an expression, and keeps the rules that it refers to."""

    def __init__(self) -> None:
        self._rules: list[str] = []

    def start(self, expression: str) -> str:
        return "\n".join([f"start: {expression}", *self._rules])

    def calls(self, tool: ToolSpec) -> list[str]:
        """The calls that one reply may hold: one, or one for each value of a lone enum."""
        head = to_json(f'{{"name": {to_json(tool.name)}, "arguments": ')
        match list(tool.parameters.get("properties", {}).items()):
            case [(key, {"enum": values})] if len(values) <= _MAX_ITEMS:
                arguments = [to_json(to_json({key: value})) for value in values]
            case _:
                arguments = [self.value(tool.parameters)]
        return [f'{head} {argument} "}}"' for argument in arguments]

    def value(self, schema: Json) -> str:
        match schema:
            case {"enum": values}:
                return _one_of([to_json(value) for value in values])
            case {"type": "object"}:
                fields = [
                    f"{to_json(to_json(key) + ': ')} {self.value(field)}"
                    for key, field in schema.get("properties", {}).items()
                ]
                return '"{" ' + ' ", " '.join(fields) + ' "}"'
            case {"type": "array", "items": items}:
                return self._array(items, schema.get("minItems", 0), schema.get("maxItems"))
            case {"type": "string"}:
                schema = {"maxLength": _MAX_CHARS, **schema}
            case {"type": "integer" | "number"}:
                step = {"multipleOf": 0.01} if schema["type"] == "number" else {}
                schema = {"minimum": -_MAX_NUMBER, "maximum": _MAX_NUMBER, **step, **schema}
        name = f"value{len(self._rules)}"
        compact = {**schema, "x-guidance": {"whitespace_flexible": False}}
        self._rules.append(f"{name}: %json {to_json(compact)}")
        return name

    def distinct(self, items: Sequence[str], least: int, most: int) -> str:
        """A list in any order, with no item twice: small models repeat themselves if they may."""
        name = f"list{len(self._rules)}"
        picks = [
            f"{item} {name}_rest::set_bit({bit}) %if bit_clear({bit})"
            for bit, item in enumerate(items)
        ]
        self._rules += [
            f"{name}::_ : " + "\n | ".join(picks),
            f'{name}_rest::_ : "]" %if bit_count_ge(_, {least})\n'
            f' | ", " {name}::_ %if bit_count_lt(_, {min(most, len(items))})',
        ]
        return f'"[" {name}::0x0' if least else f'("[" ("]" | {name}::0x0))'

    def text(self, schema: Json, *, beside_calls: bool) -> str:
        if "enum" in schema:
            return _one_of(schema["enum"])
        first = r"[^\s\[]" if beside_calls else r"\S"
        terms = [f"/{first}(?s:.){{0,{schema.get('maxLength', _MAX_CHARS) - 1}}}/"]
        if pattern := schema.get("pattern"):
            pattern = pattern.removeprefix("^").removesuffix("$").replace("\n", r"\n")
            terms.append("/" + pattern.replace(r"\/", "/").replace("/", r"\/") + "/")
        self._rules.append("TEXT: " + " & ".join(terms))
        return "TEXT"

    def _array(self, items: Json, least: int, most: int | None) -> str:
        most = max(least, _MAX_ITEMS) if most is None else most
        if most == 0 or items.get("enum") == []:
            return '"[]"'
        if "enum" in items and len(items["enum"]) <= _MAX_DISTINCT:
            return self.distinct([to_json(to_json(v)) for v in items["enum"]], least, most)
        item = self.value(items)
        rest = f'(", " {item}){{{max(least - 1, 0)},{most - 1}}}' if most > 1 else ""
        return f'"[" ({item} {rest}){"" if least else "?"} "]"'


def _one_of(texts: Sequence[str]) -> str:
    return "(" + " | ".join(map(to_json, texts)) + ")"
