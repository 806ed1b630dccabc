"""The log of calls."""

import asyncio
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from orchestrator.gateway.tables import calls
from orchestrator.store.database import Database
from servers.common.levels import Level

if TYPE_CHECKING:  # reading the log needs no MCP SDK, which is slow to import
    from mcp import types

    from orchestrator.gateway.verdict import Verdict

_KEPT = 10_000
_MAX_CHARACTERS = 100_000
_DELAY = 0.25
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    at: datetime
    tool: str
    arguments: dict[str, Any]
    level: Level | None
    ms: int
    verdict: "Verdict | None"
    """None for a read that its client gave up."""
    heard: bool
    """Whether the client still waited for it."""


class Journal:
    """It writes in batches, so that a read waits for no disk. Approvals do not depend on it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._entries: list[Entry] = []
        self._writer: asyncio.Task[None] | None = None

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)
        if not self._writer or self._writer.done():
            self._writer = asyncio.create_task(self._write_later())

    async def flush(self) -> None:
        entries, self._entries = self._entries, []
        try:
            await self._database.write(_append, entries)
        except sa.exc.DBAPIError as error:
            _log.error("%d calls could not be logged: %s", len(entries), error.orig)

    async def close(self) -> None:
        await self.flush()
        if self._writer:
            self._writer.cancel()

    async def _write_later(self) -> None:
        while self._entries:
            await asyncio.sleep(_DELAY)
            await self.flush()


def last(connection: sa.Connection, count: int) -> list[dict[str, Any]]:
    """Oldest first. Arguments and results are JSON again, unless they were cut."""
    rows = connection.execute(calls.select().order_by(calls.c.nr.desc()).limit(count))
    return [
        {
            **row,
            **{name: row[name] and json.loads(row[name]) for name in ("arguments", "raw", "got")},
        }
        for row in reversed(rows.mappings().all())
    ]


def _append(connection: sa.Connection, entries: Sequence[Entry]) -> None:
    if entries:
        connection.execute(calls.insert(), [_row(entry) for entry in entries])
        newest = sa.select(sa.func.max(calls.c.nr)).scalar_subquery()
        connection.execute(calls.delete().where(calls.c.nr <= newest - _KEPT))


def _row(entry: Entry) -> dict[str, object]:
    verdict = entry.verdict
    return {
        "at": entry.at,
        "tool": entry.tool[:200],
        "arguments": _cut(json.dumps(entry.arguments)),
        "level": entry.level,
        "approval": verdict and verdict.approval,
        "class": verdict.label if verdict else "abandoned",
        "attempts": verdict.attempts if verdict else 1,
        "ms": entry.ms,
        "raw": _json(verdict.raw if verdict else None),
        "got": _json(verdict.result if verdict and entry.heard else None),
    }


def _json(result: "types.CallToolResult | None") -> str | None:
    return (
        _cut(result.model_dump_json(by_alias=True, exclude_none=True, exclude={"result_type"}))
        if result
        else None
    )


def _cut(text: str) -> str:
    if len(text) <= _MAX_CHARACTERS:
        return text
    return json.dumps(f"{text[:_MAX_CHARACTERS]} … (cut in the log, from {len(text)} characters)")
