"""An app's text that is not simply looked up: lazy strings, and labels that are made of two."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from babel import Locale


class Lazy(str):
    """A lazy string's source text, so that everything but `Words` can treat it as plain text."""

    original: Any


class PartLabel(str):
    """As in "Address city", which no catalogue need list if it has both words."""

    group: str
    part: str


def is_lazy(text: Any) -> bool:
    """Flask-Babel's, speaklater's and Django's share no class, but each stands in for a str."""
    return not isinstance(text, str | bytes | bytearray) and hasattr(text, "casefold")


def as_text(text: Any) -> Any:
    """A lazy string as a `Lazy`, and anything else as it is."""
    if not is_lazy(text):
        return text
    source = Lazy(evaluate(text, Locale("en")))
    source.original = text
    return source


def part_label(group: str, part: str) -> str:
    label = PartLabel(f"{group} {part.lower()}")
    label.group, label.part = group, part
    return label


def _is_flask_babels(lazy: Any) -> bool:
    return type(lazy).__module__.startswith("flask_babel")


def evaluate(lazy: Any, locale: Locale) -> str:
    """In the conversation's language, which may not be the one that the app would choose for the request."""
    speaking: AbstractContextManager[Any] = nullcontext()
    if _is_flask_babels(lazy):
        from flask_babel import force_locale  # type: ignore[import-untyped]

        speaking = force_locale(locale)
    with speaking:
        return str(lazy)


def apps_locale(text: Lazy) -> Locale | None:
    """The one that the app itself has chosen for this request."""
    if not _is_flask_babels(text.original):
        return None
    from flask_babel import get_locale

    locale: Locale | None = get_locale()
    return locale
