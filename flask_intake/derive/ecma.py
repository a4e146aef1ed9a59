"""JSON Schema's regular expressions, which are JavaScript's (ECMA-262), in Python's spelling."""

from __future__ import annotations

import re

_WORD = "[A-Za-z0-9_]"
# In Python, these take the digits and letters of every script.
_RANGES = {
    r"\d": "0-9",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\w": "A-Za-z0-9_",
    r"\W": r"\x00-/:-@\[-\^`{-\U0010ffff",
}
_OUTSIDE_A_SET = {
    **{escape: f"[{ranges}]" for escape, ranges in _RANGES.items()},
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
    "[^]": r"[\s\S]",
}
_ESCAPE = r"\\(?:u\{(?P<code>[0-9A-Fa-f]+)\}|c(?P<control>[A-Za-z])|k<(?P<group>\w+)>|.)"
_SET = r"\[(?:\\.|[^]\\])*]"


def to_python(pattern: str) -> str:
    """For the `regex` library, which knows `\\p{L}` and `(?<name>...)` already."""
    return re.sub(f"{_ESCAPE}|{_SET}", lambda piece: _respell(piece, _OUTSIDE_A_SET), pattern)


def _respell(piece: re.Match[str], spellings: dict[str, str]) -> str:
    if piece[0] in spellings:
        return spellings[piece[0]]
    if piece[0].startswith("["):
        return re.sub(_ESCAPE, lambda escape: _respell(escape, _RANGES), piece[0])
    if piece["code"]:
        return rf"\U{int(piece['code'], 16):08x}"
    if piece["control"]:
        return rf"\x{ord(piece['control']) % 32:02x}"
    return f"(?P={piece['group']})" if piece["group"] else piece[0]
