"""What numbers, dates and times have in common: a lowest and a highest value."""

from __future__ import annotations

import copy
from typing import Any, Self

from ..context import Context, is_dynamic, resolve
from ..errors import Invalid, SetupError
from .base import Slot, start_up_context


class Bounded(Slot):
    """A slot whose values have an order. `min` and `max` are inclusive, and may be functions."""

    free_form = False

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

    @property
    def has_computed_labels(self) -> bool:
        return False

    def sample(self, context: Context) -> Any:
        """A typical value, whatever the bounds."""
        return 2

    def advice(self, context: Context) -> str:
        sample = self.sample(context)
        sample = sample if self.min is None else max(sample, self.min)
        sample = sample if self.max is None else min(sample, self.max)
        words = context.words
        return super().advice(context) or words("For example: {example}.", example=self.format(sample, words))

    def too_low(self, bound: str | None) -> Invalid:
        return Invalid("It needs to be at least {min}.", min=bound)

    def too_high(self, bound: str | None) -> Invalid:
        return Invalid("It can be at most {max}.", max=bound)
