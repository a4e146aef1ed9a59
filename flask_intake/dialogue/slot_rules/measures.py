"""Amounts that name no unit, where the visitor may be thinking in another than the slot's."""

from __future__ import annotations

import re
from decimal import Decimal

from ...errors import Invalid
from ...reading import Proposal, Reading, Situation
from ...slots import Number
from ...slots.units import Unit, name_key, unit_names

_ONLY_A_UNIT = re.compile(
    r"(?:(?:no|oh|oops|sorry|wait|actually|i meant?|that['’]?s|that (?:is|was)|it['’]?s|in)[ ,]+)*"
    r"(?P<unit>[^\d,]{2,30}?)(?:,? not [^\d]+)?[.!]?",
    re.IGNORECASE,
)
_FAR = 1.5  # times the old amount, or the reverse. A mile is 1.6 km.


def reread_measures(situation: Situation, message: str, reading: Reading) -> Reading:
    for name, slot in situation.slots.items():
        if not (isinstance(slot, Number) and slot.unit):
            continue
        bare, old = _bare_number(reading.values.get(name)), situation.values.get(name)
        if bare and slot.unit.symbol == "cm" and 1 < bare < 2:  # likely someone's height in metres
            del reading.values[name]
            reading.doubts[name] = [bare, bare * 100] if _allows(slot, bare, situation) else [bare * 100]
        elif old is None or name == situation.context.asked:
            continue
        elif bare is not None and _is_far(float(bare), old):
            reading.checks[name] = reading.values.pop(name)
        elif name in situation.recent and not reading.answered:
            meant = _unit_alone(situation, message)  # "160", and then "I meant pounds"
            if meant and meant != slot.unit and meant.measures == slot.unit.measures:
                amount = meant.convert(Decimal(str(old)), slot.unit)
                return Reading(checks={name: Proposal(amount, why="answer")}, complete=True)
    return reading


def _bare_number(proposal: Proposal | None) -> Decimal | None:
    if proposal and isinstance(proposal.value, Decimal | int) and re.fullmatch(r"[\d\s.,]+", proposal.words):
        return Decimal(proposal.value)
    return None


def _allows(slot: Number, amount: Decimal, situation: Situation) -> bool:
    try:
        slot.clean(amount, situation.context)
    except Invalid:
        return False
    return True


def _is_far(new: float, old: float) -> bool:
    """After "160 lbs" has become 72.57 kg, "sorry, 165" is hardly 165 kg."""
    low, high = sorted([abs(new), abs(old)])
    return high > low * _FAR


def _unit_alone(situation: Situation, message: str) -> Unit | None:
    found = _ONLY_A_UNIT.fullmatch(message)
    return unit_names(situation.context.locale).get(name_key(found["unit"])) if found else None
