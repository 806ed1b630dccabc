"""More columns of a sheet, doubts about a rate, firm answers, former names and addresses."""

import sqlalchemy as sa
from alembic import op

from servers.common.cells import fold

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for name in ("kurtaxe", "hp_zuschlag", "kinderpreis", "bisher"):
        op.add_column("tarif_saisons", sa.Column(name, sa.BigInteger))
    op.add_column("tarif_saisons", sa.Column("kind_bis", sa.Integer))
    for name in ("beschreibung", "suchtext", "warnung", "doppelt"):
        op.add_column("tarif_saisons", sa.Column(name, sa.Text, nullable=False, server_default=""))
    _fill_suchtext(op.get_bind())
    with op.batch_alter_table("tarif_zusagen") as zusagen:
        zusagen.alter_column("ablauf", existing_type=sa.DateTime, nullable=True)
        zusagen.add_column(sa.Column("km", sa.Integer))
        zusagen.add_column(
            sa.Column("halbpension", sa.Boolean, nullable=False, server_default=sa.false())
        )
    names = ("lieferant", "angebot", "suchwort", "art", "bezeichnung", "ort")
    op.create_table("tarif_namen", *(sa.Column(name, sa.Text, primary_key=True) for name in names))
    op.create_table(
        "tarif_adressen",
        sa.Column("suchwort", sa.Text, primary_key=True),
        sa.Column("lieferant", sa.Text, nullable=False),
        sa.Column("email", sa.Text, nullable=False),
    )


def _fill_suchtext(connection: sa.Connection) -> None:
    query = "SELECT DISTINCT lieferant, ziel, ort, art, bezeichnung, angebot FROM tarif_saisons"
    rows = [
        {**row._asdict(), "text": " ".join(map(fold, row[:5]))}
        for row in connection.execute(sa.text(query))
    ]
    update = (
        "UPDATE tarif_saisons SET suchtext = :text WHERE lieferant = :lieferant"
        " AND angebot = :angebot AND ort = :ort AND bezeichnung = :bezeichnung"
    )
    if rows:
        connection.execute(sa.text(update), rows)
