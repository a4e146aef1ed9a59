"""Values that their own slot recognises: by its `pattern`, or by its `find` method."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from ...context import Context
from ...slots import Slot, String
from ..message import Message
from .candidate import Candidate

MOST_PIECES = 5  # runs of letters or of digits in a code


def find_codes(message: Message, slot: Slot, context: Context) -> Iterator[Candidate]:
    for start, end in slot.find(message.text, context):
        yield Candidate("code", message.span_at(start, end), (message.text[start:end],))
    if not (isinstance(slot, String) and slot.pattern):
        return
    words = [at for at in message.all if message.kind(at) != "mark"]
    done = 0
    for place, start in enumerate(words):
        for last in reversed(words[place : place + MOST_PIECES]):
            span = range(start, last + 1)
            if start >= done and message.stands_alone(span) and (code := as_code(message.quote(span), slot)):
                done = span.stop
                yield Candidate("code", span, (code,), loose=code.isdigit() or code.isalpha())
                break


def as_code(text: str, slot: String) -> str | None:
    """The text in the case and spacing that the slot's pattern wants: "a 1042" is A-1042."""
    pieces = re.findall(r"\d+|[^\W\d_]+", text)
    if not any(map(str.isdigit, pieces)) or any(len(p) > 4 and p.isalpha() and " " in text for p in pieces):
        return None
    spellings = [text, re.sub(r"\s", "", text), re.sub(r"\s+", "-", text), "".join(pieces)]
    if len(pieces) <= 3 and not re.search(r"[,;!?]|\. ", text):
        joints = product(("", "-", " ", "/"), repeat=len(pieces) - 1)
        spellings += ["".join(map(str.__add__, pieces, (*each, ""))) for each in joints]
    elif re.search(r"[,;!?]|\. ", text):
        spellings = [text]
    cased = (each for typed in dict.fromkeys(spellings) for each in (typed.upper(), typed, typed.lower()))
    return text if slot.matches(text) else next(filter(slot.matches, cased), None)
