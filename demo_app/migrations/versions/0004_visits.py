"""The clinic's visits

Revision ID: 0004
Revises: 0003
Create Date: 2027-01-02 18:24:40.118204

"""

import sqlalchemy as sa
from alembic import op

# revision identifiers, used by Alembic.
revision = "0004"
down_revision = "0003"
branch_labels = None
depends_on = None


def upgrade():
    op.create_table(
        "visit",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("starts_at", sa.DateTime(), nullable=False),
        sa.Column("dentist", sa.String(length=100), nullable=False),
        sa.Column("name", sa.String(length=500), nullable=False),
        sa.Column("email", sa.String(length=500), nullable=False),
        sa.Column("key", sa.String(length=100), nullable=False, index=True),
        sa.UniqueConstraint("starts_at", "dentist"),
        sqlite_autoincrement=True,
    )


def downgrade():
    op.drop_table("visit")
