"""A key that a word shares with its plural and its tenses. It need not be a word itself."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock

from Stemmer import Stemmer  # type: ignore[import-not-found]

# Snowball's English would make one word of "university" and "universal", and options would be mixed up.
_ENGLISH = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"'s$|(?<=\w\w[^su])s$", ""),
        (r"(?<=\w\w)(?:ie|ied)$", "y"),
        (r"^(\w?[^aeiou][aeiou][^aeiouwxy])(?:ing|ed)$", r"\1e"),  # making
        (r"(?<=\w\w([^aeioulsfz]))\1(?:ing|ed)$", ""),  # getting
        (r"(?<=\w{3})(?:ing|(?<!e)ed)$", ""),
        (r"(?<=\w{4})e$|(?<=x)e$|(?<=\w{4}l)l$", ""),  # a short word keeps its "e", or Tim would be a time
    )
]


@lru_cache(maxsize=4096)
def english_stem(word: str) -> str:
    if len(word) > 3 and word[-1] in "sedgl":
        for pattern, replacement in _ENGLISH:
            word = pattern.sub(replacement, word)
    return word


@cache
def stemmer(name: str) -> Callable[[str], str]:
    """`name` is one of Snowball's languages. With none, words stay as they are."""
    if name in ("", "english"):
        return english_stem if name else str
    snowball, lock = Stemmer(name, maxCacheSize=0), Lock()

    @lru_cache(maxsize=4096)
    def stem(word: str) -> str:
        with lock:  # it keeps the word that it is working on
            return str(snowball.stemWord(word)) if 3 < len(word) < 50 else word

    return stem
