"""A number in the slot's own currency and unit."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from ...errors import Invalid
from ..candidates import Candidate
from ..fields import Field
from ..utterance import Utterance

# Lengths of time that convert exactly: each as a number of the smallest of its family.
_EXACT = (
    {"time minutes": 1, "time hours": 60},
    {"time days": 1, "time weeks": 7, "time fortnights": 14},
    {"time months": 1, "time years": 12, "time decades": 120},
)


def amounts_for(said: Utterance, field: Field, candidate: Candidate) -> list[Any]:
    currency = getattr(field.item, "currency", None)
    if currency and candidate.currencies and not {currency, "*"} & set(candidate.currencies):
        raise Invalid("I can only take an amount in {currency}.", currency=currency)
    values: list[Decimal] = [_converted(value, candidate.unit, field) for value in candidate.values]
    if candidate.relative and not field.many and (current := said.current(field)):
        # A slot that stores cents is given an amount, so it is the slot that reads the difference.
        scale = Decimal(str(field.item.parse(Decimal(1), said.context)))
        values = [value + Decimal(str(current)) / scale for value in values]
    elif candidate.relative and values[0] < 0:  # fewer than what?
        return []
    if field.kind != "integer" or getattr(field.item, "unit", None):  # which rounds what was converted
        return values
    return [int(value) for value in values if value.adjusted() < 20 and value == int(value)] or values[:1]


def _converted(value: Decimal, unit: str, field: Field) -> Decimal:
    wanted = field.profile.unit
    if unit == "m" and field.kind == "money":
        return value * 10**6
    counts_heads = field.about("people") and not wanted
    if (unit == "m" and wanted != "length m") or (unit.startswith("time") and counts_heads):
        raise Invalid("That needs to be a number.")
    if unit == wanted or unit.split()[:1] != wanted.split()[:1]:
        return value
    for sizes in _EXACT:
        if unit in sizes and wanted in sizes:
            return value * sizes[unit] / sizes[wanted]
    raise Invalid("I need that in {unit}.", unit=wanted.partition(" ")[2])
