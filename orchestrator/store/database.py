"""Transactions on the orchestrator's database, off the event loop."""

import asyncio
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from servers.common.database import lock, open_database

_P = ParamSpec("_P")
_T = TypeVar("_T")
_OWN = Path(__file__).parent / "migrations"


class Database:
    """Runs functions that take a connection, each in a transaction of its own."""

    def __init__(self, url: str, owner: str = "orchestrator", migrations: Path = _OWN) -> None:
        self.engine = open_database(url, owner, migrations)
        self._sqlite = self.engine.dialect.name == "sqlite"
        self._readers = ThreadPoolExecutor(4, "read")
        # SQLite has one writer. Queueing for it here is faster than its own sleep-and-retry.
        self._writers = ThreadPoolExecutor(1 if self._sqlite else 4, "write")

    async def read(
        self, query: Callable[Concatenate[sa.Connection, _P], _T], *a: _P.args, **k: _P.kwargs
    ) -> _T:
        def run() -> _T:
            with self.engine.connect() as connection:
                return query(connection, *a, **k)

        return await asyncio.wrap_future(self._readers.submit(run))

    async def write(
        self, change: Callable[Concatenate[sa.Connection, _P], _T], *a: _P.args, **k: _P.kwargs
    ) -> _T:
        """Returns once the change is committed."""
        return await asyncio.wrap_future(self._writers.submit(self.write_now, change, *a, **k))

    def write_now(
        self, change: Callable[Concatenate[sa.Connection, _P], _T], /, *a: _P.args, **k: _P.kwargs
    ) -> _T:
        """The same in this thread, for a program without an event loop."""
        with self.engine.begin() as connection:
            if self._sqlite:
                lock(connection, 0)
            return change(connection, *a, **k)

    async def scrub(self) -> None:
        """Deleted rows linger in SQLite's write-ahead log until it is emptied."""
        if self._sqlite:
            await self.read(lambda c: c.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()


def exclusive(connection: sa.Connection, name: str) -> None:
    """Within `Database.write`: wait for the other transactions that gave this name."""
    if connection.dialect.name != "sqlite":
        lock(connection, zlib.crc32(name.encode()))
