"""Slots whose values come from a list."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple, Self

from ..context import Context, is_dynamic, resolve
from ..errors import Invalid, SetupError
from ..text import fold
from ..wording import Words, as_text
from ..wording.lazy import Lazy
from ..wording.questions import as_sentence, ask_which
from .base import Slot, humanize

MAX_LISTED = 12  # more options than this are too many to read out
_EVERYDAY = ("yes", "none", "other", "unknown", "all", "not sure")  # in a story, these are no option


class Option(NamedTuple):
    """One of a `Choice`'s options.

    Attributes:
        value: What `submit` gets.
        label: What the visitor sees.
        synonyms: Other things that people call it.
    """

    value: Any
    label: str
    synonyms: tuple[str, ...] = ()


def _json_value(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value


class Boolean(Slot):
    """A yes or a no, as a `bool`."""

    kind = control = "boolean"
    json_type = {"type": "boolean"}
    free_form = False

    def parse(self, raw: Any, context: Context) -> bool:
        text = str(raw).lower()
        if text not in ("true", "false", "1", "0"):
            raise Invalid("Please answer yes or no.")
        return text in ("true", "1")

    def format(self, value: bool, words: Words) -> str:
        return words("Yes") if value else words("No")

    def control_details(self, context: Context) -> dict[str, Any]:
        return {
            "options": [{"value": each, "label": self.format(each, context.words)} for each in (True, False)]
        }

    def advice(self, context: Context) -> str:
        return super().advice(context) or context.words("A plain yes or no will do.")

    def check_question(self, new: str, old: str | None, words: Words) -> str:
        return words("{label}: {value}. Is that right?", label=words.bare(self.label), value=new)

    def phrase(self, value: bool, text: str, words: Words) -> str:
        return words("{value} for “{label}”", label=words.bare(self.label), value=text)

    def default_question(self, words: Words) -> str:
        own = as_sentence(self.label, words)
        return own or words("{label}: yes or no?", label=words.bare(self.label))

    def short_question(self, words: Words) -> str:
        return words("{label}?", label=words.bare(self.label))


class Choice(Slot):
    """One of several options. The answer is that option's value.

    Args:
        choices: A list of values or of `(value, label)` pairs, a dict of value to label, an `Enum`, or a
            function that returns one of those.
        synonyms: Other things that people call an option, as a dict of its value to a list.
        **options: The options of `Slot`.
    """

    kind = control = "choice"
    json_type = {}
    free_form = False

    def __init__(
        self, choices: Any = None, *, synonyms: Mapping[Any, Sequence[str]] | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.choices = choices
        self.synonyms = synonyms or {}
        self._index(())
        if self.dynamic:
            return
        if isinstance(choices, str) or not isinstance(choices, Iterable) or not choices:
            raise SetupError(
                f'Give slots.{type(self).__name__} a list of choices, such as ["Gold", "Silver"].'
            )
        self._index(choices)
        if len(self._by_value) < len(self.options):
            raise SetupError("Two choices have the same value. Remove one.")
        if strays := self.synonyms.keys() - {option.value for option in self._by_value.values()}:
            raise SetupError(f"`synonyms` names {strays.pop()!r}, which is not a choice. Key it by value.")

    @property
    def dynamic(self) -> bool:
        return is_dynamic(self.choices)

    def resolved(self, context: Context) -> Self:
        slot = copy.copy(self)
        slot.choices = resolve(self.choices, context) or ()
        slot._index(slot.choices)
        return slot

    def _index(self, choices: Iterable[Any]) -> None:
        self.options: tuple[Option, ...] = tuple(
            map(self._option, choices.items() if isinstance(choices, Mapping) else choices)
        )
        self._by_value = {str(_json_value(option.value)): option for option in self.options}
        # For each catalogue, however many locales share it.
        self._names: dict[str, dict[str, list[Option]]] = {}

    def _by_name(self, words: Words) -> dict[str, list[Option]]:
        """The options under everything that they are called, in the visitor's language too."""
        if words.catalogue not in self._names:
            names: dict[str, list[Option]] = {}
            for value, option in self._by_value.items():
                called = (option.label, *option.synonyms)
                for name in set(map(fold, {value, *called, *map(words, called)})):
                    names.setdefault(name, []).append(option)
            self._names[words.catalogue] = names
        return self._names[words.catalogue]

    def _option(self, choice: Any) -> Option:
        if isinstance(choice, Enum):
            choice = choice, humanize(choice.name)
        choice = as_text(choice)
        value, label = (choice, choice) if isinstance(choice, str | int | float) else choice[:2]
        value, label = as_text(value), as_text(label)
        value = str(value) if isinstance(value, Lazy) else value  # what is stored is the same in any language
        if not isinstance(_json_value(value), str | int | float):
            raise SetupError(f"A choice's value must be text, a number or an Enum member, not {value!r}.")
        synonyms = self.synonyms.get(value, ())
        others = (synonyms,) if isinstance(as_text(synonyms), str) else synonyms
        return Option(value, label if isinstance(label, Lazy) else str(label), tuple(map(as_text, others)))

    def parse(self, raw: Any, context: Context) -> Any:
        text, words = str(_json_value(raw)), context.words
        if text in self._by_value:
            return self._by_value[text].value
        if len(named := self._by_name(words).get(fold(text), [])) == 1:
            return named[0].value
        if not 0 < len(self.options) <= MAX_LISTED or self._list_follows(context):
            raise Invalid("That isn't one of the options.")
        raise Invalid("The options are {options}.", options=self.listing(words))

    def _list_follows(self, context: Context) -> bool:
        """A plain-text reply ends with the options of the question that is open."""
        return context.plain_text and context.asked == self.name and len(self.options) <= MAX_LISTED

    def listing(self, words: Words) -> str:
        labels = [words(option.label) for option in self.options[:MAX_LISTED]]
        if more := len(self.options) - len(labels):
            labels.append(words("{count} more", count=more))
        return words.join(labels, "or")

    def dump(self, value: Any) -> Any:
        return _json_value(value)

    def format(self, value: Any, words: Words) -> str:
        return words(self._by_value[str(_json_value(value))].label)

    def spellings(self, raw: Any) -> list[str]:
        values = super().spellings(raw)
        chosen = [self._by_value[value] for value in values if value in self._by_value]
        names = [*values, *(name for option in chosen for name in (option.label, *option.synonyms))]
        return [name for name in names if fold(name) not in _EVERYDAY]

    def control_details(self, context: Context) -> dict[str, Any]:
        options = [
            {"value": _json_value(each.value), "label": context.words(each.label)} for each in self.options
        ]
        return {"options": options}

    def option_labels(self, words: Words) -> list[str]:
        return [words(option.label) for option in self.options]

    def texts(self) -> list[str | None]:
        return [*super().texts(), *(option.label for option in self.options)]

    def advice(self, context: Context) -> str:
        words = context.words
        if not self.options:
            return ""
        if self._list_follows(context):
            return words("You can pick from the list below.")
        return words.about(
            "For the {label}, you can choose {options}.", self.label, options=self.listing(words)
        )

    def own_question(self, words: Words) -> str:
        if self.options:
            return super().own_question(words)
        return words.about("Sorry, there's nothing to choose from for the {label} right now.", self.label)

    def default_question(self, words: Words) -> str:
        few = 0 < len(self.options) <= MAX_LISTED // 2
        return ask_which(self.label, words, self.listing(words) if few else None)

    def short_question(self, words: Words) -> str:
        return ask_which(self.label, words)

    def constraints(self) -> dict[str, Any]:
        values = [_json_value(option.value) for option in self.options]
        textual = values and all(isinstance(value, str) for value in values)
        return {"type": "string" if textual else None, "enum": None if self.dynamic else values}


