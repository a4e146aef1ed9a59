"""What a slot's declaration tells the reader: what it is called, and which words point at it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from ..context import Context
from ..slots import List, Option, Slot
from ..slots.base import humanize
from .language import Language, Topic
from .message import Message

if TYPE_CHECKING:
    from .finders.options import Index

NUMERIC = frozenset({"integer", "number", "money"})
WORDED = frozenset({"string", "name", "text", "object"})  # any words at all can be their value
CHOSEN = frozenset({"choice", "multichoice"})
CONTACTS = frozenset({"email", "phone", "url"})
_NAMED_THINGS = ("title", "venue", "place", "city", "company", "maker", "forename", "surname")

# How strongly a word points at a slot, by where the slot has it.
LABEL, TOPIC, DESCRIPTION = 3.0, 2.0, 1.5


@dataclass(frozen=True)
class _Profile:
    titles: frozenset[tuple[str, ...]]  # its name and its labels, as stems
    weights: Mapping[str, float]
    topics: frozenset[str]


class Field:
    """A slot, as the reader sees it. A list is seen as `many` of its item."""

    def __init__(self, name: str, slot: Slot, context: Context, language: Language) -> None:
        self.name, self.slot = name, slot
        self.item = slot.item if isinstance(slot, List) else slot
        self.kind = self.item.kind
        self.many = slot.kind in ("list", "multichoice")
        self.options: Sequence[Option] = getattr(self.item, "options", ())
        self.index: Index | None = None  # of its options, once they have been looked at
        names = (name, slot.label, context.words(slot.label))
        profile = _profile(language, self.kind, names, slot.description, slot.question or "")
        self.titles, self.weights, self.topics = profile.titles, profile.weights, profile.topics
        self.is_personal = self.about("self", "person") and not (self.many or self.about("company"))
        # Whether its value is the name of something, which can be picked out of a sentence.
        self.is_proper = self.is_personal or (self.about(*_NAMED_THINGS) and not self.many)

    def weigh(self, stems: Iterable[str]) -> float:
        return sum(self.weights.get(stem, 0) for stem in stems)

    def about(self, *topics: str) -> bool:
        return not self.topics.isdisjoint(topics)


def fields_called(words: tuple[str, ...], fields: Sequence[Field], filler: frozenset[str]) -> list[Field]:
    if exact := [field for field in fields if words in field.titles]:
        return exact
    needed = set(words) - filler
    named = {field: field.weigh(words) for field in fields if needed <= field.weights.keys()}
    best = max(named.values(), default=0)
    return [field for field, weight in named.items() if weight == best >= TOPIC]


def ends_of_range(fields: Sequence[Field]) -> tuple[Field | None, Field | None]:
    """The slots that say they are a start and an end."""
    start = next((field for field in fields if field.about("start")), None)
    end = next((field for field in fields if field.about("end")), None)
    # A flight departs and then arrives, and a guest arrives and then departs: only their order tells.
    if (
        start
        and end
        and start.about("departure")
        and end.about("arrival")
        and fields.index(end) < fields.index(start)
    ):
        return end, start
    return start, end


# These caches hold an app's own text only, by content: dynamic slots are new objects on every turn.


@lru_cache(maxsize=4096)
def content_stems(language: Language, text: str) -> frozenset[str]:
    message = Message(text, language)
    words = (at for at in message.all if message.kind(at) == "word" and not message.is_glue(at))
    return frozenset(message.stems[at] for at in words) - {""}


@lru_cache(maxsize=4096)
def _profile(
    language: Language, kind: str, names: tuple[str, ...], description: str, question: str
) -> _Profile:
    labels = {humanize(name).lower() for name in names}
    titles = frozenset(tuple(filter(None, Message(label, language).stems)) for label in labels)
    titled = frozenset(stem for title in titles for stem in title)
    described = content_stems(language, description) | content_stems(language, question)
    # A question's grammar tells something too: "Where...?", "When did...?"
    asked = frozenset(Message(question, language).stems[:2])

    possible = [topic for topic in language.topics.values() if not topic.kinds or kind in topic.kinds]
    own = [topic for topic in possible if topic.only and titled <= topic.only]
    general = [topic for topic in possible if not (topic.slots or topic.only or own)]
    by_family = _by_family(possible, described | asked) | _by_family(possible, titled)
    topics = [*own, *general, *by_family.values()]

    weights = dict.fromkeys(described, DESCRIPTION)
    weights |= {cue: TOPIC for topic in topics for cue in topic.cues}
    weights |= {stem: LABEL for stem in titled - language.glue if not stem.isdigit()}
    return _Profile(titles, weights, frozenset(topic.name for topic in topics))


def _by_family(topics: list[Topic], stems: frozenset[str]) -> dict[str, Topic]:
    """The first topic of each family that these words suggest."""
    return {topic.family: topic for topic in reversed(topics) if topic.slots & stems}
