"""The gateway as an MCP server: the one place that wires its parts."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from orchestrator.gateway.blanking import Blanking
from orchestrator.gateway.catalogue import Catalogue
from orchestrator.gateway.changes import Changes
from orchestrator.gateway.config import Config, Rule, load
from orchestrator.gateway.journal import Entry, Journal
from orchestrator.gateway.sifting import sifted
from orchestrator.gateway.tables import open_state
from orchestrator.gateway.upstream import connect, list_tools
from orchestrator.gateway.verdict import MAX_BYTES, Verdict, passed, refusal
from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.connection import Connection
from orchestrator.harness.guards.exchange import Reported, Returned
from orchestrator.harness.guards.sending import read_once, retrying
from orchestrator.harness.model import Json
from orchestrator.harness.trace import millis_since
from orchestrator.store.database import Database
from servers.common.clock import Clock, now
from servers.common.errors import ErrorClass, InputError
from servers.common.levels import Level


@asynccontextmanager
async def open_gateway(path: Path, clock: Clock = now) -> AsyncIterator[Server[Any]]:
    config = load(path)
    async with connect(config.server, path.parent) as (connection, blanking):
        with closing(open_state(path)) as database:
            gateway = _Gateway(config, connection, blanking, database, clock)
            try:
                yield Server(
                    "nordlicht-gateway",
                    version=version("nordlicht"),
                    on_list_tools=gateway.list_tools,
                    on_call_tool=gateway.call_tool,
                )
            finally:
                await gateway.finish()


class _Gateway:
    def __init__(
        self,
        config: Config,
        connection: Connection,
        blanking: Blanking,
        database: Database,
        clock: Clock,
    ) -> None:
        self._rules, self._connection = config.tools, connection
        self._blanking, self._clock = blanking, clock
        self._catalogue = Catalogue(config.tools, database, blanking)
        self._changes = Changes(connection, self._catalogue, database, blanking, clock, config)
        self._journal = Journal(database)
        self._changing: dict[asyncio.Task[Verdict], asyncio.Event] = {}

    async def finish(self) -> None:
        """A change that is on its way gets the time to record its outcome."""
        for gone in self._changing.values():
            gone.set()
        await asyncio.gather(*self._changing, return_exceptions=True)
        await self._journal.close()

    async def list_tools(self, *_: object) -> types.ListToolsResult:
        try:
            tools = await list_tools(self._connection, self._blanking)
        except InputError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        return types.ListToolsResult(tools=await self._catalogue.shown(tools))

    async def call_tool(
        self, _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        rule, arguments, gone = self._rules.get(call.name), call.arguments or {}, asyncio.Event()
        work = self._logged(call.name, arguments, rule, gone)
        if not rule or rule.level is Level.A0:
            return (await work).result
        # A client that goes away must not tear a change from the record of its outcome.
        task = asyncio.create_task(work)
        self._changing[task] = gone
        task.add_done_callback(self._changing.pop)
        try:
            return (await asyncio.shield(task)).result
        finally:
            gone.set()

    async def _logged(
        self, tool: str, arguments: Json, rule: Rule | None, gone: asyncio.Event
    ) -> Verdict:
        at, start, verdict = self._clock(), time.monotonic(), None
        try:
            verdict = await self._guarded(tool, arguments, rule, gone)
            return verdict
        finally:
            name, shown = self._blanking.value([tool, arguments])
            level, heard = rule.level if rule else None, not gone.is_set()
            self._journal.add(Entry(at, name, shown, level, millis_since(start), verdict, heard))
            if level is Level.A2:
                await self._journal.flush()

    async def _guarded(
        self, tool: str, arguments: Json, rule: Rule | None, gone: asyncio.Event
    ) -> Verdict:
        if rule is None:
            return refusal(ErrorClass.INVALID, "NOT RUN: the gateway does not list this tool.")
        if not _sendable(arguments):
            said = "NOT RUN: the arguments are over 10 MB, or hold a number that JSON has not."
            return refusal(ErrorClass.INVALID, said)
        if rule.level is Level.A2:
            return await self._changes.call(tool, arguments, rule, gone)
        verdict, attempts = await retrying(partial(self._read, tool, arguments, rule), rule.timeout)
        return replace(verdict, attempts=attempts)

    async def _read(self, tool: str, arguments: Json, rule: Rule, seconds: float) -> Verdict:
        vet = self._catalogue.vet
        match await read_once(self._connection, tool, arguments, seconds, vouched=True, vet=vet):
            case Returned(result):
                return self._checked(result, None, rule)
            case Reported(result, failure):
                return self._checked(result, failure, rule)
            case lost:
                transient = lost.failure.error is ErrorClass.TRANSIENT
                said = f"{'NOT AVAILABLE' if transient else 'NOT RUN'}: {lost.cause}."
                return refusal(lost.failure.error, self._blanking.text(said))

    def _checked(self, raw: types.CallToolResult, failure: Failure | None, rule: Rule) -> Verdict:
        verdict = passed(self._blanking.result(raw), failure)
        if rule.sifts and verdict.result is verdict.raw:
            verdict = sifted(verdict, rule, self._clock())
            # Sifting reads JSON and writes it anew, which may undo the escapes around a secret.
            return replace(verdict, result=self._blanking.result(verdict.result))
        return verdict


def _sendable(arguments: Json) -> bool:
    try:
        return len(json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()) <= MAX_BYTES
    except ValueError:
        return False
