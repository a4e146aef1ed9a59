"""The hosted page: the chat, and for a browser without JavaScript a plain form with the same steps."""

from __future__ import annotations

import secrets
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from ...dialogue import Form, Status, loading
from ...dialogue.state import CLOSED
from ...intake import hook, spec_of
from ...storage.owners import digest
from ...storage.threads import Thread
from ...wording import Words
from .. import callers, origins, uploads
from ..linked import presented_token
from ..refusals import as_refusal
from ..requests import MAX_NAME, StepRequest
from ..service import current_service
from ..steps import blank_state, permitted_intake, take_step
from ..widget_files import file_url
from ..widget_words import language_tag
from . import arriving, plain_form, plain_uploads
from .markup import linked


def register(blueprint: Blueprint) -> None:
    pages = Blueprint("pages", __name__)  # of its own, so that its errors are pages and not JSON
    pages.add_url_rule("/intakes/<intake_id>", view_func=show)
    pages.add_url_rule("/intakes/<intake_id>", view_func=post, methods=["POST"])
    pages.add_url_rule("/intakes/<intake_id>/link", view_func=arrive)
    pages.add_url_rule("/intakes/<intake_id>/link", view_func=arriving.accept, methods=["POST"])
    pages.register_error_handler(Exception, _error_page)
    blueprint.register_blueprint(pages)


def arrive(intake_id: str) -> Response:
    response = _page("link", None, script=file_url(current_service(), "link.js"))
    response.headers["X-Robots-Tag"] = "noindex"
    return response


def show(intake_id: str) -> Response:
    """A new visit gets the chat. `?plain` asks for the form, and `?thread=` carries on with it."""
    resume = "resume" in request.args or not request.args.keys() & {"thread", "new"}
    reply = _step(intake_id, request.args.get("thread"), resume=resume)
    return _as_it_stands(intake_id, reply, editing="edit" in request.args)


def _as_it_stands(intake_id: str, reply: dict[str, Any], editing: bool = False) -> Response:
    if reply["handoff"]:
        _mark_read(reply)
    if reply["handoff"] and reply["status"] == Status.HANDED_OFF:
        return _page("handoff", reply, request_id=secrets.token_hex(16))
    closed = reply["status"] in CLOSED or (
        reply["status"] == Status.ENDED and not (editing and reply["prompt"])
    )
    if closed or (reply["ready_to_confirm"] and not editing):
        return _page("outcome" if closed else "summary", reply)
    return _form_page(intake_id, reply)


def post(intake_id: str) -> AnyResponse:
    origins.require_same_site()
    service, thread_id = current_service(), request.args.get("thread")
    intake, refused = service.registry.get(intake_id), {}
    with plain_uploads.posted_files(uploads.capacity(spec_of(intake)) if intake else 0) as files:
        if files:
            thread_id = thread_id or secrets.token_hex(16)
            refused = plain_uploads.keep(
                uploads.form_for_uploads(service, intake_id, thread_id, _locale()), files
            )
    posted = request.form
    if "edit" in posted:
        return _as_it_stands(intake_id, _step(intake_id, thread_id), editing=True)
    if "to_staff" in posted or "person" in posted:
        return _ask_for_staff(intake_id, thread_id, refused)
    if "link_to" in posted:
        return _later_page(_step(intake_id, thread_id, finish_later=posted["link_to"].strip() or True))
    later = "finish_later" in posted
    if later and "revision" in posted:
        reply = _step(intake_id, thread_id, finish_later=True)
    elif "revision" in posted:
        reply = _step(intake_id, thread_id, confirm=True, revision=posted.get("revision", -1, int))
    else:
        values = plain_form.values(_form(intake_id, thread_id), posted) | refused
        reply = _step(intake_id, thread_id, values=values, finish_later=later)
    if later and not reply["invalid_slots"]:  # or what was refused would be lost without a word
        return _later_page(reply)

    # What was refused is not stored, so it is shown at once. Posting it again changes nothing.
    status = reply["status"]
    if status in (Status.COLLECTING, Status.NEEDS_CLARIFICATION, Status.INVALID):
        return _form_page(intake_id, reply)
    if status == Status.ERROR and not reply["ready_to_confirm"]:
        return _form_page(intake_id, reply, reply["short_message"])
    if reply["ready_to_confirm"] and (status == Status.ERROR or "revision" in posted):  # or out of date
        return _page("summary", reply, problem=reply["short_message"])
    if _is_cookieless():
        return _as_it_stands(intake_id, reply)
    return redirect(_address(thread=reply["thread_id"]), 303)


def _is_cookieless() -> bool:
    """A frame on another site gets no cookie, so each page there posts the visitor's token to the next."""
    framed = request.method == "POST" and request.headers.get("Sec-Fetch-Dest") == "iframe"
    return framed and callers.COOKIE not in request.cookies and "token" in request.form


def _ask_for_staff(intake_id: str, thread_id: str | None, refused: dict[str, Any]) -> AnyResponse:
    """A message for staff, or the button that asks for them, which also keeps what has been filled in."""
    posted, form = request.form, _form(intake_id, thread_id)
    if "person" in posted:
        filled = {name: raw for name, raw in plain_form.values(form, posted).items() if raw} | refused
        reply = _step(intake_id, thread_id, message=_words()("Talk to a person"), values=filled)
        if reply["status"] == Status.ERROR:
            return _form_page(intake_id, reply, reply["short_message"])
    else:
        message = posted["to_staff"].replace("\r\n", "\n")
        # With its text, since the Back button brings an old page's id to a new message.
        again = digest(posted.get("request_id"), message) if "request_id" in posted else None
        reply = _step(
            intake_id, thread_id, message=message, revision=posted.get("seen", -1, int), request_id=again
        )
    if _is_cookieless():
        return _as_it_stands(intake_id, _step(intake_id, reply["thread_id"]))
    return redirect(_address(thread=reply["thread_id"]), 303)


