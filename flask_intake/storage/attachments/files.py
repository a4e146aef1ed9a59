"""The record of each attached file.

A row is committed before its first byte is written, and deleted after its last is gone. So whenever a process
is killed, there are no bytes that no row leads to, and `sweeping` finds them.
"""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any

import sqlalchemy as sa
from flask import current_app
from sqlalchemy.orm import scoped_session

from ...errors import Invalid
from ...files.upload import Files, Upload, new_id
from ...memo import cached_property
from ..owners import digest
from ..tables import Repository, Tables
from .backends import Bucket, Folder

log = logging.getLogger("flask_intake")

EXTENSION = "intake_files"  # the app's `FileRecords`, in `app.extensions`
DAY = 24 * 3600
_LEAST_COST = 100_000  # bytes that a file counts for, so that tiny ones can't come without end


class NoRoom(Invalid):
    """A thread or an address has uploaded as much as it may."""


@dataclass(frozen=True)
class Allowance:
    """How many bytes may be uploaded: to one thread, and in a day from the sender that a digest names."""

    per_thread: int
    sender: str | None = None
    per_sender: int = 0


def early_key(thread_row: Mapping[str, Any]) -> str:
    """Stands for a thread that isn't stored yet, as when its first question is for a file."""
    return digest(thread_row["name_key"], thread_row["realm_key"], thread_row.get("token_key"))


class FileRecords(Repository):
    def __init__(self, session: scoped_session[Any], tables: Tables, backend: Folder | Bucket) -> None:
        super().__init__(session, tables, tables.files)
        self.backend = backend

    def upload(self, row: sa.Row[Any]) -> Upload:
        return Upload(row.id, row.name, row.type, row.size, self.backend.open)

    def whole(self, condition: sa.ColumnElement[bool]) -> list[sa.Row[Any]]:
        """Those that have arrived, and have not been erased."""
        c = self.table.c
        arrived = c.checksum.is_not(None), c.thread_key.is_not(None)
        return list(self.execute(self.table.select().where(condition, *arrived)))

    def get(self, id: str) -> Upload | None:
        return next(map(self.upload, self.whole(self.table.c.id == id)), None)

    def change(self, condition: sa.ColumnElement[bool], **columns: Any) -> int:
        return self.execute(self.table.update().where(condition).values(columns)).rowcount

    def used(self, condition: sa.ColumnElement[bool]) -> int:
        size = self.table.c.size
        cost = sa.func.sum(sa.case((size < _LEAST_COST, _LEAST_COST), else_=size))
        return int(self.execute(sa.select(cost).where(condition)).scalar() or 0)

    def due(self, limit: int) -> list[sa.Row[Any]]:
        c = self.table.c
        oldest_first = self.table.select().where(c.due <= time.time()).order_by(c.due)
        return list(self.execute(oldest_first.limit(limit)))

    def disown(self, thread_keys: Collection[str]) -> list[str]:
        """Put these threads' files out of reach, and return the ids to `discard` after the commit."""
        c = self.table.c
        theirs = c.thread_key.in_(thread_keys)
        rows = self.execute(sa.select(c.id, c.checksum).where(theirs)).all()
        if rows:
            self._detach(theirs, sweep_in=DAY)
        # One that is still arriving is its uploader's to discard.
        return [row.id for row in rows if row.checksum]

    def _detach(self, which: sa.ColumnElement[bool], sweep_in: float) -> None:
        due = time.time() + sweep_in
        self.change(which, thread_key=None, name_key=None, name="", sender_key=None, due=due)

    def discard(self, id: str) -> bool:
        """Delete a file, and then its row. Commits. If the file can't be deleted now, a sweep tries again."""
        this = self.table.c.id == id
        self._detach(this, sweep_in=DAY / 24)
        self.session.commit()
        try:
            self.backend.delete(id)
        except Exception as error:
            log.warning("An attached file could not be deleted yet (%s)", type(error).__name__)
            return False
        self.execute(self.table.delete().where(this))
        self.session.commit()
        return True


