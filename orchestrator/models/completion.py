"""Reads a chat completion as endpoints really send it."""

import json
import re
from typing import Any

from orchestrator.harness.errors import Failure, invalid
from orchestrator.harness.model import Json, Reply, Request, ToolCall

_FENCE = re.compile(r"```(?:json)?(.*?)```", re.DOTALL)
_CUT_OFF = invalid("Die Antwort wurde abgeschnitten. Antworte kürzer.")


def read_completion(body: Json, request: Request) -> Reply | Failure:
    """Raises `LookupError`, `TypeError` or `AttributeError` if `body` is no chat completion."""
    choice = body["choices"][0]
    if choice.get("finish_reason") == "length":
        return _CUT_OFF
    message = choice["message"]
    text = _without_reasoning(_text(message.get("content")))
    calls = [_call(call.get("function", call)) for call in message.get("tool_calls") or ()]
    if request.tools and not calls and (calls := _calls_in(text)):
        text = ""
    if request.response_schema and (fenced := _FENCE.fullmatch(text)):
        text = fenced[1].strip()
    if not text and not calls:
        return invalid("Die Antwort war leer.")
    usage = body.get("usage") or {}
    return Reply(text, calls, _count(usage, "prompt_tokens"), _count(usage, "completion_tokens"))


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


def _without_reasoning(text: str) -> str:
    # Some templates open the tag in the prompt, and a reply may end before it is closed.
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def _call(function: Json) -> ToolCall:
    arguments = function.get("arguments", function.get("parameters"))
    if arguments in (None, ""):
        arguments = {}
    for _ in range(2):  # Some endpoints encode twice.
        if isinstance(arguments, str):
            arguments = parse_json(arguments)
    return ToolCall(str(function["name"]), arguments if isinstance(arguments, dict) else None)


def _calls_in(text: str) -> list[ToolCall]:
    """Calls that the endpoint left in the text: in tags, fenced or bare."""
    tagged = [part.partition("</tool_call>")[0] for part in text.split("<tool_call>")[1:]]
    calls = []
    for block in tagged or _FENCE.findall(text) or [text]:
        value = parse_json(block)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and "name" in item:
                calls.append(_call(item))
            elif tagged:
                calls.append(ToolCall("", None))
    return calls


def _count(usage: Json, key: str) -> int:
    count = usage.get(key)
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0
