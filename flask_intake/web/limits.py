"""How often one caller may step."""

from __future__ import annotations

import ipaddress
import logging
import math
import time

from flask import request
from limits import errors, parse_many, storage, strategies

from ..errors import SetupError
from ..settings import Settings
from ..storage.owners import Owner
from .memory_counts import MemoryCounts
from .refusals import Refusal

log = logging.getLogger("flask_intake")

_TIME_OUTS = {"socket_timeout": 1, "socket_connect_timeout": 1}  # a Redis that hangs must not hang the form


class RateLimit:
    def __init__(self, settings: Settings) -> None:
        self._limits = parse_many(settings.rate_limit) if settings.rate_limit else []
        url = settings.rate_limit_storage
        try:
            counts = MemoryCounts() if url == "memory://" else storage.storage_from_string(url, **_TIME_OUTS)
        except errors.ConfigurationError as error:
            fix = 'Use a URL such as "redis://host:6379", and install flask-intake[redis].'
            raise SetupError(f"INTAKE_RATE_LIMIT_STORAGE can't be used. {fix}") from error
        self._limiter = strategies.FixedWindowRateLimiter(counts)

    def check(self, owner: Owner, address: str | None) -> None:
        if not self._limits or (who := counted_as(owner, address)) is None:
            return
        try:
            limit = next((each for each in self._limits if not self._limiter.hit(each, "intake", who)), None)
            if limit is None:
                return
            wait = self._limiter.get_window_stats(limit, "intake", who).reset_time - time.time()
        except Exception as error:
            log.warning("The rate limit's store failed (%s), so this request is let by", type(error).__name__)
            return
        seconds = max(1, math.ceil(wait))
        message = f"Too many requests: the limit is {limit}. Try again in {seconds} s."
        raise Refusal(429, "rate_limited", message, {"Retry-After": str(seconds)})


def counted_as(owner: Owner, address: str | None) -> str | None:
    """Users are counted one by one, and visitors by address. The app's own backend is not limited."""
    if owner.kind == "key":
        return None
    return owner.realm_key if owner.kind == "user" else _network(address or "")


def sender(owner: Owner) -> str | None:
    """The same for the daily caps, which one visitor must not use up for everybody behind a proxy."""
    return None if owner.kind == "key" else counted_as(owner, _behind_proxy() or request.remote_addr)


def _behind_proxy() -> str | None:
    """Whom a proxy on the app's own network says that it serves, unless the app has seen to that."""
    forwarded = request.headers.get("X-Forwarded-For")
    if not forwarded or "werkzeug.proxy_fix.orig" in request.environ:
        return None
    try:
        if request.remote_addr and ipaddress.ip_address(request.remote_addr).is_global:
            return None
        return str(ipaddress.ip_address(forwarded.rpartition(",")[2].strip()))
    except ValueError:
        return None


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    if ":" not in address or "." in address:
        return address
    try:
        return str(ipaddress.ip_network(f"{address}/64", strict=False))
    except ValueError:
        return address
