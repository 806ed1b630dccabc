"""One case may have answers for the same offer on different days."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    # SQLite cannot alter a primary key.
    op.create_table(
        "tarif_zusagen_neu",
        sa.Column("fall", sa.Text, primary_key=True),
        sa.Column("lieferant", sa.Text, primary_key=True),
        sa.Column("angebot", sa.Text, primary_key=True),
        sa.Column("anreise", sa.Date, primary_key=True),
        sa.Column("abreise", sa.Date, primary_key=True),
        sa.Column("personen", sa.Integer, nullable=False),
        sa.Column("preis", sa.BigInteger, nullable=False),
        sa.Column("ez_zuschlag", sa.BigInteger),
        sa.Column("ablauf", sa.DateTime, nullable=False),
    )
    op.execute("INSERT INTO tarif_zusagen_neu SELECT * FROM tarif_zusagen")
    op.drop_table("tarif_zusagen")
    op.rename_table("tarif_zusagen_neu", "tarif_zusagen")
