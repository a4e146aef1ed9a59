"""Opening a dump of an earlier stored format, on any database."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from alembic.autogenerate import produce_migrations
from alembic.migration import MigrationContext
from alembic.operations import Operations, ops

from flask_intake.storage.tables import tables_for


def restore(name, url):
    """The dump is SQLite's, so its tables and rows are copied into the database at `url`."""
    dump = sqlite3.connect(":memory:")
    dump.executescript(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    source, target, metadata = (
        sa.create_engine("sqlite://", creator=lambda: dump),
        sa.create_engine(url),
        sa.MetaData(),
    )
    metadata.reflect(source)
    for table in metadata.tables.values():
        table.dialect_kwargs.update(mysql_charset="utf8mb4", mysql_collate="utf8mb4_bin")
        for column in table.columns:
            column.type = column.type.as_generic()
    metadata.tables["intake_threads"].dialect_kwargs["sqlite_autoincrement"] = True
    metadata.create_all(target)
    with source.connect() as old, target.begin() as new:
        for table in metadata.sorted_tables:
            if rows := old.execute(table.select()).mappings().all():
                new.execute(table.insert(), rows)
        if target.name == "postgresql":
            new.execute(sa.text("SELECT setval('intake_threads_id_seq', 100)"))
    return target


def migrate(engine):
    """As `flask db migrate` would, which may only add tables and columns."""
    tables_for(metadata := sa.MetaData())
    with engine.begin() as connection:
        context = MigrationContext.configure(connection)
        for table in produce_migrations(context, metadata).upgrade_ops.ops:
            if isinstance(table, ops.CreateTableOp):
                metadata.tables[table.table_name].create(connection)
            for change in getattr(table, "ops", ()):
                if isinstance(change, ops.CreateIndexOp):  # of a new table, which has it by now
                    continue
                assert isinstance(change, ops.AddColumnOp) and change.column.nullable
                Operations(context).add_column(
                    change.table_name, sa.Column(change.column.name, change.column.type)
                )
