"""The approval with which a hold was last adjusted."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("tarif_reservierungen", sa.Column("anpassung", sa.Text))
