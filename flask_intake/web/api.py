"""The JSON routes."""

from __future__ import annotations

from typing import Any

from flask import Blueprint, Response, request

from . import origins
from .refusals import as_refusal, json_response
from .requests import StepRequest, json_body
from .service import current_service
from .steps import permitted_intake, take_step
from .widget_words import widget_wording

_OPEN_TO_LISTED = ("step", "chat", "messages", "schema", "upload", "download")


def register(blueprint: Blueprint) -> None:
    blueprint.add_url_rule("/intakes/<intake_id>/step", view_func=step, methods=["POST"])
    blueprint.add_url_rule("/step", view_func=chat, methods=["POST"])
    blueprint.add_url_rule("/intakes/<intake_id>/schema", view_func=schema)
    blueprint.after_request(allow_listed_origins)
    blueprint.register_error_handler(
        Exception, lambda error: as_refusal(error, current_service().store).response()
    )


def _reply(intake_id: str | None) -> dict[str, Any]:
    service, asked = current_service(), StepRequest.parse(json_body())
    # With no input is how a widget begins, and it needs its words even to tell of a refusal.
    wording = {} if asked.step.has_input else widget_wording(service.words(intake_id, asked.locale))
    try:
        return take_step(service, intake_id, asked) | wording
    except Exception as error:
        refusal = as_refusal(error, service.store)
        if refusal.details.get("for_visitor"):
            refusal.message = service.words(intake_id, asked.locale)(refusal.message)
        refusal.details |= wording if asked.locale or refusal.error == "begun_signed_out" else {}
        raise refusal from None


def step(intake_id: str) -> Response:
    return json_response(_reply(intake_id))


def chat() -> Response:
    reply = _reply(None)
    if reply["executed"]:
        return json_response(
            reply | {"type": "tool_ran", "tool_name": reply["intake"], "result": reply["execution_result"]}
        )
    return json_response(reply | {"type": "assistant", "text": reply["assistant_message"]})


def schema(intake_id: str) -> Response:
    return json_response(permitted_intake(current_service(), intake_id).json_schema())


def allow_listed_origins(response: Response) -> Response:
    """For the widget's routes only: never the console's or a page's."""
    if request.endpoint and request.endpoint.rpartition(".")[2] in _OPEN_TO_LISTED:
        origins.allow_listed(response, current_service().settings)
    return response
