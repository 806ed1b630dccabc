"""Taking stale items and unlisted fields out of a result."""

import json
from collections.abc import Iterator
from contextlib import suppress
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


def sifted(raw: types.CallToolResult, rule: Rule, now: datetime) -> Verdict:
    """The text is written anew from what is left, since prose cannot be sifted."""
    data = next((each for each in _readings(raw) if _fits(each, rule)), None)
    if data is None:
        wanted = f'a list at "{rule.items}"' if rule.items else "an object"
        said = f"WITHHELD: the result is not JSON with {wanted}, so it could not be checked."
        return replace(refusal(ErrorClass.IMPLAUSIBLE, said), raw=raw)
    found = _at(data, rule.items)
    items = found if isinstance(found, list) else [found]
    limits = Limits(max_age=rule.max_age) if rule.max_age else Limits()
    errors = [_error(item, rule, now, limits) for item in items]
    kept = [_kept(item, rule) for item, error in zip(items, errors, strict=True) if not error]
    stale, unfit = errors.count(ErrorClass.STALE), errors.count(ErrorClass.IMPLAUSIBLE)
    reasons = {
        f"older than {limits.max_age:g} s": stale,
        "without a plausible timestamp" if rule.as_of else "not an object": unfit,
    }
    why = ", ".join(f"{count} {reason}" for reason, count in reasons.items() if count)
    notes = [f"WITHHELD: {stale + unfit} of {len(items)} items ({why})."] if why else []
    error = ErrorClass.STALE if stale else ErrorClass.IMPLAUSIBLE
    if notes and items is not found:
        return replace(refusal(error, notes[0]), raw=raw)

    data = _with(data, rule.items, kept if items is found else kept[0])
    texts = [json.dumps(data, ensure_ascii=False), *notes]
    result = types.CallToolResult(content=[types.TextContent(text=text) for text in texts])
    if isinstance(data, dict):  # some clients show a model this alone
        result.structured_content = data | ({"_withheld": notes[0]} if notes else {})
    return Verdict(result, error.value if notes else "ok", raw)


def _readings(raw: types.CallToolResult) -> Iterator[Any]:
    """Servers give their JSON as structured content, as text, or as a text for each item."""
    texts = [block.text for block in raw.content if isinstance(block, types.TextContent)]
    structured = raw.structured_content
    # SDKs wrap a list or a string in an object with one field.
    wrapped = isinstance(structured, dict) and len(structured) == 1
    yield None if wrapped else structured
    with suppress(ValueError, RecursionError):
        parsed = [json.loads(text) for text in texts]
        yield parsed[0] if len(parsed) == 1 else parsed or None
    yield structured


def _fits(data: Any, rule: Rule) -> bool:
    return isinstance(_at(data, rule.items), list if rule.items else dict | list)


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


def _kept(item: dict[str, Any], rule: Rule) -> dict[str, Any]:
    return {name: value for name, value in item.items() if not rule.keep or name in rule.keep}


def _at(data: Any, path: str | None) -> Any:
    for name in path.split(".") if path else ():
        data = data.get(name) if isinstance(data, dict) else None
    return data


def _with(data: Any, path: str | None, value: Any) -> Any:
    if not path:
        return value
    name, _, rest = path.partition(".")
    return data | {name: _with(data[name], rest, value)}
