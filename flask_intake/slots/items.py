"""The items of a repeated group, in words."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..context import Context
from ..errors import Invalid
from ..text import MASK
from ..wording import Words
from ..wording.grammar import Shape
from .base import Slot

_SINGULARS = (
    ("people$", "person"),
    ("children$", "child"),
    ("ies$", "y"),
    ("(ss|x|ch|sh)es$", r"\1"),
    ("s$", ""),
)


@lru_cache(maxsize=256)
def singular(label: str) -> str:
    """Of an English plural."""
    ending, replacement = next((rule for rule in _SINGULARS if re.search(rule[0], label, re.I)), ("$", ""))
    found = re.sub(ending, replacement, label, count=1, flags=re.I)
    return label[:1] + found[1:]


def item_label(group: Slot, item: Slot, words: Words, position: int | None = None) -> str:
    """As in "Medication 2"."""
    label = words.bare(item.label or group.label)
    if not item.label and words.english and words.shape(group.label) == Shape.PLURAL:
        label = singular(label)
    return label if position is None else f"{label} {position + 1}"


def line(parts: Mapping[str, Slot], item: Mapping[str, Any], words: Words) -> str:
    """As in "Tom, age 7"."""
    return _joined(parts, {key: parts[key].show(value, words) for key, value in item.items()}, words)


def stored_line(
    parts: Mapping[str, Slot], item: Mapping[str, Any], context: Context, labelled: bool = False
) -> str:
    """The same from JSON forms. Parts may be missing, masked or no longer valid."""
    texts = {}
    for key, part in parts.items():
        if (raw := item.get(key)) is not None:
            try:
                texts[key] = MASK if part.sensitive else part.format(part.parse(raw, context), context.words)
            except Invalid:
                texts[key] = str(raw)[:200]
    return _joined(parts, texts, context.words, labelled)


def _joined(parts: Mapping[str, Slot], texts: Mapping[str, str], words: Words, labelled: bool = False) -> str:
    def phrase(part: Slot, text: str) -> str:
        label = words.inline(words.bare(part.label))
        if labelled and part.kind != "boolean":
            return words("{label} “{value}”", label=label, value=text)
        if part.kind == "boolean":
            return words("{label}: {value}", label=label, value=words.inline(text))
        clear = part.free_form or part.self_evident or part.kind in ("choice", "multichoice", "money")
        return text if clear and text != MASK else words("{label} {value}", label=label, value=text)

    return ", ".join(phrase(parts[key], text) for key, text in texts.items())