def check_count(count: int, low: int, high: int | None) -> None:
    if count < low:
        raise Invalid("I need at least {min}.", min=low)
    if high is not None and count > high:
        raise Invalid("I can take at most {max}.", max=high)


class MultiChoice(Choice):
    """Any number of several options. The answer is a list of their values, in the declared order.

    Args:
        choices: The options, as for `Choice`.
        min: The fewest to choose. With 0, "none" is an answer, and gives an empty list.
        max: The most to choose.
        **options: The options of `Choice`.
    """

    kind = control = "multichoice"

    def __init__(self, choices: Any = None, *, min: int = 1, max: int | None = None, **options: Any) -> None:
        super().__init__(choices, **options)
        self.min, self.max = min, max
        self.takes_empty = min == 0

    def parse(self, raw: Any, context: Context) -> list[Any]:
        items = raw if isinstance(raw, list | tuple | set) else [raw]
        picked = {Choice.parse(self, item, context) for item in {str(_json_value(item)) for item in items}}
        return [option.value for option in self.options if option.value in picked]

    def check(self, value: list[Any], context: Context) -> None:
        check_count(len(value), self.min, self.max)

    def dump(self, value: list[Any]) -> list[Any]:
        return [_json_value(item) for item in value]

    def format(self, value: list[Any], words: Words) -> str:
        return words.join([Choice.format(self, item, words) for item in value]) or words("None")

    def constraints(self) -> dict[str, Any]:
        items = {key: value for key, value in super().constraints().items() if value is not None}
        return {
            "type": "array",
            "items": items,
            "uniqueItems": True,
            "minItems": self.min,
            "maxItems": self.max,
        }
