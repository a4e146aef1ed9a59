"""Claims and patients

Revision ID: 0003
Revises: 0002
Create Date: 2027-01-02 18:01:12.415306

"""

import sqlalchemy as sa
from alembic import op

# revision identifiers, used by Alembic.
revision = "0003"
down_revision = "0002"
branch_labels = None
depends_on = None

TEXT, MOMENT = sa.String(length=500), sa.DateTime(timezone=True)
TABLES = {
    "claim": {
        "policy_number": TEXT,
        "name": TEXT,
        "date": sa.Date(),
        "cause": TEXT,
        "other_drivers": sa.JSON(),
        "photos": sa.JSON(),
        "declared_at": MOMENT,
        "answers": sa.JSON(),
    },
    "patient": {
        "name": TEXT,
        "born": sa.Date(),
        "address": sa.JSON(),
        "weight_kg": sa.Double(),
        "medications": sa.JSON(),
        "card": sa.JSON(),
        "agreed_at": MOMENT,
        "answers": sa.JSON(),
    },
}


def upgrade():
    for table, columns in TABLES.items():
        op.create_table(
            table,
            sa.Column("id", sa.Integer(), primary_key=True),
            *(sa.Column(name, type, nullable=False) for name, type in columns.items()),
            sa.Column("key", sa.String(length=100), nullable=False, index=True),
        )


def downgrade():
    for table in TABLES:
        op.drop_table(table)
