"""Stored format 2

Revision ID: 0002
Revises: 0001
Create Date: 2027-01-02 15:00:12.415306

"""

import sqlalchemy as sa
from alembic import op

# revision identifiers, used by Alembic.
revision = "0002"
down_revision = "0001"
branch_labels = None
depends_on = None

ADDED = {"intake_deliveries": "event", "intake_threads": "outline", "intake_turns": "messages"}


def upgrade():
    for table, column in ADDED.items():
        op.add_column(table, sa.Column(column, sa.JSON(), nullable=True))
    op.add_column("intake_turns", sa.Column("trouble", sa.String(length=20), nullable=True))
    op.add_column("intake_turns", sa.Column("asked", sa.String(length=200), nullable=True))
    op.add_column("intake_threads", sa.Column("outcome", sa.String(length=100), nullable=True))
    op.create_table(
        "intake_files",
        sa.Column("id", sa.String(length=32), primary_key=True),
        sa.Column("thread_key", sa.String(length=64), nullable=True),
        sa.Column("name_key", sa.String(length=32), nullable=True),
        sa.Column("sender_key", sa.String(length=32), nullable=True),
        sa.Column("name", sa.String(length=200), nullable=False),
        sa.Column("type", sa.String(length=100), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("checksum", sa.String(length=64), nullable=True),
        sa.Column("due", sa.Double(), nullable=True),
        mariadb_charset="utf8mb4",
        mariadb_collate="utf8mb4_bin",
        mysql_charset="utf8mb4",
        mysql_collate="utf8mb4_bin",
    )
    for name, column in (("thread", "thread_key"), ("sender", "sender_key"), ("due", "due")):
        op.create_index(f"ix_intake_files_{name}", "intake_files", [column])
    op.create_table(
        "intake_presence",
        sa.Column("scope", sa.String(length=32), primary_key=True),
        sa.Column("seen", sa.Double(), nullable=False),
        mariadb_charset="utf8mb4",
        mariadb_collate="utf8mb4_bin",
        mysql_charset="utf8mb4",
        mysql_collate="utf8mb4_bin",
    )
    op.add_column("intake_threads", sa.Column("topic_key", sa.String(length=32), nullable=True))
    op.create_index("ix_intake_threads_topic", "intake_threads", ["topic_key"])
    op.create_table(
        "intake_revocations",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("subject_key", sa.String(length=32), nullable=False),
        sa.Column("revoked_at", sa.BigInteger(), nullable=False),
        mariadb_charset="utf8mb4",
        mariadb_collate="utf8mb4_bin",
        mysql_charset="utf8mb4",
        mysql_collate="utf8mb4_bin",
    )
    op.create_index("ix_intake_revocations_subject", "intake_revocations", ["subject_key"])


def downgrade():
    op.drop_table("intake_revocations")
    op.drop_index("ix_intake_threads_topic", "intake_threads")
    op.drop_column("intake_threads", "topic_key")
    op.drop_table("intake_presence")
    op.drop_table("intake_files")
    op.drop_column("intake_threads", "outcome")
    op.drop_column("intake_turns", "asked")
    op.drop_column("intake_turns", "trouble")
    for table, column in ADDED.items():
        op.drop_column(table, column)
