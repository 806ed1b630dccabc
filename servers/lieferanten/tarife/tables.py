"""The tables of imported rates. Amounts are whole cents, which both databases keep exactly."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from servers.common.database import Moment, lock, open_database

_WRITE_LOCK = 0x54415246
_METADATA = sa.MetaData()

LISTEN = sa.Table(
    "tarif_listen",
    _METADATA,
    sa.Column("lieferant", sa.Text, primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("arten", sa.JSON, nullable=False),
    sa.Column("ziele", sa.JSON, nullable=False),
)
"""A summary of each supplier's rates, so that no run has to scan them."""

SAISONS = sa.Table(
    "tarif_saisons",
    _METADATA,
    sa.Column("lieferant", sa.Text, primary_key=True),
    sa.Column("angebot", sa.Text, primary_key=True),
    sa.Column("von", sa.Date, primary_key=True),
    sa.Column("bis", sa.Date, nullable=False),
    sa.Column("suchwort", sa.Text, nullable=False),
    sa.Column("ziel", sa.Text, nullable=False),
    sa.Column("ort", sa.Text, nullable=False),
    sa.Column("art", sa.Text, nullable=False),
    sa.Column("bezeichnung", sa.Text, nullable=False),
    sa.Column("preis", sa.BigInteger, nullable=False),
    sa.Column("einheit", sa.Text, nullable=False),
    sa.Column("ez_zuschlag", sa.BigInteger),
    sa.Column("kontingent", sa.Integer),
    sa.Column("freiplatz_ab", sa.Integer),
    sa.Column("waehrung", sa.Text, nullable=False),
    sa.Column("drittland", sa.Boolean, nullable=False),
    sa.Column("merkmale", sa.Text, nullable=False),
    sa.Column("max_personen", sa.Integer),
    sa.Column("stichworte", sa.Text, nullable=False, server_default=""),
    sa.Column("kurtaxe", sa.BigInteger),
    sa.Column("hp_zuschlag", sa.BigInteger),
    sa.Column("kinderpreis", sa.BigInteger),
    sa.Column("kind_bis", sa.Integer),
    sa.Column("beschreibung", sa.Text, nullable=False, server_default=""),
    sa.Column("suchtext", sa.Text, nullable=False, server_default=""),
    sa.Column("warnung", sa.Text, nullable=False, server_default=""),
    sa.Column("bisher", sa.BigInteger),
    sa.Column("doppelt", sa.Text, nullable=False, server_default=""),
    sa.Index("tarif_saisons_suche", "lieferant", "suchwort", "art"),
)
"""`suchwort` is the folded `ziel`, and `merkmale` and `stichworte` have one a line.

Until someone confirms the row, `warnung` says what is odd about its price, `bisher` is the price
that it leapt from, and `doppelt` names a supplier that has the same allotment.
"""

NAMEN = sa.Table(
    "tarif_namen",
    _METADATA,
    *(
        sa.Column(name, sa.Text, primary_key=True)
        for name in ("lieferant", "angebot", "suchwort", "art", "bezeichnung", "ort")
    ),
)
"""What deleted and renamed offers were called, so that a later import finds their holds."""

ADRESSEN = sa.Table(
    "tarif_adressen",
    _METADATA,
    sa.Column("suchwort", sa.Text, primary_key=True),
    sa.Column("lieferant", sa.Text, nullable=False),
    sa.Column("email", sa.Text, nullable=False),
)

ZUSAGEN = sa.Table(
    "tarif_zusagen",
    _METADATA,
    sa.Column("fall", sa.Text, primary_key=True),
    sa.Column("lieferant", sa.Text, primary_key=True),
    sa.Column("angebot", sa.Text, primary_key=True),
    sa.Column("anreise", sa.Date, primary_key=True),
    sa.Column("abreise", sa.Date, primary_key=True),
    sa.Column("personen", sa.Integer, nullable=False),
    sa.Column("preis", sa.BigInteger, nullable=False),
    sa.Column("ez_zuschlag", sa.BigInteger),
    sa.Column("ablauf", Moment),
    sa.Column("km", sa.Integer),
    sa.Column("halbpension", sa.Boolean, nullable=False, server_default=sa.false()),
)
"""Without `ablauf`, a firm booking. `km` and `halbpension` say what the price was given for."""

RESERVIERUNGEN = sa.Table(
    "tarif_reservierungen",
    _METADATA,
    sa.Column("schluessel", sa.Text, primary_key=True),
    sa.Column("lieferant", sa.Text, nullable=False),
    sa.Column("angebot", sa.Text, nullable=False),
    sa.Column("fall", sa.Text),
    sa.Column("von", sa.Date, nullable=False),
    sa.Column("bis", sa.Date, nullable=False),
    sa.Column("personen", sa.Integer, nullable=False),
    sa.Column("eigen", sa.Boolean, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("ablauf", Moment),
    sa.Column("anpassung", sa.Text),
    sa.Index("tarif_reservierungen_angebot", "lieferant", "angebot"),
)
"""`eigen` is true for a hold on our own allotment, and false for one on a supplier's answer."""


def open_tables(url: str) -> sa.Engine:
    return open_database(url, "tarife", Path(__file__).parent / "migrations")


@contextmanager
def writing(engine: sa.Engine) -> Iterator[sa.Connection]:
    """For whatever changes allotments or holds, so that each sees the one before it."""
    with engine.begin() as connection:
        lock(connection, _WRITE_LOCK)
        yield connection


def live(now: datetime) -> sa.ColumnElement[bool]:
    """Whether a hold still takes up room."""
    hold = RESERVIERUNGEN.c
    return (hold.status == "held") & (hold.ablauf.is_(None) | (hold.ablauf > now))


def standing(now: datetime) -> sa.ColumnElement[bool]:
    """Whether an answer still counts."""
    return ZUSAGEN.c.ablauf.is_(None) | (ZUSAGEN.c.ablauf > now)
