"""Changes to an earlier answer that the scorer has no candidate for. Each says whether it found one."""

from __future__ import annotations

from ..text import has_digit
from .fields import WORDED
from .meaning import is_held
from .meaning.lists import whole_list
from .plain import as_typed
from .result import Act, Proposal, Reading
from .utterance import Utterance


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


def lengthen_name(said: Utterance, reading: Reading) -> bool:
    """From "José Luis" to "José Luis de la Fuente". The rest may be a town, so it is checked."""
    message = said.message
    for field in said.fields:
        proposal = reading.values.get(field.name) or reading.checks.get(field.name)
        if not (proposal and field.is_person) or field.many or said.name_parts:
            continue
        start = message.text.find(proposal.words)
        span = message.span_at(start, start + len(proposal.words))
        given = all(message.is_in("second_names", at) or message.is_hyphened(at) for at in span[1:])
        surname = message.after(span.stop, "noble_surname")
        claimed = any(each.words in message.quote(surname) for each in reading.values.values())
        if start >= 0 and given and surname and not claimed:
            text = message.quote(range(span.start, surname.stop))
            reading.drop([field.name])
            among = reading.values if message.before(span.start, "own_name") else reading.checks
            among[field.name] = Proposal(text, text, proposal.why, sure=False)
            return True
    return False


def take_from_lists(said: Utterance, reading: Reading) -> bool:
    """As in "drop the painting"."""
    for field in said.fields:
        items = whole_list(said, field) if field.many and field.name not in reading.answered else None
        if items is not None:
            reading.values[field.name] = Proposal(items, said.message.text, "cue", sure=False)
            return True
    return False


def add_to_story(said: Utterance, reading: Reading) -> bool:
    """As in "also the box was soaked". Long after the story, that may be about anything, so it is checked."""
    stories = [field for field in said.of_kind("text") if not (said.is_open(field) or field.slot.sensitive)]
    lead = said.message.after(0, "afterthought") if stories else None
    if not lead or len(said.message.all) < lead.stop + 3 or said.questions or reading.values:
        return False
    story = max(reversed(stories), key=said.is_recent)
    reading.checks.clear()
    proposal = Proposal(f"{said.current(story)}\n{said.message.text}", said.message.text, "added")
    plain = said.is_recent(story) or not said.at_summary
    (reading.values if plain else reading.checks)[story.name] = proposal
    return True


def reopen_rejected(said: Utterance, reading: Reading) -> bool:
    """As in "not June 20", with no other day."""
    if not reading.has_answers:
        for field in said.fields:
            if any(each.rejected and is_held(said, field, each) for each in said.candidates_for(field)):
                reading.acts[Act.CHANGE] = field.name
    return Act.CHANGE in reading.acts
