"""The Message-IDs of each case's mails, by which a reply finds it."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    case = sa.ForeignKey("cases.id", ondelete="CASCADE")
    mails = op.create_table(
        "mails",
        sa.Column("case_id", sa.String(), case, nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("case_id", "message_id"),
    )
    op.create_index("mails_by_message_id", "mails", ["message_id"])
    newest = "SELECT cases.id, runs.auftrag FROM cases JOIN runs ON runs.id = cases.run_id"
    known = {
        (case_id, nachricht.get("message_id"))
        for case_id, auftrag in op.get_bind().execute(sa.text(newest))
        for nachricht in json.loads(auftrag)["nachrichten"]
    }
    op.bulk_insert(mails, [{"case_id": case_id, "message_id": id} for case_id, id in known if id])
