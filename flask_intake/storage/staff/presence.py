"""Which staff have the console open. It is kept in the database, so that every worker knows."""

from __future__ import annotations

import time
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import scoped_session

from ..owners import digest
from ..tables import Repository, Tables

LASTS = 45  # seconds for which one sign of life counts
_RENEW_AFTER, _READ_EVERY = 15, 2


class Presence(Repository):
    """A row stands for one member of staff, or for all those of a tenant, and names neither."""

    def __init__(self, session: scoped_session[Any], tables: Tables, blueprint: str) -> None:
        super().__init__(session, tables, tables.presence)
        self._blueprint = blueprint
        self._seen: dict[str, float] = {}  # a copy, so that waiting visitors cost no statement each
        self._read_at = float("-inf")

    def _scope(self, tenant_id: Any, staff_id: str | None) -> str:
        return digest(self._blueprint, tenant_id, staff_id)

    def note(self, tenant_id: Any, staff_id: str) -> None:
        """With no tenant, they look after all. Commits."""
        now, c = time.time(), self.table.c
        for scope in (self._scope(tenant_id, None), self._scope(tenant_id, staff_id)):
            if self._seen.get(scope, 0) > now - _RENEW_AFTER:
                continue
            self.session.rollback()
            try:
                if not self.execute(self.table.update().where(c.scope == scope), {"seen": now}).rowcount:
                    self.execute(self._insert, {"scope": scope, "seen": now})
                self.session.commit()
            except sa.exc.IntegrityError:  # a colleague has just made the row
                self.session.rollback()
            self._seen[scope] = now

    def is_online(self, tenant_id: Any, staff_id: str | None = None) -> bool:
        """Whether that member of staff is there for a tenant's threads, or with no id whether anyone is."""
        since, c = time.time() - LASTS, self.table.c
        if time.monotonic() - self._read_at > _READ_EVERY:
            rows = self.execute(self.table.select().where(c.seen > since))
            self._seen, self._read_at = {row.scope: row.seen for row in rows}, time.monotonic()
        return any(self._seen.get(self._scope(each, staff_id), 0) > since for each in {tenant_id, None})

    def forget_old(self) -> None:
        self.execute(self.table.delete().where(self.table.c.seen < time.time() - LASTS))
