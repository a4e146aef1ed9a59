"""What the person asks along the way. "How much is Gold?" picks nothing; "Can I have Gold?" does."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from ..result import Awaiting
from ..scene import Placed, Scene


class Asking(Enum):
    FACT = auto()  # "Is there parking?": any value in it is only mentioned
    AVAILABILITY = auto()  # "Do you have room for six?": a value in it is wanted
    ACTION = auto()  # "Can you make it six?"


@dataclass
class Question:
    span: range
    asking: Asking


def find_questions(scene: Scene) -> list[Question]:
    message = scene.message
    starts = {span.start for _, span in message.find("question_anywhere")}
    starts |= {span.start for _, span in message.find("question_opening") if _opens_clause(scene, span.start)}
    if scene.awaiting == Awaiting.SUMMARY:
        starts |= {span.start for _, span in message.find("asking_for") if _only_names_facts(scene, span)}
    questions: list[Question] = []
    for start in sorted(starts):
        if (questions and start < questions[-1].span.stop) or scene.taken[start] or _is_title(scene, start):
            continue
        question = Question(range(start, _end(scene, start)), _asking(scene, start))
        questions.append(question)
        if question.asking is Asking.FACT:
            scene.questioned[start : question.span.stop] = [True] * len(question.span)
    return questions


def note_questions(scene: Scene, questions: list[Question], placed: Placed) -> None:
    """Pass on those that want an answer. One that gave a value has had its answer."""
    message, reading = scene.message, scene.reading
    given = {mention.span.start for mentions in placed.values() for mention in mentions}
    unanswered = [
        question.span
        for question in questions
        if given.isdisjoint(question.span)
        and (question.asking is not Asking.ACTION or scene.unexplained(question.span))
    ]
    verbless = message.keys[-1] == "?" and len(message.all) > 1 and not message.has("yes")  # "Parking?"
    if verbless and not (questions or reading.has_answers or reading.acts):
        unanswered = [message.all]
    reading.question = " ".join(map(message.quote, unanswered)) or None
    for question in questions:
        if question.asking is Asking.FACT and given.isdisjoint(question.span):
            scene.take(question.span)


def _opens_clause(scene: Scene, at: int) -> bool:
    return at == scene.message.clause(at).start or bool(scene.message.before(at, "before_question"))


def _is_title(scene: Scene, at: int) -> bool:
    """As in "What Women Want"."""
    message = scene.message
    return message.key(message.sentence(at).stop) != "?" and message.is_capital(at + 1)


def _only_names_facts(scene: Scene, span: range) -> bool:
    """ "Give me the address" asks for something, and "I need the address to be..." does not."""
    message = scene.message
    rest = range(span.start, min(message.sentence(span.start).stop, span.stop + 20))
    gives = any(message.kind(at) not in ("word", "mark") or message.is_capital(at) for at in rest)
    return not gives and not message.has("second_thoughts", rest)


def _end(scene: Scene, start: int) -> int:
    """A question runs to the end of its sentence, or to a statement that is joined on to it."""
    message = scene.message
    stop = message.sentence(start).stop
    for at in range(start + 1, stop):
        if scene.taken[at] or message.after(at, "statement"):
            return at
    while message.key(stop) == "?":
        stop += 1
    return stop


def _asking(scene: Scene, start: int) -> Asking:
    message = scene.message
    facts = message.after(start, "asking_for")
    if message.after(start, "request") and not (facts and _only_names_facts(scene, facts)):
        return Asking.ACTION
    return Asking.AVAILABILITY if message.after(start, "availability") else Asking.FACT
