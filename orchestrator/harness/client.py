"""An MCP server as a program sees it: each result is a JSON object or a `Failure`.

The SDK takes longer to import than all our code, so only a process with a server imports it.
"""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.exchange import Exchange, Reported, Returned, Unsent, text_of
from orchestrator.harness.guards.sending import AlreadyClaimed, at_most_once, read_once
from orchestrator.harness.limits import Limits
from orchestrator.harness.model import Json
from servers.common.approval import APPROVAL_KEY, Claim, sign
from servers.common.clock import Clock, now
from servers.common.errors import ErrorClass
from servers.common.levels import Level

if TYPE_CHECKING:
    from orchestrator.harness.guards.connection import Connection
    from orchestrator.harness.guards.session import Target

_MAX_ERROR_TEXT = 1000
said_a0 = ContextVar("said_a0", default=False)
"""How the loop passes a tool's level: a subclass's `read` may not take that argument."""


class McpServer:
    """A server at a URL, behind a command, or in this process. Use it with `async with`.

    A command is a list of words, or the SDK's `StdioServerParameters`. With `error_text`, a model
    may read what a foreign server says about an error, so that it can correct its call.
    """

    def __init__(
        self, target: Target | Sequence[str], token: str | None = None, *, error_text: bool = False
    ) -> None:
        if isinstance(target, Sequence) and not isinstance(target, str):
            from mcp import StdioServerParameters

            target = StdioServerParameters(command=target[0], args=list(target[1:]))
        self._target, self._token = target, token
        self._error_text = error_text
        # Now, or the import would come out of the first call's deadline.
        self._made = self._connect() if target else None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._made:
            await self._made.close()

    @property
    def _connection(self) -> Connection:
        self._made = self._made or self._connect()
        return self._made

    def _connect(self) -> Connection:
        from orchestrator.harness.guards.connection import Connection

        return Connection(self._target, self._token)

    async def read(
        self, tool: str, arguments: Json, timeout: float, *, level: Level | None = None
    ) -> Json | Failure:
        """Call an A0 tool, once. One that its server marks as changing needs `level=Level.A0`."""
        vouched = level is Level.A0 or said_a0.get()
        return self._value(
            await read_once(self._connection, tool, arguments, timeout, vouched=vouched)
        )

    async def resource(self, uri: str, timeout: float) -> Json | Failure:
        """Read a resource that holds a JSON object."""
        result = await self._connection.resource(uri, timeout)
        if isinstance(result, Unsent):
            return result.failure
        with suppress(ValueError, IndexError):
            if isinstance(value := json.loads(getattr(result.contents[0], "text", "")), dict):
                return value
        return Failure(ErrorClass.IMPLAUSIBLE, "Die Antwort ist kein JSON-Objekt.")

    async def send(
        self,
        tool: str,
        arguments: Json,
        meta: Json,
        timeout: float,
        *,
        on_send: Callable[[], None] = lambda: None,
    ) -> Json | Failure:
        """Call an A2 tool, with no claim before it. See `send_once`."""
        call = self._connection.call(tool, arguments, timeout, Level.A2, meta=meta, on_send=on_send)
        return self._value(await call)

    def _value(self, exchange: Exchange) -> Json | Failure:
        match exchange:
            case Returned(result):
                structured = result.structured_content
                return structured if isinstance(structured, dict) else {"text": text_of(result)}
            case Reported(result, failure, named=False) if self._error_text:
                said = text_of(result)
                cut = " … (gekürzt)" if len(said) > _MAX_ERROR_TEXT else ""
                return replace(failure, reason=f"{failure.reason} {said[:_MAX_ERROR_TEXT]}{cut}")
            case _:
                return exchange.failure


async def send_once(
    server: McpServer,
    tool: str,
    arguments: Json,
    *,
    approval_id: str,
    key: str | None = None,
    claim: Callable[[Claim], Awaitable[bool]],
    limits: Limits | None = None,
    clock: Clock = now,
    on_send: Callable[[], None] | None = None,
) -> Json | Failure | AlreadyClaimed:
    """Send a call that a person has approved, at most once (2.6-06).

    `claim` must be atomic and durable, and true only for its first caller. `key` signs the call
    for a server that checks approvals. `on_send` hears of each request as it leaves. A failure of
    class `unknown` is settled by reading; any other proves that nothing changed.
    """
    counted = {"on_send": on_send} if on_send else {}

    async def send(approval: Claim, seconds: float) -> Json | Failure:
        meta = {} if key is None else {APPROVAL_KEY: sign(key, approval, tool, arguments)}
        return await server.send(tool, arguments, meta, seconds, **counted)

    seconds = (limits or Limits()).approval_deadline
    return await at_most_once(send, seconds, approval_id=approval_id, claim=claim, clock=clock)
