"""The `INTAKE_*` settings, checked once at start-up."""

from __future__ import annotations

import base64
import difflib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

from .errors import SetupError
from .reading.packs import check_packs
from .runtime.understanding import DEFAULT_TIMEOUT
from .wording.catalogues import catalogues_in, read_catalogue


@dataclass(frozen=True, repr=False)  # no repr: it holds keys
class Settings:
    """These are keys of Flask's config. They are read and checked when the blueprint is registered.

    Settings:
        INTAKE_MODEL: A model's name, an `LLM`, or an object of your own with `invoke`. With none, no message
            is sent to a provider.
        INTAKE_MODEL_BASE_URL: The address of another server than the provider's own.
        INTAKE_MODEL_API_KEY: The key to use, in place of the provider's environment variable.
        INTAKE_MODEL_OPTIONS: Options for each request to the model, such as `{"max_tokens": 1000}`.
        INTAKE_MODEL_TIMEOUT: The seconds allowed for all of a turn's model calls, retries included.
        INTAKE_MODEL_ALWAYS: Whether to ask the model even about messages that the reader has settled. Plain
            commands and sensitive messages are still not sent.
        INTAKE_MODEL_CALLS_PER_THREAD: The most model calls in one conversation. None lifts the cap.
        INTAKE_MODEL_CALLS_PER_DAY: The most model calls in a UTC day, counted across all workers. None lifts
            the cap.
        INTAKE_API_KEYS: The bearer keys that your backend may use. List two while you rotate them.
        INTAKE_ALLOWED_ORIGINS: Other sites that may show the widget, such as `["https://example.com"]`, or
            `["*"]` for all.
        INTAKE_RATE_LIMIT: The most steps that one IP address or user may take. None turns the limit off.
        INTAKE_RATE_LIMIT_STORAGE: Where those steps are counted: in each worker's memory, or at a `redis://`
            address.
        INTAKE_MAX_TURNS: The most turns in one thread.
        INTAKE_SUBMIT_LEASE: The seconds after which an unfinished submit or delivery may be taken over. Keep
            it above your slowest.
        INTAKE_SUBMIT_WAIT: The seconds that a request waits for another request's submit, before it answers
            `submitting`.
        INTAKE_STORE_TRANSCRIPTS: If false, answers are kept but messages are not, except while staff have a
            thread.
        INTAKE_TIMEZONE: The zone of the console's times, and of a visitor whose own zone is not known.
        INTAKE_TRANSLATIONS: The folder that has your own catalogues and language packs.
        INTAKE_WEBHOOKS: Where submissions are posted. Each name has a dict of `url`, `secret` and,
            optionally, `intakes`.
        INTAKE_UPLOADS: Where files are kept: a folder, relative to the instance folder, or
            `"s3://bucket/prefix"`.
        INTAKE_UPLOAD_OPTIONS: Arguments for `boto3.client`, such as `endpoint_url`.
        INTAKE_UPLOAD_DAYS: The idle days after which an unfinished form's files are deleted.
        INTAKE_UPLOAD_BYTES_PER_THREAD: The most bytes that may be uploaded to one thread. Unless you set it,
            this is 250 MB, or twice what the form's slots can hold if that is more.
        INTAKE_UPLOAD_BYTES_PER_ADDRESS: The most bytes from one IP address or user in a UTC day. Unless you
            set it, this is four times the limit for a thread.
        INTAKE_PUBLIC_URL: The app's address, such as `"https://example.com"`, from which links are built.
            Without it, Flask's `SERVER_NAME` is used.
        INTAKE_MAILER: A function that sends an `EmailMessage`, in place of SMTP.
        INTAKE_MAIL_PER_RECIPIENT: The most emails to one visitor's inbox in a UTC day. None lifts the cap.
        INTAKE_MAIL_PER_ADDRESS: The most emails to visitors that one IP address or user can cause in a UTC
            day. None lifts the cap.
    """

    model: Any = None
    model_base_url: str | None = None
    model_api_key: str | None = None
    model_options: Mapping[str, Any] = field(default_factory=dict)
    model_timeout: float = DEFAULT_TIMEOUT
    model_always: bool = False
    model_calls_per_thread: int | None = 20
    model_calls_per_day: int | None = 2000
    api_keys: Sequence[str] = ()
    allowed_origins: Sequence[str] = ()
    rate_limit: str | None = "600/minute"
    rate_limit_storage: str = "memory://"
    max_turns: int = 500
    submit_lease: float = 60
    submit_wait: float = 5
    store_transcripts: bool = True
    timezone: str = "UTC"
    translations: str | None = None
    webhooks: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    uploads: str = "intake_uploads"
    upload_options: Mapping[str, Any] = field(default_factory=dict)
    upload_days: int = 30
    upload_bytes_per_thread: int | None = None
    upload_bytes_per_address: int | None = None
    public_url: str | None = None
    mailer: Callable[[Any], object] | None = None
    mail_per_recipient: int | None = 10
    mail_per_address: int | None = 50

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        known = {f"INTAKE_{each.name.upper()}": each.name for each in fields(cls)}
        given = {}
        for key, value in config.items():
            if name := known.get(key):
                if value is not None or name in _MAY_BE_OFF:
                    given[name] = _checked(key, name, value)
            elif key.startswith("INTAKE_") and (close := difflib.get_close_matches(key, known, 1, 0.9)):
                raise SetupError(f"There is no setting {key}. Did you mean {close[0]}?")
        return cls(**given)


