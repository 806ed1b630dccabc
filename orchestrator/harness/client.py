"""The way to one MCP server, and the one place where its failures get their class.

The SDK takes longer to import than all our code, so only a process with a server imports it.
"""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from contextvars import Context
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, cast

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json
from servers.common.errors import ERROR_KEY, ErrorClass
from servers.common.levels import LEVEL_KEY, Level

if TYPE_CHECKING:
    import httpx2
    from mcp import Client, ClientSession, types
    from mcp.server import MCPServer, Server

_PROTOCOL = "2026-07-28"


class McpServer:
    """A server at a URL, or one in this process. Use it with `async with`.

    Nothing here sends twice. `Client.call_tool` would, after several kinds of answer, so all
    calls go through the client's session, and redirects are off.
    """

    def __init__(self, target: str | Server[Any] | MCPServer, token: str | None = None) -> None:
        if target:
            import_module("mcp")  # now, or it would come out of the first call's deadline
        self._target = target
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._shared: tuple[asyncio.Task[None], asyncio.Future[ClientSession]] | None = None
        self._levels: dict[str, object] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._shared:
            self._shared[0].cancel()
            await asyncio.wait([self._shared[0]])

    async def read(self, tool: str, arguments: Json, timeout: float) -> Json | Failure:
        """Call an A0 tool, once. If the server declares a stricter level, that one wins."""

        async def call() -> Json | Failure:
            session = await self._session()
            if self._levels is None:
                listed = (await session.list_tools()).tools
                self._levels = {each.name: (each.meta or {}).get(LEVEL_KEY) for each in listed}
            if self._levels.get(tool) not in (None, Level.A0):
                return Failure(ErrorClass.PERMANENT, "Der Server verlangt dafür eine Freigabe.")
            return _result(await session.call_tool(tool, arguments), ErrorClass.PERMANENT)

        return await self._classed(call(), timeout, Level.A0)

    async def resource(self, uri: str, timeout: float) -> Json | Failure:
        """Read a resource that holds a JSON object."""

        async def call() -> Json | Failure:
            content = (await (await self._session()).read_resource(uri)).contents[0]
            return _parsed(getattr(content, "text", ""))

        return await self._classed(call(), timeout, Level.A0)

    async def send(self, tool: str, arguments: Json, meta: Json, timeout: float) -> Json | Failure:
        """Call an A2 tool, for `send_once`. Only a fresh connection can prove "not sent"."""

        async def call(session: ClientSession) -> Json | Failure:
            answer = await session.call_tool(
                tool, arguments, meta=cast("types.RequestParamsMeta", meta)
            )
            return _result(answer, ErrorClass.UNKNOWN)

        # Errors are classed inside the block; outside they would arrive as exception groups.
        async with self._http() as http, self._client(http) as client:
            return await self._classed(call(client.session), timeout, Level.A2)

    async def _classed(
        self, call: Awaitable[Json | Failure], timeout: float, level: Level
    ) -> Json | Failure:
        try:
            async with asyncio.timeout(timeout):
                return await call
        except Exception as error:
            self._levels = None  # whatever answers next may be another version
            return _classify(error, level)

    async def _session(self) -> ClientSession:
        # Reads share one client. A task of its own holds it, so that a crash in the SDK's
        # task group costs the calls in flight and nothing else.
        if self._shared is None or self._shared[0].done():
            ready = asyncio.get_running_loop().create_future()
            self._shared = asyncio.create_task(self._hold(ready), context=Context()), ready
        ready = self._shared[1]
        return ready.result() if ready.done() else await asyncio.shield(ready)

    async def _hold(self, ready: asyncio.Future[ClientSession]) -> None:
        async with self._http() as http, self._client(http) as client:
            ready.set_result(client.session)
            await asyncio.Event().wait()

    def _http(self) -> httpx2.AsyncClient:
        import httpx2

        return httpx2.AsyncClient(
            headers=self._headers,
            timeout=None,
            max_redirects=0,
            trust_env=False,
            # Loading certificates takes longer than a call, and plain HTTP has no use for them.
            verify=isinstance(self._target, str) and not self._target.startswith("http://"),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=16),
        )

    def _client(self, http: httpx2.AsyncClient) -> Client:
        from mcp import Client
        from mcp.client.streamable_http import streamable_http_client

        target = self._target
        return Client(
            streamable_http_client(target, http_client=http, keep_open_on_network_error=True)
            if isinstance(target, str)
            else target,
            mode=_PROTOCOL,
            validate_tool_results=False,
            cache=None,
        )


def _classify(error: Exception, level: Level) -> Failure:
    import httpx2
    from mcp import MCPError, types

    if isinstance(error.__cause__, httpx2.ConnectError):
        return Failure(ErrorClass.TRANSIENT, "Der Server ist nicht erreichbar.")
    if level is Level.A2:
        return Failure(ErrorClass.UNKNOWN, "Der Aufruf blieb ohne Antwort.")
    if isinstance(error, TimeoutError):
        return Failure(ErrorClass.TRANSIENT, "Der Server hat nicht rechtzeitig geantwortet.")
    if isinstance(error, MCPError) and error.code not in (
        types.INTERNAL_ERROR,
        types.CONNECTION_CLOSED,
    ):
        return Failure(ErrorClass.PERMANENT, "Der Server hat den Aufruf abgelehnt.")
    return Failure(ErrorClass.TRANSIENT, "Der Server ist gestört.")


def _result(answer: types.CallToolResult, otherwise: ErrorClass) -> Json | Failure:
    text = next((part.text for part in answer.content if part.type == "text"), "")
    if not answer.is_error:
        structured = answer.structured_content
        return structured if isinstance(structured, dict) else {"text": text}
    # Only a server that names the class speaks in our words, and `is_error` alone does not
    # prove that nothing ran.
    with suppress(ValueError):
        return Failure(ErrorClass((answer.meta or {}).get(ERROR_KEY, "")), text[:300])
    return Failure(otherwise, "Das Werkzeug meldet einen Fehler.")


def _parsed(text: str) -> Json | Failure:
    with suppress(ValueError):
        if isinstance(value := json.loads(text), dict):
            return value
    return Failure(ErrorClass.IMPLAUSIBLE, "Die Antwort ist kein JSON-Objekt.")
