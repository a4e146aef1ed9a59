"""One POST through a provider's SDK: shared connections, no stray credentials, retries within a deadline."""

from __future__ import annotations

import importlib
import os
import re
import threading
import time
import weakref
from contextlib import closing
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from .apis import Api
from .failures import Failure, failure_of, failure_within
from .providers import Provider
from .result import Json, Outage

PAUSES = (0.2, 0.6)  # seconds before each retry
MAX_REPLY_BYTES = 4_000_000
TIMED_OUT = "timeout: no reply in time"

_deadline: ContextVar[float] = ContextVar("deadline")
_connecting = threading.Lock()


class Rejected(Exception):
    """The provider is up, but would not take this request. Its text is safe to log."""


def connect(provider: Provider, api: Api) -> tuple[Any, Any]:
    """The SDK and its client. The first time, this takes a second or more, though it uses no network."""
    key = provider.key()
    with _connecting:
        # The process id is part of the key because a forked worker must not share its parent's sockets.
        return _connect(api.sdk, provider.address(), key, bool(provider.url_variable), os.getpid())


def post(provider: Provider, api: Api, body: Json, headers: Json, deadline: float) -> Any:
    sdk, client = connect(provider, api)
    _deadline.set(deadline)
    pauses = iter(PAUSES)
    while (left := deadline - time.monotonic()) > 0:
        pause = next(pauses, float("inf"))
        try:
            # The typed resources would import hundreds of models, only for us to turn them back into JSON.
            reply = client.post(
                api.path, body=body, cast_to=object, options={"timeout": left, "headers": headers}
            )
            if not (failure := failure_within(reply)):
                return reply
        except sdk.APITimeoutError:
            break
        except sdk.APIConnectionError as error:
            if isinstance(error.__cause__, Outage):
                raise error.__cause__ from None
            failure = Failure("connection", type(error.__cause__).__name__)
        except sdk.APIStatusError as error:
            failure = failure_of(error.status_code, error.body)
            asked = error.response.headers.get("retry-after", "")
            pause = max(pause, float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else 0)
        if failure.blames_the_request:
            raise Rejected(str(failure))
        if not failure.may_pass or time.monotonic() + pause >= deadline:
            raise Outage(str(failure))
        time.sleep(pause)
    raise Outage(TIMED_OUT)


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
        if "authorization" in map(str.lower, ambient):  # last, as newer SDKs merge names in any case
            headers.pop("Authorization", None)
            headers["Authorization"] = f"Bearer {key}"

    class BoundedClient(sdk.DefaultHttpxClient):  # type: ignore[misc, name-defined]
        def send(self, request: Any, **options: Any) -> Any:
            return _read_within_bounds(super().send(request, **options | {"stream": True}))

    http = BoundedClient(follow_redirects=False)
    client = sdk.Client(api_key=key, base_url=url, max_retries=0, default_headers=headers, http_client=http)
    weakref.finalize(client, http.close)
    return sdk, client


def _read_within_bounds(response: Any) -> Any:
    """Hang up on a reply that drips or never ends. HTTP time-outs only limit the wait for the next byte."""
    body = bytearray()
    with closing(response):
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise Outage("malformed: the reply is too large")
            if time.monotonic() > _deadline.get():
                raise Outage(TIMED_OUT)
    headers = response.headers.copy()
    headers.pop("content-encoding", None)  # it has been decoded
    return type(response)(
        response.status_code, headers=headers, content=bytes(body), request=response.request
    )
