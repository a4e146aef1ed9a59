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
    op.add_column("intake_threads", sa.Column("outcome", sa.String(length=100), nullable=True))


def downgrade():
    op.drop_column("intake_threads", "outcome")
    for table, column in ADDED.items():
        op.drop_column(table, column)
