"""A thread's row: who owns it, the dialogue's state, and any claim to submit it."""

from __future__ import annotations

import datetime as dt
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from uuid import UUID
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.orm import scoped_session

from ..context import Context
from ..dialogue import Phase, State, Status
from ..dialogue.state import FINAL
from ..records import parse_record
from ..settings import Settings
from ..wording import parse_locale, words_for
from .attachments.files import ThreadFiles
from .errors import BadLink, Conflict, NotYours
from .owners import VISITORS, Grant, Owner, digest, microseconds
from .search import search_text
from .tables import Repository, Tables

_ID_TYPES: dict[str, Any] = {"int": int, "UUID": UUID}  # ids are stored as text, and come back as they were


def utcnow() -> dt.datetime:
    return dt.datetime.now(dt.UTC).replace(tzinfo=None)


def state_columns(state: State) -> dict[str, Any]:
    """The state, and what queries need to know of it."""
    return {
        "state": state.to_dict(),
        "intake_id": state.intake,
        "status": "closed" if state.phase is Phase.CLOSED else state.status,
        "asked": state.asked,
        "outcome": state.ending.get("outcome"),
        "failure": state.failure and state.failure.error,
        "search": search_text(state),
    }


@dataclass
class Thread:
    """A row as it was last read or written. One that isn't stored yet has the `id` 0."""

    state: State
    row: dict[str, Any]
    repeats: int | None = None  # the number of the turn that this same request already made
    unsaved: dict[str, Any] = field(default_factory=dict)  # columns to write with the next turn
    origin: str | None = None  # who is calling, as the limits count them; never stored
    link: Grant | None = None  # what they have come by; never stored

    @classmethod
    def begin(cls, name: str, state: State) -> Self:
        row = {"name": name, "name_key": digest(name), "about": {}, "created_at": utcnow()}
        zeros = dict.fromkeys(("version", "turns", "model_turns", "tokens"), 0)
        blanks = dict.fromkeys(("realm_key", "tenant_id", "actor_id", "claim", "missed", "outline"))
        return cls(state, row | zeros | blanks)

    @classmethod
    def read(cls, row: Mapping[Any, Any]) -> Self:
        # Stored format 1 had these only as columns.
        beside = {"intake": row["intake_id"], "status": row["status"], "asked": row["asked"]}
        state = State.from_dict(row["state"] | beside | {"erased": row["name"] is None})
        if state.failure and row["failure"]:
            state.failure = replace(state.failure, error=row["failure"])
        return cls(state, dict(row))

    @property
    def id(self) -> int:
        return int(self.row.get("id", 0))

    @property
    def reference(self) -> str:
        """What a link calls it. A row's id alone might name another thread after a restore."""
        return f"{self.id}:{digest('reference', self.state.key)[:12]}"

    @property
    def is_a_users(self) -> bool:
        user = Owner("user", self.row["tenant_id"], self.row["actor_id"])
        return bool(self.row["realm_key"] == user.realm_key)

    @property
    def running(self) -> bool:
        """Whether someone is inside `submit`, as far as anyone can know."""
        return bool(self.row["claim"]) and time.time() <= self.row["lease_until"]

    @property
    def cut_short(self) -> bool:
        """Confirmed, with nothing committed and nobody at work on it."""
        return self.state.phase.running and not self.running

    @property
    def counter(self) -> str:
        """Where its model calls are counted, before and after its visitor signs in."""
        realm = VISITORS if self.row["about"].get("adopted") else self.row["realm_key"]
        return f"thread:{self.row['name_key']}{realm}"

    def context(self, settings: Settings) -> Context:
        row, about = self.row, self.row["about"]
        locale, language = parse_locale(about.get("locale")), self.state.language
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
            record=parse_record(self.state.record),
            idempotency_key=self.state.key,
            client=about.get("client", {}),
            files=ThreadFiles(row, self.state.key),
            plain_text=about.get("plain_text", False),
            locale=locale,
            languages=about.get("locale"),
            words=words_for(locale if language is None else parse_locale(language), settings.translations),
        )

    def introduce(self, owner: Owner, **about: Any) -> None:
        """Note who is calling. What a request leaves out is remembered from earlier ones."""
        known, self.link = self.row["about"], owner.link
        resumed = bool(owner.link and owner.link.thread == self.reference)
        if owner.link and resumed and known.get("link", [None])[0] != owner.link.issued:
            about["link"] = [owner.link.issued, microseconds()]  # see `Threads._linked`
        if resumed and known.get("caller") == "key":  # the backend keeps it, and can go on with it too
            owner, known = Owner("key", self.row["tenant_id"]), known | {"plain_text": False}
        ids = {name: id for name in ("tenant_id", "actor_id") if (id := getattr(owner, name)) is not None}
        types = {name: type(id).__name__ for name, id in ids.items()}
        types = types | known.get("types", {}) if resumed else known.get("types", {}) | types
        adopted = self.row["realm_key"] == VISITORS and owner.realm_key != VISITORS  # they have signed in
        about |= {"caller": owner.kind, "types": types, "adopted": adopted}
        columns = {name: str(id) for name, id in ids.items()} | {
            "about": known | {name: value for name, value in about.items() if value},
            "realm_key": owner.realm_key,
            "token_key": owner.token_key if owner.kind == "visitor" and not resumed else None,
        }
        self.unsaved |= {name: value for name, value in columns.items() if self.row.get(name) != value}
        self.row |= columns


