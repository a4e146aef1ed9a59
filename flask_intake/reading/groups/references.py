"""Which item some words refer to: "the second", "number 3", "aspirin", "the last one"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...text import fold, typos_between
from .edits import Item, Listing
from .line import Line, Phrase, keys_of
from .roles import Parts


def is_same(one: Any, other: Any) -> bool:
    """Whether two values of a part say the same, apart from case and spacing."""
    return fold(str(one)).replace(" ", "") == fold(str(other)).replace(" ", "")


def positions_by_key(items: Sequence[Item], key: str) -> dict[str, list[int]]:
    found = defaultdict(list)
    for position, item in enumerate(items):
        if item.get(key) is not None:
            found[fold(str(item[key]))].append(position)
    return dict(found)


class References:
    def __init__(self, line: Line, listing: Listing, parts: Parts) -> None:
        self.line, self.listing, self.parts = line, listing, parts
        self.names: dict[Phrase, list[int]] = defaultdict(list)  # the words of each item's parts
        self._single: dict[str, list[int]] = defaultdict(list)  # each word of the part that names it
        for position, item in enumerate(listing.items):
            for key, value in item.items():
                if isinstance(value, str) and (
                    key in (parts.key, *parts.worded) or parts.slots[key].kind == "choice"
                ):
                    self._note(position, key, value)

    def _note(self, position: int, key: str, value: str) -> None:
        label = next(
            (o.label for o in getattr(self.parts.slots[key], "options", ()) if o.value == value), value
        )
        words = keys_of(self.line.context.words(label), self.line.vocabulary.french)
        if not self.parts.roles[key].pattern:
            self.names[words].append(position)
        for word in dict.fromkeys(words) if key == self.parts.key else ():
            if len(word) > 1 and word not in self.line.vocabulary.known:
                self._single[word].append(position)

    def at_start(self, span: range) -> tuple[list[int], range, bool] | None:
        """The items that the span opens with, the rest of it, and whether they were told by their place.

        No positions means one that isn't there, and several that the words don't say which.
        """
        line, count = self.line, len(self.listing.items)
        if not span:
            return None
        if named := self._named(span):
            return named[0], self._without_noun(named[1]), False
        key = line.keys[span[0]]
        if line.match("last", span):
            place = -1
        elif key in line.vocabulary.ordinals:
            place = line.vocabulary.ordinals[key]
        elif number := re.fullmatch(r"([1-9]\d{0,3})(st|nd|rd|th|er|re|e)?", key):
            place = int(number[1]) - 1
        else:
            return None
        among, rest = self._named(span[1:]) or (list(range(count)), span[1:])  # "the second bedroom"
        return among[place:][:1], self._without_noun(rest), True

    def _without_noun(self, rest: range) -> range:
        """As in "the second medication is", "the walmart one is"."""
        return rest[self.line.match({*self.parts.own_names, ("one",)}, rest) :]

    def _named(self, span: range) -> tuple[list[int], range] | None:
        """By its whole name, by one word of that, or by that word with a slip in it."""
        line = self.line
        if not span:
            return None
        if size := line.match(self.names, span):
            found, rest = self.names[tuple(line.keys[span.start : span.start + size])], span[size:]
        elif words := self._alike(line.keys[span[0]]):
            found, rest = sorted({at for word in words for at in self._single[word]}), span[1:]
        else:
            return None
        # "the toyota corolla"
        if (size := line.match(self.names, rest)) and (
            narrower := [
                at for at in self.names[tuple(line.keys[rest.start : rest.start + size])] if at in found
            ]
        ):
            found, rest = narrower, rest[size:]
        return list(dict.fromkeys(found)), rest

    def _alike(self, word: str) -> list[str]:
        if exact := [each for each in (word, word.removesuffix("s")) if each in self._single]:
            return exact[:1]
        if len(word) < 5:
            return []
        return [each for each in self._single if typos_between(word, each) <= 1]
