"""Staff in a conversation: the actions on a thread's page, and the news that keeps a page up to date."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flask import Blueprint, request
from werkzeug.wrappers import Response

from ..dialogue import Phase
from ..storage.errors import Conflict
from ..storage.staff.actions import HoldsSecret, NotTheirs, Staffing
from ..storage.staff.inbox import Inbox
from ..storage.stepping import MAX_TRIES
from ..text import MAX_MESSAGE, clean
from ..web.refusals import json_response
from ..web.service import current_service
from . import corrections, filters
from .access import member, permitted
from .thread import back_to, find, thread_page


def register(console: Blueprint) -> None:
    path = filters.THREAD_PATH
    for action in (take, reply, correct, hand_back, end):
        name = action.__name__.replace("_", "-")
        console.add_url_rule(f"{path}/{name}", view_func=action, methods=["POST"])
    console.add_url_rule(f"{path}/news", view_func=thread_news)
    console.add_url_rule("/news", view_func=inbox_news)


# News. Each gives a stamp that changes when the page would.


def inbox_news() -> Response:
    return _news(Inbox(current_service().store, permitted()).stamp(), at_the_desk=True)


def thread_news(id: int) -> Response:
    _, found = find(id)
    return _news(str(found.row["version"]), at_the_desk=found.state.phase is Phase.HANDED_OFF)


def _news(stamp: str, at_the_desk: bool) -> Response:
    """Someone who is reading an old submission would not notice a visitor, so they are not online."""
    if at_the_desk and "X-Intake-Present" in request.headers:  # the page is on show, and was used lately
        _note_presence()
    return json_response({"stamp": stamp})


def _note_presence() -> None:
    current_service().store.handoffs.presence.note(permitted().tenant_id, member().id)


# Actions


def _act(id: int, done: str, action: Callable[[Staffing], str | None]) -> Response | str:
    """`action` gives a page only if it was refused. It is tried again if the visitor wrote just then."""
    _note_presence()
    for _ in range(MAX_TRIES):
        store, found = find(id)
        try:
            with suppress(Conflict):
                refusal = action(Staffing(store, found, member(), request.form.get("from")))
                return refusal or back_to(id, done)
        except NotTheirs:
            break
        store.session.rollback()
    return _refused(id, "changed")


def _refused(id: int, why: str) -> str:
    """At once, so that a reply stays in its box."""
    return thread_page(id, why)


def take(id: int) -> Response | str:
    return _act(id, "taken", Staffing.take)


def reply(id: int) -> Response | str:
    text = clean(request.form.get("text", "").replace("\r\n", "\n"))
    if not 0 < len(text) <= MAX_MESSAGE:
        return _refused(id, "too_long" if text else "empty")
    try:
        return _act(id, "replied", lambda staffing: staffing.reply(text, request.form.get("key", "")))
    except HoldsSecret:
        return _refused(id, "secret")


def correct(id: int) -> Response | str:
    def save(staffing: Staffing) -> str | None:
        if not (spec := staffing.spec):
            raise NotTheirs
        allowed = corrections.open_to_staff(spec)
        typed = {
            name: text for name, text in corrections.typed(spec, request.form).items() if name in allowed
        }
        problems = staffing.correct(typed) if typed else {}
        return thread_page(id, "not_saved", typed, problems) if problems else None

    return _act(id, "saved", save)


def _unless_unread(id: int, done: str, action: Callable[[Staffing], None]) -> Response | str:
    """Staff don't let go of a thread without having seen the visitor's last message."""

    def act(staffing: Staffing) -> str | None:
        turns = staffing.thread.row["turns"]
        if request.form.get("turns", turns, type=int) != turns:
            return _refused(id, "unread")
        action(staffing)
        return None

    return _act(id, done, act)


def hand_back(id: int) -> Response | str:
    def give(staffing: Staffing) -> None:
        if not staffing.spec:
            raise NotTheirs
        staffing.hand_back()

    return _unless_unread(id, "handed_back", give)


def end(id: int) -> Response | str:
    return _unless_unread(id, "ended", Staffing.close)
