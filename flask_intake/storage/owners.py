"""Whose thread it is."""

from __future__ import annotations

import hashlib
import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..memo import cached_property


def digest(*parts: Any) -> str:
    """Stored data depends on this, so it must never change."""
    texts = [None if part is None else str(part) for part in parts]
    return hashlib.blake2b(json.dumps(texts).encode(), digest_size=16).hexdigest()


VISITORS = digest("visitor")


def microseconds() -> int:
    return time.time_ns() // 1000


@dataclass(frozen=True)
class Grant:
    """What a signed link allows. Anyone can read it from the token, so it holds nothing but ids."""

    intake: str
    until: float  # seconds since the epoch
    record: Any = None  # as `dump_record` gives it
    tenant: Any = None  # likewise
    user: str | None = None  # the `realm_key` of the one user for whom it works
    thread: str | None = None  # the `reference` of the thread that it goes on with
    on_page: bool = False  # whether it was made for a widget, and so is renewed by reloading
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    issued: int = field(default_factory=microseconds)

    @property
    def subject(self) -> str:
        """The same for all links to one thing. It is also the name by which a link knows its thread."""
        return digest(self.intake, self.record, self.tenant, self.thread)[:16]


@dataclass
class Owner:
    """The backend has its own set of thread names for each tenant, and so has each user.

    Anonymous visitors share one set, and hold each thread by their token.
    """

    kind: str  # "key", "user" or "visitor"
    tenant_id: Any = None
    actor_id: Any = None
    token: str | None = None
    record: Any = None  # which they may act on, as `dump_record` gives it
    link: Grant | None = None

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
