"""The tables, defined on the app's own metadata so that a stock `flask db migrate` finds them.

Only stock column types are used: anything else breaks the generated migration.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.schema import conv

from ..errors import SetupError
from . import misses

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


def tables_for(metadata: sa.MetaData) -> Tables:
    """Define the tables, once for each metadata however many blueprints and apps share it."""
    if "flask_intake" not in metadata.info:
        if taken := [
            t.name for t in metadata.tables.values() if t.name in (f"intake_{n}" for n in Tables._fields)
        ]:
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
        sa.Column("missed", sa.String(misses.LONGEST)),  # the slots that had to be asked for again
        sa.Column("search", sa.Text),  # the words of the unmasked answers: see `search_text`
        sa.Column("state", sa.JSON, nullable=False),  # the slot values, and the rest of the dialogue's State
        sa.Column("about", sa.JSON, nullable=False),  # enough to rebuild a Context with no request
        sa.Column("version", sa.Integer, nullable=False),  # every write raises it, and is conditional on it
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("model_turns", sa.Integer, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("claim", sa.String(32)),  # held while `submit` runs
        sa.Column("lease_until", sa.Double),  # seconds since the epoch
        sa.Column("failure", sa.String(200)),  # the type of the app's latest exception
        sa.Column("created_at", sa.DateTime, nullable=False),  # UTC, as are all times here
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("name_key", "realm_key", name=conv("uq_intake_threads_name")),
        sa.Index(conv("ix_intake_threads_created"), "created_at"),  # written once, so later steps don't pay
        sqlite_autoincrement=True,  # a deleted thread's id must never name another
        **_OPTIONS,
    )
    turns = sa.Table(
        "intake_turns",
        metadata,
        sa.Column(
            "thread_id", sa.ForeignKey(threads.c.id, name=conv("fk_intake_turns_thread")), primary_key=True
        ),
        sa.Column("request_key", sa.String(32), primary_key=True),  # a digest of `request_id`, else `number`
        sa.Column("number", sa.Integer, nullable=False),
        # `echo` and `short_message` are the two sides of the transcript, with `greeting` on a first turn.
        # With a `request_id` it is the whole reply, to be given again.
        sa.Column("reply", sa.JSON, nullable=False),
        sa.Column("trace", sa.JSON, nullable=False),  # a list of spans
        sa.Column("created_at", sa.DateTime, nullable=False),
        **_OPTIONS,
    )
    deliveries = sa.Table(
        "intake_deliveries",
        metadata,
        sa.Column(
            "thread_id",
            sa.ForeignKey(threads.c.id, name=conv("fk_intake_deliveries_thread")),
            primary_key=True,
        ),
        sa.Column("target", sa.String(100), primary_key=True),  # "after_submit", or "webhook:<name>"
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due", sa.Double),  # seconds since the epoch; NULL once delivered
        sa.Column("error", sa.String(200)),  # of the latest attempt; NULL once delivered
        sa.Index(conv("ix_intake_deliveries_due"), "due"),
        **_OPTIONS,
    )
    counters = sa.Table(
        "intake_counters",
        metadata,
        sa.Column(
            "scope", sa.String(80), primary_key=True
        ),  # "day:<date>", or "thread:<name_key><realm_key>"
        sa.Column("model_calls", sa.Integer, nullable=False),
        **_OPTIONS,
    )
    return Tables(threads, turns, deliveries, counters)
