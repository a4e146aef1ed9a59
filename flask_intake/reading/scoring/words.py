"""Each token as the scorer sees it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ..lexicon import Lexicon
from ..message import Message


class Word(NamedTuple):
    key: str  # in English, with digits and addresses reduced to their shape
    broad: str  # its classes in the lexicon
    narrow: str
    shape: str  # its case as typed and as usually written, and how rare it is

    @property
    def is_content(self) -> bool:
        return self.broad not in ("glue", self.key)


EDGE = Word("^", "^", "^", "^")


def describe(message: Message) -> list[Word]:
    """Edges follow the last word, so that neighbours need no bounds checks: `words[-1]` is one too."""
    cased = message.capitals_tell and not message.text.islower()
    words = []
    for at, token in enumerate(message.tokens):
        case = "w" * token.spelled if token.kind == "number" else "x" if cased else "_"
        if case == "x" and token.typed[0].isupper():
            case = "U" if token.typed[1:].isupper() else "X" if message.is_capital(at) else "S"
        named = case == "X" or message.is_hyphened(min(at + 1, len(message.all) - 1))  # Will, so-yeon
        words.append(
            _word(message.language.lexicon, token.kind, token.key, case, message.is_glue(at) and not named)
        )
    return [*words, EDGE, EDGE, EDGE]


@lru_cache(maxsize=8192)
def _word(lexicon: Lexicon, kind: str, key: str, case: str, glue: bool) -> Word:
    if kind == "mark":
        return Word(key, key, key, "mark")
    if kind != "word":
        shape = re.sub(r"\d+", lambda run: f"#{min(len(run[0]), 9)}", key)[:9] if kind == "number" else kind
        return Word(shape, kind, shape, f"{kind}{case}")
    if any(map(str.isdigit, key)):
        return Word("#code", "code", f"code{min(len(key), 6)}", "code")
    gloss = lexicon.gloss(key)
    if glue:
        return Word(gloss, "glue", gloss, f"glue{case}")
    if word := lexicon.look_up(key):
        return Word(gloss, f"b{word.broad}", f"n{word.narrow}", f"{case}{word.case}{word.rarity // 2}")
    return Word(key, "rare", f"-{key[-2:]}" if len(key) > 3 else "short", f"{case}rare")
