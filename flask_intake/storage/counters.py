"""Model calls, counted in the database so that caps on them hold across workers."""

from __future__ import annotations

from collections.abc import Collection

import sqlalchemy as sa

from .tables import Repository


class Counters(Repository):
    def count(self, scope: str, cap: int) -> bool:
        """Add one, unless the cap is reached. Raises IntegrityError if a rival made the first row."""
        mine, calls = self.table.c.scope == scope, self.table.c.model_calls
        if self.execute(sa.select(calls).where(mine)).first() is None:
            self.execute(self._insert, {"scope": scope, "model_calls": 0})
        one_more = self.table.update().where(mine, calls < cap).values(model_calls=calls + 1)
        return bool(self.execute(one_more).rowcount)

    def delete(self, scopes: Collection[str]) -> None:
        self.execute(self.table.delete().where(self.table.c.scope.in_(scopes)))
