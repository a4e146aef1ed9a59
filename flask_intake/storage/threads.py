"""Reading and writing one thread. Statements are built once, and go through the app's `db.session`."""

from __future__ import annotations

import datetime as dt
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.orm import scoped_session

from ..context import Context
from ..dialogue import State, Status
from ..settings import Settings
from ..wording import parse_locale, words_for
from .faults import Conflict, NotYours
from .owners import VISITORS, Owner, digest
from .search import search_text
from .tables import Tables

_AS_COLUMNS = {"intake": "intake_id", "status": "status", "asked": "asked"}
_ID_TYPES: dict[str, Any] = {"int": int, "UUID": UUID}  # ids are stored as text, and come back as they were


def utcnow() -> dt.datetime:
    return dt.datetime.now(dt.UTC).replace(tzinfo=None)


def state_of(row: Mapping[Any, Any]) -> State:
    return State.from_dict(row["state"] | {name: row[column] for name, column in _AS_COLUMNS.items()})


def state_columns(state: State) -> dict[str, Any]:
    rest = {name: value for name, value in state.to_dict().items() if name not in _AS_COLUMNS}
    return {"state": rest, "search": search_text(state)} | {
        column: getattr(state, name) for name, column in _AS_COLUMNS.items()
    }


@dataclass
class Thread:
    """A thread's row as it was last read or written. One that isn't stored yet has no `id`."""

    state: State
    row: dict[str, Any]
    replay: dict[str, Any] | None = None  # the reply that this same request was already given
    unsaved: dict[str, Any] = field(default_factory=dict)  # columns to write with the next turn

    @property
    def id(self) -> int | None:
        return self.row.get("id")

    @property
    def erased(self) -> bool:
        return self.row["name"] is None

    @property
    def running(self) -> bool:
        """Whether someone is inside `submit`, as far as anyone can know."""
        return bool(self.row["claim"]) and time.time() <= self.row["lease_until"]

    @property
    def abandoned(self) -> bool:
        """Confirmed, with nothing committed and nobody at work on it."""
        return self.state.status == Status.SUBMITTING and not self.running

    @property
    def failed_submit(self) -> bool:
        """Confirmed, then `submit` raised, and the visitor has said nothing since."""
        return self.state.can_retry

    def set(self, **columns: Any) -> None:
        changed = {name: value for name, value in columns.items() if self.row.get(name) != value}
        self.row |= changed
        self.unsaved |= changed

    def context(self, settings: Settings) -> Context:
        row, about = self.row, self.row["about"]
        locale = parse_locale(about.get("locale"))
        types = about.get("types", {})
        tenant_id, actor_id = (
            _ID_TYPES[types[name]](row[name]) if types.get(name) in _ID_TYPES else row[name]
            for name in ("tenant_id", "actor_id")
        )
        return Context(
            now=dt.datetime.now(ZoneInfo(about.get("timezone", settings.timezone))),
            tenant_id=tenant_id,
            actor_id=actor_id,
            caller=about.get("caller", "visitor"),
            thread_id=row["name"],
            idempotency_key=self.state.key,
            client=about.get("client", {}),
            locale=locale,
            words=words_for(locale, settings.translations),
        )

    def introduce(self, owner: Owner, **about: Any) -> None:
        """Note who is calling. What a request leaves out is remembered from earlier ones."""
        ids = {"tenant_id": owner.tenant_id, "actor_id": owner.actor_id}
        ids = {name: value for name, value in ids.items() if value is not None}
        types = self.row["about"].get("types", {}) | {
            name: type(value).__name__ for name, value in ids.items()
        }
        given = about | {"caller": owner.kind, "types": types}
        self.set(
            about=self.row["about"] | {name: value for name, value in given.items() if value},
            realm_key=owner.realm_key,
            token_key=owner.token_key if owner.kind == "visitor" else None,
            **{name: str(value) for name, value in ids.items()},
        )