def _mark_read(reply: dict[str, Any]) -> None:
    service = current_service()
    if thread := service.store.threads.find(reply["thread_id"], callers.identify(service, {})):
        service.store.handoffs.mark_read(thread, reply["handoff"]["after"])


def _locale() -> str | None:
    browsers = request.headers.get("Accept-Language", "")[:MAX_NAME]
    return request.args.get("locale") or browsers or None


def _words() -> Words:
    return current_service().words((request.view_args or {}).get("intake_id"), _locale())


def _step(intake_id: str, thread_id: str | None, **given: Any) -> dict[str, Any]:
    asked = StepRequest.parse({"thread_id": thread_id, "locale": _locale(), **given})
    return take_step(current_service(), intake_id, asked)


def _form(intake_id: str, thread_id: str | None) -> Form:
    """The thread's slots and answers. A reply has only the one that is being asked for."""
    service = current_service()
    owner, threads = callers.identify(service, {}), service.store.threads
    latest = permitted_intake(service, intake_id, owner)
    thread = threads.find(thread_id, owner) if thread_id else None
    if not thread or thread.state.intake != spec_of(latest).id:
        thread = Thread.begin(thread_id or "", blank_state(latest, owner))
    thread.introduce(owner, locale=_locale())
    intake = service.registry.get(intake_id, thread.state.version) or latest
    context = replace(thread.context(service.settings), words=_words())
    loading.load(intake(), thread.state, context)
    return Form(intake(), thread.state, context)


def _form_page(intake_id: str, reply: dict[str, Any], problem: str = "") -> Response:
    form, invalid = _form(intake_id, reply["thread_id"]), reply["invalid_slots"]
    response = _page(
        "form",
        reply,
        fields=plain_form.marked(form, request.form, invalid),
        problem=problem or " ".join(invalid.get("__all__", ())),
        confirms=form.spec.confirm_before_submit or form.state.handoff.get("edited"),
        has_staff=hook(form.intake, "handoff"),
        takes_files=uploads.capacity(form.spec) > 0,
        offers_link=form.spec.finish_later and current_service().store.resuming.can_mail,
    )
    # So that Back finds what was typed. Not for a user, whose answers must be gone once they sign out.
    if form.context.caller == "visitor" and not presented_token():
        response.headers["Cache-Control"] = "private, no-cache"
    return response


def _later_page(reply: dict[str, Any]) -> AnyResponse:
    if not reply["finish_later"]:
        return redirect(_address(thread=reply["thread_id"]), 303)
    entered = request.form.get("link_to", (reply["prompt"] or {}).get("value"))
    return _page("later", reply, entered=entered or "", refused="link_to" in request.form)


def _address(**arguments: Any) -> str:
    """This page's, in the language that was asked for."""
    kept: dict[str, Any] = {name: request.args.get(name) for name in ("locale", "resume", "link")}
    return url_for(".show", **request.view_args or {}, **kept | arguments)


def _page(name: str, reply: dict[str, Any] | None, **details: Any) -> Response:
    service, words, cookieless = current_service(), _words(), reply and _is_cookieless()
    html = render_template(
        f"intake/{name}.html",
        reply=reply,
        words=words,
        language=language_tag(words),
        address=_address,
        linked=partial(linked, reply),
        stylesheet=file_url(service, "page.css"),
        chat=reply and not request.args.keys() & {"thread", "plain"} and request.method != "POST",
        chat_options={"blueprint": service.name, "locale": _locale(), "link": reply and presented_token()},
        cookieless=cookieless,
        token=request.form["token"] if cookieless else secrets.token_urlsafe(24),
        **details,
    )
    response = make_response(html)
    response.cache_control.no_store = True
    framers = " ".join(["'self'", *service.settings.allowed_origins])
    response.headers["Content-Security-Policy"] = f"frame-ancestors {framers}"
    return response


def _error_page(error: Exception) -> Response:
    refusal, words = as_refusal(error, current_service().store), _words()
    # A refusal's own message is for a developer, and in English.
    plain = {
        "unknown_intake": words("There's no such form."),
        "not_allowed": words("This form isn't open to you. You may need to sign in."),
        "not_your_thread": words("This form was begun in another browser, or cookies are switched off."),
        "begun_signed_out": words("This was begun before you signed in. Go on with those answers?"),
        "rate_limited": words("That's too many requests. Please wait a moment, then try again."),
        "request_entity_too_large": words("That's too long to send. Please shorten it."),
    }.get(refusal.error)
    if refusal.details.get("for_visitor"):
        plain = words(refusal.message)
    response = _page(
        "error",
        None,
        message=plain or words("That didn't get through."),
        detail=None if plain else refusal.message,
        anew=refusal.error in ("not_your_thread", "other_intake", "too_many_turns", "begun_signed_out"),
        resume=refusal.error == "begun_signed_out" and request.args.get("thread"),
    )
    response.status_code = refusal.status
    response.headers.update(refusal.headers)
    return response
