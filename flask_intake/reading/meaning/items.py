"""One item of a list that the visitor has worded: where a message names it, and what it changes it to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from ..fields import Field
from ..language import Language, per_language
from ..message import Message
from ..utterance import Utterance

LONGEST_ITEM = 6  # tokens


@per_language
def _stems(language: Language, item: str) -> tuple[list[str], list[str]]:
    """Those of all its words, and those of its name, which has no article or count before it."""
    message = Message(item, language)
    name = dropwhile(lambda at: message.is_glue(at) or message.kind(at) == "number", message.all)
    stems = [token.stem for token in message.tokens]
    return stems, [stems[at] for at in name] or stems


def named_items(said: Utterance, field: Field) -> Iterator[tuple[range, Any]]:
    """Where each is first named. "The drill" names "a drill", and "chairs" names "4 chairs"."""
    stems = [token.stem for token in said.message.tokens]
    for item in said.items(field):
        for words in _stems(said.language, str(item)):
            starts = (at for at, stem in enumerate(stems) if words[:1] == [stem])
            start = next((at for at in starts if stems[at : at + len(words)] == words), None)
            if start is not None:
                yield range(said.message.before(start, "item_lead_in").start, start + len(words)), item
                break


def held_as(said: Utterance, field: Field, words: str) -> Any:
    """The item that these words are the name of, or else the words."""
    stems = _stems(said.language, str(words))[0]
    return next((item for item in said.items(field) if stems == _stems(said.language, str(item))[1]), words)


def is_only_about_items(said: Utterance, field: Field) -> bool:
    """Unlike "I can't work without the drill", which may not ask for any change."""
    message = said.message
    explained = message.covered_by(
        "dropping", "removed", "taking_off", "correction", "command_tail", "item_lead_in"
    )
    explained.update(*(span for span, _ in named_items(said, field)))
    return all(at in explained or message.is_glue(at) or message.kind(at) == "mark" for at in message.core)


def speaks_of_an_item(said: Utterance, field: Field) -> bool:
    """Whether the message has any telling word of one, as "the drill" has of "cordless drill"."""
    if field.options:
        return False
    message = said.message
    names = {stem for item in said.items(field) for stem in _stems(said.language, str(item))[1]}
    return any(message.tokens[at].stem in names and not message.is_glue(at) for at in message.all)


def with_one_changed(said: Utterance, field: Field) -> list[Any] | None:
    """The list after "swap the drill for a hammer" or "it was 6 chairs"."""
    named = list(named_items(said, field))
    if len(named) != 1:
        return None
    span, old = named[0]
    new = said.message.quote(_successor(said.message, span) or _recounted(said, span))
    return [new if item == old else item for item in said.items(field)] if new else None


def _successor(message: Message, old: range) -> range:
    to = message.after(old.stop, "changed_to")
    new = range(to.stop, message.trim(message.core, None, "command_tail").stop)
    ordered = to and message.has("change_verb", message.lead_up(old.start))
    alone = new.stop <= message.clause(old.start).stop and len(new) <= LONGEST_ITEM
    return message.trim(new, "item_lead_in", None) if ordered and alone else range(0)


def _recounted(said: Utterance, old: range) -> range:
    counted = said.message.kind(old.start - 1) == "number" and (said.at_summary or said.corrects)
    return range(old.start - 1, old.stop) if counted else range(0)
