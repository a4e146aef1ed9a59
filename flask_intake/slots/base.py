"""What every slot has in common."""

from __future__ import annotations

import copy
import datetime as dt
import re
from collections.abc import Callable, Mapping
from typing import Any, Self

from ..context import Context, is_dynamic, parameters, resolve
from ..errors import Invalid, SetupError
from ..text import MASK
from ..wording import Words


def humanize(name: str) -> str:
    """`event_date` and `eventDate` both give "Event date"."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+", " ", name).strip().capitalize()


def start_up_context() -> Context:
    """A context in which to check a declaration's own values, before there is a visitor."""
    return Context(dt.datetime.now(dt.UTC))


class Slot:
    """One answer. A new type overrides `parse`, and `dump` and `format` if its values aren't strings."""

    kind = "string"  # how the reader looks for its values
    control = "text"  # how the widget offers to enter one
    hints: Mapping[str, str] = {}  # attributes for that control
    json_type: Mapping[str, Any] = {"type": "string"}
    example: str | None = None  # shown after repeated misses

    def __init__(
        self,
        *,
        required: bool = True,
        label: str | None = None,
        description: str | None = None,
        question: str | None = None,
        default: Any = None,
        ask: bool = False,
        when: Callable[..., Any] | None = None,
        sensitive: bool = False,
        example: str | None = None,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise SetupError(f"slots.{type(self).__name__} has no option {next(iter(unknown))!r}. Remove it.")
        if when is not None and not (callable(when) and len(parameters(when)) <= 2):
            raise SetupError(
                '`when` must be a function, such as when=lambda values: values["plan"] == "Pro".'
            )
        self.name = ""
        self.required = required
        self.label = label or ""
        self.description = description or ""
        self.question = question
        self.default = default
        self.ask = ask
        self.when = when
        self.sensitive = sensitive
        self.example = example or self.example

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def named(self, name: str) -> Self:
        """A copy for one intake, so that a slot object can be shared."""
        slot = copy.copy(self)
        slot.name = name
        slot.label = self.label or humanize(name)
        return slot

    @property
    def dynamic(self) -> bool:
        """Whether its choices or bounds are computed for each turn."""
        return False

    def resolved(self, context: Context) -> Self:
        """A dynamic slot as it stands in this turn."""
        return self

    def parse(self, raw: Any, context: Context) -> Any:
        """The Python value for a Python or JSON form. Raises Invalid."""
        raise NotImplementedError(f"{type(self).__name__} needs a parse(self, raw, context) method.")

    def check(self, value: Any, context: Context) -> None:
        """Raise Invalid if a parsed value is outside this slot's limits."""

    def clean(self, raw: Any, context: Context) -> Any:
        value = self.parse(raw, context)
        self.check(value, context)
        return value

    def dump(self, value: Any) -> Any:
        """The JSON form, which `parse` must accept."""
        return value

    def format(self, value: Any, words: Words) -> str:
        return str(value)

    def entry(self, value: Any, context: Context) -> Any:
        """The value as a control holds it for editing. Sent back untouched, it means the same."""
        return self.dump(value)

    def show(self, value: Any, words: Words) -> str:
        return MASK if self.sensitive else self.format(value, words)

    def default_question(self, words: Words) -> str:
        label = words.inline(words(self.label))
        if self.plural:
            return words("What are the {label}?", label=label)
        return words("What is the {label}?", label=label)

    @property
    def plural(self) -> bool:
        return bool(re.search(r"^(?!.* of )(.*[^sui]s|(.* )?(people|children))$", self.label.lower()))

    def constraints(self) -> dict[str, Any]:
        """This slot's limits as JSON Schema keywords; None stands for no limit."""
        return {}

    def schema(self) -> dict[str, Any]:
        schema = {**self.json_type, "title": self.label or None, "description": self.description or None}
        if self.sensitive:
            schema["writeOnly"] = True
        elif self.default is not None and not (is_dynamic(self.default) or self.dynamic):
            schema["default"] = self.dump(self.parse(self.default, start_up_context()))
        return {key: value for key, value in (schema | self.constraints()).items() if value is not None}


class Bounded(Slot):
    """A slot whose values have an order. `min` and `max` are inclusive, and may be functions."""

    def __init__(self, *, min: Any = None, max: Any = None, **options: Any) -> None:
        super().__init__(**options)
        self.min, self.max = min, max
        if self.dynamic:
            return
        try:
            self._parse_bounds(start_up_context())
        except Invalid as error:
            kind = type(self).__name__
            raise SetupError(
                f"Give slots.{kind} a min and max of its own type, not {min!r}, {max!r}."
            ) from error
        if self.min is not None and self.max is not None and self.min > self.max:
            raise SetupError(f"min ({min}) is above max ({max}). Swap them.")

    @property
    def dynamic(self) -> bool:
        return is_dynamic(self.min) or is_dynamic(self.max)

    def resolved(self, context: Context) -> Self:
        slot = copy.copy(self)
        slot._parse_bounds(context)
        return slot

    def _parse_bounds(self, context: Context) -> None:
        bounds = resolve(self.min, context), resolve(self.max, context)
        self.min, self.max = (None if bound is None else self.parse(bound, context) for bound in bounds)

    def check(self, value: Any, context: Context) -> None:
        if (self.min is None or value >= self.min) and (self.max is None or value <= self.max):
            return
        low, high = (None if end is None else self.format(end, context.words) for end in (self.min, self.max))
        if low and high:
            raise Invalid("It needs to be between {min} and {max}.", min=low, max=high)
        raise self.too_low(low) if low else self.too_high(high)

    def too_low(self, bound: str | None) -> Invalid:
        return Invalid("It needs to be at least {min}.", min=bound)

    def too_high(self, bound: str | None) -> Invalid:
        return Invalid("It can be at most {max}.", max=bound)
