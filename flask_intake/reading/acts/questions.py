"""What the person asks along the way. "How much is Gold?" picks nothing; "Can I have Gold?" does."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from ..message import Message


class Asking(StrEnum):
    FACT = "fact"  # "Is there parking?": any value in it is only mentioned
    AVAILABILITY = "availability"  # "Do you have room for six?": a value in it is wanted
    ACTION = "action"  # "Can you make it six?"


class Question(NamedTuple):
    span: range
    asking: Asking


def find_questions(message: Message) -> list[Question]:
    starts = {span.start for _, span in message.find("question_anywhere")}
    openings = (span.start for _, span in message.find("question_opening"))
    starts |= {start for start in openings if _opens_clause(message, start)}
    questions: list[Question] = []
    for start in sorted(starts):
        if not (questions and start < questions[-1].span.stop) and not _is_title(message, start):
            questions.append(Question(range(start, _end(message, start)), _asking(message, start)))
    return questions


def _opens_clause(message: Message, at: int) -> bool:
    return at == message.clause(at).start or bool(message.before(at, "before_question"))


def _is_title(message: Message, at: int) -> bool:
    """As in "What Women Want"."""
    return message.key(message.sentence(at).stop) != "?" and message.is_capital(at + 1)


def _end(message: Message, start: int) -> int:
    """A question runs to the end of its sentence, or to a statement that is joined on to it."""
    stop = message.sentence(start).stop
    for at in range(start + 1, stop):
        if message.after(at, "statement"):
            return at
    while message.key(stop) == "?":
        stop += 1
    return stop


def _asking(message: Message, start: int) -> Asking:
    if message.after(start, "request"):
        # "Can you give me the address?" asks for a fact, and "Can I have the address changed?" does not.
        facts = message.after(start, "asking_for")
        rest = range(start, min(message.sentence(start).stop, start + 24))
        gives = any(message.kind(at) not in ("word", "mark") or message.is_capital(at) for at in rest)
        return Asking.FACT if facts and not gives and not message.has("correction", rest) else Asking.ACTION
    return Asking.AVAILABILITY if message.after(start, "availability") else Asking.FACT
