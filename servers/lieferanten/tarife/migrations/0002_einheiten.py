"""How many people one coach or guide takes, and the words that customers ask with."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("tarif_saisons", sa.Column("max_personen", sa.Integer))
    op.add_column(
        "tarif_saisons", sa.Column("stichworte", sa.Text, nullable=False, server_default="")
    )
