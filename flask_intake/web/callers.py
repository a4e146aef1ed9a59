"""Who is calling: the app's backend, a signed-in user, or an anonymous visitor."""

from __future__ import annotations

import hmac
import re
import secrets
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from flask import Response, after_this_request, request

from ..errors import SetupError
from ..storage.owners import Owner
from . import linked, origins
from .refusals import Refusal
from .requests import MAX_NAME
from .service import Service

COOKIE = "intake_token"
HEADER = "X-Intake-Token"
SHORTEST_TOKEN = 16
_TOKEN = re.compile(rf"[\x21-\x7e]{{{SHORTEST_TOKEN},200}}")
_COOKIE_SECONDS = 30 * 24 * 3600


def identify(service: Service, claimed: Mapping[str, Any]) -> Owner:
    """`claimed` is the request's `context`, which is believed only from the holder of an API key."""
    owner, token = _caller(service, claimed), linked.presented_token()
    return owner if token is None else linked.with_link(service, owner, token)


def _caller(service: Service, claimed: Mapping[str, Any]) -> Owner:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    bearer = scheme.lower() == "bearer"
    given = key.strip().encode()
    if bearer and any(hmac.compare_digest(given, known.encode()) for known in service.settings.api_keys):
        return Owner("key", _claimed_id(claimed, "tenant_id"), _claimed_id(claimed, "actor_id"))

    foreign = request.method == "POST" and origins.is_cross_site()
    if foreign and not origins.is_listed(service.settings):
        raise origins.unlisted()
    tenant_id, actor_id = signed_in(service)
    if actor_id is not None and not foreign:  # not even a listed site acts as the user
        return Owner("user", tenant_id, actor_id, _token(foreign))
    if bearer:  # not the app's own kind of token either, or the hook would have known it
        message = "This API key is not in INTAKE_API_KEYS."
        raise Refusal(401, "invalid_api_key", message, {"WWW-Authenticate": "Bearer"})
    return Owner("visitor", tenant_id, None, _token(foreign))


def _claimed_id(claimed: Mapping[str, Any], name: str) -> Any:
    value = claimed.get(name)
    if value is not None and (type(value) not in (str, int) or len(str(value)) > MAX_NAME):
        message = f"context.{name} must be a whole number, or at most {MAX_NAME} characters."
        raise Refusal(400, "bad_request", message)
    return value


def signed_in(service: Service) -> tuple[Any, Any]:
    """The identify hook's answer, as (tenant_id, actor_id)."""
    found: Any = service.hooks.identify() if service.hooks.identify else None
    if isinstance(found, Mapping) and found.keys() <= {"tenant_id", "actor_id"}:
        return found.get("tenant_id"), None if found.get("actor_id") == "" else found.get("actor_id")
    if found is None or found is False or found == "" or not getattr(found, "is_authenticated", True):
        return None, None
    if type(found) in (str, int, UUID):
        return None, found
    actor_id = getattr(found, "actor_id", getattr(found, "id", None))
    if actor_id is None and hasattr(found, "get_id"):
        actor_id = found.get_id()
    if actor_id is None:
        raise SetupError("The identify hook must return None, a user, or a dict of tenant_id, actor_id.")
    return getattr(found, "tenant_id", None), actor_id


def _token(foreign: bool) -> str | None:
    if (token := request.headers.get(HEADER)) is not None:
        if not _TOKEN.fullmatch(token):
            raise Refusal(400, "bad_token", f"{HEADER} must be 16 to 200 random ASCII characters.")
        return token
    # The plain form's first post has no cookie. It brings a token, so that a double click is one visitor's.
    token = None if foreign else request.cookies.get(COOKIE) or request.form.get("token")
    return token if token and _TOKEN.fullmatch(token) else None


def ensure_token(owner: Owner) -> None:
    """A cookie for a visitor who needs one: on their first input, never on loading a page."""
    if HEADER in request.headers or (owner.token and COOKIE in request.cookies):
        return
    owner.token = token = owner.token or secrets.token_urlsafe(24)

    @after_this_request
    def set_cookie(response: Response) -> Response:
        if response.status_code < 400:
            secure = request.is_secure
            response.set_cookie(COOKIE, token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax")
        return response
