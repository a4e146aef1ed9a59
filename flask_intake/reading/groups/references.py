"""Which item some words refer to: "the second", "number 3", "aspirin", "the last one"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...text import fold, typos_between
from .edits import Item, Listing
from .line import Line, Phrase, keys_of
from .roles import Parts, roles


def is_same(one: Any, other: Any) -> bool:
    """Whether two values of a part say the same, apart from case and spacing."""
    return fold(str(one)).replace(" ", "") == fold(str(other)).replace(" ", "")


def positions_by_key(items: Sequence[Item], key: str) -> dict[str, list[int]]:
    found = defaultdict(list)
    for position, item in enumerate(items):
        if item.get(key) is not None:
            found[fold(str(item[key]))].append(position)
    return dict(found)


class Reference(NamedTuple):
    positions: list[int]  # none, for an item that isn't there; several, if the words don't say which
    rest: range  # the words after it
    by_place: bool = False  # "the second", as opposed to "aspirin"


class References:
    def __init__(self, line: Line, listing: Listing, parts: Parts) -> None:
        self.line, self.listing, self.parts = line, listing, parts
        self.names: dict[Phrase, list[int]] = defaultdict(list)  # the words of each item's parts
        self._single: dict[str, list[int]] = defaultdict(list)  # each word of the part that names it
        for position, item in enumerate(listing.items):
            for key, value in item.items():
                names_it = key == parts.key or key in parts.worded or parts.slots[key].kind == "choice"
                if names_it and isinstance(value, str):
                    self._note(position, key, value)

    def _note(self, position: int, key: str, value: str) -> None:
        options = getattr(self.parts.slots[key], "options", ())
        label = next((option.label for option in options if option.value == value), value)
        words = keys_of(self.line.context.words(label), self.line.vocabulary.french)
        if not self.parts.roles[key].pattern:
            self.names[words].append(position)
        if key == self.parts.key:
            for word in dict.fromkeys(words):
                if len(word) > 1 and word not in self.line.vocabulary.known:
                    self._single[word].append(position)

    def at_start(self, span: range) -> Reference | None:
        """The items that the span opens with."""
        line, count = self.line, len(self.listing.items)
        if not span:
            return None
        if named := self._named(span):
            return Reference(named.positions, self._without_noun(named.rest))
        key = line.keys[span[0]]
        if line.match("last", span) and roles()["year"].labels.isdisjoint(line.phrase(span[:2])):
            place = -1
        elif key in line.vocabulary.ordinals:
            place = line.vocabulary.ordinals[key]
        elif number := re.fullmatch(r"([1-9]\d{0,3})(st|nd|rd|th|er|re|e)?", key):
            place = int(number[1]) - 1
        else:
            return None
        among = self._named(span[1:]) or Reference(list(range(count)), span[1:])  # "the second bedroom"
        return Reference(among.positions[place:][:1], self._without_noun(among.rest), by_place=True)

    def within(self, span: range) -> list[int]:
        """The items that the span refers to anywhere."""
        found = (self.at_start(span[at:]) for at in range(len(span)))
        return [position for each in found if each for position in each.positions]

    def _without_noun(self, rest: range) -> range:
        """As in "the second medication is", "the walmart one is"."""
        return rest[self.line.match({*self.parts.own_names, ("one",)}, rest) :]

    def _named(self, span: range) -> Reference | None:
        """By its whole name, by one word of that, or by that word with a slip in it."""
        line = self.line
        if not span:
            return None
        if size := line.match(self.names, span):
            found, rest = self.names[line.phrase(span[:size])], span[size:]
        elif words := self._alike(line.keys[span[0]]):
            found, rest = sorted({at for word in words for at in self._single[word]}), span[1:]
        else:
            return None
        if size := line.match(self.names, rest):  # a second part may narrow it: "the toyota corolla"
            narrower = [at for at in self.names[line.phrase(rest[:size])] if at in found]
            if narrower:
                found, rest = narrower, rest[size:]
        return Reference(list(dict.fromkeys(found)), rest)

    def _alike(self, word: str) -> list[str]:
        if exact := [each for each in (word, word.removesuffix("s")) if each in self._single]:
            return exact[:1]
        if len(word) < 5:
            return []
        return [each for each in self._single if typos_between(word, each) <= 1]
