"""Whether some words are in a text. These checks need no knowledge of its language."""

from __future__ import annotations

import re
from typing import Any

from rapidfuzz import fuzz

from ..text import fold

# A word's edge is judged by these characters alone, since Chinese and Thai have no spaces.
_NUMBER_EDGES = r"(?<!\d)(?<!\d[.,])", r"(?![.,]?\d)"
_ENDS = " .,!?\"'“”"
_WORD_EDGES = r"(?<![a-z])", r"(?![a-z])"
_ADDRESS_EDGES = r"(?<![a-z\d@])(?<![a-z\d][._+-])", r"(?![._/@-]?[a-z\d])"


def _plain(text: str) -> str:
    return fold(text.replace("’", "'"))


def _pattern(words: str) -> str:
    before = (_NUMBER_EDGES if words[0].isdigit() else _WORD_EDGES)[0]
    after = (_NUMBER_EDGES if words[-1].isdigit() else _WORD_EDGES)[1]
    return before + r"\s+".join(map(re.escape, words.split())) + after


def occurrences(words: str, text: str) -> int:
    """How often some words stand in a text, and not as part of a longer word or number."""
    words = _plain(words).strip(_ENDS)
    return len(re.findall(_pattern(words), _plain(text))) if words else 0


def place_of(words: str, text: str) -> tuple[int, int] | None:
    """Where they first stand. If only their accents differ, that is taken to be anywhere."""
    if not occurrences(words, text):
        return None
    pattern = _pattern(words.replace("’", "'").strip(_ENDS))
    match = re.search(pattern, text.replace("’", "'"), re.IGNORECASE)
    return match.span() if match else (0, len(text))


def has_address(address: str, text: str) -> bool:
    """Whether an email or web address is there whole. A mark may be a word: "mina at example dot com"."""
    pieces = re.split(r"([.@_-])", _plain(address).split("://")[-1].rstrip("/"))
    pattern = "".join(
        rf"(?: ?{re.escape(piece)} ?| [(\[]?\w{{2,12}}[)\]]? )" if index % 2 else re.escape(piece)
        for index, piece in enumerate(pieces)
    )
    return bool(re.search(pattern.join(_ADDRESS_EDGES), _plain(text)))


def has_inflected(name: str, text: str) -> bool:
    """As "w Krakowie" has Kraków. Digits never inflect."""
    close = len(name) <= len(text) and fuzz.partial_ratio(fold(name), fold(text)) >= 80
    return close and digits(name) in digits(text)


def digits(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


def has_another_number(number: Any, text: str) -> bool:
    """Whether the one number in a text differs, allowing for a word that scales it: "3 mil" is 3000."""
    written = [digits(each).strip("0") for each in re.findall(r"\d[\d.,]*", text)]
    return len(written) == 1 and written[0] != digits(f"{number:f}").strip("0")
