"""What the client gets for a call, and what the log keeps of it."""

from dataclasses import dataclass, replace
from typing import Any

from mcp import types

from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.exchange import text_of
from servers.common.errors import ERROR_KEY, ErrorClass

MAX_BYTES = 10 * 2**20


@dataclass(frozen=True)
class Verdict:
    result: types.CallToolResult
    label: str
    """`ok`, an error class, or for a change that was not sent the state of its approval."""
    raw: types.CallToolResult | None = None
    failure: Failure | None = None
    attempts: int = 0
    approval: str | None = None


def refusal(error: ErrorClass, text: str, label: str | None = None) -> Verdict:
    """An error result in the gateway's own words."""
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    result = types.CallToolResult(content=content, is_error=True, _meta={ERROR_KEY: error.value})
    return Verdict(result, label or error.value, failure=Failure(error, text))


def passed(raw: types.CallToolResult, failure: Failure | None) -> Verdict:
    """The upstream's own result, whole if it is within the limit."""
    # Text and structure each have the limit to themselves, as one mostly repeats the other.
    if _fits(raw) or (_fits(raw, include={"content"}) and _fits(raw, exclude={"content"})):
        return Verdict(raw, failure.error.value if failure else "ok", raw, failure)
    how = "an error" if raw.is_error else "success"
    said = f"CUT: the call ran and reported {how}, but its result is over 10 MB. It begins:"
    cut = refusal(ErrorClass.IMPLAUSIBLE, f"{said}\n{text_of(raw)[:10_000]}")
    return replace(cut, raw=raw)


def _fits(raw: types.CallToolResult, **fields: Any) -> bool:
    return len(raw.model_dump_json(**fields).encode()) <= MAX_BYTES
