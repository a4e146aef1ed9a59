"""What a message is when it gives no value: a question, a doubt, a plea for time, or small talk."""

from __future__ import annotations

from ..result import Act, Awaiting, Reading
from ..utterance import Utterance
from .questions import Asking


def remark(said: Utterance) -> Act | None:
    message = said.message
    for phrase, act in (("stalling", Act.WAIT), ("doubt", Act.UNSURE)):
        if message.covered_by(phrase).difference(said.asking):
            return act
    if any(question.asking is not Asking.ACTION for question in said.questions):
        return None
    chat = message.covered_by("small_talk")
    if chat and all(at in chat or message.is_glue(at) or message.kind(at) == "mark" for at in message.all):
        return Act.CHAT
    return Act.CHAT if said.awaiting == Awaiting.OPENING and message.has("wish") else None


def note_question(said: Utterance, reading: Reading) -> None:
    """Pass on those that want an answer. One that gave a value has had its answer."""
    message = said.message
    given = [proposal.words for proposal in (reading.values | reading.checks).values() if proposal.words]
    unanswered = []
    for span, asking in said.questions:
        text = message.quote(span)
        answered = any(words in text or text in words for words in given) or not said.used.isdisjoint(span)
        granted = asking is not Asking.FACT and (reading.has_answers or Act.CHAT in reading.acts)
        if not (answered or granted):
            unanswered.append(text)
    verbless = message.keys[-1] == "?" and len(message.all) > 1 and not message.has("yes")  # "Parking?"
    if verbless and not (said.questions or reading.has_answers or reading.acts):
        unanswered = [message.text]
    reading.question = " ".join(unanswered) or None