class Threads:
    def __init__(self, session: scoped_session[Any], tables: Tables) -> None:
        self.session, self.tables = session, tables
        threads, turns, p = tables.threads, tables.turns, sa.bindparam
        same_request = (turns.c.thread_id == threads.c.id) & (turns.c.request_key == p("request"))
        self._find = (
            sa.select(threads, turns.c.reply)
            .outerjoin(turns, same_request)
            .where(threads.c.name_key == p("name"), threads.c.realm_key.in_([p("realm"), p("visitors")]))
        )
        self._named = (
            sa.select(threads.c.id)
            .where(threads.c.name_key == p("name"), threads.c.realm_key != VISITORS)
            .limit(1)
        )
        self._insert = threads.insert()
        self._update = threads.update().where(threads.c.id == p("_id"), threads.c.version == p("_version"))
        self._add_turn = turns.insert()
        self._amend_turn = turns.update().where(turns.c.thread_id == p("_id"), turns.c.number == p("_number"))

    def execute(self, statement: sa.Executable, parameters: Any = None) -> sa.CursorResult[Any]:
        connection: sa.Connection = self.session().connection()
        return connection.execute(statement, parameters)

    def begin(self, name: str, state: State) -> Thread:
        """A new thread, in memory until its first turn is saved."""
        row = {"name": name, "name_key": digest(name), "about": {}, "created_at": utcnow()}
        zeros = dict.fromkeys(("version", "turns", "model_turns", "tokens"), 0)
        return Thread(state, row | zeros | dict.fromkeys(("tenant_id", "actor_id", "claim")))

    def find(self, name: str, owner: Owner, request_key: str | None = None) -> Thread | None:
        """The owner's thread of that name. A user also finds the one that they began before signing in."""
        keys = {"name": digest(name), "realm": owner.realm_key, "visitors": VISITORS, "request": request_key}
        rows = {row.realm_key: row._asdict() for row in self.execute(self._find, keys).all()}
        row = rows.get(owner.realm_key) if owner.kind != "visitor" else None
        if not row and (anonymous := rows.get(VISITORS)) and self._holds(owner, anonymous):
            row = anonymous
        if row:
            return Thread(state_of(row), row, row.pop("reply"))
        if owner.kind == "visitor" and (rows or self.execute(self._named, {"name": keys["name"]}).first()):
            raise NotYours
        return None

    @staticmethod
    def _holds(owner: Owner, row: Mapping[str, Any]) -> bool:
        same_tenant = row["tenant_id"] in (None, str(owner.tenant_id))
        return same_tenant and owner.token_key is not None and owner.token_key == row["token_key"]

    def get(self, id: int) -> Thread | None:
        threads = self.tables.threads
        row = self.execute(sa.select(threads).where(threads.c.id == id)).mappings().first()
        return Thread(state_of(row), dict(row)) if row else None

    def write(self, thread: Thread, state: State, **columns: Any) -> Thread:
        """Write the row if nobody else has since it was read, and return it as it now is. No commit."""
        version = thread.row["version"]
        columns = (
            thread.unsaved | columns | state_columns(state) | {"version": version + 1, "updated_at": utcnow()}
        )
        row = thread.row | columns
        try:
            if thread.id is None:
                row["id"] = self.execute(self._insert, row).inserted_primary_key[0]  # type: ignore[index]
            elif not self.execute(self._update, columns | {"_id": thread.id, "_version": version}).rowcount:
                raise Conflict
        except sa.exc.IntegrityError:
            raise Conflict from None
        return Thread(state, row)

    def add_turn(self, thread: Thread, request_key: str | None, **columns: Any) -> None:
        number = thread.row["turns"]
        keys = {"thread_id": thread.id, "request_key": request_key or str(number), "number": number}
        self.execute(self._add_turn, keys | columns | {"created_at": thread.row["updated_at"]})

    def amend_turn(self, thread: Thread, number: int, **columns: Any) -> None:
        self.execute(self._amend_turn, columns | {"_id": thread.id, "_number": number})

    def turns(self, thread_id: int, number: int | None = None) -> list[sa.RowMapping]:
        turns = self.tables.turns
        query = sa.select(turns).where(turns.c.thread_id == thread_id).order_by(turns.c.number)
        return list(self.execute(query.where(turns.c.number == number) if number else query).mappings())

    def transcript(self, thread: Thread) -> list[dict[str, str]]:
        sides = (("assistant", "greeting"), ("visitor", "echo"), ("assistant", "short_message"))
        replies = [turn["reply"] for turn in self.turns(thread.id)] if thread.id else []
        return [
            {"role": role, "text": reply[key]} for reply in replies for role, key in sides if reply.get(key)
        ]
