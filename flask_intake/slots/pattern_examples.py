"""A text that fits a regular expression, to show a visitor what is wanted."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import lru_cache

import regex

MAX_LENGTH = 60
_USUAL_COUNT = 3  # for `+`: enough to look like a run
_PIECE = regex.compile(
    r"(?P<atom>\[\^?\]?(?:\\.|[^\]\\])*\]|\\[pP]\{\w+\}|\\.|\((?P<kind>\?(?:P?<\w+>|<?[=!]|\w*:?))?"
    r"(?P<inside>(?:(?R)|\|)*+)\)|[^()|])(?P<times>[?*+]|\{\d*,?\d*\})?[?+]?"
)
_CHARACTERS = ("ABCDEFGHJKLMNPQRSTUVWXYZ", "1234567890", "abcdefghijklmnopqrstuvwxyz", " -_./@+#:")


def _times(quantifier: str | None) -> int:
    if quantifier in (None, "?", "*", "+"):
        return {None: 1, "+": _USUAL_COUNT}.get(quantifier, 0)
    low, comma, high = str(quantifier).strip("{}").partition(",")
    usual = min(_USUAL_COUNT, int(high or _USUAL_COUNT)) if comma else 0
    return min(max(int(low or 0), usual), MAX_LENGTH + 1)


def _write(pattern: str, characters: list[Iterator[str]]) -> str:
    """Follows the first of any alternatives. Letters and digits run on, as in "AB-1234"."""
    text, at = "", 0
    while piece := _PIECE.match(pattern, at):
        at, atom = piece.end(), piece["atom"]
        times = _times(piece.captures("times")[-1] if _repeats(piece) else None)
        if atom[0] == "(":
            inside = regex.sub(r"^\((\?(P?<\w+>|\w*:?))?|\)$", "", atom)
            if not regex.match(r"\(\?<?[=!]", atom):  # a look-ahead or look-behind adds nothing
                text += (_write(inside, characters) * times)[: MAX_LENGTH + 1]
        elif atom in ("^", "$", r"\b", r"\A", r"\Z"):
            continue
        elif atom[0] in "[." or regex.match(r"\\[a-zA-Z]", atom):
            text += "".join(_fitting(atom, characters) for _ in range(times))
        else:
            text += atom[-1] * times
    return text


def _repeats(piece: regex.Match[str]) -> bool:
    """Whether the piece itself has a quantifier, and not just something inside it."""
    return piece.start("times") >= piece.end("atom")


def _fitting(atom: str, characters: list[Iterator[str]]) -> str:
    for kind, run in zip(_CHARACTERS, characters, strict=True):
        if any(regex.fullmatch(atom, each) for each in kind):
            return next(each for each in run if regex.fullmatch(atom, each))
    return ""


@lru_cache(maxsize=256)
def example_for(pattern: str) -> str:
    """A best try, which the caller must check against the pattern."""
    try:
        text = _write(pattern, [itertools.cycle(kind) for kind in _CHARACTERS])
    except regex.error:
        return ""
    return text.strip() if len(text) <= MAX_LENGTH else ""
