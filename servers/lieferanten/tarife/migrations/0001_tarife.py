"""Rates, suppliers' answers and holds."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tarif_listen",
        sa.Column("lieferant", sa.Text, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("arten", sa.JSON, nullable=False),
        sa.Column("ziele", sa.JSON, nullable=False),
    )
    op.create_table(
        "tarif_saisons",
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
        sa.Index("tarif_saisons_suche", "lieferant", "suchwort", "art"),
    )
    op.create_table(
        "tarif_zusagen",
        sa.Column("fall", sa.Text, primary_key=True),
        sa.Column("lieferant", sa.Text, primary_key=True),
        sa.Column("angebot", sa.Text, primary_key=True),
        sa.Column("anreise", sa.Date, nullable=False),
        sa.Column("abreise", sa.Date, nullable=False),
        sa.Column("personen", sa.Integer, nullable=False),
        sa.Column("preis", sa.BigInteger, nullable=False),
        sa.Column("ez_zuschlag", sa.BigInteger),
        sa.Column("ablauf", sa.DateTime, nullable=False),
    )
    op.create_table(
        "tarif_reservierungen",
        sa.Column("schluessel", sa.Text, primary_key=True),
        sa.Column("lieferant", sa.Text, nullable=False),
        sa.Column("angebot", sa.Text, nullable=False),
        sa.Column("fall", sa.Text),
        sa.Column("von", sa.Date, nullable=False),
        sa.Column("bis", sa.Date, nullable=False),
        sa.Column("personen", sa.Integer, nullable=False),
        sa.Column("eigen", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("ablauf", sa.DateTime),
        sa.Index("tarif_reservierungen_angebot", "lieferant", "angebot"),
    )
