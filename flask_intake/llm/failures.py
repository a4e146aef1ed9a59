"""What a provider's error means: a fault that may pass, one that won't, or only this request turned down."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from .result import Json

_KINDS = {401: "auth", 403: "auth", 402: "quota", 404: "not_found", 408: "timeout", 429: "rate_limit"}
_HINTS = {"auth": "; check the API key", "not_found": "; check the model's name and the base URL"}
_QUOTA_CODES = {"insufficient_quota", "enforced_spend_limit_reached"}
# Faults of the account that Gemini and Anthropic tell from a bad request only in words.
_ACCOUNT_FAULTS = {"api key": "auth", "api usage limits": "quota", "credit balance": "quota"}
_MODERATION_CODE = re.compile(r"content_filter|invalid_prompt|refusal|.*_policy(_violation)?")
_MODERATION_DETAILS = {"reasons", "flagged_input", "patterns"}  # OpenRouter's, on a 403
# What the code of a failed Responses call amounts to. Its other codes blame the request.
_STATUSES = {None: 500, "server_error": 500, "rate_limit_exceeded": 429}


class Failure(NamedTuple):
    """Made of the error's codes. Its message is left out, as it may quote the key or the visitor."""

    kind: str
    cause: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.cause}{_HINTS.get(self.kind, '')}"

    @property
    def may_pass(self) -> bool:
        return self.kind in ("connection", "timeout", "rate_limit", "server")

    @property
    def blames_the_request(self) -> bool:
        return self.kind in ("rejected", "refused")


def failure_of(status: int, body: Any) -> Failure:
    """For a reply with an error status."""
    body = _first(body) if isinstance(body, list) else _dict(body)  # Gemini wraps its errors in a list.
    return _classify(status, _dict(body.get("error", body)), f"HTTP {status}")


def failure_within(body: Any) -> Failure | None:
    """A provider that fails after it has begun to answer still sends a 200, perhaps with half a reply."""
    error = _dict(_dict(body).get("error") or _first(_dict(body).get("choices")).get("error"))
    if not error:
        return None
    code = error.get("code")
    status = code if isinstance(code, int) else _STATUSES.get(code, 400)
    return _classify(status, error, f"{status} within HTTP 200")


def _classify(status: int, error: Json, cause: str) -> Failure:
    metadata = _dict(error.get("metadata"))
    fields = [error.get(name) for name in ("type", "code", "status", "param")]
    fields += [_dict(error.get("details")).get("error_code"), metadata.get("error_type")]
    texts = dict.fromkeys(str(field or "") for field in fields)
    codes = [code for code in texts if re.fullmatch(r"[A-Za-z_.]{1,40}", code)]
    kind = _KINDS.get(status, "rejected" if 400 <= status < 500 else "server")
    if _QUOTA_CODES.intersection(codes):
        kind = "quota"
    elif _MODERATION_DETAILS.intersection(metadata) or any(map(_MODERATION_CODE.fullmatch, codes)):
        kind = "refused"
    elif status == 400:
        message = str(error.get("message")).lower()
        kind = next((meant for words, meant in _ACCOUNT_FAULTS.items() if words in message), kind)
    return Failure(kind, " ".join([cause, *codes]))


def _dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _first(items: Any) -> Json:
    return _dict(items[0]) if isinstance(items, list) and items else {}
