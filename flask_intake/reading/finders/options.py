"""A choice slot's options, indexed by what people call them. Options are given by their positions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from functools import cached_property, lru_cache

from ...slots import Option
from ...slots.choices import MAX_LISTED
from ...wording import Words
from ..fields import Field
from ..language import Language
from ..scene import Scene
from ..tokens import Token, tokenize

Name = tuple[str, ...]
_CLOCK = re.compile(r"(\d\d?)(:\d\d)? ?([ap]m)?", re.IGNORECASE)
_ENDLESS = Decimal("Infinity")


def is_significant(token: Token) -> bool:
    """Punctuation in a name is not, except that of "C++" and "C#"."""
    return token.kind != "mark" or token.key in "+#"


class Index:
    def __init__(self, language: Language, words: Words, options: Sequence[Option]) -> None:
        self._language, self._options = language, options
        self.names: dict[Name, list[int]] = defaultdict(list)
        self.words: dict[str, list[int]] = defaultdict(list)
        self.spellings: dict[str, list[int]] = defaultdict(list)
        self.lengths: dict[str, set[int]] = defaultdict(set)  # of the names that begin with a word
        for position, option in enumerate(options):
            names = dict(
                _name(language, label) for label in {option.label, words(option.label), *option.synonyms}
            )
            for word in {word for name in names for word in name if word.isalpha()} - language.glue:
                self.words[word].append(position)
            value = option.value.value if isinstance(option.value, Enum) else option.value
            if isinstance(value, str):  # a number is an id, which nobody says
                names.setdefault(*_name(language, value))
            names |= dict(_name(language, label) for label in _other_clock_forms(option.label))
            if len(initials := "".join(word[0] for word in option.label.split() if word.istitle())) > 1:
                self.spellings[initials.lower()].append(position)
            for name, spelling in names.items():
                if name:
                    self.names[name].append(position)
                    self.lengths[name[0]].add(len(name))
                    self.spellings[spelling].append(position)

    def near(self, word: str) -> list[int]:
        """One slip is forgiven in a short word, and two in a long one. The first letter has to be right."""
        if word in self.spellings or len(word) < 3:
            return self.spellings.get(word, [])
        begun = sorted(
            {hit for name, hits in self.spellings.items() if name.startswith(word) for hit in hits}
        )
        if begun or len(word) < 4:
            return begun
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        for names in (self.spellings, self.words):
            close = extract(word, list(names), scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
            if close := [match for match in close if match[0][0] == word[0]]:
                return sorted(
                    {hit for name, slips, _ in close if slips == close[0][1] for hit in names[name]}
                )
        return []

    @cached_property
    def brackets(self) -> list[tuple[Decimal, Decimal]]:
        """Each option's lowest and highest amount, if all are like "1-10", "under 50" and "200+"."""
        brackets = []
        for option in self._options[: MAX_LISTED + 1]:
            line = " ".join(token.key for token in tokenize(option.label, self._language))
            ends = [
                Decimal(n.replace(",", "")) * (1000 if k else 1)
                for n, k in re.findall(r"(\d[\d,]*)( k\b)?", line)
            ]
            if len(ends) == 1 and self._language.pattern("or_more").search(line):
                ends.append(_ENDLESS)
            elif len(ends) == 1 and self._language.pattern("or_less").search(line):
                ends.insert(0, -_ENDLESS)
            if not 0 < len(ends) < 3:
                return []
            brackets.append((ends[0], ends[-1]))
        return brackets if any(low < high for low, high in brackets) and len(brackets) <= MAX_LISTED else []


def _other_clock_forms(label: str) -> list[str]:
    """An option called "2:00 PM" is also "2pm", "2:00" and "14:00"."""
    if not (clock := _CLOCK.fullmatch(label)) or not (clock[2] or clock[3]):
        return []
    hour, minutes = int(clock[1]), clock[2] or ":00"
    hour = hour % 12 + 12 * (clock[3].lower() == "pm") if clock[3] else hour
    said = [f"{hour % 12 or 12}{ending}" for ending in {minutes, minutes.removesuffix(":00")}]
    return [
        f"{hour}{minutes}",
        f"{hour:02}{minutes}",
        *said,
        *(f"{time} {'pm' if hour > 11 else 'am'}" for time in said),
    ]


@lru_cache(maxsize=16_384)
def _name(language: Language, label: str) -> tuple[Name, str]:
    """As stems, and as one run of letters."""
    tokens = tokenize(label, language)
    tokens = list(filter(is_significant, tokens)) or tokens
    return tuple(token.stem for token in tokens), "".join(token.key for token in tokens)


_index = lru_cache(maxsize=256)(Index)


def index_of(scene: Scene, field: Field) -> Index:
    """Hashing a long list of options takes a while, so a message does it once."""
    if field.index is None:
        field.index = _index(scene.language, scene.context.words, field.options)
    return field.index
