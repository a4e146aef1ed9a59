"""Text as it arrives, made fit to store, to compare and to show."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

MAX_MESSAGE = 10_000
MASK = "••••"

# Control characters and lone surrogates break databases; direction overrides make a card lie.
_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _UNFIT.sub("", text)).strip()


def fold(text: str) -> str:
    """A key under which case, accents, width and spacing make no difference."""
    plain = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(plain.casefold().split())


def leaves(value: Any) -> Iterator[str]:
    """Each text and number inside a value."""
    if type(value) is str:  # as most are
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif not isinstance(value, bool | None):
        yield str(value)
