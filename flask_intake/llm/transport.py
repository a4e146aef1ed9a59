"""One POST through a provider's SDK: shared connections, no stray credentials, retries within a deadline."""

from __future__ import annotations

import importlib
import os
import re
import threading
import time
import weakref
from collections.abc import Iterator
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from .apis import Api
from .providers import Provider
from .result import Json, Outage

PAUSES = (0.2, 0.6)  # seconds before each retry
MAX_REPLY_BYTES = 4_000_000
TIMED_OUT = "timeout: no reply in time"

_KINDS = {401: "auth", 403: "auth", 402: "quota", 404: "not_found", 408: "timeout", 429: "rate_limit"}
_HINTS = {"auth": "; check the API key", "not_found": "; check the model's name and the base URL"}
_deadline: ContextVar[float] = ContextVar("deadline")
_connecting = threading.Lock()


class Rejected(Exception):
    """The provider is up, but would not take this request. Its text is safe to log."""


def post(provider: Provider, api: Api, body: Json, headers: Json, deadline: float) -> Any:
    key = provider.key()
    with _connecting:
        # The process id is part of the key because a forked worker must not share its parent's sockets.
        sdk, client = _connect(api.sdk, provider.address(), key, bool(provider.url_variable), os.getpid())
    _deadline.set(deadline)
    pauses = iter(PAUSES)
    while (left := deadline - time.monotonic()) > 0:
        pause = next(pauses, float("inf"))
        try:
            # The typed resources would import hundreds of models, only for us to turn them back into JSON.
            return client.post(
                api.path, body=body, cast_to=object, options={"timeout": left, "headers": headers}
            )
        except sdk.APITimeoutError:
            break
        except sdk.APIConnectionError as error:
            if isinstance(error.__cause__, Outage):
                raise error.__cause__ from None
            cause = f"connection: {type(error.__cause__).__name__}"
        except sdk.APIStatusError as error:
            cause = _describe(error.status_code, error.body)
            if cause.startswith("rejected"):
                raise Rejected(cause) from None
            if not cause.startswith(("timeout", "rate_limit", "server")):
                raise Outage(cause) from None
            asked = error.response.headers.get("retry-after", "")
            pause = max(pause, float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else 0)
        if time.monotonic() + pause >= deadline:
            raise Outage(cause)
        time.sleep(pause)
    raise Outage(TIMED_OUT)


def _describe(status: int, body: Any) -> str:
    """A cause made of the error's codes. Its message is left out, as it may quote the key or the visitor."""
    body = body[0] if isinstance(body, list) and body else body  # Gemini wraps its errors in a list.
    error = body.get("error", body) if isinstance(body, dict) else {}
    error = error if isinstance(error, dict) else {}
    fields = (str(error.get(name) or "") for name in ("type", "code", "status", "param"))
    codes = [code for code in dict.fromkeys(fields) if re.fullmatch(r"[A-Za-z_.]{1,40}", code)]
    kind = _KINDS.get(status, "rejected" if 400 <= status < 500 else "server")
    if "insufficient_quota" in codes:
        kind = "quota"
    elif status == 400 and "api key" in str(error.get("message")).lower():  # Gemini's answer to a bad key
        kind = "auth"
    return " ".join([f"{kind}: HTTP {status}", *codes]) + _HINTS.get(kind, "")


@lru_cache(maxsize=32)
def _connect(name: str, url: str, key: str, own_server: bool, pid: int) -> tuple[Any, Any]:
    try:
        sdk = importlib.import_module(name)
    except ImportError:
        raise Outage(f"setup: pip install 'flask-intake[{name}]'") from None
    headers: Json = {}
    if not own_server:
        # An SDK adds its maker's settings from the environment, credentials too, whatever the server.
        custom = os.environ.get(f"{name.upper()}_CUSTOM_HEADERS", "").splitlines()
        ambient = ["OpenAI-Organization", "OpenAI-Project", *(line.split(":")[0].strip() for line in custom)]
        headers = dict.fromkeys(ambient, sdk.Omit())
        headers |= {each: f"Bearer {key}" for each in ambient if each.lower() == "authorization"}
    http = sdk.DefaultHttpxClient(follow_redirects=False, event_hooks={"response": [_bound]})
    client = sdk.Client(api_key=key, base_url=url, max_retries=0, default_headers=headers, http_client=http)
    weakref.finalize(client, http.close)
    return sdk, client


def _bound(response: Any) -> None:
    """Hang up on a reply that drips or never ends. HTTP time-outs only limit the wait for the next byte."""
    chunks = response.iter_bytes

    def iter_bytes(*args: Any) -> Iterator[bytes]:
        size = 0
        for chunk in chunks(*args):
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise Outage("malformed: the reply is too large")
            if time.monotonic() > _deadline.get():
                raise Outage(TIMED_OUT)
            yield chunk

    response.iter_bytes = iter_bytes
