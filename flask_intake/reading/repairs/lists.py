"""Changes to a plain list, and items that the scorer has missed."""

from __future__ import annotations

from ..meaning.items import is_only_about_items, named_items, with_one_changed
from ..meaning.lists import plain_items, whole_list
from ..result import Act, Proposal, Reading
from ..utterance import Utterance


def take_from_lists(said: Utterance, reading: Reading) -> bool:
    """As in "drop the painting"."""
    for field in said.fields:
        items = whole_list(said, field) if field.many and field.name not in reading.answered else None
        if items is not None:
            if alone := is_only_about_items(said, field):
                reading.drop(reading.answered)  # it is no answer to "What happened?"
            among = reading.values if alone or field.options or field is said.asked else reading.checks
            among[field.name] = Proposal(items, said.message.text, "cue", sure=False)
            return True
    return False


def change_one_item(said: Utterance, reading: Reading) -> bool:
    """As in "swap the drill for a hammer", where the scorer sees only a new list."""
    for field in said.of_kind("string"):
        free = (
            field.many
            and (field is not said.asked or said.is_open(field))
            and reading.values.keys() <= {field.name}
        )
        if free and not said.questions and (items := with_one_changed(said, field)):
            reading.drop(reading.answered)
            reading.checks[field.name] = Proposal(items, said.message.text, "cue", sure=False)
            return True
    return False


def keep_every_item(said: Utterance, reading: Reading) -> bool:
    """The scorer may miss an item of a plain list, or take the "4" of "4 chairs" for another answer."""
    field, message = said.asked, said.message
    if not (field and field.many and field.kind == "string" and said.is_open(field)) or reading.acts:
        return False
    if reading.values.keys() - {field.name} or with_one_changed(said, field):
        return False
    numbers = [each.span for each in said.candidates if each.kind == "number" and not each.loose]
    items = plain_items(said, field, message.core)
    texts = list(map(message.quote, items))
    proposal = (reading.values | reading.checks).get(field.name)
    found = proposal.value if proposal else []
    short = numbers or (len(found) < len(items) and len(items) > 1)
    if not (items and short) or any(item in numbers for item in items) or found == texts:
        return False
    reading.drop(reading.answered)
    reading.checks[field.name] = Proposal(texts, message.text, "answer", sure=False)
    return True


def reopen_list(said: Utterance, reading: Reading) -> bool:
    """As in "actually, we sold the piano". What is to become of that item is for the visitor to say."""
    message = said.message
    if reading.has_answers or reading.acts or said.questions or message.has("sparing"):
        return False
    if said.corrects or (said.at_summary and message.has("negations")):
        for field in said.of_kind("string"):
            held = field.many and field is not said.asked and said.current(field)
            if held and any(named_items(said, field)):
                reading.acts[Act.CHANGE] = field.name
    return Act.CHANGE in reading.acts
