"""Opening a database at its owner's newest schema."""

import sqlite3
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa
from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from servers.common.errors import InputError

_MIGRATION_LOCK = 0x4E4F5244
_BUSY_SECONDS = 30
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # on macOS, a plain fsync leaves a commit in the drive's cache
    "foreign_keys=ON",
    "secure_delete=ON",
)
_DISK_FULL = "53100"  # PostgreSQL's SQLSTATE


class Moment(sa.TypeDecorator[datetime]):
    """A point in time. SQLite would drop the zone, so UTC goes in and UTC comes out."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def sqlite_url(file: Path) -> str:
    return sa.URL.create("sqlite", database=str(file)).render_as_string()


def open_database(url: str, owner: str, migrations: Path) -> sa.Engine:
    """Connect, and run the owner's outstanding migrations.

    `migrations` holds Alembic revisions named `0001_what.py`, each with its number as its id.
    Each owner has its own version table, so that all can share one PostgreSQL database.
    """
    if url.startswith("sqlite"):
        engine = sa.create_engine(
            url, connect_args={"timeout": _BUSY_SECONDS}, hide_parameters=True
        )
        sa.event.listen(engine, "connect", _tune_sqlite)
    else:
        engine = sa.create_engine(url, pool_pre_ping=True, hide_parameters=True)
    head = max(path.name[:4] for path in migrations.glob("[0-9]*.py"))
    table = f"{owner}_version"
    with engine.connect() as connection:
        found = None
        if sa.inspect(connection).has_table(table):
            found = connection.scalar(
                sa.select(sa.column("version_num")).select_from(sa.table(table))
            )
    if found and found > head:
        raise InputError(f"Die Datenbank „{owner}“ stammt von einer neueren Nordlicht-Version.")
    if found != head:
        _migrate(engine, table, migrations)
    return engine


def lock(connection: sa.Connection, key: int) -> None:
    """Make the rest of a transaction exclusive among those that take the same key.

    Call it first. SQLite has one writer anyway, so there it takes the write lock at once.
    """
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))


def why_unusable(error: sa.exc.DBAPIError) -> str:
    """For anyone who asks, so without the driver's words, which may name a host or a user."""
    code = _sqlite_code(error.orig)
    if code == sqlite3.SQLITE_FULL or getattr(error.orig, "sqlstate", None) == _DISK_FULL:
        return "Der Datenträger der Datenbank ist voll."
    if code == sqlite3.SQLITE_IOERR:
        return "Der Datenträger der Datenbank ist voll oder gestört."
    return "Die Datenbank ist gerade nicht nutzbar."


def _sqlite_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


# Switching a new file to WAL turns a read lock into a write lock. SQLite never waits for that,
# whatever the timeout, since two processes doing so would wait for each other.
@retry(
    retry=retry_if_exception(lambda error: _sqlite_code(error) == sqlite3.SQLITE_BUSY),
    wait=wait_random(0.01, 0.05),
    stop=stop_after_delay(_BUSY_SECONDS),
    reraise=True,
)
def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _migrate(engine: sa.Engine, table: str, migrations: Path) -> None:
    # Alembic takes a third of a second to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config()
    for option, path in (
        ("script_location", Path(__file__).parent / "migrate"),
        ("version_locations", migrations),
    ):
        config.set_main_option(option, str(path).replace("%", "%%"))
    config.set_main_option("path_separator", "newline")
    with engine.begin() as connection:
        lock(connection, _MIGRATION_LOCK)
        config.attributes.update(connection=connection, version_table=table)
        command.upgrade(config, "head")
