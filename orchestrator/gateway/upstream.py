"""Reaching the server behind the gateway."""

import os
import shutil
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from mcp import StdioServerParameters, types

from orchestrator.gateway.blanking import Blanking
from orchestrator.gateway.config import Upstream
from orchestrator.harness.guards.connection import Connection
from orchestrator.harness.guards.exchange import Unsent
from servers.common.errors import InputError


@asynccontextmanager
async def connect(server: Upstream, folder: Path) -> AsyncIterator[tuple[Connection, Blanking]]:
    """A command gets the gateway's whole environment, since that is what its client gave it."""
    for key, names in (
        ("token_env", filter(None, [server.token_env])),
        ("secrets", server.secrets),
    ):
        if unset := [name for name in names if not os.environ.get(name)]:
            raise InputError(f"server.{key}: the environment variable {unset[0]} is not set")
    target = server.url or _command(server, folder)
    blanking = Blanking(server, os.environ)
    with _blanked_stderr(blanking) as errlog:
        connection = Connection(target, os.environ.get(server.token_env or ""), errlog)
        try:
            yield connection, blanking
        finally:
            await connection.close()


async def list_tools(
    connection: Connection, blanking: Blanking, seconds: float = 50
) -> dict[str, types.Tool]:
    tools = await connection.tools(seconds, anew=True)
    if isinstance(tools, Unsent):
        raise InputError(f"The server did not list its tools: {blanking.text(tools.cause)}.")
    return tools


def _command(server: Upstream, folder: Path) -> StdioServerParameters:
    name, *arguments = server.command or [""]
    if not (cwd := folder / server.cwd).is_dir():
        raise InputError(f"server.cwd: there is no folder {cwd}")
    program = shutil.which(name if Path(name).name == name else str(cwd.absolute() / name))
    if not program:
        raise InputError(f"server.command: no program {name} was found; give its full path")
    return StdioServerParameters(command=program, args=arguments, env=dict(os.environ), cwd=cwd)


@contextmanager
def _blanked_stderr(blanking: Blanking) -> Iterator[TextIO]:
    """Clients keep a server's standard error in their own logs."""
    source, sink = os.pipe()

    def copy() -> None:
        with os.fdopen(source, encoding="utf-8", errors="replace") as lines:
            for line in lines:
                with suppress(OSError, ValueError):  # unread, the pipe would stall the server
                    print(blanking.text(line), end="", file=sys.stderr, flush=True)

    copier = threading.Thread(target=copy, daemon=True)
    copier.start()
    try:
        with os.fdopen(sink, "w", encoding="utf-8") as errlog:
            yield errlog
    finally:
        copier.join(1)
