"""What a lab supplier writes down: every call, and its holds. Both survive SIGKILL."""

import sqlite3
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.suppliers.stock import Item, days
from servers.common.clock import Clock
from servers.lieferanten.schema import Bedarf, Reservierung, Vorreservierung

_LONGEST_HOLD = timedelta(days=14)
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS calls (op TEXT, key TEXT, mode TEXT, at TEXT);
CREATE TABLE IF NOT EXISTS holds (
    key TEXT PRIMARY KEY, status TEXT, angebot TEXT, fall TEXT, menge INTEGER,
    first_day TEXT, last_day TEXT, bis REAL
);
CREATE INDEX IF NOT EXISTS holds_by_day ON holds (angebot, last_day);
"""
_ADDED_COLUMNS = {"calls": "approval", "holds": "anpassung"}


class Books:
    """No method awaits, so on one event loop each is atomic."""

    def __init__(self, path: Path, clock: Clock) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(_SCHEMA)
        for table, column in _ADDED_COLUMNS.items():
            if column not in [
                row["name"] for row in self._db.execute(f"PRAGMA table_info({table})")
            ]:
                self._db.execute(f"ALTER TABLE {table} ADD COLUMN {column} TEXT")
        self._clock = clock
        self.apart: dict[str, Mode] = {}
        """The cases that have a mode and a stock of their own, until the next restart."""

    def close(self) -> None:
        self._db.close()

    def note(self, op: str, key: str | None, mode: str, approval: str | None = None) -> None:
        row = (op, key, mode, self._clock().isoformat(), approval)
        self._db.execute("INSERT INTO calls VALUES (?, ?, ?, ?, ?)", row)

    def calls(self) -> list[dict[str, Any]]:
        return [
            {name: value for name, value in dict(row).items() if value or name != "approval"}
            for row in self._db.execute("SELECT * FROM calls ORDER BY rowid")
        ]

    def holds(self) -> list[dict[str, Any]]:
        rows = self._db.execute("SELECT rowid, * FROM holds ORDER BY rowid")
        return [
            {name: row[name] for name in ("key", "angebot", "fall", "menge")}
            | self._record(row).model_dump(mode="json")
            for row in rows
        ]

    def fits(
        self, item: Item, bedarf: Bedarf, *, besides: str | None = None, key: str | None = None
    ) -> bool:
        """Whether enough is left on every day, but for the case `besides` and the hold `key`."""
        wanted = days(bedarf)
        taken: Counter[date] = Counter()
        for row in self._db.execute(
            "SELECT * FROM holds WHERE angebot = ? AND last_day >= ? AND first_day <= ?"
            " AND status = 'held' AND bis > ?",
            (item.id, str(wanted[0]), str(wanted[-1]), self._clock().timestamp()),
        ):
            cases = {row["fall"], bedarf.fall}
            shared = len(cases) == 1 or cases.isdisjoint(self.apart)
            if shared and row["key"] != key and (besides is None or row["fall"] != besides):
                for day in wanted:
                    if row["first_day"] <= str(day) <= row["last_day"]:
                        taken[day] += row["menge"]
        return max(taken.values(), default=0) + item.menge <= item.bestand

    def hold(self, key: str, vorreservierung: Vorreservierung, item: Item | None) -> Reservierung:
        """A key that is known gets its first answer again, a refusal too."""
        bedarf, at = vorreservierung.bedarf, self._clock()
        row: tuple[object, ...] = (
            "refused",
            vorreservierung.angebot,
            bedarf.fall,
            0,
            None,
            None,
            None,
        )
        if item and vorreservierung.bis > at and self.fits(item, bedarf):
            wanted, bis = days(bedarf), min(vorreservierung.bis, at + _LONGEST_HOLD).timestamp()
            row = ("held", item.id, bedarf.fall, item.menge, str(wanted[0]), str(wanted[-1]), bis)
        self._db.execute(
            "INSERT OR IGNORE INTO holds VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", (key, *row)
        )
        return self.lookup(key)

    def adjust(self, key: str, approval: str, bedarf: Bedarf, items: list[Item]) -> Reservierung:
        """`items` are what is on sale for the new need. A refusal leaves the hold as it is."""
        if (record := self.lookup(key)).anpassung == approval:
            return record
        if record.status == "held":
            (angebot,) = self._db.execute(
                "SELECT angebot FROM holds WHERE key = ?", (key,)
            ).fetchone()
            item = next((item for item in items if item.id == angebot), None)
            if item and self.fits(item, bedarf, key=key):
                wanted = days(bedarf)
                self._db.execute(
                    "UPDATE holds SET menge = ?, first_day = ?, last_day = ?, anpassung = ?"
                    " WHERE key = ?",
                    (item.menge, str(wanted[0]), str(wanted[-1]), approval, key),
                )
                return self.lookup(key)
        return Reservierung(schluessel=key, status="refused")

    def lookup(self, key: str) -> Reservierung:
        row = self._db.execute("SELECT rowid, * FROM holds WHERE key = ?", (key,)).fetchone()
        return self._record(row) if row else Reservierung(schluessel=key, status="not_found")

    def case_of(self, key: str) -> str | None:
        row = self._db.execute("SELECT fall FROM holds WHERE key = ?", (key,)).fetchone()
        return row["fall"] if row else None

    def release(self, key: str) -> Reservierung:
        if self.lookup(key).status == "held":
            self._db.execute("UPDATE holds SET status = 'released' WHERE key = ?", (key,))
        return self.lookup(key)

    def _record(self, row: sqlite3.Row) -> Reservierung:
        if row["status"] == "refused":
            return Reservierung(schluessel=row["key"], status="refused")
        bis = datetime.fromtimestamp(row["bis"], UTC)
        status = "expired" if row["status"] == "held" and bis <= self._clock() else row["status"]
        return Reservierung(
            schluessel=row["key"],
            status=status,
            referenz=f"V-{row['rowid']:05}",
            bis=bis if status == "held" else None,
            anpassung=row["anpassung"],
        )
