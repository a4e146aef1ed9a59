"""One message, read against the form."""

from __future__ import annotations

import datetime as dt
import re
from decimal import Decimal
from typing import Any

from dateutil import parser

from ..context import Context
from ..slots import Slot
from ..text import fold
from .result import Act, Awaiting, Proposal, Reading, Situation

_YES = r"(yes|yep|yup|yeah|y|ok|okay|sure|confirm|correct|go ahead|👍)"
_COMMANDS = {
    Act.SKIP: "skip",
    Act.UNDO: "undo",
    Act.RESTART: "start over|restart",
    Act.CANCEL: "cancel|stop",
    Act.HELP: "help",
    Act.REPEAT: "repeat",
    Act.REVIEW: "what do you have so far",
    Act.OPTIONS: "what are the options",
    Act.HANDOFF: "get me a person|human",
    Act.CHAT: "hi|hello|thanks",
}


def knows_language(context: Context) -> bool:
    return context.locale is None or context.locale.language == "en"


def keywords(text: str, context: Context) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{4,}", fold(text))}


def _value(slot: Slot, text: str, context: Context) -> Any:
    key = fold(text).strip(".! ")
    if slot.kind in ("integer", "number", "money"):
        number = re.search(r"-?\d[\d,]*(\.\d+)?", key)
        return number and Decimal(number[0].replace(",", ""))
    if slot.kind == "boolean":
        return True if re.fullmatch(_YES + "|true", key) else False if key in ("no", "n", "false") else None
    if slot.kind in ("date", "time", "datetime"):
        today = dt.datetime.combine(context.now.date(), dt.time())
        try:
            when = today + dt.timedelta(1) if key == "tomorrow" else parser.parse(key, default=today)
        except (ValueError, OverflowError):
            return None
        return {"date": when.date(), "time": when.time(), "datetime": when}[slot.kind]
    return text.strip() or None


def read_value(slot: Slot, text: str, context: Context) -> Reading:
    value = _value(slot, text, context)
    return Reading() if value is None else Reading({slot.name: Proposal(value, text)}, complete=True)


def read(message: str, situation: Situation) -> Reading:
    context, key = situation.context, fold(message).strip(".!? ")
    names = {fold(word): name for name, slot in situation.slots.items() for word in (name, slot.label)}
    _, *pairs = re.split(rf"(?i)\b({'|'.join(map(re.escape, names))})\s*:", message)
    if pairs:
        reading = Reading(complete=True)
        for label, text in zip(pairs[::2], pairs[1::2], strict=True):
            reading.values |= read_value(
                situation.slots[names[fold(label)]], text.strip(" ,;\n"), context
            ).values
        return reading
    for act, pattern in _COMMANDS.items():
        if re.fullmatch(pattern, key):
            return Reading(acts={act: None}, complete=True)
    if key.startswith("change the ") and key[11:] in names:
        return Reading(acts={Act.CHANGE: names[key[11:]]}, complete=True)
    if situation.awaiting in (Awaiting.SUMMARY, Awaiting.CANCEL, Awaiting.CHANGE):
        if re.fullmatch(rf"({_YES}[, ]*)+", key):
            return Reading(acts={Act.AGREE: None}, complete=True)
        return Reading(acts={Act.REFUSE: None}, complete=True) if key == "no" else Reading()
    if message.rstrip().endswith("?"):
        return Reading(question=message)
    if context.asked in situation.slots:
        return read_value(situation.slots[context.asked], message, context)
    return Reading()
