"""Replies that take back, amend or decline an answer."""

from __future__ import annotations

from ...slots.choices import MAX_LISTED
from ...text import has_digit
from ..fields import WORDED
from ..meaning import is_held
from ..meaning.lists import list_items
from ..message import Message
from ..plain import as_typed
from ..result import Act, Proposal, Reading
from ..utterance import Utterance

LONGEST_AMENDMENT = 6  # tokens
_CHATTER = ("sentence_words", "negations", "objection", "stalling", "doubt", "thanks", "change_verb")


def read_corrected_secret(said: Utterance) -> Reading | None:
    """Straight after a secret, "sorry, I meant..." gives the secret again, whatever it looks like."""
    message, recent = said.message, [field for field in said.fields if said.is_recent(field)]
    if len(recent) != 1 or not (recent[0].slot.sensitive and recent[0].kind in WORDED):
        return None
    lead = message.after(0, "taking_back")
    rest = range(lead.stop, message.core.stop)
    meant = message.has("misspoke", lead) or has_digit(message.quote(rest))
    bare = lead and rest and not message.has("sentence_words", rest)
    return as_typed(recent[0], message.quote(rest)) if bare and meant else None


def amend_check(said: Utterance, reading: Reading) -> bool:
    """The words after a reply to a check: "yes, and bee stings", or "no, cats". They are checked in turn."""
    message, field = said.message, next((f for f in said.fields if f.name in said.situation.checking), None)
    if not (field and said.check_answer) or len(said.situation.checking) > 1 or reading.has_answers:
        return False
    start = next((at for at in message.core if at not in said.used and message.kind(at) != "mark"), None)
    rest = range(start or 0, message.core.stop)
    adds = field.many and message.is_in("list_and", rest.start)
    rest = message.trim(rest[adds:], "name_lead_in", "adding")
    chatter = any(message.has(each, rest) for each in _CHATTER) or said.questions
    if not start or field.kind not in ("string", "name") or chatter or all(map(message.is_glue, rest)):
        return False
    text = message.quote(rest)
    if adds and said.check_answer is Act.AGREE:
        value = [*said.situation.checking[field.name], *list_items(said, text)]
        reading.checks[field.name] = Proposal(value, text, "added", sure=False)
    elif field.many and not said.is_open(field):
        return False  # "no, the drill" may name an item to add or to remove, and is seldom the whole list
    elif said.check_answer is Act.REFUSE and not adds and len(rest) <= LONGEST_AMENDMENT:
        reading.checks[field.name] = Proposal(text, text, "answer", sure=False)
    return reading.has_answers


def reverse_reply(said: Utterance, reading: Reading) -> bool:
    """As in "oh wait, yes", straight after a no. It may be for the next question, so it is checked."""
    message, recent = said.message, [field for field in said.fields if said.is_recent(field)]
    if reading.has_answers or len(recent) != 1 or recent[0].kind != "boolean":
        return False
    held = said.current(recent[0])
    for _, reply in message.find("no" if held else "yes_word")[:1]:
        lead = range(reply.start)
        if len(lead) < 5 and (message.has("stalling", lead) or message.has("meant_instead", lead)):
            reading.checks[recent[0].name] = Proposal(not held, message.quote(reply), "cue", sure=False)
    return reading.has_answers


def reopen_rejected(said: Utterance, reading: Reading) -> bool:
    """As in "not June 20", with no other day."""
    if not reading.has_answers:
        for field in said.fields:
            if any(each.rejected and is_held(said, field, each) for each in said.candidates_for(field)):
                reading.acts[Act.CHANGE] = field.name
    return Act.CHANGE in reading.acts


def read_unknown_option(said: Utterance) -> Reading | None:
    """A "no idea" may mean an option such as "Unknown". It may also ask for time, so it is checked."""
    field, message = said.asked, said.message
    if not field or field.many or not 0 < len(field.options) <= MAX_LISTED:
        return None
    reply = message.trim(message.all, "evasion_lead", "closer")
    if not message.fullmatch("not_knowing", reply):
        return None
    if any(each.span == reply and not each.loose for each in said.candidates_for(field)):
        return None  # it is the option's own name
    for option in field.options:
        label = Message(said.context.words(option.label), said.language)
        if label.fullmatch("unknown_option", label.all) or label.fullmatch("not_knowing", label.all):
            return Reading(checks={field.name: Proposal(option.value, message.text, "answer")}, complete=True)
    return None
