"""One thread's page, and what staff can do to it."""

from __future__ import annotations

import datetime as dt
import json
import secrets
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from ..dialogue import Masker, Phase, State
from ..storage import submitting
from ..storage.delivery.deliveries import STAFF_REPLIED
from ..storage.errors import Busy, Conflict
from ..storage.retention import Removal, remove
from ..storage.staff.inbox import Inbox
from ..storage.store import Store
from ..storage.threads import Thread
from ..storage.turns import Message, messages_of
from ..text import MAX_MESSAGE
from ..tracing import Span
from ..web.refusals import Refusal
from ..web.service import current_service
from . import corrections, files, filters
from .access import member, permitted, staff_name
from .display import Card, page

# The outcome of an action comes back in the address as one of these keys, so no session is needed.
_NOTICES = {
    "submitted": ("good", "It has been submitted."),
    "handed_off": ("good", "It has been handed off."),
    "failed": ("bad", "It failed again. The app’s log has the error."),
    "refused": ("bad", "Nothing was submitted, as an answer is not valid. Correct it, and retry."),
    "closed": ("good", "It has been closed, and is no longer under Failed."),
    "delivered": ("good", "It has been delivered."),
    "undelivered": ("bad", "It still could not be delivered."),
    "taken": ("good", "You have this thread. The form is silent until you hand it back."),
    "replied": ("good unseen", "Sent."),
    "saved": ("good", "The answers are saved. The visitor confirms them once you hand the thread back."),
    "handed_back": ("good", "The form has the thread again."),
    "ended": ("good", "The thread is closed, and nothing was submitted."),
    "not_saved": ("bad", "No answer was changed, as one is not valid."),
    "unread": ("bad", "Nothing was done, as the visitor has just written. Read that first."),
    "empty": ("bad", "Nothing was sent, as the reply is empty."),
    "too_long": ("bad", f"Nothing was sent. A reply can have at most {MAX_MESSAGE:,} characters."),
    "secret": ("bad", "Nothing was sent, as the reply seems to hold a sensitive answer. Reword it."),
    "changed": ("bad", "Nothing was done, as the thread has changed. This is how it stands now."),
    "busy": ("bad", "Nothing was done, as the thread is being submitted. Try again in a moment."),
}


def register(console: Blueprint) -> None:
    path = filters.THREAD_PATH
    console.add_url_rule(path, view_func=thread)
    console.add_url_rule(f"{path}/retry", view_func=retry, methods=["POST"])
    console.add_url_rule(f"{path}/close", view_func=close, methods=["POST"])
    console.add_url_rule(f"{path}/deliver", view_func=deliver, methods=["POST"])
    console.add_url_rule(f"{path}/delete", view_func=confirm_delete)
    console.add_url_rule(f"{path}/delete", view_func=delete, methods=["POST"])


def find(id: int) -> tuple[Store, Thread]:
    store = current_service().store
    if not (found := Inbox(store, permitted()).get(id)):
        raise Refusal(404, "unknown_thread", "There is no such thread. It may have been deleted.")
    return store, found


def _has_changed(found: Thread) -> bool:
    """Whether the thread has moved on from the page on which staff made up their minds."""
    return bool(request.form.get("version", found.row["version"], type=int) != found.row["version"])


def _redirect(endpoint: str, **values: Any) -> Response:
    values |= filters.place()
    return redirect(url_for(endpoint, **values), 303)


def back_to(id: int, done: str) -> Response:
    """The thread's page, with one of the notices."""
    return _redirect(".thread", id=id, done=done)


def thread(id: int) -> str:
    return thread_page(id, request.args.get("done", ""))


