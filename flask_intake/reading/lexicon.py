"""What is known of a language's words in general, so that the scorer can judge words that it never met."""

from __future__ import annotations

import lzma
import re
import struct
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..memo import loaded_once

PATH = Path(__file__).parent / "languages" / "en.lexicon.xz"  # made by `make lexicon`
_ENDINGS = (("'?s$", ""), ("(ing|ed)$", ""), ("(ing|ed)$", "e"))
BITS = 128
RECORD = f"<BHBB{BITS // 8}s"
NO_GLOSS = "?"  # for a common word whose English is not known
_NO_CLASS = -1
_NAMES = ("maria", "smith")  # the glosses that a pack gives to first and last names
SHORTEST_PART = 4  # letters, in a part of a compound


class Word(NamedTuple):
    broad: int  # a class of similar words: first names, verbs in the past...
    narrow: int  # a finer one: relatives, cities, foods...
    case: int  # from 0, written in lower case, to 3, only ever with a capital
    rarity: int  # from 0 to 3
    meaning: int  # words that mean much the same share most of these bits

    @property
    def is_everyday(self) -> bool:
        """Whether it is mostly written in lower case."""
        return self.case < 2

    @property
    def is_name(self) -> bool:
        """Whether it is never anything else."""
        return self.case == 3


@loaded_once
def _load() -> tuple[dict[str, int], bytes]:
    words, records = lzma.decompress(PATH.read_bytes()).split(b"\n", 1)
    return {word: at for at, word in enumerate(words.decode().split())}, records


def english_words() -> Collection[str]:
    return _load()[0]


@lru_cache(maxsize=8192)
def english_entry(word: str) -> Word | None:
    places, records = _load()
    for form in (word, *(re.sub(ending, plain, word) for ending, plain in _ENDINGS)):
        if form in places and (form == word or len(form) > 3):
            offset = places[form] * struct.calcsize(RECORD)
            broad, narrow, case, rarity, code = struct.unpack_from(RECORD, records, offset)
            return Word(broad, narrow, case, rarity, int.from_bytes(code))
    return None


def likeness(meaning: int, others: Iterable[int]) -> float:
    """To the nearest of the others: 1 for the same word, and about 0 for an unrelated one."""
    return 1 - 2 * min([(meaning ^ other).bit_count() for other in others], default=BITS // 2) / BITS


class Lexicon:
    """English. It also has the names of people and places, which serve every language."""

    look_up: Callable[[str], Word | None] = staticmethod(english_entry)
    gloss: Callable[[str], str] = str  # the English word that the scorer sees in its place

    def knows(self, word: str) -> bool:
        """Whether it is an everyday word of this language."""
        return bool((entry := english_entry(word)) and entry.is_everyday)

    def lists(self, word: str) -> bool:
        """Whether it has this very spelling."""
        return word in english_words()

    def is_real(self, word: str) -> bool:
        """Whether it is no slip. `look_up` also finds what only could be a word, as "biling" from "bile"."""
        return bool(self.look_up(word)) and (self.lists(word) or not word.endswith(("ing", "ed")))

    def parts(self, word: str) -> list[str]:
        return [word]

    def meanings(self, words: Iterable[str]) -> list[int]:
        return [entry.meaning for word in words if (entry := self.look_up(word))]


class GlossedLexicon(Lexicon):
    """Another language, whose words each have the entry of an English word that means much the same.

    The file has a line for each word, and for each stem with a hyphen after it: the key, its gloss and its
    rarity. `glosses` are the pack's own, and come first.
    """

    def __init__(
        self, path: Path | None, glosses: Mapping[str, str], stem: Callable[[str], str], compounds: bool
    ) -> None:
        self._path, self._glosses, self._stem, self._compounds = path, glosses, stem, compounds
        self._own = lru_cache(8192)(self._find)
        self.look_up = lru_cache(8192)(self._entry)
        self.gloss = lambda word: own[0] if (own := self._own(word)) else word

    @cached_property
    def _lines(self) -> dict[str, str]:
        text = lzma.decompress(self._path.read_bytes()).decode() if self._path else ""
        return dict(line.split(" ", 1) for line in text.splitlines())

    def _listed(self, word: str) -> str | None:
        if word in self._glosses:
            return f"{self._glosses[word]} 0"
        name = (english := english_entry(word)) and english.is_name  # Marta is no form of "martes"
        return self._lines.get(word) or (None if name else self._lines.get(f"{self._stem(word)}-"))

    def _find(self, word: str) -> tuple[str, int] | None:
        line = self._listed(word) or self._listed(self.parts(word)[-1])
        if not line:
            return None
        gloss, _, rarity = line.rpartition(" ")
        return word if gloss == NO_GLOSS else gloss, int(rarity)

    def _entry(self, word: str) -> Word | None:
        if not (own := self._own(word)):
            return english_entry(word)
        gloss, rarity = own
        if gloss in _NAMES:
            return english_entry(gloss)
        unrelated = int.from_bytes(sha256(word.encode()).digest()[: BITS // 8])
        entry = english_entry(gloss) or Word(_NO_CLASS, _NO_CLASS, 0, 0, unrelated)
        # A rare word may well be a name, and so may what only looks like a form of a known one: Bachmann.
        may_be_name = rarity > 2 or not self.lists(word)
        return entry._replace(case=int(may_be_name), rarity=rarity)

    def knows(self, word: str) -> bool:
        return bool((own := self._own(word)) and own[0] not in _NAMES)

    def lists(self, word: str) -> bool:
        return (word in self._lines or word in self._glosses) and self._glosses.get(word) not in _NAMES

    def parts(self, word: str) -> list[str]:
        """As "Geburtsdatum" is "Geburts" and "Datum"."""
        if not self._compounds or len(word) >= 50:
            return [word]
        for cut in range(SHORTEST_PART - 1, len(word) - SHORTEST_PART + 1):
            first, last = word[:cut], word[cut:]
            if last in self._lines and (first in self._lines or self._listed(first.removesuffix("s"))):
                return [first, last]
        return [word]
