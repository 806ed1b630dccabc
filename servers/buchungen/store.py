"""The bookings' table. Numbers are kept in upper case, so that any spelling finds them."""

from collections.abc import Iterable
from pathlib import Path

import sqlalchemy as sa

from servers.buchungen.schema import Buchung
from servers.common.database import lock, open_database
from servers.common.errors import InputError

_IMPORT_LOCK = 0x42554348

_BUCHUNGEN = sa.Table(
    "buchungen",
    sa.MetaData(),
    sa.Column("nummer", sa.Text, primary_key=True),
    sa.Column("kunde", sa.Text, nullable=False),
    sa.Column("kontakt", sa.Text, nullable=False),
    sa.Column("ziel", sa.Text, nullable=False),
    sa.Column("anreise", sa.Date, nullable=False),
    sa.Column("abreise", sa.Date, nullable=False),
    sa.Column("personen", sa.Integer, nullable=False),
    sa.Column("unterkunft", sa.Text, nullable=False),
)


def open_store(url: str) -> sa.Engine:
    return open_database(url, "buchungen", Path(__file__).parent / "migrations")


def find(engine: sa.Engine, nummer: str) -> Buchung | None:
    with engine.connect() as connection:
        query = _BUCHUNGEN.select().where(_BUCHUNGEN.c.nummer == nummer.upper())
        row = connection.execute(query).first()
    return Buchung(**row._asdict()) if row else None


def every(engine: sa.Engine) -> list[Buchung]:
    with engine.connect() as connection:
        rows = connection.execute(_BUCHUNGEN.select().order_by(_BUCHUNGEN.c.nummer))
        return [Buchung(**row._asdict()) for row in rows]


def delete(engine: sa.Engine, nummern: Iterable[str] | None) -> int:
    """Delete these bookings, or all for None. An unknown number deletes nothing."""
    with engine.begin() as connection:
        lock(connection, _IMPORT_LOCK)
        if nummern is None:
            return connection.execute(_BUCHUNGEN.delete()).rowcount
        wanted = dict.fromkeys(nummer.upper() for nummer in nummern)
        for nummer in wanted:
            if not connection.execute(_BUCHUNGEN.delete().filter_by(nummer=nummer)).rowcount:
                raise InputError(f"Die Buchung „{nummer}“ gibt es nicht. Nichts wurde gelöscht.")
        return len(wanted)


def save(engine: sa.Engine, buchungen: Iterable[Buchung]) -> int:
    """Add or update by number, all or nothing. Returns how many bookings that changed."""
    changed = {b.nummer.upper(): b.model_dump() | {"nummer": b.nummer.upper()} for b in buchungen}
    with engine.begin() as connection:
        lock(connection, _IMPORT_LOCK)
        outdated = []
        for row in connection.execute(_BUCHUNGEN.select()):
            if changed.get(row.nummer) == row._asdict():
                del changed[row.nummer]
            elif row.nummer in changed:
                outdated.append({"alt": row.nummer})
        if outdated:
            delete = _BUCHUNGEN.delete().where(_BUCHUNGEN.c.nummer == sa.bindparam("alt"))
            connection.execute(delete, outdated)
        if changed:
            connection.execute(_BUCHUNGEN.insert(), list(changed.values()))
    return len(changed)
