"""Webhooks, in the Standard Webhooks format."""

from __future__ import annotations

import base64
import datetime as dt
import hmac
import json
import time
from collections.abc import Mapping
from typing import Any

from werkzeug.http import parse_date

from ...context import Context
from ...dialogue import Masker, State
from ...dialogue.answers import nest
from ...intake import Spec
from ...runtime.results import jsonable
from ...settings import webhook_keys
from .deliveries import AskedToWait, GivenUp

TIMEOUT = 15


def submitted(spec: Spec, state: State, context: Context, when: dt.datetime) -> dict[str, Any]:
    return {
        "type": "intake.submitted",
        "timestamp": when.isoformat(timespec="seconds") + "Z",
        "data": {
            "intake": state.intake,
            "thread_id": context.thread_id,
            "idempotency_key": state.key,
            "tenant_id": context.tenant_id,
            "actor_id": context.actor_id,
            "values": nest(spec, Masker(spec, state).values(state.values)),
            "result": state.result,
            **({} if state.record is None else {"record": jsonable(context.record)}),
        },
    }


def post(to: Mapping[str, Any], message_id: str, event: Mapping[str, Any]) -> str | None:
    """None if the receiver took it; otherwise what went wrong, without the URL, which may be a secret."""
    body, now = json.dumps(event).encode(), int(time.time())
    signed = f"{message_id}.{now}.".encode() + body
    signatures = [base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in webhook_keys(to)]
    headers = {
        "content-type": "application/json",
        "user-agent": "flask-intake",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }
    import urllib.request

    # No redirect handler: following one would drop the body, and pass for success.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler, urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
        opener.add_handler(handler())
    try:
        with opener.open(urllib.request.Request(to["url"], body, headers), timeout=TIMEOUT) as response:
            status, retry_after = response.status, response.headers.get("Retry-After", "").strip()
    except OSError as error:
        return type(getattr(error, "reason", error)).__name__
    if 200 <= status < 300:
        return None
    if status == 410:
        raise GivenUp("Not sent: the receiver takes no more (HTTP 410)")
    if retry_after.isdecimal():
        raise AskedToWait(f"HTTP {status}", time.time() + float(retry_after))
    if date := parse_date(retry_after):
        raise AskedToWait(f"HTTP {status}", date.timestamp())
    return f"HTTP {status}"
