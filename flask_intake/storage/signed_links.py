"""Links that open an intake for a record, or go on with a thread.

Making one writes nothing, and opening one uses nothing up, so a mail scanner does no harm. The token follows
the `#`, which a browser sends to no server and puts in no referrer.
"""

from __future__ import annotations

import base64
import datetime as dt
import hmac
import json
import time
from dataclasses import astuple
from itertools import product
from typing import Any

import sqlalchemy as sa
from flask import Flask
from sqlalchemy.orm import scoped_session

from ..errors import SetupError
from ..mail.links import Links
from ..records import parse_record
from .errors import BadLink
from .owners import Grant, digest, microseconds
from .tables import Repository, Tables

LONGEST_LIFE = dt.timedelta(days=3 * 366)  # so that a purge knows when a revocation has done its work
RECORD_LIFE = dt.timedelta(days=30)
RESUME_LIFE = dt.timedelta(days=7)
WIDGET_LIFE = dt.timedelta(days=1)


def link_key(grant: Grant) -> str:
    return digest("link", grant.id)


def record_key(intake: str | None, record: Any, tenant: Any) -> str:
    """7 and "7" are one record here. With no intake it stands for all of them, and so with no tenant."""
    return digest("record", intake, parse_record(record), parse_record(tenant))


def thread_key(reference: str | None) -> str:
    return digest("thread", reference)


def _revoked_by(grant: Grant) -> list[str]:
    scopes = product((grant.intake, None), (grant.tenant, None))
    records = [record_key(intake, grant.record, tenant) for intake, tenant in scopes]
    return [link_key(grant), thread_key(grant.thread), *records]


def expiry_time(life: dt.timedelta) -> int:
    if not isinstance(life, dt.timedelta) or life > LONGEST_LIFE:
        raise SetupError("`expires` must be a timedelta of at most three years, such as timedelta(days=7).")
    return int(time.time() + life.total_seconds())


class SignedLinks(Repository):
    def __init__(self, app: Flask, links: Links, session: scoped_session[Any], tables: Tables) -> None:
        super().__init__(session, tables, tables.revocations)
        self._app, self._links = app, links

    @property
    def can_sign(self) -> bool:
        return bool(self._app.secret_key)

    def token(self, grant: Grant) -> str:
        if not self._app.secret_key:
            raise SetupError("Records and links are signed, so set the app's SECRET_KEY.")
        content = base64.urlsafe_b64encode(json.dumps(astuple(grant), separators=(",", ":")).encode())
        text = f"{grant.subject}.{content.decode().rstrip('=')}"
        return f"{text}.{self._signature(self._app.secret_key, text)}"

    def url(self, grant: Grant) -> str:
        """A path alone, if the app has not said where it is."""
        page, values = ".pages.arrive", {"intake_id": grant.intake}
        address = self._links.url_for(page, **values) or self._links.path_for(page, **values)
        return f"{address}#{self.token(grant)}"

    def _signature(self, key: str | bytes, text: str) -> str:
        signed = f"flask-intake link {self._links.blueprint} {text}".encode(errors="replace")
        return hmac.digest(key.encode() if isinstance(key, str) else key, signed, "sha256")[:16].hex()

    def read(self, token: str) -> Grant:
        """What we signed, whether or not it still holds. Raises BadLink."""
        text, _, signature = token.rpartition(".")
        keys = filter(None, [self._app.secret_key, *(self._app.config.get("SECRET_KEY_FALLBACKS") or ())])
        given = signature.encode(errors="replace")
        if not any(hmac.compare_digest(given, self._signature(key, text).encode()) for key in keys):
            raise BadLink("invalid")
        return Grant(*json.loads(base64.urlsafe_b64decode(text.partition(".")[2] + "==")))

    def verify(self, token: str) -> Grant:
        """Raises BadLink."""
        grant, c = self.read(token), self.table.c
        if grant.until <= time.time():
            raise BadLink("expired")
        since = sa.select(c.id).where(c.subject_key.in_(_revoked_by(grant)), c.revoked_at >= grant.issued)
        if self.execute(since.limit(1)).first():
            raise BadLink("revoked")
        return grant

    def revoke(self, key: str) -> None:
        """Links that are made afterwards work. The caller commits."""
        self.execute(self._insert, {"subject_key": key, "revoked_at": microseconds()})

    def forget_old_revocations(self) -> None:
        oldest = microseconds() - LONGEST_LIFE // dt.timedelta(microseconds=1)
        self.execute(self.table.delete().where(self.table.c.revoked_at < oldest))
