"""Long text that the scorer has no good candidate for."""

from __future__ import annotations

from ..fields import Cue, Field
from ..message import Message
from ..result import Act, Awaiting, Proposal, Reading
from ..utterance import Utterance

SHORTEST_STORY, SHORTEST_ADDITION = 3, 2  # telling words that nothing else accounts for


def offer_opening_story(said: Utterance, reading: Reading) -> bool:
    """A first message that says more than its values often answers a later "What happened?"."""
    texts = said.of_kind("text") if said.awaiting == Awaiting.OPENING and not reading.acts else []
    story = next((field for field in texts if _wants_a_story(said, field)), None)
    if not story or any(field.name in reading.answered for field in texts):
        return False
    message, found = said.message, reading.values | reading.checks
    spans = {name: message.span_of_text(each.words) for name, each in found.items()}
    guesses = (field.name for field in said.of_kind("string", "name") if not field.many)
    misread = [name for name in guesses if name in reading.checks and _is_prose(message, spans[name])]
    taken = {at for name, span in spans.items() if name not in misread for at in span}
    if len(_telling_words(said) - taken) < SHORTEST_STORY:
        return False
    reading.drop(misread)
    # It claims no `words`, so that a question in the message still gets its answer.
    reading.checks[story.name] = Proposal(message.text, why="story", sure=False)
    return True


def _wants_a_story(said: Utterance, field: Field) -> bool:
    needed = field.slot.required and said.is_open(field) and field.name not in said.situation.dormant
    return needed and field.about("story") and not field.slot.sensitive


def _is_prose(message: Message, span: range) -> bool:
    """As "the lift is stuck" is no name, though it was the reply to a question for one."""
    return any(map(message.is_grammar, span))


def _telling_words(said: Utterance) -> set[int]:
    """Those that name no slot, ask nothing, and are not about the form or about getting in touch."""
    message = said.message
    idle = said.used | said.asking.keys() | message.covered_by("wish", "small_talk", "stalling", "doubt")
    idle.update(*map(message.clause, message.covered_by("getting_in_touch")))
    for field, cues in said.cues.items():
        idle.update(at for at, cue in cues.items() if cue >= Cue.TOPIC and field.kind != "text")
    idle.update(at for at, stem in enumerate(message.stems) if stem in said.purpose)
    words = (at for at in message.core if message.kind(at) == "word")
    return {at for at in words if not message.is_glue(at) or message.is_in("negations", at)} - idle


def add_to_checked_story(said: Utterance, reading: Reading) -> bool:
    """As in "yes, and the sink is blocked too". The longer story is checked in turn."""
    message, checking = said.message, said.situation.checking
    story = next((field for field in said.of_kind("text") if field.name in checking), None)
    if not story or said.check_answer is not Act.AGREE or reading.has_answers:
        return False
    rest = range(max(said.used, default=-1) + 1, len(message.all))
    if len(_telling_words(said).intersection(rest)) < SHORTEST_ADDITION:
        return False
    addition = message.quote(rest).lstrip(",.;:! ")
    reading.checks[story.name] = Proposal(f"{checking[story.name]}\n{addition}", why="added", sure=False)
    return True
