"""Slots whose values are numbers."""

from __future__ import annotations

from decimal import Decimal, InvalidOperation
from typing import Any

from babel.numbers import format_decimal, get_currency_precision, is_currency

from ..context import Context
from ..errors import Invalid, SetupError
from ..text import has_digit
from ..wording import Words
from ..wording.questions import ask_how_many, counts
from .bounded import Bounded
from .units import declared_unit


def _decimal(raw: Any) -> Decimal:
    try:
        number = Decimal(str(raw))
    except InvalidOperation:
        raise Invalid("That needs to be a number.") from None
    if not number.is_finite():
        raise Invalid("That needs to be a number.")
    # Past 15 digits, a JSON number no longer survives a browser unchanged.
    if number and not -15 < number.adjusted() < 15:
        raise Invalid("That number has too many digits.")
    return number


class Number(Bounded):
    """A number, as a `float`.

    Args:
        unit: The unit of the value and of its bounds, such as `"kg"`. An answer in another unit is converted,
            and the reply says so.
        **options: `min` and `max`, which are inclusive and may be functions, and the options of `Slot`.
    """

    kind = "number"
    hints = {"inputmode": "decimal"}
    json_type = {"type": "number"}
    localized = True  # "1.200" is no JSON number

    def __init__(self, *, unit: str | None = None, **options: Any) -> None:
        self.unit = declared_unit(unit) if unit else None
        if self.unit:
            self.hints = {}  # a phone's number pad has no letters for "lbs"
        super().__init__(**options)

    def parse(self, raw: Any, context: Context) -> Any:
        return float(_decimal(raw))

    def dump(self, value: Any) -> Any:
        return int(value) if value == int(value) else float(value)

    def format(self, value: Any, words: Words) -> str:
        return self.unit.written(words.number(value), words.locale) if self.unit else words.number(value)

    @property
    def meaning(self) -> str | None:
        return self.unit.symbol if self.unit else None

    def control_details(self, context: Context) -> dict[str, Any]:
        return {"unit": self.unit.label(context.words.locale)} if self.unit else {}

    def own_question(self, words: Words) -> str:
        return self.with_unit(super().own_question(words), words)

    def with_unit(self, question: str, words: Words) -> str:
        """A question names the unit, since a bare number is taken to be in it."""
        if not self.unit or self.unit.is_named_in(question, words.locale):
            return question
        return words("{question} (in {unit})", question=question, unit=self.unit.label(words.locale))

    def entry(self, value: Any, context: Context) -> str:
        # In the locale that will read it back, which may not be the one that replies are written in.
        digits = format_decimal(value, "0.###############", context.locale or "en")
        return self.unit.written(digits, context.words.locale) if self.unit else digits

    def objection(self, message: str, context: Context) -> Invalid | None:
        if self.min is None or self.max is None:
            if self.unit and has_digit(message):
                return self.unit.refusal(context.words.locale)
            return super().objection(message, context)
        low, high = self.format(self.min, context.words), self.format(self.max, context.words)
        return Invalid("I need a number between {min} and {max}.", min=low, max=high)

    def constraints(self) -> dict[str, Any]:
        bounds = {} if self.dynamic else {"minimum": self.min, "maximum": self.max}
        limits = {key: self.dump(bound) for key, bound in bounds.items() if bound is not None}
        return limits | {"x-unit": self.unit and self.unit.symbol}


class Integer(Number):
    """A whole number, as an `int`. It takes the options of `Number`."""

    kind = "integer"
    hints = {"inputmode": "numeric"}
    json_type = {"type": "integer"}

    def parse(self, raw: Any, context: Context) -> int:
        number = _decimal(raw)
        # 5 ft 10 is 178 cm near enough, but 90 minutes is not 2 hours.
        leeway = abs(number) / 100 if self.unit else 0
        if abs(number - round(number)) > leeway:
            raise Invalid("That needs to be a whole number.")
        return round(number)

    def default_question(self, words: Words) -> str:
        return ask_how_many(self.label, words)

    def phrase(self, value: int, text: str, words: Words) -> str:
        if value > 1 and text.isdigit() and counts(self.label, words):
            return f"{text} {words.inline(words.bare(self.label))}"
        return super().phrase(value, text, words)


class Money(Number):
    """An amount in one currency, as a `Decimal`. Its JSON form is a number.

    Args:
        currency: The currency's ISO code. An answer in another currency is refused.
        min: The lowest amount, or a function that returns it.
        **options: `max`, and the options of `Slot`.
    """

    kind = "money"

    def __init__(self, *, currency: str = "USD", min: Any = 0, **options: Any) -> None:
        if "unit" in options:
            raise SetupError("slots.Money has no option 'unit'. Use `currency`.")
        self.currency = currency.upper()
        if not is_currency(self.currency):
            raise SetupError(f"currency={currency!r} is unknown. Use an ISO code such as 'USD' or 'EUR'.")
        self.places = get_currency_precision(self.currency)
        super().__init__(min=min, **options)

    def parse(self, raw: Any, context: Context) -> Any:
        number = _decimal(raw)
        amount = round(number, self.places)
        if amount != number:
            raise Invalid("That amount has too many decimal places.")
        if len(amount.normalize().as_tuple().digits) > 15:
            raise Invalid("That number has too many digits.")
        return amount

    def format(self, value: Any, words: Words) -> str:
        return words.money(value, self.currency)

    def sample(self, context: Context) -> Any:
        return self.parse(Decimal(100), context)

    @property
    def meaning(self) -> str:
        return self.currency


class Cents(Money):
    """Money as an `int` of the currency's smallest unit, so that a visitor's "$12" is 1200.

    It takes the options of `Money`, with bounds in cents. From Python, a `Decimal` is an amount as people say
    it, and any other number is already in cents.
    """

    json_type = {"type": "integer"}

    def parse(self, raw: Any, context: Context) -> int:
        amount = raw if isinstance(raw, Decimal) else _decimal(raw).scaleb(-self.places)
        return int(_decimal(super().parse(amount, context).scaleb(self.places)))

    def _amount(self, value: int) -> Decimal:
        return Decimal(value).scaleb(-self.places)

    def spellings(self, raw: Any) -> list[str]:
        amounts = [f"{self._amount(raw).normalize():f}"] if isinstance(raw, int) else []
        return [*super().spellings(raw), *amounts]

    def entry(self, value: int, context: Context) -> str:
        return super().entry(self._amount(value), context)

    def format(self, value: int, words: Words) -> str:
        return super().format(self._amount(value), words)
