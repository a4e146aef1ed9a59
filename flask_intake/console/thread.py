"""One thread's page, and what staff can do to it."""

from __future__ import annotations

import datetime as dt
import json
from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from ..dialogue import Gate, Status
from ..storage.faults import Busy, Conflict
from ..storage.inbox import Inbox
from ..storage.retention import Removal, remove
from ..storage.threads import Thread
from ..tracing import Span
from ..web.refusals import Refusal
from ..web.service import current_service
from . import filters
from .access import permitted
from .display import Card, page

# The outcome of an action comes back in the address as one of these keys, so no session is needed.
_NOTICES = {
    "submitted": ("good", "It has been submitted."),
    "failed": ("bad", "It failed again. The app’s log has the error."),
    "reopened": (
        "bad",
        "Nothing was submitted: the answers are no longer valid, so the visitor must review them.",
    ),
    "delivered": ("good", "It has been delivered."),
    "undelivered": ("bad", "It still could not be delivered."),
    "changed": ("bad", "Nothing was done, as the thread has changed. This is how it stands now."),
    "busy": ("bad", "Nothing was done, as the thread is being submitted. Try again in a moment."),
}


def register(console: Blueprint) -> None:
    path = f"/threads/<int(max={filters.MAX_ID}):id>"
    console.add_url_rule(path, view_func=thread)
    console.add_url_rule(f"{path}/retry", view_func=retry, methods=["POST"])
    console.add_url_rule(f"{path}/deliver", view_func=deliver, methods=["POST"])
    console.add_url_rule(f"{path}/delete", view_func=confirm_delete)
    console.add_url_rule(f"{path}/delete", view_func=delete, methods=["POST"])


def _find(id: int) -> tuple[Inbox, Thread]:
    inbox = Inbox(current_service().store, permitted())
    if not (found := inbox.get(id)):
        raise Refusal(404, "unknown_thread", "There is no such thread. It may have been deleted.")
    return inbox, found


def _go(endpoint: str, **values: Any) -> Response:
    values |= filters.given()
    return redirect(url_for(endpoint, **values), 303)


def _as_text(value: Any, indent: int | None = None) -> str:
    if isinstance(value, str | None):
        return value or ""
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _can_retry(inbox: Inbox, found: Thread) -> bool:
    return found.failed_submit and inbox.spec(found.state) is not None


def thread(id: int) -> str:
    inbox, found = _find(id)
    card, turns = Card.of(inbox, found), inbox.store.threads.turns(id)
    # Masked again, since a slot may have been made sensitive after these were stored.
    gate = Gate(card.spec, found.state)

    def text(value: Any) -> str:
        return _as_text(gate.json(value))

    return page(
        "thread",
        card=card,
        notice=_NOTICES.get(request.args.get("done", "")),
        can_retry=_can_retry(inbox, found),
        result=_as_text(gate.json(found.state.result), indent=2),
        client=text(found.row["about"].get("client")),
        transcript=[line | {"text": text(line["text"])} for line in inbox.store.threads.transcript(found)],
        turns=[(turn, [Span(**span) for span in turn["trace"]]) for turn in turns],
        text=text,
        deliveries=[
            (row, row.due and dt.datetime.fromtimestamp(row.due, dt.UTC)) for row in inbox.deliveries([found])
        ],
    )


def retry(id: int) -> Response:
    inbox, found = _find(id)
    if not _can_retry(inbox, found):
        return _go(".thread", id=id, done="changed")
    try:
        status = inbox.store.finish(found).status
    except (Conflict, Busy) as fault:
        inbox.store.db.session.rollback()
        return _go(".thread", id=id, done="changed" if isinstance(fault, Conflict) else "busy")
    outcomes = {Status.EXECUTED.value: "submitted", Status.ERROR.value: "failed"}
    return _go(".thread", id=id, done=outcomes.get(status, "reopened"))


def deliver(id: int) -> Response:
    inbox, _ = _find(id)
    errors = [error for _, error in inbox.store.outbox.deliver(id)]
    return _go(".thread", id=id, done="undelivered" if any(errors) else "delivered" if errors else "changed")


def confirm_delete(id: int) -> str:
    inbox, found = _find(id)
    owed = [row.target for row in inbox.deliveries([found]) if row.due is not None]
    return page("delete", card=Card.of(inbox, found), owed=owed)


def delete(id: int) -> Response:
    inbox, found = _find(id)
    # A thread that has been submitted since staff were asked is not the one that they agreed to delete.
    if request.form.get("version", found.row["version"], type=int) != found.row["version"]:
        return _go(".thread", id=id, done="changed")
    outcome = remove(inbox, [found], Removal(), drop_undelivered="drop_undelivered" in request.form)
    if outcome.removed:
        return _go(".inbox", deleted=1)
    return _go(".thread", id=id, done="busy" if outcome.submitting else "changed")
