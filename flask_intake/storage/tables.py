"""The tables, defined on the app's own metadata so that a stock `flask db migrate` finds them.

That migration can't move data, and breaks on any but stock column types. So a new format only adds
columns, which are NULL in the rows of an earlier one.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.orm import scoped_session
from sqlalchemy.schema import conv

from ..errors import LONGEST_OUTCOME, SetupError

LONGEST_MISSED = 500  # characters; on anything much longer, MariaDB groups on disk

# MariaDB and MySQL would otherwise refuse emoji, and take tenant "Acme" for "acme".
_OPTIONS: dict[str, Any] = {
    f"{dialect}_{option}": value
    for dialect in ("mysql", "mariadb")
    for option, value in (("charset", "utf8mb4"), ("collate", "utf8mb4_bin"))
}


class Tables(NamedTuple):
    threads: sa.Table
    turns: sa.Table
    deliveries: sa.Table
    counters: sa.Table
    files: sa.Table
    revocations: sa.Table
    presence: sa.Table

    def unmigrated(self, engine: sa.Engine) -> str | None:
        """What the database lacks, as a sentence that names the fix."""
        inspector, fix = sa.inspect(engine), "Run `flask db migrate`, then `flask db upgrade`."
        for table in self:
            if not inspector.has_table(table.name, table.schema):
                return f"The table {table.name} is missing. {fix}"
            present = {column["name"] for column in inspector.get_columns(table.name, table.schema)}
            if missing := [column.name for column in table.columns if column.name not in present]:
                return f"The table {table.name} lacks columns: {', '.join(missing)}. {fix}"
        return None


class Repository:
    """The SQL for one table. It goes through the app's `db.session`, and so shares its transaction."""

    def __init__(self, session: scoped_session[Any], tables: Tables, table: sa.Table) -> None:
        self.session, self.tables, self.table = session, tables, table
        self._insert = table.insert()  # what a step sends is built once

    def execute(self, statement: sa.Executable, parameters: Any = None) -> sa.CursorResult[Any]:
        connection: sa.Connection = self.session().connection()
        return connection.execute(statement, parameters)


def tables_for(metadata: sa.MetaData) -> Tables:
    """Define the tables, once for each metadata however many blueprints and apps share it."""
    if "flask_intake" not in metadata.info:
        ours = [f"intake_{name}" for name in Tables._fields]
        if taken := [table.name for table in metadata.tables.values() if table.name in ours]:
            raise SetupError(f"flask-intake needs the table name {taken[0]!r}. Rename the app's table.")
        metadata.info["flask_intake"] = _define(metadata)
    tables: Tables = metadata.info["flask_intake"]
    return tables


