"""Which thread a request means. One that is sent again must come to the same thread, and no other may."""

from __future__ import annotations

import json
import secrets
from contextlib import suppress

from flask import request

from ..dialogue import Masker, State, Status
from ..dialogue.answers import flatten
from ..storage.errors import NotYours
from ..storage.owners import Owner, digest
from ..storage.store import Store
from ..storage.threads import Thread
from .callers import HEADER, SHORTEST_TOKEN
from .requests import StepRequest


class ThreadSearch:
    """Make it before a new visitor is given a token. After `find`, `name` is the thread's."""

    def __init__(self, store: Store, owner: Owner, intake_id: str | None, asked: StepRequest) -> None:
        self.store, self.owner, self.intake_id, self.asked = store, owner, intake_id, asked
        self.name = asked.thread_id or secrets.token_hex(16)
        self.request_key = digest(asked.request_id) if asked.request_id and asked.step.has_input else None
        self._newcomer = owner.kind == "visitor" and not owner.token

    @property
    def topic_key(self) -> str:
        """What a user's thread is about. A page with another record, context or prefill has its own."""
        spec = self.store.registry.spec(self.intake_id)
        prefill = dict(flatten(spec, self.asked.step.prefill)) if spec else dict(self.asked.step.prefill)
        masker = Masker(spec, State(), () if spec else self.store.registry.specs)
        # Masked, as a digest would give a PIN away.
        content = json.dumps([self.owner.record, self.asked.context, masker.values(prefill)], sort_keys=True)
        return digest("topic", self.owner.realm_key, self.intake_id, content)

    def resume(self) -> bool:
        """With `resume` and no name, the thread is the link's, or the user's open one. False if neither."""
        owner, asked = self.owner, self.asked
        if not asked.resume or asked.thread_id:
            return False
        if owner.link and owner.link.thread:
            asked.thread_id = owner.link.subject
        elif owner.kind == "user":
            asked.thread_id = self.store.threads.latest_open(self.topic_key)
        self.name = asked.thread_id or self.name
        return bool(asked.thread_id)

    def find(self) -> Thread | None:
        owner, asked = self.owner, self.asked
        if asked.thread_id or not self.request_key:
            return self._open(self.name)
        token = owner.token if owner.kind == "visitor" else None
        about = () if owner.record is None else (owner.record,)
        name = digest(owner.realm_key, token, self.intake_id, self.request_key, *about)

        if owner.kind == "key" and owner.actor_id is not None:
            # Stored format 1 left the actor out of the name.
            if (earlier := self._open(name)) and earlier.row["actor_id"] == str(owner.actor_id):
                return earlier
            name = digest(name, owner.actor_id)
        elif owner.kind == "visitor" and HEADER not in request.headers:
            # Their cookie comes with the first reply, which may be lost. So the request names the thread.
            # Stored names depend on this, so a newer field counts only where it is used.
            step = {
                name: value for name, value in vars(asked.step).items() if value or name != "finish_later"
            }
            content = json.dumps([step, asked.context], sort_keys=True)
            with suppress(NotYours):
                found = self._open(digest(self.intake_id, asked.request_id, content, *about))
                if found or self._newcomer:
                    return found
        return self._open(name)

    def _open(self, name: str) -> Thread | None:
        self.name, threads = name, self.store.threads
        try:
            return threads.find(name, self.owner, self.request_key)
        except NotYours:
            if not (self._newcomer and self.request_key):
                raise
        # The earlier token stops working, so two people can never share a thread.
        threads.give_token(name, self.owner, self.request_key, self._recoverable())
        try:
            return threads.find(name, self.owner, self.request_key)
        finally:
            self.store.session.commit()  # only now, or a third copy could take the thread before it was read

    def _recoverable(self) -> list[str]:
        """The statuses in which a repeat of its first request proves a thread to be this visitor's."""
        if len(self.asked.request_id or "") >= SHORTEST_TOKEN:
            return list(Status)
        # A counter is no proof, and a stranger's "hello" is the same. A whole form that is the same will do.
        return [] if self.asked.thread_id else [Status.SUBMITTING, Status.EXECUTED]
