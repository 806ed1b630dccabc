"""Taking stale items and unlisted fields out of a result."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from mcp import types
from pydantic import TypeAdapter, ValidationError

from orchestrator.gateway.config import Rule
from orchestrator.gateway.verdict import Verdict, refusal
from orchestrator.harness.guards.freshness import doubt
from orchestrator.harness.limits import Limits
from servers.common.errors import ErrorClass

_MOMENT = TypeAdapter(datetime)  # ISO 8601, or seconds or milliseconds since 1970


def sifted(whole: Verdict, rule: Rule, now: datetime) -> Verdict:
    """The text is written anew from what is left, since prose cannot be sifted."""
    raw = whole.result
    blocks = [_parsed(getattr(block, "text", "")) for block in raw.content]
    readings = _readings(raw.structured_content, [each for each in blocks if each is not None])
    shape = list if rule.items else dict | list
    data = next((each for each in readings if isinstance(_at(each, rule.items), shape)), None)
    found = _at(data, rule.items)
    items = found if isinstance(found, list) else [found]
    marks = [rule.as_of] if rule.as_of else rule.keep or ()
    if raw.is_error and all(_at(item, path) is None for item in items for path in marks):
        return whole  # an error's text, with no item in it
    if data is None:
        wanted = f'a list at "{rule.items}"' if rule.items else "an object"
        said = f"WITHHELD: the result is not JSON with {wanted}, so it could not be checked."
        return replace(refusal(ErrorClass.IMPLAUSIBLE, said), raw=raw)

    limits = Limits(max_age=rule.max_age) if rule.max_age else Limits()
    errors = [_error(item, rule, now, limits) for item in items]
    kept = [_only(item, rule.keep) for item, error in zip(items, errors, strict=True) if not error]
    worst = ErrorClass.STALE if ErrorClass.STALE in errors else ErrorClass.IMPLAUSIBLE
    notes = [_count(errors, rule, limits)] if any(errors) else []
    if notes and items is not found:
        return replace(refusal(worst, notes[0]), raw=raw)
    if unread := blocks.count(None):
        notes.append(f"LEFT OUT: {unread} of {len(blocks)} blocks, which are not JSON.")

    data = _with(data, rule.items, kept if items is found else kept[0])
    texts = [json.dumps(data, ensure_ascii=False), *notes]
    content: list[types.ContentBlock] = [types.TextContent(text=text) for text in texts]
    result = types.CallToolResult(content=content, is_error=raw.is_error)
    if isinstance(data, dict):  # some clients show a model this alone
        result.structured_content = data | ({"_withheld": notes[0]} if any(errors) else {})
    return replace(whole, result=result, label=worst.value if any(errors) else whole.label)


def _readings(structured: Any, blocks: list[Any]) -> list[Any]:
    """Servers give their JSON as structured content, as text, or as a text for each item."""
    text = blocks[0] if len(blocks) == 1 else blocks or None
    match structured:  # SDKs wrap a list or a string in an object with one field
        case {"result": list(wrapped), **rest} if not rest:
            return [wrapped, structured]
        case dict() if [type(value) for value in structured.values()] == [str]:
            return [text, structured]
    return [structured, text]


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _error(item: Any, rule: Rule, now: datetime, limits: Limits) -> ErrorClass | None:
    if not isinstance(item, dict):
        return ErrorClass.IMPLAUSIBLE
    if not rule.as_of:
        return None
    try:
        as_of = _MOMENT.validate_python(_at(item, rule.as_of))
    except ValidationError:
        as_of = None
    failure = doubt(as_of, now, limits)
    return failure.error if failure else None


def _count(errors: list[ErrorClass | None], rule: Rule, limits: Limits) -> str:
    stale, unfit = errors.count(ErrorClass.STALE), errors.count(ErrorClass.IMPLAUSIBLE)
    reasons = {
        f"older than {limits.max_age:g} s": stale,
        "without a plausible timestamp" if rule.as_of else "not an object": unfit,
    }
    why = ", ".join(f"{count} {reason}" for reason, count in reasons.items() if count)
    return f"WITHHELD: {stale + unfit} of {len(errors)} items ({why})."


def _only(item: dict[str, Any], paths: Sequence[str] | None) -> dict[str, Any]:
    kept = {}
    for name, value in item.items():
        below = [
            path.removeprefix(f"{name}.") for path in paths or () if path.startswith(f"{name}.")
        ]
        if not paths or name in paths:
            kept[name] = value
        elif below and isinstance(value, dict):
            kept[name] = _only(value, below)
    return kept


def _at(data: Any, path: str | None) -> Any:
    for name in path.split(".") if path else ():
        data = data.get(name) if isinstance(data, dict) else None
    return data


def _with(data: Any, path: str | None, value: Any) -> Any:
    if not path:
        return value
    name, _, rest = path.partition(".")
    return data | {name: _with(data[name], rest, value)}
