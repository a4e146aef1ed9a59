"""A step on behalf of the current request. The JSON routes and the plain form both come through here."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from flask import request

from ..context import Context
from ..dialogue import State
from ..intake import Intake
from ..records import parse_record
from ..registry import allows
from ..runtime.exchange import new_state
from ..storage import stepping
from ..storage.owners import VISITORS, Owner
from ..storage.threads import Thread
from . import callers
from .limits import sender
from .naming import ThreadSearch
from .refusals import Refusal
from .requests import StepRequest
from .service import Service


def permitted_intake(service: Service, intake_id: str, owner: Owner | None = None) -> type[Intake]:
    """The intake of that id, if the caller may use it."""
    intake = _known_intake(service, intake_id)
    _require_allowed(service, intake, owner or callers.identify(service, {}))
    return intake


def intake_for_thread(service: Service, intake_id: str | None, owner: Owner) -> type[Intake] | None:
    """`check_thread` must follow. It checks the backend's access, which hangs on the thread's record."""
    if intake_id is None:
        return None
    if owner.kind == "key":
        return _known_intake(service, intake_id)
    return permitted_intake(service, intake_id, owner)


def _known_intake(service: Service, intake_id: str) -> type[Intake]:
    if not (intake := service.registry.get(intake_id)):
        raise Refusal(404, "unknown_intake", "There is no intake with that id.")
    return intake


def _require_allowed(service: Service, intake: type[Intake], owner: Owner) -> None:
    now = dt.datetime.now(ZoneInfo(service.settings.timezone))
    context = Context(now, owner.tenant_id, owner.actor_id, owner.kind, record=parse_record(owner.record))
    if not allows(intake, context):
        raise Refusal(403, "not_allowed", "This intake is not open to you. Sign in, or send an API key.")


def take_step(service: Service, intake_id: str | None, asked: StepRequest) -> dict[str, Any]:
    """With no `intake_id`, the person's words choose one."""
    owner = callers.identify(service, asked.context)
    service.rate_limit.check(owner, request.remote_addr)
    return step_as(service, owner, intake_id, asked)


def step_as(service: Service, owner: Owner, intake_id: str | None, asked: StepRequest) -> dict[str, Any]:
    """For the holder of a key, nothing here needs a request."""
    if asked.record is not None:
        if owner.kind != "key" or intake_id is None:
            message = "Only an API key can name a record, and only to one intake. Others need a signed link."
            raise Refusal(403, "not_allowed", message)
        owner.record = asked.record
    intake = intake_for_thread(service, intake_id, owner)
    search = ThreadSearch(service.store, owner, intake_id, asked)
    resumed = search.resume()
    if owner.kind == "visitor" and asked.step.has_input:
        callers.ensure_token(owner)

    def load() -> Thread:
        thread = search.find() or Thread.begin(search.name, blank_state(intake, owner))
        check_thread(service, thread, intake, owner)
        if owner.kind == "user" and thread.row["realm_key"] in (None, VISITORS):
            thread.unsaved["topic_key"] = search.topic_key
        if thread.id and owner.kind != "key" and not thread.state.erased:
            _check_browser(thread, owner, asked)
        thread.introduce(
            owner,
            client=asked.context,
            locale=asked.locale,
            timezone=asked.timezone,
            plain_text=asked.plain_text,
        )
        thread.origin = sender(owner)
        return thread

    reply = stepping.step(service.store, load, asked.step, search.request_key)
    return reply | {"thread_id": search.name} | ({} if asked.step.has_input else {"resumed": resumed})


def blank_state(intake: type[Intake] | None, owner: Owner) -> State:
    state = new_state(intake)
    state.record = owner.record
    return state


def _check_browser(thread: Thread, owner: Owner, asked: StepRequest) -> None:
    """One browser shows many pages, to many people. Neither may be handed another's answers."""
    if asked.step.prefill and asked.context and asked.context != thread.row["about"].get("client"):
        message = "This thread_id was begun with another context and prefill. Choose another."
        raise Refusal(409, "other_context", message)
    anonymous = thread.row["realm_key"] == VISITORS
    asked_for = asked.step.has_input or asked.resume or (owner.link and owner.link.thread == thread.reference)
    if owner.kind == "user" and anonymous and not asked_for:
        message = (
            "This thread was begun before the user signed in, perhaps by someone else. "
            'Ask them, and then send "resume": true, or leave thread_id out to start anew.'
        )
        raise Refusal(409, "begun_signed_out", message)


def check_thread(service: Service, thread: Thread, wanted: type[Intake] | None, owner: Owner) -> None:
    state = thread.state
    own = service.registry.get(state.intake, state.version)
    if wanted and service.registry.get(state.intake) is not wanted:
        raise Refusal(409, "other_intake", "This thread_id is in use for another intake. Choose another.")
    # A visitor needs the link every time, so that its expiry or revocation closes the thread too.
    if state.record != owner.record and not (state.erased or (owner.kind == "key" and owner.record is None)):
        message = "This thread_id is about another record. Send the link that began it, or choose another."
        raise Refusal(409, "other_context", message)
    if state.intake and not own:
        raise Refusal(404, "unknown_intake", "This thread's intake no longer exists. Start a new thread.")
    if own and (own is not wanted or owner.kind == "key"):
        _require_allowed(service, own, replace(owner, record=state.record))
