"""The page that a signed link opens. It moves the token from the address into a cookie."""

from __future__ import annotations

import time

from flask import redirect, request, url_for
from werkzeug.wrappers import Response

from .. import callers, linked, origins
from ..service import current_service
from ..steps import permitted_intake


def accept(intake_id: str) -> Response:
    """Takes the token, or the whole link as it was pasted. Stores nothing, and uses nothing up."""
    origins.require_same_site()
    service, token = current_service(), "".join(request.form.get("link", "").rpartition("#")[2].split())
    caller = callers.identify(service, {})
    service.rate_limit.check(caller, request.remote_addr)
    owner = linked.with_link(service, caller, token)
    permitted_intake(service, intake_id, owner)
    assert owner.link
    subject, page = owner.link.subject, url_for(".show", intake_id=intake_id)
    kept = {name: request.args.get(name) or None for name in ("plain", "locale")}
    response = redirect(url_for(".show", intake_id=intake_id, link=subject, **kept), 303)  # type: ignore[arg-type]
    # It outlives a short link a little, so that the page can say that the link has expired.
    seconds = min(int(owner.link.until - time.time()) + 3600, 24 * 3600)
    secure = request.is_secure
    response.set_cookie(
        linked.COOKIE + subject, token, seconds, path=page, secure=secure, httponly=True, samesite="Lax"
    )
    response.cache_control.no_store = True
    return response
