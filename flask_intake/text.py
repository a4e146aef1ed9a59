"""Text as it arrives, made fit to store, to compare and to show."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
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


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def without_accents(text: str) -> str:
    """Unlike `fold`, it leaves everything else alone, so it is safe for a regular expression."""
    return re.sub(r"[À-ɏ]", lambda letter: fold(letter[0]), text)


def typos_between(one: str, other: str) -> int:
    """How many letters are added, dropped, changed or swapped with the next."""
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)


def is_respelt(old: str, new: str) -> bool:
    """Whether two names differ by no more than slips: one, and another for each eight letters."""
    return typos_between(fold(old), fold(new)) <= 1 + len(old) // 8


def meant_by(typed: str, words: Iterable[str]) -> str | None:
    """The word that `typed` is one typo away from. People seldom get the first letter wrong."""
    alike = (word for word in words if word[0] == typed[0] and typos_between(typed, word) == 1)
    return min(alike, default=None)


def leaves(value: Any) -> Iterator[str]:
    """Each text and number inside a value."""
    if type(value) is str:  # as most are
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif not isinstance(value, bool | None):
        yield str(value)
