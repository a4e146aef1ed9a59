"""A step on behalf of the current request. The JSON routes and the plain form both come through here."""

from __future__ import annotations

import datetime as dt
import secrets
from typing import Any
from zoneinfo import ZoneInfo

from flask import request

from ..context import Context
from ..intake import Intake
from ..registry import allows
from ..runtime.exchange import new_state
from ..storage.owners import Owner, digest
from ..storage.threads import Thread
from . import callers
from .refusals import Refusal
from .requests import StepRequest
from .service import Service


def permitted_intake(service: Service, intake_id: str, owner: Owner | None = None) -> type[Intake]:
    """The intake of that id, if the caller may use it."""
    if not (intake := service.registry.get(intake_id)):
        raise Refusal(404, "unknown_intake", "There is no intake with that id.")
    _require_allowed(service, intake, owner or callers.identify(service, {}))
    return intake


def _require_allowed(service: Service, intake: type[Intake], owner: Owner) -> None:
    now = dt.datetime.now(ZoneInfo(service.settings.timezone))
    if not allows(intake, Context(now, owner.tenant_id, owner.actor_id, owner.kind)):
        raise Refusal(403, "not_allowed", "This intake is not open to you. Sign in, or send an API key.")


def take_step(service: Service, intake_id: str | None, asked: StepRequest) -> dict[str, Any]:
    """With no `intake_id`, the person's words choose one."""
    store, step = service.store, asked.step
    owner = callers.identify(service, asked.context)
    service.rate_limit.check(owner, request.remote_addr)
    intake = permitted_intake(service, intake_id, owner) if intake_id is not None else None
    if owner.kind == "visitor" and step.has_input:
        callers.ensure_token(owner)

    request_key = digest(asked.request_id) if asked.request_id and step.has_input else None
    name = asked.thread_id or _new_name(owner, intake_id, request_key)
    blank = new_state(intake)

    def load() -> Thread:
        thread = store.threads.find(name, owner, request_key) or store.threads.begin(name, blank)
        _check_thread(service, thread, intake, owner)
        thread.introduce(owner, client=asked.context, locale=asked.locale, timezone=asked.timezone)
        return thread

    thread = load()
    return store.step(thread, store.exchange(thread, step), request_key, load) | {"thread_id": name}


def _new_name(owner: Owner, intake_id: str | None, request_key: str | None) -> str:
    """A first request that is sent again must come to the same thread."""
    if not request_key:
        return secrets.token_hex(16)
    return digest(owner.realm_key, owner.token if owner.kind == "visitor" else None, intake_id, request_key)


def _check_thread(service: Service, thread: Thread, wanted: type[Intake] | None, owner: Owner) -> None:
    state = thread.state
    own = service.registry.get(state.intake, state.version)
    if wanted and service.registry.get(state.intake) is not wanted:
        raise Refusal(409, "other_intake", "This thread_id is in use for another intake. Choose another.")
    if state.intake and not own:
        raise Refusal(404, "unknown_intake", "This thread's intake no longer exists. Start a new thread.")
    if own and own is not wanted:
        _require_allowed(service, own, owner)
