"""The way to one MCP server. It opens a session when there is none, and never sends twice."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TextIO, cast

from mcp import types

from orchestrator.harness.guards.exchange import Exchange, Unsent, answered, interrupted, unsent
from orchestrator.harness.guards.session import Session, Target
from orchestrator.harness.model import Json
from servers.common.levels import Level

Vet = Callable[[types.Tool | None], Awaitable[Unsent | None]]
"""Objects to a call, given what the server says of its tool just now."""

_log = logging.getLogger(__name__)


class Connection:
    """`Client.call_tool` sends again after several kinds of answer, so no call goes through it."""

    def __init__(self, target: Target, token: str | None = None, errlog: TextIO | None = None):
        self.warned: set[str] = set()
        self._start = partial(Session, target, token, errlog or sys.__stderr__ or sys.stderr)
        self._sessions: list[Session] = []
        self._listing = asyncio.Lock()

    async def close(self) -> None:
        for session in self._sessions:
            session.close()
        await asyncio.gather(*(session.task for session in self._sessions))

    async def tools(self, timeout: float, *, anew: bool) -> dict[str, types.Tool] | Unsent:
        try:
            async with asyncio.timeout(timeout):
                return (await self._ready(timeout, anew))[1]
        except Exception as error:
            return unsent(error)

    async def call(
        self,
        tool: str,
        arguments: Json,
        timeout: float,
        level: Level,
        vet: Vet | None = None,
        meta: Json | None = None,
        on_send: Callable[[], None] = lambda: None,
    ) -> Exchange:
        """An A2 call reads the list first, so that a server that is gone leaves it unsent."""
        changes, client = level is Level.A2, None
        try:
            async with asyncio.timeout(timeout):
                session, tools = await self._ready(timeout, anew=changes)
                if vet and (refusal := await vet(tools.get(tool))):
                    return refusal
                client = await session.client()
                session.changing += changes
                on_send()
                extra = cast(types.RequestParamsMeta | None, meta)
                result = await client.call_tool(tool, arguments, meta=extra)
                session.changing -= changes
                return answered(result, level)
        except Exception as error:
            if client is None:
                return unsent(error)
            session.tools = None  # whatever answers next may be another version
            session.changing -= changes and not isinstance(error, TimeoutError)
            return interrupted(error, level)

    async def resource(self, uri: str, timeout: float) -> types.ReadResourceResult | Unsent:
        try:
            async with asyncio.timeout(timeout):
                session, _ = await self._ready(timeout, anew=False)
                return await (await session.client()).read_resource(uri)
        except Exception as error:
            self._session().tools = None
            return unsent(error)

    async def _ready(self, timeout: float, anew: bool) -> tuple[Session, dict[str, types.Tool]]:
        """A session that has listed its tools. A lasting one that no longer can is replaced."""
        if not anew and (tools := (session := self._session()).tools) is not None:
            return session, tools
        async with self._listing:
            session = self._session()
            if not anew and session.tools is not None:
                return session, session.tools
            if session.lasting:
                try:
                    async with asyncio.timeout(timeout / 2):
                        return session, await session.list_tools()
                except Exception as error:
                    if session.changing and isinstance(error, TimeoutError):
                        raise  # it may be busy with a change, which must not be cut off
                _log.warning("The MCP server no longer answers; a new session is opened.")
                session.close()
                session = self._session()
            return session, await session.list_tools()

    def _session(self) -> Session:
        if not self._sessions or self._sessions[-1].over:
            closing = [session for session in self._sessions if not session.task.done()]
            self._sessions = [*closing, self._start()]
        return self._sessions[-1]
