"""Caps on model calls, counted in the database so that they hold across workers."""

from __future__ import annotations

import logging

import sqlalchemy as sa

from ..settings import Settings
from .faults import is_passing
from .threads import Thread, Threads, utcnow

log = logging.getLogger("flask_intake")


def thread_scope(name_key: str, realm_key: str) -> str:
    return f"thread:{name_key}{realm_key}"


def spend(threads: Threads, thread: Thread, settings: Settings) -> bool:
    """Count one model call if both caps allow it. Either way, the connection goes back to the pool."""
    caps = {
        thread_scope(thread.row["name_key"], thread.row["realm_key"]): settings.model_calls_per_thread,
        f"day:{utcnow().date()}": settings.model_calls_per_day,
    }
    session = threads.session
    for _ in range(len(caps) + 1):  # a counter's first row can be lost to a rival, once each
        session.rollback()
        try:
            if full := next(
                (s for s, cap in caps.items() if cap is not None and not _count(threads, s, cap)), None
            ):
                log.info("Going on without the model: its cap for this %s is reached", full.split(":")[0])
                break
            session.commit()
            return True
        except sa.exc.SQLAlchemyError as error:
            if not isinstance(error, sa.exc.IntegrityError):
                if not is_passing(error):
                    raise
                break
    session.rollback()
    return False


def _count(threads: Threads, scope: str, cap: int) -> bool:
    counters = threads.tables.counters
    mine, calls = counters.c.scope == scope, counters.c.model_calls
    if threads.execute(sa.select(calls).where(mine)).first() is None:
        threads.execute(counters.insert().values(scope=scope, model_calls=0))
    return bool(
        threads.execute(counters.update().where(mine, calls < cap).values(model_calls=calls + 1)).rowcount
    )
