"""Ways in which a step can't be stored."""

from __future__ import annotations

import sqlite3

from sqlalchemy import exc

# Too many connections, shutdown, row changed, lock wait, deadlock, killed, and four ways to lose the server.
_MYSQL_PASSING = {1040, 1053, 1020, 1205, 1213, 1927, 2002, 2003, 2006, 2013}
# Connection, deadlock or serialisation, resources, lock time-out, shutdown.
_POSTGRES_PASSING = ("08", "40", "53", "55P03", "57P")
_MISPLACED_STATEMENT = ("26000", "42P05")  # a prepared statement is missing, or is there already


class Conflict(Exception):
    """Another request wrote to the thread first."""


class Busy(Exception):
    """Nothing was applied; the same request may be sent again shortly."""


class NotYours(Exception):
    """The thread belongs to someone else."""


class TooManyTurns(Exception):
    """The thread has reached `INTAKE_MAX_TURNS`."""


class BadLink(Exception):
    """A signed link doesn't hold. `reason` is "invalid", "expired", "revoked" or "sign_in"."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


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
    sqlstate = _sqlstate(error)
    return sqlstate is None or sqlstate.startswith(_POSTGRES_PASSING)  # with none, no server was reached


def _sqlstate(error: exc.StatementError) -> str | None:
    return getattr(error.orig, "sqlstate", None) or getattr(error.orig, "pgcode", None)


def cause_of(error: BaseException) -> str:
    """For the log. The driver is quoted only on a failure to connect, as it may quote answers."""
    if not isinstance(error, exc.DBAPIError):
        return type(error).__name__
    name = type(error.orig).__name__
    connecting = isinstance(error, exc.OperationalError) and not error.statement
    return f"{name}: {' '.join(str(error.orig).split())}" if connecting else name


def pooling_problem(error: exc.StatementError) -> str | None:
    if _sqlstate(error) not in _MISPLACED_STATEMENT:
        return None
    options = '{"connect_args": {"prepare_threshold": None}}'
    return f"Behind a pooler such as PgBouncer, set SQLALCHEMY_ENGINE_OPTIONS = {options}"
