"""Serving on standard input and output."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import chain
from typing import Any, cast

from mcp.server import Server
from mcp.server.stdio import stdio_server


async def serve(server: Server[Any]) -> None:
    """The SDK's own streams go through a worker thread three times a call, which doubles the time
    of a small read, and they cannot be interrupted.
    """
    async with stdio_server(cast(Any, _lines()), cast(Any, _Output())) as (read, write):
        await server.run(read, write, server.create_initialization_options())


async def _lines() -> AsyncIterator[str]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        with (
            suppress(RuntimeError),
            open(0, closefd=False, encoding="utf-8", errors="replace") as stdin,
        ):
            for line in chain(stdin, [""]):
                loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield line


class _Output:
    async def write(self, text: str) -> None:
        sys.stdout.buffer.write(text.encode())

    async def flush(self) -> None:
        sys.stdout.buffer.flush()