class ThreadFiles:
    """One thread's files, as `context.files`. Nothing is read until a slot asks."""

    allowance: Allowance | None = None  # none for the app's own code
    _new_names: Mapping[str, str] = {}

    def __init__(self, thread_row: Mapping[str, Any], key: str) -> None:
        self._thread, self._key = thread_row, key
        self._extensions = current_app.extensions  # so that a file can be opened outside the app's context

    @property
    def _records(self) -> FileRecords:
        records: FileRecords = self._extensions[EXTENSION]
        return records

    @property
    def _ours(self) -> sa.ColumnElement[bool]:
        return self._records.table.c.thread_key.in_([self._key, early_key(self._thread)])

    @cached_property
    def _rows(self) -> dict[str, sa.Row[Any]]:
        return {row.id: row for row in self._records.whole(self._ours)}

    def get(self, id: str) -> Upload | None:
        return self._records.upload(self._rows[id]) if id in self._rows else None

    def open(self, id: str) -> IO[bytes]:
        return self._records.backend.open(id)

    def rename(self, id: str, name: str) -> None:
        """It is written with the turn, if there is one."""
        self._new_names = {**self._new_names, id: name}

    def claim(self) -> None:
        for id, name in self._new_names.items():
            self._records.change(self._ours & (self._records.table.c.id == id), name=name)
        rows = vars(self).get("_rows", {}).values()  # only if this step has looked at a file
        if early := [row.id for row in rows if row.thread_key != self._key]:
            self._records.change(self._ours & self._records.table.c.id.in_(early), thread_key=self._key)

    def add(self, name: str, type: str, chunks: Iterable[bytes], most: int) -> Upload:
        """Commits. No connection is held while the bytes arrive."""
        records, id, checksum, size = self._records, new_id(), hashlib.sha256(), 0

        def measured() -> Iterator[bytes]:
            nonlocal size
            for chunk in chunks:
                checksum.update(chunk)
                size += len(chunk)
                yield chunk

        self._reserve(id, name, type, most)
        try:
            self._require_room()
            records.backend.write(id, measured())
            c = records.table.c
            twins = records.whole(self._ours & (c.checksum == checksum.hexdigest()) & (c.name == name))
            if twins:  # the same upload was sent again
                records.change(c.id == twins[0].id, due=time.time() + DAY)
                records.discard(id)
            elif not records.change(self._ours & (c.id == id), size=size, checksum=checksum.hexdigest()):
                raise Invalid("I no longer have that file. Please attach it again.")  # erased meanwhile
            records.session.commit()
        except Exception:
            records.session.rollback()
            records.discard(id)
            raise
        vars(self).pop("_rows", None)
        return Upload(twins[0].id if twins else id, name, type, size, self.open)

    def _reserve(self, id: str, name: str, type: str, size: int) -> None:
        row = {
            "id": id,
            "thread_key": self._key if self._thread.get("id") else early_key(self._thread),
            "name_key": self._thread["name_key"],
            "sender_key": self.allowance and self.allowance.sender,
            "due": time.time() + DAY,
        }
        self._records.execute(self._records.table.insert(), row | {"name": name, "type": type, "size": size})
        self._records.session.commit()

    def _require_room(self) -> None:
        """Counted after the reservation, so that uploads at the same moment see one another."""
        if not (allowance := self.allowance):
            return
        records, c = self._records, self._records.table.c
        if records.used(self._ours) > allowance.per_thread:
            raise NoRoom("This conversation has no room for more files.")
        if allowance.sender and records.used(c.sender_key == allowance.sender) > allowance.per_sender:
            raise NoRoom("Too many files have come from your network today. Please try again tomorrow.")
        records.session.rollback()


def claim_early_files(files: Files) -> None:
    """Tie the files that came before a thread to it, so that they follow it to another owner or device."""
    if isinstance(files, ThreadFiles):
        files.claim()
