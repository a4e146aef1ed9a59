"""What a slot's declaration tells the reader: what it is called, and which words point at it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..context import Context
from ..slots import List, Slot
from ..slots.base import humanize
from .language import Language, Topic
from .message import Message

NUMERIC = frozenset({"integer", "number", "money"})
WORDED = frozenset({"string", "name", "text", "object"})  # any words at all can be their value
CHOSEN = frozenset({"choice", "multichoice"})
_NAMED = ("title", "venue", "place", "city", "company", "maker", "forename", "surname")

# How strongly a word points at a slot.
LABEL, TOPIC, DESCRIPTION = 3.0, 2.0, 1.5


@dataclass(frozen=True)
class Profile:
    titles: frozenset[tuple[str, ...]]  # its name and its labels, as stems
    weights: Mapping[str, float]
    topics: frozenset[str]


class Field:
    """A slot, as the reader sees it. A list is seen as `many` of its item."""

    def __init__(self, slot: Slot, context: Context, language: Language, name: str | None = None) -> None:
        self.slot, self.name = slot, name or slot.name
        self.item = slot.item if isinstance(slot, List) else slot
        self.kind = self.item.kind
        self.many = slot.kind in ("list", "multichoice")
        titles = (self.name, slot.label, context.words(slot.label))
        profile = _profile(language, self.kind, titles, slot.description, slot.question or "")
        self.titles, self.weights, self.topics = profile.titles, profile.weights, profile.topics

        self.is_personal = self.kind == "name" or (self.about("self") and self.kind == "string")
        self.is_personal &= not self.about("company") and not self.many
        # Its value is the name of something, which can be picked out of a sentence.
        self.is_proper = (self.is_personal or self.about(*_NAMED)) and not self.many

    def weigh(self, stems: Iterable[str]) -> float:
        return sum(self.weights.get(stem, 0) for stem in stems)

    def about(self, *topics: str) -> bool:
        return not self.topics.isdisjoint(topics)


@lru_cache(maxsize=4096)
def content_stems(language: Language, text: str) -> frozenset[str]:
    """For an app's own text only: what visitors write is never cached."""
    message = Message(text, language)
    return frozenset(message.stems[at] for at in message.all if _is_content(message, at))


def _is_content(message: Message, at: int) -> bool:
    return message.kind(at) == "word" and bool(message.stems[at]) and not message.is_glue(at)


@lru_cache(maxsize=4096)
def _profile(
    language: Language, kind: str, names: tuple[str, ...], description: str, question: str
) -> Profile:
    messages = [Message(text, language) for text in {humanize(name).lower() for name in names}]
    titles = frozenset(tuple(filter(None, message.stems)) for message in messages)
    titled = frozenset(stem for title in titles for stem in title)
    described = content_stems(language, description) | content_stems(language, question)
    # A question's grammar tells something too: "Where...?", "When did...?"
    asked = frozenset(Message(question, language).stems[:2]) if question else frozenset()

    topics = _topics(language, kind, titled, by_label=True)
    families = {topic.family for topic in topics}
    topics += [t for t in _topics(language, kind, described | asked) if t.family not in families]
    if not any(topic.only for topic in topics):
        topics += [t for t in language.topics.values() if kind in t.kinds and not (t.slots or t.only)]

    weights = dict.fromkeys(described, DESCRIPTION)
    weights |= {cue: TOPIC for topic in topics for cue in topic.cues}
    weights |= {stem: LABEL for m in messages for stem in content_stems(language, m.text)}
    weights |= {stem: LABEL for stem in titled - language.glue if stem.isalpha() and stem not in weights}
    return Profile(titles, weights, frozenset(topic.name for topic in topics))


def _topics(language: Language, kind: str, stems: frozenset[str], by_label: bool = False) -> list[Topic]:
    """The first topic of each family that these words suggest, and any that `only` admits."""
    found: dict[str, Topic] = {}
    for topic in language.topics.values():
        if topic.kinds and kind not in topic.kinds:
            continue
        if topic.slots & stems:
            found.setdefault(topic.family, topic)
        elif by_label and stems <= topic.only:
            found[topic.name] = topic
    return list(found.values())


def field_called(stems: Iterable[str], fields: Iterable[Field]) -> list[Field]:
    """The fields that these words name best. More than one means that they don't say which."""
    words = tuple(filter(None, stems))
    fields = list(fields)
    if exact := [field for field in fields if words in field.titles]:
        return exact
    named = {field: field.weigh(words) for field in fields if all(word in field.weights for word in words)}
    best = max(named.values(), default=0)
    return [field for field, weight in named.items() if weight == best >= TOPIC]