def thread_page(id: int, done: str, typed: Mapping[str, Any] = {}, invalid: Mapping[str, Any] = {}) -> str:
    store, found = find(id)
    card, turns, state = Card.of(store, found), store.turns.of(id), found.state
    masker = Masker(
        card.spec, state
    )  # again, since a slot may have been made sensitive after these were stored

    def text(value: Any, indent: int | None = None) -> str:
        if isinstance(shown := masker.json(value), str | None):
            return shown or ""
        return json.dumps(shown, ensure_ascii=False, indent=indent)

    return page(
        "thread",
        card=card,
        files=files.attached(store, found),
        notice=_NOTICES.get(done),
        can_retry=submitting.can_retry(store, found),
        since=corrections.changes(store, found, state) if state.phase.open else [],
        member=member(),
        words=found.context(store.settings).words,
        editable=corrections.open_to_staff(card.spec) if card.spec else {},
        reaching=store.handoffs.desk(found, state) if state.phase is Phase.HANDED_OFF else None,
        draft=request.form.get("text", ""),
        key=secrets.token_hex(16),
        typed=typed,
        invalid=invalid,
        result=text(state.result, indent=2),
        client=text(found.row["about"].get("client")),
        transcript=[(message, turn.created_at) for turn in turns for message in messages_of(turn)],
        turns=[(turn, [Span(**span) for span in turn.trace]) for turn in turns if turn.trace],
        text=text,
        deliveries=[
            (row, row.due and dt.datetime.fromtimestamp(row.due, dt.UTC))
            for row in store.deliveries.of([id])
            if row.due or row.error or not row.target.startswith(STAFF_REPLIED)  # there is one for each reply
        ],
    )


def retry(id: int) -> Response | str:
    store, found = find(id)
    if _has_changed(found) or not (spec := store.spec(found.state)):
        return back_to(id, "changed")
    typed, name = corrections.typed(spec, request.form), staff_name()

    def note(after: State) -> Message:
        return Message("staff", corrections.retry_note(store, found, after), note=True, name=name)

    try:
        outcome = submitting.retry(store, found, typed, note)
    except (Conflict, Busy) as fault:
        store.session.rollback()
        return back_to(id, "changed" if isinstance(fault, Conflict) else "busy")
    state = outcome.state
    store.outbox.hurry()
    if state.phase.final:
        return back_to(id, "submitted" if state.phase is Phase.SUBMITTED else "handed_off")
    if outcome.reply.invalid_slots or (state.failure and state.failure.reason):
        # At once, so that what staff typed stays in its box.
        return thread_page(id, "refused", typed, outcome.reply.invalid_slots)
    return back_to(id, "failed")


def close(id: int) -> Response:
    store, found = find(id)
    if _has_changed(found):
        return back_to(id, "changed")
    try:
        submitting.close(store, found, Message("staff", "Closed the failure.", note=True, name=staff_name()))
    except Conflict:
        store.session.rollback()
        return back_to(id, "changed")
    return back_to(id, "closed")


def deliver(id: int) -> Response:
    store, _ = find(id)
    owed = [row for row in store.deliveries.of([id]) if row.due is not None]
    if not (errors := dict(store.outbox.deliver(owed))):
        return back_to(id, "changed")
    return back_to(id, "undelivered" if any(errors.values()) else "delivered")


def confirm_delete(id: int) -> str:
    store, found = find(id)
    owed = [row.target for row in store.deliveries.of([id]) if row.due is not None]
    return page("delete", card=Card.of(store, found), owed=owed)


def _is_gone(store: Store, id: int) -> bool:
    store.session.rollback()  # to see what a rival has just committed
    return not (found := store.threads.get(id)) or found.state.erased


def delete(id: int) -> Response:
    """A double click sends this twice, and the browser shows the reply to the second."""
    store = current_service().store
    if not (found := Inbox(store, permitted()).get(id)) and "version" in request.form and _is_gone(store, id):
        return _redirect(".inbox", deleted=1)
    found = found or find(id)[1]
    if _has_changed(found):
        return back_to(id, "changed")
    outcome = remove(store, [found], Removal(), drop_undelivered="drop_undelivered" in request.form)
    if outcome.removed or _is_gone(store, id):
        return _redirect(".inbox", deleted=1)
    return back_to(id, "busy" if outcome.submitting else "changed")
