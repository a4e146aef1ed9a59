"""What is known of English words in general, so that the scorer can judge words that it never met."""

from __future__ import annotations

import lzma
import re
import struct
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

PATH = Path(__file__).parent / "languages" / "en.lexicon.xz"  # made by `make lexicon`
_ENDINGS = (("'?s$", ""), ("(ing|ed)$", ""), ("(ing|ed)$", "e"))
BITS = 128
RECORD = f"<BHBB{BITS // 8}s"


class Word(NamedTuple):
    broad: int  # a class of similar words: first names, verbs in the past...
    narrow: int  # a finer one: relatives, cities, foods...
    case: int  # from 0, written in lower case, to 3, only ever with a capital
    rarity: int  # from 0 to 3
    meaning: int  # words that mean much the same share most of these bits


@cache
def _load() -> tuple[dict[str, int], bytes]:
    words, records = lzma.decompress(PATH.read_bytes()).split(b"\n", 1)
    return {word: at for at, word in enumerate(words.decode().split())}, records


@lru_cache(maxsize=8192)
def look_up(word: str) -> Word | None:
    places, records = _load()
    for form in (word, *(re.sub(ending, plain, word) for ending, plain in _ENDINGS)):
        if form in places and (form == word or len(form) > 3):
            offset = places[form] * struct.calcsize(RECORD)
            broad, narrow, case, rarity, code = struct.unpack_from(RECORD, records, offset)
            return Word(broad, narrow, case, rarity, int.from_bytes(code))
    return None


def meanings(words: Iterable[str]) -> list[int]:
    return [entry.meaning for word in words if (entry := look_up(word))]


def likeness(meaning: int, others: Iterable[int]) -> float:
    """To the nearest of the others: 1 for the same word, and about 0 for an unrelated one."""
    return 1 - 2 * min([(meaning ^ other).bit_count() for other in others], default=BITS // 2) / BITS
