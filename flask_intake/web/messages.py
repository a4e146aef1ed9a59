"""The route at which a waiting visitor asks for what staff have written. It answers at once."""

from __future__ import annotations

from flask import Blueprint, Response

from . import callers
from .refusals import Refusal, json_response
from .requests import StepRequest, json_body
from .service import current_service
from .steps import check_thread, intake_for_thread


def register(blueprint: Blueprint) -> None:
    for path in ("/intakes/<intake_id>/messages", "/messages"):
        blueprint.add_url_rule(path, view_func=messages, methods=["POST"])


def messages(intake_id: str | None = None) -> Response:
    """Not counted by the rate limit, which a visitor who waits would use up."""
    service, body = current_service(), json_body()
    asked = StepRequest.parse(body)
    after, read = body.get("after", 0), body.get("read", False)
    if not asked.thread_id or type(after) is not int or after < 0 or type(read) is not bool:
        message = "Send a thread_id, with after as a whole number, and read as true or false."
        raise Refusal(400, "bad_request", message)
    owner, store = callers.identify(service, asked.context), service.store
    intake = intake_for_thread(service, intake_id, owner)
    if not (thread := store.threads.find(asked.thread_id, owner)):
        raise Refusal(404, "unknown_thread", "There is no such thread. It may have been deleted.")
    check_thread(service, thread, intake, owner)
    if thread.state.erased:
        raise Refusal(404, "unknown_thread", "There is no such thread. It has been deleted.")
    news = store.handoffs.news(thread, after)
    if read:
        store.handoffs.mark_read(thread, after)
    return json_response(news)
