"""Who may see the console, and how much of it. Whatever isn't a clear yes is a no."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from flask import Blueprint, Response, g, make_response, render_template, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from ..storage.staff.actions import Member
from ..storage.staff.inbox import Selection
from ..text import clean
from ..web import callers, origins
from ..web.assets import STATIC
from ..web.refusals import Refusal, as_refusal, log
from ..web.service import Service, current_service, services

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # an address may hold a search for someone's name
}


def register(console: Blueprint) -> None:
    console.add_url_rule("/console.css", view_func=stylesheet)
    console.add_url_rule("/console.js", view_func=script)
    console.before_request(_admit)
    console.after_request(_protect)
    console.register_error_handler(Exception, _explain)


def stylesheet() -> Response:
    return send_from_directory(STATIC, "console.css")


def script() -> Response:
    return send_from_directory(STATIC, "console.js")


def permitted() -> Selection:
    """All that this member of staff may see. A page may only narrow it."""
    selection: Selection = g.intake_staff
    return selection


def staff_name() -> str | None:
    """Who is acting, for the thread's record: the staff hook's word, or else the signed-in user's id."""
    name = g.intake_staff_name or callers.signed_in(current_service())[1]
    return None if name is None else clean(str(name))[:200]


def member() -> Member:
    """Visitors see the hook's `name`, or its `staff` if that is written as one: never a login or an id."""
    given = clean(str(g.intake_staff_name or ""))
    is_name = given[:1].isupper() and re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", given)
    name = " ".join(clean(str(g.intake_staff_shown_as or "")).split()) or (given if is_name else "")
    return Member(staff_name() or name[:200], name[:200] or None)


def served_elsewhere(service: Service) -> list[str]:
    """The intakes of the app's other blueprints, which share the tables but have staff of their own."""
    ids = (spec.id for other in services().values() for spec in other.registry.specs)
    return [id for id in ids if not service.registry.get(id)]


def _is_public() -> bool:
    return str(request.endpoint).endswith((".stylesheet", ".script"))


def _admit() -> AnyResponse | None:
    if _is_public():
        return None
    service = current_service()
    if not (hook := service.hooks.staff):
        raise Refusal(403, "console_closed", "The console stays closed until the app says who its staff are.")
    if request.method == "POST":
        origins.require_same_site()
    answer = hook()
    if isinstance(answer, AnyResponse):
        return answer
    g.intake_staff = Selection(_tenant(answer), hidden=served_elsewhere(service))
    about = answer if isinstance(answer, Mapping) else {}
    g.intake_staff_name, g.intake_staff_shown_as = about.get("staff"), about.get("name")
    return None


def _tenant(answer: Any) -> str | None:
    """The one tenant that the hook's answer allows, or None for all."""
    if answer is True:
        return None
    # No other key: an `identify` hook's answer, given here by mistake, must not make every customer staff.
    ids = {key: id for key, id in answer.items() if key != "name"} if isinstance(answer, Mapping) else {}
    named_alone = ids and "name" in answer and "staff" not in answer
    if ids and ids.keys() <= {"tenant_id", "staff"} and all(map(_is_id, ids.values())) and not named_alone:
        return str(answer["tenant_id"]) if "tenant_id" in answer else None
    if answer:
        log.warning(
            'The staff hook must return True, False, or a dict of "tenant_id", "staff" or both, '
            'each an id. "name" may stand beside "staff". Access was refused.'
        )
    raise Refusal(403, "not_staff", "The console is for staff. Sign in with a staff account, and try again.")


def _is_id(value: Any) -> bool:
    return isinstance(value, str | int | UUID) and not isinstance(value, bool) and value != ""


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if not _is_public():
        response.headers["Cache-Control"] = "no-store"
    return response


def _explain(error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.response:
        return make_response(error.response)
    refusal = as_refusal(error, current_service().store)
    page = render_template("intake/console/refusal.html", refusal=refusal)
    return make_response(page, refusal.status, refusal.headers)
