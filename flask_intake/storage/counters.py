"""Model calls and emails, counted in the database so that caps on them hold across workers."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import sqlalchemy as sa

from .tables import Repository


class Counters(Repository):
    def take(self, caps: Mapping[str, int]) -> bool:
        """Add one to each counter, or to none if any is at its cap. Rolls back first; the caller commits."""
        for _ in range(len(caps) + 1):  # a counter's first row can be lost to a rival, once each
            self.session.rollback()
            try:
                if all(self._count(scope, cap) for scope, cap in caps.items()):
                    return True
                break
            except sa.exc.IntegrityError:
                continue
        self.session.rollback()
        return False

    def any_reached(self, caps: Mapping[str, int]) -> bool:
        c = self.table.c
        rows = self.execute(sa.select(c.scope, c.used.label("used")).where(c.scope.in_(caps)))
        counts = {row.scope: row.used for row in rows}
        return any(counts.get(scope, 0) >= cap for scope, cap in caps.items())

    def _count(self, scope: str, cap: int) -> bool:
        """Add one, unless the cap is reached. Raises IntegrityError if a rival made the first row."""
        self._make_row(scope)
        c = self.table.c
        one_more = self.table.update().where(c.scope == scope, c.used < cap).values(used=c.used + 1)
        return bool(self.execute(one_more).rowcount)

    def _make_row(self, scope: str) -> None:
        if not self.execute(sa.select(self.table.c.scope).where(self.table.c.scope == scope)).first():
            self.execute(self._insert, {"scope": scope, "used": 0})

    def prepare(self, scopes: Collection[str]) -> None:
        """Make sure that these have rows to lock, and commit."""
        for scope in scopes:
            try:
                self._make_row(scope)
                self.session.commit()
            except sa.exc.IntegrityError:  # a rival made it
                self.session.rollback()

    def lock(self, scope: str) -> None:
        """Hold a row until the transaction ends."""
        self.execute(self.table.update().where(self.table.c.scope == scope).values(used=0))

    def delete_before(self, prefix: str, before: str) -> None:
        """Delete some of the scopes that have that prefix, and sort before `before`."""
        scope = self.table.c.scope
        # Found first, as MySQL would lock the gap in which today's counters are being made.
        query = sa.select(scope).where(scope.startswith(prefix), scope < before).limit(500)
        if old := self.execute(query).scalars().all():
            self.delete(old)

    def delete(self, scopes: Collection[str]) -> None:
        self.execute(self.table.delete().where(self.table.c.scope.in_(scopes)))
