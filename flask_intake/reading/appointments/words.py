"""A message, with the phrases of `words.toml` for its language."""

from __future__ import annotations

import re
import tomllib
from bisect import bisect_right
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from ...context import Context
from ...text import fold, meant_by, without_accents
from ..language import Language, per_language
from ..message import REACH
from ..result import Situation
from ..utterance import Utterance


@cache
def _packs() -> dict[str, Any]:
    # Messages are compared without their accents.
    text = Path(__file__).with_name("words.toml").read_text("utf-8")
    return tomllib.loads(without_accents(text))


def _pack(language: Language) -> dict[str, Any]:
    pack: dict[str, Any] = _packs().get(language.code, _packs()["en"])
    return pack


@per_language
def _pattern(language: Language, name: str, suffix: str = "") -> re.Pattern[str]:
    pack, (table, _, key) = _pack(language), name.rpartition(".")
    source = (pack[table] if table else pack)[key].replace("{which}", pack["which"])
    return language.expression(f"(?:{source}){suffix}")


@per_language
def _listed(language: Language, name: str) -> frozenset[str]:
    return frozenset(_pack(language)[name].split())


def _respelled(language: Language, word: str) -> str:
    """A slip in one of these words put right. The pack does the same for days and months."""
    key, known = fold(word), _listed(language, "spell_checked")
    if short := _pack(language)["spellings"].get(key):
        return str(short)
    if len(key) < 4 or not key.isalpha():
        return word
    if key in known or key in language.spellings or language.lexicon.look_up(key):
        return word
    return meant_by(key, known) or word


class Said:
    """`message` and `candidates` are the reader's own, for the text with its slips put right."""

    def __init__(self, text: str, context: Context) -> None:
        self.context, situation = context, Situation({}, context)
        utterance = Utterance(text, situation)
        self._typed = re.split(r"([^\w@.'’]+|\.(?!\w))", text)
        self._meant = [_respelled(utterance.language, word) for word in self._typed]
        if self._meant != self._typed:
            utterance = Utterance("".join(self._meant), situation)
        self.message = utterance.message
        self.language = utterance.language
        self.candidates = utterance.candidates

    def names(self, table: str) -> list[str]:
        return list(_pack(self.language)[table])

    def find(self, phrase: str) -> list[tuple[re.Match[str], range]]:
        return self.message.find(_pattern(self.language, phrase))

    def covered_by(self, *phrases: str) -> set[int]:
        return {at for phrase in phrases for _, span in self.find(phrase) for at in span}

    def after(self, at: int, phrase: str) -> range:
        """The phrase, if it begins at this token. Otherwise an empty range."""
        return self.message.after(at, _pattern(self.language, phrase))

    def before(self, at: int, phrase: str) -> range:
        """The phrase, if it ends before this token with only an article or the like between."""
        pattern = _pattern(self.language, phrase, f"(?: (?:{_pack(self.language)['between']}))*")
        spans = (range(start, at) for start in range(max(at - REACH, 0), at))
        return next((span for span in spans if self.message.fullmatch(pattern, span)), range(at, at))

    def is_a(self, words: str, at: int) -> bool:
        return self.message.keys[at] in _listed(self.language, words)

    def without(self, spans: list[range]) -> str:
        """The text as it was typed, with a break in place of each of these stretches."""
        starts, parts = list(accumulate(map(len, self._meant), initial=0)), list(self._typed)
        for span in spans:
            first = bisect_right(starts, self.message.tokens[span[0]].start) - 1
            last = bisect_right(starts, self.message.tokens[span[-1]].end - 1)
            parts[first:last] = [";", *[""] * (last - first - 1)]
        return re.sub(r"[\s,;]*;[\s,;.?!]*", "; ", "".join(parts)).strip(" ;,¿¡")
