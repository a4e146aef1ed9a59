"""Ways in which a step can't be stored."""

from __future__ import annotations

import sqlite3

from sqlalchemy import exc

# Too many connections, shutdown, row changed, lock wait, deadlock, killed, and four ways to lose the server.
_MYSQL_PASSING = {1040, 1053, 1020, 1205, 1213, 1927, 2002, 2003, 2006, 2013}
# Connection, deadlock or serialisation, resources, lock time-out, shutdown.
_POSTGRES_PASSING = ("08", "40", "53", "55P03", "57P")


class Conflict(Exception):
    """Another request wrote to the thread first."""


class Busy(Exception):
    """Nothing was applied; the same request may be sent again shortly."""


class NotYours(Exception):
    """The thread belongs to someone else."""


class TooManyTurns(Exception):
    pass


def is_passing(error: BaseException) -> bool:
    """Whether the database was away or locked, as opposed to something being wrong with the statement."""
    if isinstance(error, Busy | exc.TimeoutError):
        return True
    if not isinstance(error, exc.DBAPIError):
        return False
    if error.connection_invalidated or not isinstance(error, exc.OperationalError):
        return error.connection_invalidated
    if isinstance(error.orig, sqlite3.Error):
        return error.orig.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
    code = error.orig.args[0] if error.orig and error.orig.args else None
    if isinstance(code, int):
        return code in _MYSQL_PASSING
    sqlstate = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "pgcode", None)
    return sqlstate is None or sqlstate.startswith(_POSTGRES_PASSING)  # with none, no server was reached


class BadLink(Exception):
    """A signed link doesn't hold. `reason` is "invalid", "expired", "revoked" or "sign_in"."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