def _define(metadata: sa.MetaData) -> Tables:
    # One row is a thread's answers and its execution, so one conditional UPDATE guards both.
    threads = sa.Table(
        "intake_threads",
        metadata,
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String(200)),  # the caller's `thread_id`; NULL once the thread is erased
        # Digests: they outlive an erased thread, so that a late retry still finds it submitted.
        sa.Column("name_key", sa.String(32), nullable=False),
        sa.Column("realm_key", sa.String(32), nullable=False),  # whose set of names it is in
        sa.Column("token_key", sa.String(32)),  # an anonymous owner's proof
        sa.Column("tenant_id", sa.String(200)),
        sa.Column("actor_id", sa.String(200)),
        sa.Column("intake_id", sa.String(100)),
        sa.Column("status", sa.String(20), nullable=False),
        sa.Column("asked", sa.String(200)),
        sa.Column("missed", sa.String(LONGEST_MISSED)),  # the slots that had to be asked for again
        sa.Column("search", sa.Text),  # the words of the unmasked answers: see `search_text`
        sa.Column("state", sa.JSON, nullable=False),  # the slot values, and the rest of the dialogue's State
        sa.Column("about", sa.JSON, nullable=False),  # enough to rebuild a Context with no request
        sa.Column("version", sa.Integer, nullable=False),  # every write raises it, and is conditional on it
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("model_turns", sa.Integer, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("claim", sa.String(32)),  # held while `submit` runs
        sa.Column("lease_until", sa.Double),  # seconds since the epoch
        sa.Column("failure", sa.String(200)),  # the type of the app's exception, until that is put right
        sa.Column("created_at", sa.DateTime, nullable=False),  # UTC, as are all times here
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.Column("outline", sa.JSON),  # see `replies`; NULL until a thread is written in format 2
        sa.Column("outcome", sa.String(LONGEST_OUTCOME)),  # of the `Stop` that has ended it
        sa.Column("topic_key", sa.String(32)),  # by which a signed-in user finds it on another device
        sa.Index(conv("ix_intake_threads_topic"), "topic_key"),
        sa.UniqueConstraint("name_key", "realm_key", name=conv("uq_intake_threads_name")),
        sa.Index(conv("ix_intake_threads_created"), "created_at"),  # written once, so later steps don't pay
        sqlite_autoincrement=True,  # a deleted thread's id must never name another
        **_OPTIONS,
    )

    def thread_key(table: str) -> sa.Column[Any]:
        key = sa.ForeignKey(threads.c.id, name=conv(f"fk_intake_{table}_thread"))
        return sa.Column("thread_id", key, primary_key=True)

    turns = sa.Table(
        "intake_turns",
        metadata,
        thread_key("turns"),
        sa.Column("request_key", sa.String(32), primary_key=True),  # a digest of `request_id`, else `number`
        sa.Column("number", sa.Integer, nullable=False),  # the thread's version, so it rises with gaps
        sa.Column("reply", sa.JSON, nullable=False),  # for a `request_id` that comes again: see `replies`
        sa.Column("trace", sa.JSON, nullable=False),  # a list of spans
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("messages", sa.JSON),  # a list of `Message`
        sa.Column("trouble", sa.String(20)),  # a `Trouble`, if its message got nowhere
        sa.Column("asked", sa.String(200)),  # with `trouble`: the slot that had been asked for
        **_OPTIONS,
    )
    deliveries = sa.Table(
        "intake_deliveries",
        metadata,
        thread_key("deliveries"),
        sa.Column("target", sa.String(100), primary_key=True),  # "after_submit", "webhook:…" or "mail:…"
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due", sa.Double),  # seconds since the epoch; NULL once delivered or given up
        sa.Column("error", sa.String(200)),  # of the latest attempt; NULL once delivered
        sa.Column("event", sa.JSON),  # what is to be delivered, until it has been
        sa.Index(conv("ix_intake_deliveries_due"), "due"),
        **_OPTIONS,
    )
    counters = sa.Table(
        "intake_counters",
        metadata,
        sa.Column("scope", sa.String(80), primary_key=True),  # "day:…", "mail:…" or `Thread.counter`
        # It has its name from format 1. A generated migration would rename it by dropping it.
        sa.Column("model_calls", sa.Integer, nullable=False, key="used"),  # model calls or emails
        **_OPTIONS,
    )
    # No foreign key: a file may come before its thread is stored, and its row must outlast its bytes.
    files = sa.Table(
        "intake_files",
        metadata,
        sa.Column("id", sa.String(32), primary_key=True),  # random, and the name of the stored file
        sa.Column("thread_key", sa.String(64)),  # `State.key`, or an `early_key`; NULL once it is to go
        sa.Column("name_key", sa.String(32)),  # the thread's, by which a sweep finds it
        sa.Column("sender_key", sa.String(32)),  # a digest of the day and the address, until the first sweep
        sa.Column("name", sa.String(200), nullable=False),
        sa.Column("type", sa.String(100), nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),  # the most that it may be, until it has arrived
        sa.Column("checksum", sa.String(64)),  # SHA-256; NULL until it has arrived
        sa.Column("due", sa.Double),  # when a sweep is to look at it; NULL once it is with staff
        sa.Index(conv("ix_intake_files_thread"), "thread_key"),
        sa.Index(conv("ix_intake_files_sender"), "sender_key"),
        sa.Index(conv("ix_intake_files_due"), "due"),
        **_OPTIONS,
    )
    revocations = sa.Table(
        "intake_revocations",
        metadata,
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("subject_key", sa.String(32), nullable=False),  # a digest of a link, a record or a thread
        sa.Column("revoked_at", sa.BigInteger, nullable=False),  # microseconds since the epoch
        sa.Index(conv("ix_intake_revocations_subject"), "subject_key"),
        **_OPTIONS,
    )
    presence = sa.Table(
        "intake_presence",
        metadata,
        sa.Column("scope", sa.String(32), primary_key=True),  # a digest of whose staff, or of which one
        sa.Column("seen", sa.Double, nullable=False),  # in the console, in seconds since the epoch
        **_OPTIONS,
    )
    return Tables(threads, turns, deliveries, counters, files, revocations, presence)
