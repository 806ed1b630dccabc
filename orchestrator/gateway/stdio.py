"""Serving on standard input and output."""

import asyncio
import logging
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, Literal, cast

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.stdio import stdio_server
from mcp_types.methods import serialize_server_result
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from orchestrator.gateway.server import open_gateway

_CHUNK = 2**16
_log = logging.getLogger(__name__)


class _Call(BaseModel):
    jsonrpc: Literal["2.0"]
    id: types.RequestId
    method: Literal["tools/call"]
    params: types.CallToolRequestParams


def run(config: Path) -> None:
    async def main() -> None:
        async with open_gateway(config) as server:
            await _serve(server)

    if sys.platform == "win32":
        asyncio.run(main())
    else:
        import uvloop  # a call takes dozens of turns of the loop, and this one's are cheaper

        uvloop.run(main())


async def _serve(server: Server[Any]) -> None:
    """The SDK's own streams go through a worker thread three times a call, and cannot be
    interrupted, so it gets ours.
    """
    async with asyncio.TaskGroup() as calls:
        shortcut = _Shortcut(server, calls)
        server.middleware[:] = [shortcut.observe]
        lines = _lines(shortcut.take)
        try:
            async with stdio_server(cast(Any, lines), cast(Any, _Output())) as (read, write):
                await server.run(read, write, server.create_initialization_options())
        finally:
            shortcut.cancel_all()


class _Shortcut:
    """Hands a tool call straight to its handler, once the SDK has settled the protocol version.

    The SDK's queues and tasks would cost as much as a small read itself. Whatever is not plainly
    such a call is still the SDK's to answer.
    """

    def __init__(self, server: Server[Any], calls: asyncio.TaskGroup) -> None:
        self._server, self._calls = server, calls
        self._version: str | None = None
        self._running: dict[object, asyncio.Task[None]] = {}

    async def observe(self, ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
        if ctx.method == "notifications/cancelled":
            with suppress(KeyError, TypeError):
                self._running[(ctx.params or {})["requestId"]].cancel()
        result = await call_next(ctx)
        if ctx.method.startswith("tools/"):
            self._version = ctx.protocol_version
        return result

    def take(self, line: str) -> bool:
        try:
            call = _Call.model_validate_json(line, by_name=False)
        except ValidationError:
            return False
        named = (call.params.meta or {}).get(types.PROTOCOL_VERSION_META_KEY)
        expected = self._version if self._version in MODERN_PROTOCOL_VERSIONS else None
        if not self._version or named != expected or call.id in self._running:
            return False
        task = self._running[call.id] = self._calls.create_task(self._answer(call, self._version))
        task.add_done_callback(lambda _: self._running.pop(call.id))
        return True

    def cancel_all(self) -> None:
        for task in self._running.values():
            task.cancel()

    async def _answer(self, call: _Call, version: str) -> None:
        handler: Any = self._server.get_request_handler(call.method)
        try:
            result = await handler.handler(None, call.params)
            fields = result.model_dump(by_alias=True, mode="json", exclude_none=True)
            if version in MODERN_PROTOCOL_VERSIONS:
                stamp = {types.SERVER_INFO_META_KEY: self._server.server_info_stamp}
                fields["_meta"] = stamp | fields.get("_meta", {})
            answer = {"result": serialize_server_result(call.method, version, fields)}
        except Exception:
            _log.exception("%s could not be answered", call.params.name)
            answer = {"error": {"code": types.INTERNAL_ERROR, "message": "Internal server error"}}
        _write(to_json({"jsonrpc": "2.0", "id": call.id, **answer}) + b"\n")


async def _lines(take: Callable[[str], bool]) -> AsyncIterator[str]:
    """Those that `take` leaves."""
    loop, lines, begun = asyncio.get_running_loop(), asyncio.Queue[str | None](), bytearray()

    def deliver(data: bytes) -> None:
        *ends, rest = data.split(b"\n")
        for end in ends:
            if not take(line := (begun + end).decode(errors="replace")):
                lines.put_nowait(line)
            begun.clear()
        begun.extend(rest)
        if not data:
            with suppress(NotImplementedError):
                loop.remove_reader(0)
            lines.put_nowait(None)

    def read() -> None:
        with suppress(RuntimeError):  # the loop has ended
            for data in chain(iter(lambda: os.read(0, _CHUNK), b""), [b""]):
                loop.call_soon_threadsafe(deliver, data)

    try:
        loop.add_reader(0, lambda: deliver(os.read(0, _CHUNK)))
        os.set_blocking(0, True)  # uvloop has changed that, and standard output may share it
    except (NotImplementedError, OSError):  # Windows, or a file: a thread has to wait for it
        threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line


class _Output:
    async def write(self, text: str) -> None:
        _write(text.encode())

    async def flush(self) -> None:
        pass


def _write(data: bytes) -> None:
    with suppress(BrokenPipeError):  # the client has gone, and its input is about to end
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
