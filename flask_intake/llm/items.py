"""Whether a visitor's words bear out a model's item for a repeated group."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

from ..context import Context
from ..errors import Invalid
from ..reading import read_value
from ..reading.groups import values_in
from ..slots import List, Slot
from ..text import MASK, fold
from .grounding import Dropped, Finding, Invented
from .quotes import has_another_number, occurrences, place_of


def weigh_item(slot: List, raw: str, quote: str, message: str, context: Context, known: Any) -> Finding:
    """Each part must be in the item's own quote, so that no part is lent by another item."""
    item = _parts_of(slot, raw)
    if MASK in raw or not item:
        raise Invented("it is no item of the group")
    values = {key: _parsed(slot.parts[key], value, context) for key, value in item.items()}
    dumped = {key: slot.parts[key].dump(value) for key, value in values.items()}
    if dumped in (known or ()):
        return Finding(dumped, "")
    if not place_of(quote, message):
        raise Invented("its quote is not in the message")
    seen, sure = values_in(quote, slot, context), True
    texts = [fold(str(item[key])) for key in item if slot.parts[key].free_form]
    if any(occurrences(one, other) for at, one in enumerate(texts) for other in texts[:at] + texts[at + 1 :]):
        raise Dropped("the same words were given to two parts")
    for key, value in values.items():
        part = slot.parts[key]
        if part.free_form:
            spaced = r"\s*".join(map(re.escape, fold(str(item[key])).replace(" ", "")))  # "10 mg" for "10mg"
            if not re.search(rf"(?<!\w){spaced}(?!\w)", fold(quote)):
                raise Invented("its quote does not contain it")
        elif not any(_reads_as(part, words, value, context) for words in seen.get(key, ())):
            is_number = isinstance(value, int | Decimal | float) and not isinstance(value, bool)
            if is_number and has_another_number(value, quote):
                raise Invented("its quote has another number")
            sure = False  # worked out in a way that code can't follow
    return Finding(dumped, quote, float(sure))


def _parts_of(slot: List, raw: str) -> dict[str, Any]:
    """It is asked for as JSON. A small model may give the parts in order instead."""
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(raw), dict):
            given = {key: value for key, value in found.items() if value not in (None, "")}
            return given if given.keys() <= slot.parts.keys() else {}
    pieces = [piece.strip() for piece in raw.split(",")]
    return dict(zip(slot.parts, pieces, strict=True)) if len(pieces) == len(slot.parts) else {}


def _parsed(part: Slot, raw: Any, context: Context) -> Any:
    # A Decimal is an amount as people say it, also for a slot that is kept in cents.
    amount = part.kind == "money" and re.fullmatch(r"-?\d+(\.\d+)?", str(raw))
    try:
        return part.parse(Decimal(str(raw)) if amount else raw, context)
    except Invalid:
        raise Invented("it is not of the part's type") from None


def _reads_as(part: Slot, words: Any, value: Any, context: Context) -> bool:
    found = read_value(part, words, context).values.get(part.name) if isinstance(words, str) else None
    try:
        return bool(part.parse(found.value if found else words, context) == value)
    except Invalid:
        return False
