"""Which site a request comes from. This is the defence against cross-site requests, so no token is needed."""

from __future__ import annotations

from flask import Response, request

from ..settings import Settings
from .refusals import Refusal


def is_cross_site() -> bool:
    """Browsers say where a request began, and pages can't alter that. Other clients hold no one's cookies."""
    headers = request.headers
    if site := headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    source = headers.get("Origin") or (request.method == "POST" and headers.get("Referer"))
    # Only hosts are compared: behind a proxy, the app may not know that the page was https.
    return bool(source) and str(source).partition("://")[2].partition("/")[0].lower() != request.host.lower()


def is_listed(settings: Settings) -> bool:
    origin = request.headers.get("Origin")
    return origin is not None and (
        origin.lower() in settings.allowed_origins or "*" in settings.allowed_origins
    )


def require_same_site() -> None:
    """For forms, which a browser posts with cookies from anywhere."""
    if is_cross_site():
        raise Refusal(403, "cross_site", "This form can only be sent from its own site." + _proxy_hint())


def unlisted() -> Refusal:
    message = "This request came from another site. To allow that, add its origin to INTAKE_ALLOWED_ORIGINS."
    return Refusal(403, "origin_not_allowed", message + _proxy_hint())


def _proxy_hint() -> str:
    """Unless the browser itself said so, the request only looks foreign because of its Host header."""
    if "Sec-Fetch-Site" in request.headers:
        return ""
    return (
        " If this is the app's own site, then a proxy is changing the Host header: "
        "have it pass Host on, or set X-Forwarded-Host and use ProxyFix(x_host=1)."
    )


def allow_listed(response: Response, settings: Settings) -> Response:
    """CORS, and never with credentials."""
    if is_listed(settings):
        response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
        response.headers["Access-Control-Expose-Headers"] = "Retry-After"
        if request.method == "OPTIONS":
            allowed = "Content-Type, X-Intake-Token, X-Intake-Link, X-File-Name"
            response.headers["Access-Control-Allow-Headers"] = allowed
            response.headers["Access-Control-Max-Age"] = "7200"
    if settings.allowed_origins:
        response.vary.add("Origin")
    return response
