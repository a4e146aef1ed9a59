"""Whose thread it is."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any


def digest(*parts: Any) -> str:
    """Stored data depends on this, so it must never change."""
    texts = [None if part is None else str(part) for part in parts]
    return hashlib.blake2b(json.dumps(texts).encode(), digest_size=16).hexdigest()


VISITORS = digest("visitor")


@dataclass
class Owner:
    """The backend has its own set of thread names for each tenant, and so has each user.

    Anonymous visitors share one set, and hold each thread by their token.
    """

    kind: str  # "key", "user" or "visitor"
    tenant_id: Any = None
    actor_id: Any = None
    token: str | None = None

    @cached_property
    def realm_key(self) -> str:
        if self.kind == "visitor":
            return VISITORS
        return digest(self.kind, self.tenant_id, self.actor_id if self.kind == "user" else None)

    @cached_property
    def token_key(self) -> str | None:
        """Not to be read before a new visitor has been given a token."""
        return digest("token", self.token) if self.token else None

    def holds(self, anonymous: Mapping[str, Any]) -> bool:
        """Whether this caller has the token of an anonymous thread's row."""
        same_tenant = anonymous["tenant_id"] in (None, str(self.tenant_id))
        return same_tenant and self.token is not None and self.token_key == anonymous["token_key"]
