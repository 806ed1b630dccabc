"""What can come of one request to a server. This is the one place where it gets its class."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import ValidationError

from orchestrator.harness.errors import Failure
from servers.common.errors import ERROR_KEY, ErrorClass
from servers.common.levels import Level

if TYPE_CHECKING:
    from mcp import types

_UNREACHABLE = Failure(ErrorClass.TRANSIENT, "Der Server ist nicht erreichbar.")


@dataclass(frozen=True)
class Returned:
    result: types.CallToolResult


@dataclass(frozen=True)
class Reported:
    """The server answered with an error. That alone does not prove that nothing ran."""

    result: types.CallToolResult
    failure: Failure
    named: bool
    """Whether the server named the class itself. Only such a one speaks in our words."""


@dataclass(frozen=True)
class Unanswered:
    """The request may have arrived."""

    failure: Failure
    cause: str
    """In the words of the library or the system, for an engineer."""


@dataclass(frozen=True)
class Unsent:
    """The request is known not to have left."""

    failure: Failure
    cause: str


Exchange = Returned | Reported | Unanswered | Unsent


def answered(result: types.CallToolResult, level: Level) -> Returned | Reported:
    if not result.is_error:
        return Returned(result)
    with suppress(ValueError):
        named = ErrorClass((result.meta or {}).get(ERROR_KEY, ""))
        return Reported(result, Failure(named, text_of(result)[:300]), named=True)
    error = ErrorClass.PERMANENT if level is Level.A0 else ErrorClass.UNKNOWN
    return Reported(result, Failure(error, "Das Werkzeug meldet einen Fehler."), named=False)


def interrupted(error: Exception, level: Level) -> Exchange:
    """Of a request that was handed to the connection."""
    import httpx2
    from mcp import MCPError, types

    cause = error.__cause__
    # After a broken stream the SDK tries to resume it with a GET. By then the call has arrived.
    if isinstance(cause, httpx2.ConnectError) and cause.request.method == "POST":
        return unsent(error)
    if isinstance(error, MCPError) and error.code == types.INVALID_PARAMS:
        # Older servers say in this way what newer ones put into an error result.
        content: list[types.ContentBlock] = [types.TextContent(text=error.message)]
        return answered(types.CallToolResult(content=content, is_error=True), level)
    if level is Level.A0:
        return Unanswered(_classed(error), _cause(error))
    return Unanswered(Failure(ErrorClass.UNKNOWN, "Der Aufruf blieb ohne Antwort."), _cause(error))


def unsent(error: Exception) -> Unsent:
    """Of a failure on the way to a request."""
    return Unsent(_classed(error), _cause(error))


def text_of(result: types.CallToolResult) -> str:
    """All blocks of a result. One that is not text is named, so that it is known to be there."""
    return "\n".join(map(_block, result.content))


def _block(block: types.ContentBlock) -> str:
    from mcp import types

    match block:
        case types.TextContent(text=text):
            return text
        case types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.EmbeddedResource():
            return f"[{block.type}: {block.resource.uri}]"
        case types.ResourceLink():
            return f"[{block.type}: {block.uri}]"
        case _:
            return f"[{block.type}: {block.mime_type}]"


def _classed(error: Exception) -> Failure:
    import httpx2
    from mcp import MCPError, SessionNotFoundError, types

    if isinstance(error, TimeoutError):
        return Failure(ErrorClass.TRANSIENT, "Der Server hat nicht rechtzeitig geantwortet.")
    if isinstance(error, OSError) or isinstance(error.__cause__, httpx2.ConnectError):
        return _UNREACHABLE
    if isinstance(error, MCPError) and not (
        error.code in (types.INTERNAL_ERROR, types.CONNECTION_CLOSED)
        or isinstance(error, SessionNotFoundError)
    ):
        return Failure(ErrorClass.PERMANENT, "Der Server hat den Aufruf abgelehnt.")
    return Failure(ErrorClass.TRANSIENT, "Der Server ist gestört.")


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "No answer in time"
    if isinstance(error, ValidationError):  # its text would quote pieces of the answer
        return "The answer does not follow the protocol"
    said = (error, error.__cause__, *getattr(error, "__notes__", ()))
    return ": ".join(dict.fromkeys(str(each) for each in said if each and str(each)))
