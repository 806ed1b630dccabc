"""Reads a chat completion as endpoints really send it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator

from orchestrator.harness.errors import Failure, invalid
from orchestrator.harness.model import Json, Reply, Request, ToolCall

_FENCE = re.compile(r"```(?:json)?(.*?)```", re.DOTALL)
_THOUGHT = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_CONTROL_TOKEN = re.compile(r"<\|\w*\|>")
CUT_OFF = invalid(
    "Die Antwort wurde am Limit (NORDLICHT_REPLY_TOKENS) abgeschnitten. Antworte kürzer."
)
THOUGHT_TOO_LONG = invalid(
    "Das Nachdenken hat das Limit (NORDLICHT_REPLY_TOKENS) aufgebraucht. Antworte kürzer."
)


@dataclass(frozen=True)
class Completion:
    result: Reply | Failure
    reasoned: bool
    signed: Sequence[tuple[ToolCall, str]] = ()
    """The calls with their thought signatures, which may be empty."""


def read_completion(body: Json, request: Request) -> Completion:
    """Raises `LookupError`, `TypeError` or `AttributeError` if `body` is no chat completion."""
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice["message"]
    content = _text(message.get("content"))
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    tokens = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    reasoned = bool(reasoning or "think>" in content) or _hides_reasoning(usage, sum(tokens))
    given = message.get("tool_calls") or ()
    if choice.get("finish_reason") == "length":
        # Tokens that were spent on nothing visible went into reasoning.
        reasoned = reasoned or not (content or given)
        return Completion(THOUGHT_TOO_LONG if reasoned else CUT_OFF, reasoned)
    passages = _spoken(content)
    text = "".join(passages).strip()
    signed = [(_call(each.get("function", each)), _signature(each)) for each in given]
    calls = [call for call, _ in signed]
    if request.tools and not calls and (calls := _written_calls(passages, request)):
        text = ""
    if request.response_schema and not calls:
        text = _answer(passages) if text else _misplaced(reasoning, request.response_schema)
    if not text and not calls:
        return Completion(invalid("Die Antwort war leer."), reasoned)
    return Completion(Reply(text, calls, *tokens), reasoned, signed)


def parse_json(text: str | bytes) -> Any:
    """The value, or None unless it is JSON that can be stored and sent on."""
    try:
        value = json.loads(text)
        # Python also reads NaN, 1e999 and lone surrogates, which nothing downstream can write.
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return value


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


def _spoken(text: str) -> list[str]:
    """The passages outside the reasoning, whose last block may not be closed."""
    passages: list[str] = []
    for passage in _THOUGHT.split(text):
        if "</think>" in passage:  # Some templates open the tag in the prompt.
            passages.clear()
        passages.append(passage.rpartition("</think>")[2])
    return passages


def _answer(passages: list[str]) -> str:
    """The JSON in a text, which a model that no grammar holds likes to fence and introduce."""
    text = "".join(passages).strip()
    candidates = [text, *reversed(_FENCE.findall(text)), *reversed(passages)]
    return next((each.strip() for each in candidates if parse_json(each) is not None), text)


def _misplaced(reasoning: Any, schema: Json) -> str:
    """Some endpoints file the answer as reasoning. It counts if it is valid, and all there is."""
    text = reasoning.strip() if isinstance(reasoning, str) else ""
    text = fenced[1].strip() if (fenced := _FENCE.fullmatch(text)) else text
    value = parse_json(text)
    return text if value is not None and Draft202012Validator(schema).is_valid(value) else ""


def _call(function: Json) -> ToolCall:
    arguments = function.get("arguments", function.get("parameters"))
    if arguments in (None, ""):
        arguments = {}
    for _ in range(2):  # Some endpoints encode twice.
        if isinstance(arguments, str):
            arguments = parse_json(arguments)
    return ToolCall(_name(function["name"]), arguments if isinstance(arguments, dict) else None)


def _name(given: object) -> str:
    """Without the control tokens and the namespace that a server's parser may leave on it."""
    name = next(filter(None, _CONTROL_TOKEN.split(str(given).strip())), "")
    return name.strip().removeprefix("functions.")


def _signature(call: Json) -> str:
    match call:
        case {"extra_content": {"google": {"thought_signature": str(signature)}}}:
            return signature
    return ""


def _written_calls(passages: list[str], request: Request) -> list[ToolCall]:
    """Bare calls that had reasoning between them are no JSON when they are read as one."""
    return _calls_in("".join(passages), request) or [
        call for passage in passages for call in _calls_in(passage, request)
    ]


def _calls_in(text: str, request: Request) -> list[ToolCall]:
    """Calls that the endpoint left in the text: in tags, fenced or bare, as JSON or as XML."""
    tagged = [part.partition("</tool_call>")[0] for part in text.split("<tool_call>")[1:]]
    calls = []
    for block in tagged or _FENCE.findall(text) or [text]:
        value = parse_json(block)
        if value is None and "<function=" in block:
            calls += [_xml_call(part, request) for part in block.split("<function=")[1:]]
            continue
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and "name" in item:
                calls.append(_call(item))
            elif tagged:
                calls.append(ToolCall("", None))
    return calls


def _xml_call(text: str, request: Request) -> ToolCall:
    """`NAME><parameter=KEY>VALUE</parameter></function>`, or with JSON for the parameters."""
    given, _, rest = text.partition(">")
    name, (inside, closed, _) = _name(given), rest.partition("</function>")
    before, *parameters = inside.split("<parameter=")
    if not closed or not all("</parameter>" in each for each in parameters):
        return ToolCall(name, None)
    if not parameters:
        return _call({"name": name, "arguments": before.strip()})
    schema = next((tool.parameters for tool in request.tools if tool.name == name), {})
    arguments = {}
    for each in parameters:
        key, _, value = (part.strip() for part in each.partition("</parameter>")[0].partition(">"))
        # XML has no types, so the schema says whether 7 is a number or an id.
        wanted = schema.get("properties", {}).get(key, {})
        as_text = wanted.get("type") == "string" or value in wanted.get("enum", ())
        arguments[key] = value if as_text or (read := parse_json(value)) is None else read
    return ToolCall(name, arguments)


def _hides_reasoning(usage: Json, shown: int) -> bool:
    """OpenAI counts it apart, and Gemini only in the total."""
    apart = _count(usage.get("completion_tokens_details") or {}, "reasoning_tokens")
    return apart > 0 or _count(usage, "total_tokens") > shown


def _count(usage: Json, key: str) -> int:
    count = usage.get(key)
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0
