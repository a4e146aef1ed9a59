"""Turning whatever stopped a request into an answer that names the cause."""

from __future__ import annotations

import json
import logging
from contextlib import suppress
from typing import Any

from flask import Response
from sqlalchemy.exc import SQLAlchemyError, StatementError
from werkzeug.datastructures import Headers
from werkzeug.exceptions import HTTPException
from werkzeug.http import HTTP_STATUS_CODES

from ..storage.errors import BadLink, NotYours, TooManyTurns, cause_of, is_passing, pooling_problem
from ..storage.store import Store
from ..wording import N_

log = logging.getLogger("flask_intake")

_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Refusal(Exception):
    """Raised by `IntakeBlueprint.step` for a step that was not taken. Its arguments are also attributes.

    Args:
        status: The HTTP status code, such as 429.
        error: The error's name, such as `"too_many_turns"`.
        message: The cause, in a sentence.
        headers: Any headers for the HTTP response, such as `Retry-After`.
    """

    def __init__(self, status: int, error: str, message: str, headers: Any = None) -> None:
        super().__init__(message)
        self.status, self.error, self.message, self.headers = status, error, message, Headers(headers)
        self.details: dict[str, Any] = {}  # more for the body

    def response(self) -> Response:
        body = {"error": self.error, "message": self.message, **self.details}
        response = json_response(body, self.status)
        response.headers.update(self.headers)
        return response


_LINK_PROBLEMS = {
    "invalid": (403, N_("This link isn't valid. Check that you have the whole of it.")),
    "expired": (410, N_("This link has expired. Please ask for a new one.")),
    "revoked": (410, N_("This link no longer works. Please ask for a new one.")),
    "page_expired": (410, N_("This page is out of date. Please reload it.")),
    "sign_in": (403, N_("This form isn't open to you. You may need to sign in.")),
    "no_cookie": (403, N_("Please open your link again. It needs cookies to be switched on.")),
}


def refuse_link(reason: str) -> Refusal:
    """Its message is for the visitor, and is translated on its way out."""
    status, message = _LINK_PROBLEMS[reason]
    refusal = Refusal(status, f"link_{reason.removeprefix('page_')}", message)
    refusal.details["for_visitor"] = True
    return refusal


def json_response(body: Any, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(_as_json(body), status, headers, content_type="application/json")


def _aborted(error: HTTPException) -> Refusal:
    """The app's own `abort()` keeps its status and headers, such as a challenge or `Retry-After`."""
    response = error.get_response()
    name = HTTP_STATUS_CODES.get(response.status_code, "Unknown Error")
    headers = [each for each in response.headers if not each[0].lower().startswith("content-")]
    return Refusal(response.status_code, name.lower().replace(" ", "_"), error.description or name, headers)


def as_refusal(error: Exception, store: Store) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException():
            return _aborted(error)
        case BadLink():
            return refuse_link(error.reason)
        case NotYours():
            return Refusal(
                403,
                "not_your_thread",
                "This thread_id belongs to someone else. Send the cookie, X-Intake-Token header, sign-in "
                "or API key (Authorization: Bearer) that began it, or leave thread_id out to start anew.",
            )
        case TooManyTurns():
            limit = store.settings.max_turns
            return Refusal(
                429, "too_many_turns", f"A thread can have at most {limit} turns. Start a new one."
            )
    store.db.session.rollback()
    if is_passing(error):
        log.warning("The database is away or busy (%s)", cause_of(error))
        message = "The database is away or busy. Send the same request again in a moment."
        return Refusal(503, "unavailable", message, {"Retry-After": "1"})
    if isinstance(error, StatementError):
        error.hide_parameters = True  # they are visitors' answers
        if problem := pooling_problem(error):
            error.add_detail(problem)
        with suppress(SQLAlchemyError):
            if problem := store.tables.unmigrated(store.db.engine):
                log.error(problem)
                return Refusal(503, "missing_table", problem)
    log.error("A request failed", exc_info=error)
    return Refusal(500, "server_error", "Something went wrong on our side. Please try again.")
