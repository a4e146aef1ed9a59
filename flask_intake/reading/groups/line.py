"""A message as words, with the phrases of `words.toml` that stand in it."""

from __future__ import annotations

import re
import tomllib
from bisect import bisect_left, bisect_right
from collections.abc import Container
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ...context import Context
from ...text import fold, meant_by
from ..lexicon import english_entry

DOSE_AHEAD = r"(?=\d[\d.,]*\s?(?:mg|mcg|ml|iu)\b)"
_BEFORE_DOSE = rf"[^\W\d_]{{5,}}{DOSE_AHEAD}"  # "lisinopril10mg" is two words
_EMAIL = r"\w[\w.+-]{0,63}@\w[\w.-]*\w"
_NUMBER = r"\d+(?:st|nd|rd|th|er|re|e)\b|\d+(?:[.,:/]\d+)*"
_LETTERS = r"[^\W\d_][^\W_]*(?:['’/-][^\W_]+)*"
_WORD = "|".join([_EMAIL, _BEFORE_DOSE, _NUMBER, _LETTERS, r"\n|\S"])
_WORDS = re.compile(_WORD, re.IGNORECASE)
_FRENCH_WORDS = re.compile(rf"\b(?:[cdjlnms]|qu)['’](?=\w)|{_WORD}", re.IGNORECASE)  # l'aspirine is two
_SPELL_CHECKED = ("add", "remove", "change", "correction", "done", "ordinal", "last")
_SUBJECTS = ("i", "im", "am", "we", "is", "currently", "also")
LONGEST_PHRASE = 5  # words

Phrase = tuple[str, ...]
Phrases = str | Container[Phrase]  # or the name of a list of them in `words.toml`


@cache
def word_tables() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words.toml").read_text("utf-8"))


def _key(word: str) -> str:
    if word == "\n":
        return ";"
    key = word.lower() if word.isascii() else fold(word).replace("’", "'")
    return key if key.endswith("'") else key.replace("'", "")


def keys_of(text: str, french: bool = False) -> Phrase:
    return tuple(map(_key, (_FRENCH_WORDS if french else _WORDS).findall(text.strip())))


@lru_cache(maxsize=256)
def phrases(listed: str, french: bool = False) -> frozenset[Phrase]:
    def keys(phrase: str) -> Phrase:
        return (phrase,) if phrase.endswith("'") else keys_of(phrase, french)

    return frozenset(keys(phrase.strip()) for phrase in listed.split(","))


class Vocabulary:
    """English, and the words of the visitor's languages."""

    def __init__(self, codes: tuple[str, ...]) -> None:
        self.french = "fr" in codes
        self.lists: dict[str, set[Phrase]] = {"ordinal": set()}
        self.ordinals: dict[str, int] = {}
        for table in (word_tables()[code] for code in codes):
            for name, listed in table.items():
                if name != "ordinals":
                    self.lists.setdefault(name, set()).update(phrases(listed, self.french))
            for position, listed in enumerate(table["ordinals"]):
                self.ordinals |= {word: position for word, *_ in phrases(listed)}
        self.lists["ordinal"] = {(word,) for word in self.ordinals}
        self.lists["closing"] |= {phrase for phrase in self.lists["done"] if len(phrase) > 1}
        self.openers = {name: {word for word, *_ in listed} for name, listed in self.lists.items()}
        self.known = {word for listed in self.lists.values() for phrase in listed for word in phrase}
        checked = {word for name in _SPELL_CHECKED for phrase in self.lists[name] for word in phrase}
        self._checked = {word for word in checked if len(word) > 4}
        self._verbs = {word for word, *_ in self.lists["lead"] if len(word) > 3}

    def respelled(self, key: str, verb: bool = False) -> str:
        """A command with one slip in it, such as "remvoe" or "secnod", put right."""
        if len(key) < 5 or key in self.known or not key.isalpha():
            return key
        meant = meant_by(key, self._verbs if verb else self._checked)
        return meant if meant and not english_entry(key) else key


_vocabulary = lru_cache(maxsize=16)(Vocabulary)


def _sizes(span: range) -> range:
    """Those that a phrase in it may have, longest first."""
    return range(min(LONGEST_PHRASE, len(span)), 0, -1)


class Line:
    """Places in it are numbers of words, and stretches of it are ranges of those."""

    def __init__(self, text: str, context: Context) -> None:
        spoken = {context.words.locale.language, context.locale.language if context.locale else "en"}
        self.vocabulary = _vocabulary(tuple(sorted({"en"} | (spoken & word_tables().keys()))))
        self.text, self.context = text, context
        found = list((_FRENCH_WORDS if self.vocabulary.french else _WORDS).finditer(text))
        self.typed = [match[0] for match in found]
        self.starts, self.ends = [match.start() for match in found], [match.end() for match in found]
        # A word with a capital may be a name, which is never put right.
        self.keys = [
            _key(word) if at and word[0].isupper() else self.vocabulary.respelled(_key(word))
            for at, word in enumerate(self.typed)
        ]
        self.all = range(len(found))
        for at in self.all[1:]:  # "i'm takign"
            if self.keys[at - 1] in _SUBJECTS and not self.is_capital(at):
                self.keys[at] = self.vocabulary.respelled(self.keys[at], verb=True)

    def quote(self, span: range) -> str:
        return self.text[self.starts[span[0]] : self.ends[span[-1]]] if span else ""

    def phrase(self, span: range) -> Phrase:
        return tuple(self.keys[span.start : span.stop])

    def span_at(self, start: int, end: int) -> range:
        """The words that overlap these characters."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def is_mark(self, at: int) -> bool:
        return not self.keys[at][:1].isalnum()

    def is_joined(self, at: int) -> bool:
        """Whether it runs on from the word before, as the "runner" of "4runner" does."""
        if not 0 < at < len(self.keys) or self.ends[at - 1] != self.starts[at]:
            return False
        if re.compile(_BEFORE_DOSE, re.IGNORECASE).match(self.text, self.starts[at - 1]):
            return False
        return self.typed[at - 1][-1].isalnum() and self.typed[at][0].isalnum()

    def is_capital(self, at: int) -> bool:
        """Whether it has a capital that the start of a sentence doesn't explain, as in "Jo An"."""
        opens = at == 0 or self.keys[at - 1] in ".!?;"
        return not opens and self.typed[at].istitle() and self.typed[at].split("'")[0] != "I"

    def match(self, listed: Phrases, span: range) -> int:
        """The length of the longest of these phrases with which the span begins."""
        if isinstance(listed, str):
            if not span or self.keys[span[0]] not in self.vocabulary.openers[listed]:  # the quick way out
                return 0
            listed = self.vocabulary.lists[listed]
        return next((size for size in _sizes(span) if self.phrase(span[:size]) in listed), 0)

    def match_end(self, name: str, span: range) -> int:
        """The length of the longest such phrase with which the span ends."""
        listed = self.vocabulary.lists[name]
        return next((size for size in _sizes(span) if self.phrase(span[-size:]) in listed), 0)

    def has(self, listed: Phrases, span: range) -> bool:
        return any(self.match(listed, span[at:]) for at in range(len(span)))

    def skip(self, span: range, *names: str) -> range:
        """The span without the marks and the phrases of these lists with which it begins."""
        while span:
            size = max([int(self.is_mark(span[0])), *(self.match(name, span) for name in names)])
            if not size:
                break
            span = span[size:]
        return span

    def without_marks(self, span: range) -> range:
        span = self.skip(span)
        while span and self.is_mark(span[-1]):
            span = span[:-1]
        return span
