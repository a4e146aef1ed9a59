"""A slot's options, indexed by what people call them. Options are given by their positions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from functools import cached_property

from ...slots import Option
from ...slots.choices import MAX_LISTED
from ...wording import Words
from ..language import Language, per_language
from ..message import Message

Name = tuple[str, ...]
_CLOCK = re.compile(r"(\d\d?)(:\d\d)? ?([ap]m)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<=\d)[,.' ](?=\d{3}\b)")
_ENDLESS = Decimal("Infinity")


def significant(message: Message) -> list[int]:
    """Punctuation in a name is not, except that of "C++", "C#" and "A-"."""

    def counts(at: int) -> bool:
        grade = message.keys[at] in "-*" and message.touches(at) and len(message.keys[at - 1]) < 3
        graded = grade and message.kind(at + 1) != "number"
        return message.kind(at) != "mark" or message.keys[at] in "+#" or graded

    return list(filter(counts, message.all)) or list(message.all)


class OptionNames:
    def __init__(self, language: Language, words: Words, options: Sequence[Option]) -> None:
        self.language, self.options = language, options
        self.numbered = any(character.isdigit() for option in options for character in option.label)
        self.names: dict[Name, list[int]] = defaultdict(list)
        self.words: dict[str, list[int]] = defaultdict(list)
        self.spellings: dict[str, list[int]] = defaultdict(list)
        self.lengths: dict[str, set[int]] = defaultdict(set)  # of the names that begin with a word
        self.sizes: list[int] = []  # how many telling words each has
        for position, option in enumerate(options):
            labels = {option.label, words(option.label), *option.synonyms, *map(words, option.synonyms)}
            names = dict(_name(language, label) for label in sorted(labels))
            telling = {word for name in names for word in name if word.isalpha()} - language.glue
            self.sizes.append(len(telling) or 1)
            for word in telling:
                self.words[word].append(position)
            value = option.value.value if isinstance(option.value, Enum) else option.value
            if isinstance(value, str):  # a number is an id, which nobody says
                names.setdefault(*_name(language, value))
            names |= dict(_name(language, label) for label in _other_clock_forms(option.label))
            names |= dict(_name(language, label) for label in _other_names(language, option.label))
            if len(initials := "".join(word[0] for word in option.label.split() if word.istitle())) > 1:
                self.spellings[initials.lower()].append(position)
            for name, spelling in names.items():
                if name:
                    self.names[name].append(position)
                    self.lengths[name[0]].add(len(name))
                    self.spellings[spelling].append(position)

    def begun(self, word: str) -> list[int]:
        """The options whose names begin with this word, or that it begins with: "electric", "electrical"."""
        starts = [word, *(word[:-cut] for cut in range(1, 5) if len(word) - cut > 4)]
        return next(filter(None, map(self._starts.get, starts)), [])

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        starts: dict[str, dict[int, None]] = defaultdict(dict)
        for name, hits in [*self.spellings.items(), *self.words.items()]:
            for cut in range(1, min(len(name), 12) + 1):
                starts[name[:cut]] |= dict.fromkeys(hits)
        return {start: list(hits) for start, hits in starts.items()}

    def near(self, word: str) -> list[int]:
        """One slip is forgiven in a short word, and two in a long one. The first letter has to be right."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        if len(word) <= 3:
            return []
        for names in (self.spellings, self.words):
            close = extract(word, list(names), scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
            if close := [match for match in close if match[0][0] == word[0]]:
                nearest = (name for name, slips, _ in close if slips == close[0][1])
                return sorted({hit for name in nearest for hit in names[name]})
        return []

    @cached_property
    def meanings(self) -> list[list[int]]:
        """Of each option's own words. In a long list, some option would be like any word at all."""
        if len(self.options) > MAX_LISTED:
            return []
        labels = (Message(" ".join((each.label, *each.synonyms)), self.language) for each in self.options)
        return [
            self.language.lexicon.meanings(
                token.key for token in label.tokens if len(self.words.get(token.stem, ())) == 1
            )
            for label in labels
        ]

    @cached_property
    def brackets(self) -> list[tuple[Decimal, Decimal]]:
        """Each option's lowest and highest amount, if all are like "1-10", "under 50" and "200+"."""
        brackets = []
        for option in self.options[: MAX_LISTED + 1]:
            label = Message(option.label, self.language)
            numbers = re.findall(r"(\d+)( k\b)?", _THOUSANDS.sub("", label.line))
            ends = [Decimal(digits) * (1000 if k else 1) for digits, k in numbers]
            if len(ends) == 1 and label.has("or_more"):
                ends.append(_ENDLESS)
            elif len(ends) == 1 and label.has("or_less"):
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
    said = [f"{hour % 12 or 12}{ending}" for ending in sorted({minutes, minutes.removesuffix(":00")})]
    halves = (f"{time} {'pm' if hour > 11 else 'am'}" for time in said)
    return [f"{hour}{minutes}", f"{hour:02}{minutes}", *said, *halves]


def _other_names(language: Language, label: str) -> list[str]:
    """An option called "Weekly" is also "once a week"."""
    spelling = _name(language, label)[1]
    groups = (group.split(", ") for group in language.data["same_options"])
    return next(
        (names for names in groups if any(_name(language, each)[1] == spelling for each in names)), []
    )


@per_language
def _name(language: Language, label: str) -> tuple[Name, str]:
    """As stems, and as one run of letters."""
    message = Message(label, language)
    tokens = [message.tokens[at] for at in significant(message)]
    return tuple(token.stem for token in tokens), "".join(token.key for token in tokens)


option_names = per_language(OptionNames, 128)
