"""The gateway's state: one SQLite file beside its configuration."""

from pathlib import Path

import sqlalchemy as sa

from orchestrator.store.database import Database
from servers.common.database import Moment, sqlite_url

metadata = sa.MetaData()

approvals = sa.Table(
    "approvals",
    metadata,
    sa.Column("nr", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("tool", sa.String, nullable=False),
    sa.Column("arguments", sa.JSON, nullable=False),
    sa.Column("digest", sa.String, nullable=False, index=True),
    sa.Column("server", sa.String, nullable=False),
    sa.Column("status", sa.String, nullable=False, index=True),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("lifetime", sa.Float, nullable=False),
    sa.Column("opened_at", Moment, nullable=False),
    sa.Column("moved_at", Moment, nullable=False),
    sa.Column("until", Moment, nullable=False),
    sa.Column("sent_at", Moment, index=True),
    sa.Column("sender", sa.String),
    sa.Column("result", sa.Text),
)
pins = sa.Table(
    "pins",
    metadata,
    sa.Column("tool", sa.String, primary_key=True),
    sa.Column("definition", sa.JSON, nullable=False),
    sa.Column("changed", sa.JSON(none_as_null=True)),
)
calls = sa.Table(
    "calls",
    metadata,
    sa.Column("nr", sa.Integer, primary_key=True),
    sa.Column("at", Moment, nullable=False),
    sa.Column("tool", sa.String, nullable=False),
    sa.Column("arguments", sa.Text, nullable=False),
    sa.Column("level", sa.String),
    sa.Column("approval", sa.String),
    sa.Column("class", sa.String, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("ms", sa.Integer, nullable=False),
    sa.Column("raw", sa.Text),
    sa.Column("got", sa.Text),
)


def open_state(config: Path) -> Database:
    file = config.resolve().with_name(f"{config.resolve().name}.db")
    file.touch(0o600)  # SQLite gives its other files the same mode
    return Database(sqlite_url(file), "gateway", Path(__file__).parent / "migrations")
