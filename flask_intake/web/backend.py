"""A step that the app takes from Python. It goes the same way as one from the holder of an API key."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Mapping
from dataclasses import fields
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from ..dialogue import StepResult
from ..records import dump_record
from ..storage.owners import Owner
from .refusals import Refusal, as_refusal
from .requests import MAX_BODY, MAX_NAME, StepRequest
from .service import Service
from .steps import step_as


def backend_step(
    service: Service, intake_id: str | None, owner: Owner, body: dict[str, Any], plain_text: bool
) -> StepResult:
    # As over HTTP, the context may say whom the turn is for.
    claimed = body["context"] if isinstance(body["context"], Mapping) else {}
    for name in ("tenant_id", "actor_id"):
        if getattr(owner, name) is None:
            setattr(owner, name, claimed.get(name))
    record = dump_record(body.pop("record"))
    if any(len(str(id)) > MAX_NAME for id in (owner.tenant_id, owner.actor_id)):
        raise Refusal(400, "bad_request", f"tenant_id and actor_id can have at most {MAX_NAME} characters.")
    body = _as_json(body)
    without_files = json.dumps(body, default=lambda file: None, ensure_ascii=False)
    if len(without_files.encode(errors="replace")) > MAX_BODY:
        raise Refusal(413, "body_too_large", f"A step can be at most {MAX_BODY // 1024} KB.")
    json.dumps(body["context"])  # it is stored as it is, so raise now if it can't be
    asked = StepRequest.parse(body)
    asked.plain_text, asked.record = plain_text, record
    session = service.store.session
    session.commit()  # a step rolls back as it sees fit, which must not take the caller's own work
    try:
        reply = step_as(service, owner, intake_id, asked)
    except Refusal:
        raise
    except Exception as error:
        raise as_refusal(error, service.store) from error
    finally:
        session.rollback()  # no request may be ending, to give the connection back
    for link in reply.get("links") or ():
        in_full = service.store.links.in_full(link["text"])
        reply["assistant_message"] = reply["assistant_message"].replace(link["text"], in_full)
    return StepResult(**{each.name: reply[each.name] for each in fields(StepResult) if each.name in reply})


def _as_json(value: Any) -> Any:
    """As it would have come over HTTP. What has no such form, such as a file, is left to its slot."""
    match value:
        case dt.date() | dt.time():
            return value.isoformat()
        case Decimal() | UUID():
            return str(value)
        case Enum():
            return value.value
        case Mapping():
            return {str(key): _as_json(item) for key, item in value.items()}
        case list() | tuple() | set() | frozenset():
            return list(map(_as_json, value))
    return value