def _checked(key: str, name: str, value: Any) -> Any:
    if value is None or name not in _RULES:
        return value
    convert, expected = _RULES[name]
    try:
        return convert(value)
    except (AttributeError, LookupError, OSError, TypeError, ValueError):
        raise SetupError(f"{key} must be {expected}.") from None  # not the value: it may be a secret


def _require(value: Any, condition: Any) -> Any:
    if not condition:
        raise ValueError
    return value


def _strings(value: Any) -> tuple[str, ...]:
    items = tuple(_require(value, isinstance(value, list | tuple | set)))
    return tuple(_require(item, item.strip()) for item in items)


def _origins(value: Any) -> tuple[str, ...]:
    origins = (
        re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", o.lower().rstrip("/"))
        for o in _strings(value)
    )
    return tuple(_require(o, o == "*" or re.fullmatch(r"\w[\w-]*://[^/*\s]+", o)) for o in origins)


def _public_url(value: Any) -> Any:
    return _require(value.rstrip("/"), re.fullmatch(r"https?://[^/?#@\s]+(/[^?#\s]*)?", value))


def _translations(value: Any) -> Any:
    for path in catalogues_in(Path(_require(value, os.path.isdir(value)))):
        read_catalogue(path)  # one that can't be read must stop the app now, and not fail a visitor later
    check_packs(Path(value))
    return os.fspath(value)


def _place(value: Any) -> Any:
    place = os.fspath(value)
    return _require(place, re.match(r"s3://[^/]", place) or (place and "://" not in place))


def _rate(value: Any) -> Any:
    from limits import parse_many

    return _require(value, parse_many(value))


def webhook_keys(hook: Mapping[str, Any]) -> list[bytes]:
    """What its `secret` signs with. That is a list while one secret takes over from another."""
    secrets = [hook["secret"]] if isinstance(hook["secret"], str) else _strings(hook["secret"])
    texts = (secret.removeprefix("whsec_") for secret in secrets)
    return [base64.b64decode(text + "=" * (-len(text) % 4), validate=True) for text in texts]


def _webhooks(value: Any) -> Any:
    for name, hook in value.items():
        _require(hook, min(map(len, webhook_keys(hook))) >= 24)  # the least that Standard Webhooks allows
        _require(hook, len(name) <= 80 and hook["url"].startswith(("https://", "http://")))
        _strings(hook.get("intakes", ()))
    return value


_Rule = tuple[Callable[[Any], Any], str]
_SECONDS: _Rule = (lambda value: _require(float(value), float(value) > 0), "a number of seconds above 0")
_COUNT: _Rule = (lambda value: _require(int(value), int(value) >= 0), "a whole number")
_POSITIVE: _Rule = (lambda value: _require(int(value), int(value) > 0), "a whole number above 0")
_SWITCH: _Rule = (lambda value: _require(bool(value), value in (True, False)), "True or False")
_MAY_BE_OFF = {
    "rate_limit",
    "model_calls_per_thread",
    "model_calls_per_day",
    "mail_per_recipient",
    "mail_per_address",
}
_RULES: dict[str, _Rule] = {
    "model_options": (dict, 'a dict, such as {"max_tokens": 1000}'),
    "model_timeout": _SECONDS,
    "model_always": _SWITCH,
    "model_calls_per_thread": _COUNT,
    "model_calls_per_day": _COUNT,
    "api_keys": (_strings, 'a list of keys, none of them empty, such as ["a-long-random-key"]'),
    "allowed_origins": (_origins, 'a list of origins with no path, such as ["https://example.com"]'),
    "rate_limit": (_rate, 'a limit such as "600/minute", or None'),
    "max_turns": _COUNT,
    "submit_lease": _SECONDS,
    "submit_wait": (float, "a number of seconds"),
    "store_transcripts": _SWITCH,
    "timezone": (lambda value: ZoneInfo(value).key, 'a zone name, such as "Europe/Oslo"'),
    "translations": (_translations, "a folder that exists"),
    "uploads": (_place, 'a folder, or a bucket such as "s3://name/prefix"'),
    "upload_options": (dict, 'a dict, such as {"endpoint_url": "https://..."}'),
    "upload_days": _COUNT,
    "upload_bytes_per_thread": _POSITIVE,
    "upload_bytes_per_address": _POSITIVE,
    "public_url": (_public_url, 'the address of the app, such as "https://example.com"'),
    "mailer": (lambda value: _require(value, callable(value)), "a function that sends an EmailMessage"),
    "mail_per_recipient": _COUNT,
    "mail_per_address": _COUNT,
    "webhooks": (
        _webhooks,
        'like {"crm": {"url": "https://...", "secret": "whsec_<24 to 64 random bytes, in base64>"}}',
    ),
}
