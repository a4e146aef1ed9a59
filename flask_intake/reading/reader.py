"""One message, read against the form: the steps, in order."""

from __future__ import annotations

from dataclasses import replace

from ..wording import words_for
from .acts.agreement import (
    AGREED,
    answer_to_cancel,
    answer_to_check,
    attitude,
    chance_of_yes,
    is_listed_yes,
    is_plain_yes,
    only_acknowledges,
)
from .acts.commands import read_command, read_passing_commands
from .acts.remarks import note_question, remark
from .assignment import Assignment
from .birthdays import read_birthday_in_two
from .decision import decide
from .detection import may_be_english
from .foreign import is_foreign, offer_whole, read_what_is_safe
from .labels import propose_unread, read_labels
from .plain import read_offered, read_plain_answer
from .repairs import REPAIRS
from .repairs.replies import read_corrected_secret, read_unknown_option
from .result import Act, Awaiting, Reading, Situation
from .utterance import Utterance

# Each reads a message that is one thing and nothing more. They are tried in order.
_WHOLE_MESSAGE = (
    read_offered,
    read_unknown_option,
    read_command,
    read_corrected_secret,
    read_birthday_in_two,
    read_plain_answer,
)
SETTLED = 0.93  # how likely a reading must be, as a whole, for a model to have nothing to add


def read(message: str, situation: Situation) -> Reading:
    said = Utterance(message.strip(), situation)
    reading = _read(said)
    if not (reading.complete or reading.values) and may_be_english(message, said.language):
        context = replace(said.context, locale=None, words=words_for(None, said.context.words.translations))
        if (second := _read(Utterance(message.strip(), replace(situation, context=context)))).complete:
            return second
    # These languages' weights have seen far fewer answers, and miss plain ones.
    if said.language.code != "en" and not (reading.has_answers or reading.acts or reading.question):
        offer_whole(said, reading)
    return reading


def _read(said: Utterance) -> Reading:
    if not said.message.all:
        return Reading(complete=True)
    if act := _short_reply(said):
        return Reading(acts={act: None}, complete=True)
    reading = Reading()
    if said.awaiting == Awaiting.CHECK and (act := answer_to_check(said)):
        reading.acts[act], said.check_answer = None, act
        if act is Act.AGREE or (said.asked and said.asked.kind in ("boolean", "text")):
            said.asked = None
    elif whole := next(filter(None, (step(said) for step in _WHOLE_MESSAGE)), None):
        return whole

    said.used |= said.message.covered_by("referring")
    unread = read_labels(said, reading)
    read_passing_commands(said, reading)
    if all(at in said.used or said.message.kind(at) == "mark" for at in said.message.core):
        reading.complete = True
    elif is_foreign(said.message):
        read_what_is_safe(said, reading)
        if said.at_summary and (act := attitude(said)):
            reading.acts[act] = None
    else:
        _read_sentences(said, reading)
    propose_unread(said, unread, reading)
    if reading.acts.get(Act.CHANGE) in reading.answered:  # "the email is wrong, it's..."
        del reading.acts[Act.CHANGE]
    return reading


def _short_reply(said: Utterance) -> Act | None:
    """A reply that can only be a yes or a no, to a question that is not about a slot."""
    message = said.message
    if said.awaiting == Awaiting.CANCEL:
        return answer_to_cancel(said)
    if said.awaiting == Awaiting.CHANGE and message.fullmatch("nothing", message.core):
        return Act.AGREE
    if said.at_summary and said.situation.remarked and only_acknowledges(message):
        return Act.ACKNOWLEDGE
    if said.at_summary and is_plain_yes(message):
        return Act.AGREE
    wordless = all(message.kind(at) == "mark" for at in message.core)  # "ok 👍"
    if said.at_summary and (len(message.all) == 1 or wordless or is_foreign(message)):
        agrees = is_listed_yes(said) and (message.has("plain_yes") or is_foreign(message))
        return Act.AGREE if agrees else None
    return None


def _read_sentences(said: Utterance, reading: Reading) -> None:
    yes = chance_of_yes(said) if said.at_summary and not said.used else 0
    certainty = yes if yes > 0.995 else decide(said, Assignment(said), reading)
    for repair in REPAIRS:
        if repair(said, reading):
            certainty = 0
    if reading.has_answers:
        if said.message.has("hold"):  # "4, but don't send it yet"
            reading.acts[Act.UNSURE] = None
    elif yes >= AGREED:
        reading.acts[Act.AGREE], certainty = None, 1
    elif not reading.acts:
        act = attitude(said) if said.at_summary else remark(said)
        if act:
            reading.acts[act] = None
        # What looks like a yes but didn't count as one may hold a change.
        if yes > 0.02 or (said.at_summary and said.message.has("yes")):
            certainty = 0
    note_question(said, reading)
    understood = reading.has_answers or bool(reading.acts or reading.question)
    reading.complete = understood and certainty >= SETTLED
