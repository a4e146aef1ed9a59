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
        fresh = name in situation.checking or name in situation.recent
        meant = _other_unit(situation, slot.unit, message) if fresh else None
        if bare and slot.unit.symbol == "cm" and 1 < bare < 2:  # likely someone's height in metres
            del reading.values[name]
            reading.doubts[name] = [bare, bare * 100] if _allows(slot, bare, situation) else [bare * 100]
        elif name in situation.checking and meant:
            return _as_given_in(meant, name, slot.unit, situation.checking[name])
        elif old is None or name == situation.context.asked:
            continue
        elif bare is not None and _is_far(float(bare), old):
            reading.checks[name] = reading.values.pop(name)
        elif name in situation.recent and not reading.answered and meant:  # "160", and then "I meant pounds"
            return _as_given_in(meant, name, slot.unit, old)
    return reading


def _as_given_in(meant: Unit, name: str, own: Unit, amount: float) -> Reading:
    converted = meant.convert(Decimal(str(amount)), own)
    return Reading(checks={name: Proposal(converted, why="answer")}, complete=True)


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


def _other_unit(situation: Situation, own: Unit, message: str) -> Unit | None:
    """One for the same measure, if the message says nothing else."""
    found = _ONLY_A_UNIT.fullmatch(message)
    unit = unit_names(situation.context.locale).get(name_key(found["unit"])) if found else None
    return unit if unit and unit != own and unit.measures == own.measures else None
