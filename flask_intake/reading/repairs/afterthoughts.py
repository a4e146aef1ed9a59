"""More for a list or a story, when the form has moved on from its question."""

from __future__ import annotations

from ..meaning.items import LONGEST_ITEM, held_as
from ..meaning.lists import plain_items
from ..message import Message
from ..result import Proposal, Reading
from ..utterance import Utterance


def add_to_list(said: Utterance, reading: Reading) -> bool:
    """As in "oh, and a ladder" and "you missed the ladder"."""
    lists = [field for field in said.of_kind("string") if field.many and said.current(field)]
    field = max(reversed(lists), key=said.is_recent, default=None)
    if not field or field.name in reading.answered or said.check_answer:
        return False
    message, tail = said.message, _after_an_answer(said, reading)
    others = reading.answered - {each.name for each in said.of_kind("text")}
    if not tail and (reading.values or others):
        return False
    items = plain_items(said, field, _what_is_added(message, tail or message.core))
    if not items or any(all(map(message.is_glue, item)) for item in items):
        return False
    if not tail:
        reading.drop(reading.answered)
    added = [held_as(said, field, message.quote(item)) for item in items]
    longer = list(dict.fromkeys([*said.current(field), *added]))
    reading.checks[field.name] = Proposal(longer, message.quote(tail or message.all), "added", sure=False)
    return True


def _what_is_added(message: Message, span: range) -> range:
    """The few words beside "also", "too" or the like, without any small words that lead up to them."""
    marks = message.covered_by("adding", "afterthought").intersection(span)
    if not marks or (message.has("negations", span) and not message.has("omitted", span)):
        return range(0)
    idle = marks | message.covered_by("hesitation")
    start = next((at for at in span if at not in idle and not message.is_glue(at)), span.stop)
    rest = message.trim(range(start, span.stop), None, "adding")
    return rest if marks.isdisjoint(rest) and len(rest) <= LONGEST_ITEM else range(0)


def add_to_story(said: Utterance, reading: Reading) -> bool:
    """As in "also the box was soaked". Long after the story, that may be about anything, so it is checked."""
    stories = [field for field in said.of_kind("text") if not (said.is_open(field) or field.slot.sensitive)]
    if not stories or said.questions or any(each.why == "added" for each in reading.checks.values()):
        return False
    message, tail = said.message, _after_an_answer(said, reading)
    story = max(reversed(stories), key=lambda field: (field is said.asked, said.is_recent(field)))
    span, asked_again = tail or message.all, story is said.asked and message.has("adding")
    lead = message.after(span.start, "afterthought")
    if not (lead or asked_again) or span.stop < lead.stop + 3:
        return False
    if not tail:
        if reading.values.keys() - {story.name} or (reading.values and not asked_again):
            return False
        reading.drop([*reading.checks, story.name])
    plain = not (tail or asked_again) and (said.is_recent(story) or not said.at_summary)
    proposal = Proposal(f"{said.current(story)}\n{message.quote(span)}", message.quote(span), "added")
    (reading.values if plain else reading.checks)[story.name] = proposal
    return True


def _after_an_answer(said: Utterance, reading: Reading) -> range:
    """The last sentence of "Yes, we do. Oh, and a keyboard", if no value came from it."""
    message, asked = said.message, said.asked
    if not asked or asked.kind == "text" or asked.name not in reading.values or len(message.sentences) < 2:
        return range(0)
    last = message.sentences[-1]
    taken = (message.span_of_text(each.words) for each in (reading.values | reading.checks).values())
    free = all(span.stop <= last.start or span.start == 0 for span in taken)
    return last if free and message.after(last.start, "afterthought") else range(0)
