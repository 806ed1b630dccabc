"""The tables. A change here needs a revision in `migrations/`; a test compares the two."""

from datetime import datetime

import sqlalchemy as sa

from servers.common.database import Moment

PENDING = ("open", "sending", "unknown")
"""The states in which an approval may still change something. So may a hold that is `held`."""

metadata = sa.MetaData()


def _key() -> tuple[sa.Column[int], sa.Column[str]]:
    """A number that orders the rows, and a random id that names them to the outside."""
    return (
        sa.Column("nr", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
    )


def _text(name: str, *, nullable: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=nullable)


def _moment(name: str, *, nullable: bool = False) -> sa.Column[datetime]:
    return sa.Column(name, Moment, nullable=nullable)


def _part_of(name: str, parent: str) -> sa.Column[str]:
    return sa.Column(name, sa.String, sa.ForeignKey(parent, ondelete="CASCADE"), nullable=False)


cases = sa.Table(
    "cases",
    metadata,
    *_key(),
    _moment("created_at"),
    _text("status"),
    _text("run_id"),
    sa.Column("annahmen", sa.Text, nullable=False, server_default="[]"),
    # The rest repeats what the newest run says, so that a list need not open any run.
    _text("run_status"),
    _text("kunde"),
    _text("reise"),
    _text("suchtext"),
    sa.Column("unconfirmed", sa.Boolean, nullable=False),
    _text("termine", nullable=True),
    sa.Column("letzter_termin", sa.Date),
    sa.Column("letzte_option", sa.Date),
    # With this and `approvals_by_expiry`, the inbox counts what needs attention from indexes alone.
    sa.Index("cases_by_state", "status", "run_status", "unconfirmed"),
)

runs = sa.Table(
    "runs",
    metadata,
    *_key(),
    _part_of("case_id", "cases.id"),
    sa.Column("revision", sa.Integer, nullable=False),
    _text("status"),
    _text("anlass"),
    _moment("created_at"),
    _text("created_by"),
    _moment("touched_at"),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("idempotency_key", sa.String, unique=True),
    _text("model", nullable=True),
    _text("error", nullable=True),
    _text("auftrag"),
    _text("entwurf", nullable=True),
    _text("vergleich", nullable=True),
    sa.Index("runs_by_case", "case_id", "revision", unique=True),
    sa.Index("runs_by_status", "status", "nr"),
)

mails = sa.Table(
    "mails",
    metadata,
    _part_of("case_id", "cases.id"),
    _text("message_id"),
    sa.PrimaryKeyConstraint("case_id", "message_id"),
    sa.Index("mails_by_message_id", "message_id"),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("nr", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    _part_of("run_id", "runs.id"),
    _text("kind"),
    _text("agent", nullable=True),
    _text("data"),
    sa.Index("events_by_run", "run_id", "nr"),
)

_live = sa.column("status").in_(PENDING) | (
    (sa.column("status") == "held") & (sa.column("kind") == "hold")
)
approvals = sa.Table(
    "approvals",
    metadata,
    *_key(),
    _part_of("case_id", "cases.id"),
    _part_of("run_id", "runs.id"),
    _text("position"),
    _text("kind"),
    _text("status"),
    _text("auftrag"),
    _text("angebot"),
    _text("hold_id", nullable=True),
    _moment("created_at"),
    _text("created_by"),
    _moment("decided_at", nullable=True),
    _text("decided_by", nullable=True),
    _moment("deadline", nullable=True),
    _moment("checked_at", nullable=True),
    _moment("until", nullable=True),
    _text("reference", nullable=True),
    _text("reason", nullable=True),
    sa.Index(
        "one_live_approval",
        "case_id",
        "position",
        "kind",
        unique=True,
        sqlite_where=_live,
        postgresql_where=_live,
    ),
    sa.Index("approvals_by_case", "case_id"),
    sa.Index("approvals_by_run", "run_id"),
    sa.Index("approvals_by_status", "status", "nr"),
    sa.Index("approvals_by_expiry", "status", "until", "case_id"),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("digest", sa.String, nullable=False, unique=True),
    _text("role"),
    _moment("created_at"),
)

tickets = sa.Table(
    "tickets",
    metadata,
    sa.Column("digest", sa.String, primary_key=True),
    _part_of("token", "tokens.name"),
    _text("kind"),
    _moment("expires_at"),
)

workers = sa.Table(
    "workers", metadata, sa.Column("id", sa.String, primary_key=True), _moment("seen_at")
)
