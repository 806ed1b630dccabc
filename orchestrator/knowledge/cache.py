"""What is slow to compute, kept between runs in one SQLite file."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path

_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, stamp BLOB, value BLOB)"
_FILE = "search.sqlite"
# Raise it when a change to the code changes what is derived. Embeddings stay valid.
_VERSION = b"3"


class Cache:
    """A cache that cannot be read or written only costs time: `failure` then says why."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / _FILE
        self.failure = ""
        try:
            # It holds the text of private documents.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.path, timeout=30)
            self._database.execute(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            self.failure = str(error)
            self._database = sqlite3.connect(":memory:")
            self._database.execute(_SCHEMA)

    def get(self, key: str, stamp: bytes = b"") -> bytes | None:
        query = "SELECT value FROM entries WHERE key = ? AND stamp = ?"
        try:
            row = self._database.execute(query, (_digest(key), stamp)).fetchone()
        except sqlite3.Error as error:
            self.failure, row = str(error), None
        return row[0] if row else None

    def put(self, values: Iterable[tuple[str, bytes]], stamp: bytes = b"") -> None:
        rows = [(_digest(key), stamp, value) for key, value in values]
        try:
            with self._database:
                self._database.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)
        except sqlite3.Error as error:
            self.failure = str(error)

    def derived(self, key: str, source: bytes, build: Callable[[], bytes]) -> bytes:
        """Give what `build` makes of `source`. A new source replaces the entry of the old one."""
        stamp = hashlib.sha256(_VERSION + source).digest()
        value = self.get(key, stamp)
        if value is None:
            value = build()
            self.put([(key, value)], stamp)
        return value

    def close(self) -> None:
        self._database.close()


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