class Threads(Repository):
    def __init__(self, session: scoped_session[Any], tables: Tables) -> None:
        super().__init__(session, tables, tables.threads)
        c, turns, p = self.table.c, tables.turns, sa.bindparam
        self._with_repeat = sa.select(self.table, turns.c.number).outerjoin(
            turns, (turns.c.thread_id == c.id) & (turns.c.request_key == p("request"))
        )
        self._find = self._with_repeat.where(
            c.name_key == p("name"), c.realm_key.in_([p("realm"), p("visitors")])
        )
        self._named = sa.select(c.id).where(c.name_key == p("name"), c.realm_key != VISITORS).limit(1)
        self._update = self.table.update().where(c.id == p("_id"), c.version == p("_version"))

    def find(self, name: str, owner: Owner, request_key: str | None = None) -> Thread | None:
        """The owner's thread of that name. A user also finds the one that they began before signing in."""
        if owner.link and owner.link.thread and name == owner.link.subject:
            return self._linked(owner.link, owner, request_key)
        keys = {"name": digest(name), "realm": owner.realm_key, "visitors": VISITORS, "request": request_key}
        rows = {row.realm_key: row._asdict() for row in self.execute(self._find, keys).all()}
        row = rows.get(owner.realm_key) if owner.kind != "visitor" else None
        if not row and (anonymous := rows.get(VISITORS)) and owner.holds(anonymous):
            row = anonymous
        if row:
            thread = Thread.read(row)
            thread.repeats = row["number"]
            return thread
        if owner.kind == "visitor" and (rows or self.execute(self._named, {"name": keys["name"]}).first()):
            raise NotYours
        return None

    def _linked(self, link: Grant, owner: Owner, request_key: str | None) -> Thread:
        """Whoever answers by a link has the thread alone: the first browser and earlier links lose it."""
        its_row = self._with_repeat.where(self.table.c.id == int(str(link.thread).partition(":")[0]))
        row = self.execute(its_row, {"request": request_key}).mappings().first()
        if not row or (thread := Thread.read(row)).reference != link.thread or thread.state.erased:
            raise BadLink("revoked")
        in_use, since = row["about"].get("link", (link.issued, 0))
        if link.issued != in_use and link.issued < since:
            raise BadLink("revoked")
        if thread.is_a_users and row["realm_key"] != owner.realm_key:
            raise BadLink("sign_in")
        thread.repeats = row["number"]
        return thread

    def latest_open(self, topic_key: str) -> str | None:
        """The name of the last thread that was begun on a topic, unless it is finished."""
        c = self.table.c
        latest = sa.select(c.name, c.status).where(c.topic_key == topic_key).order_by(c.id.desc()).limit(1)
        row = self.execute(latest).first()
        return row.name if row and row.status not in (*FINAL, "closed") else None

    def only(self, name: str, tenant_id: Any, actor_id: Any) -> Thread:
        """The one thread that the app means. Each owner has names of their own, so several may fit."""
        c = self.table.c
        named = self.table.select().where(c.name_key == digest(name), c.name.is_not(None))
        for column, id in ((c.tenant_id, tenant_id), (c.actor_id, actor_id)):
            named = named if id is None else named.where(column == str(id))
        match self.execute(named.limit(2)).mappings().all():
            case [row]:
                return Thread.read(row)
            case []:
                raise LookupError("No stored thread has that thread_id.")
        raise LookupError("Several threads have that thread_id. Say whose, with tenant_id and actor_id.")

    def get(self, id: int) -> Thread | None:
        row = self.execute(self.table.select().where(self.table.c.id == id)).mappings().first()
        return Thread.read(row) if row else None

    def any_of(self, intake_id: str) -> bool:
        return bool(self.execute(sa.select(sa.exists().where(self.table.c.intake_id == intake_id))).scalar())

    def cut_short(self) -> sa.ColumnElement[bool]:
        return (self.table.c.status == Status.SUBMITTING.value) & (self.table.c.lease_until < time.time())

    def ids(self, *conditions: sa.ColumnElement[bool]) -> list[int]:
        return list(self.execute(sa.select(self.table.c.id).where(*conditions)).scalars())

    def at_rest_in_format_1(self, intakes: Collection[str]) -> list[int]:
        """Those that are not being submitted, and owe nothing."""
        c, deliveries = self.table.c, self.tables.deliveries.c
        owing = sa.select(deliveries.thread_id).where(deliveries.due.is_not(None))
        at_rest = c.status != Status.SUBMITTING.value, c.name.is_not(None), c.id.not_in(owing)
        return self.ids(c.outline.is_(None), c.intake_id.in_(intakes), *at_rest)

    def write(self, thread: Thread, state: State, **columns: Any) -> Thread:
        """Write the row if nobody else has since it was read, and return it as it now is."""
        version = thread.row["version"]
        columns = {"version": version + 1, "updated_at": utcnow()} | thread.unsaved | columns
        columns |= state_columns(state)
        row = thread.row | columns
        changed = thread.unsaved | {name: row[name] for name in columns if row[name] != thread.row.get(name)}
        try:
            if not thread.id:
                row["id"] = self.execute(self._insert, row).inserted_primary_key[0]  # type: ignore[index]
            elif not self.execute(self._update, changed | {"_id": thread.id, "_version": version}).rowcount:
                raise Conflict
        except sa.exc.IntegrityError:
            raise Conflict from None
        return Thread(state, row, origin=thread.origin)

    def give_token(self, name: str, owner: Owner, request_key: str, statuses: Collection[str]) -> None:
        """Make an anonymous thread this visitor's, if that request is all that it has had."""
        c, turns = self.table.c, self.tables.turns.c
        made_it = sa.exists().where(turns.thread_id == c.id, turns.request_key == request_key)
        begun = c.name_key == digest(name), c.realm_key == VISITORS, c.turns == 1, c.status.in_(statuses)
        # The version stays, or a submit that this request began could not commit.
        self.execute(self.table.update().where(*begun, made_it), {"token_key": owner.token_key})

    def erase(self, threads: Collection[Thread]) -> list[Thread]:
        """Erase each that is still as it was read, and return those. A finished one leaves a tombstone."""
        c = self.table.c
        blank: dict[str, Any] = dict.fromkeys(("name", "actor_id", "missed", "claim", "lease_until"))
        blank |= {"topic_key": None, "about": {}, "outline": {}}
        tombstones = []
        for thread in threads:
            version = thread.row["version"]
            keys = {"_id": thread.id, "_version": version, "version": version + 1}
            tombstones.append(state_columns(thread.state.emptied()) | blank | keys)
        self.execute(self._update, tombstones)  # being conditional, this settles any race with a step
        ids = set(self.ids(c.id.in_([thread.id for thread in threads]), c.name.is_(None)))
        for child in (self.tables.turns, self.tables.deliveries):
            self.execute(child.delete().where(child.c.thread_id.in_(ids)))
        erased = [thread for thread in threads if thread.id in ids]
        self.execute(self.table.delete().where(c.id.in_([t.id for t in erased if not t.state.phase.final])))
        return erased
