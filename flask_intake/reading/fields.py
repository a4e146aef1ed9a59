"""What a slot's declaration tells the reader: its names, its topics, and the words that point at it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

from ..context import Context
from ..slots import List, Option, Slot
from ..slots.base import humanize
from .language import Language, Topic, english, per_language
from .lexicon import likeness
from .message import Message

NUMERIC = frozenset({"integer", "number", "money"})
WORDED = frozenset({"string", "name", "text", "object"})  # any words at all can be their value
CHOSEN = frozenset({"choice", "multichoice"})
CONTACTS = frozenset({"email", "phone", "url"})
_FAMILIES = {"integer": "number", "multichoice": "choice"}
ROOT = 5  # letters that "insured" and "insurance" share
CLOSE, RELATED = 0.45, 0.33  # degrees of likeness in meaning


class Cue(IntEnum):
    """How plainly a word points at a slot."""

    NONE = 0
    RELATED = 1  # in meaning, to a word of its label or question
    CLOSE = 2
    TOPIC = 3  # a word that goes with its topic: "born" for a birth date
    QUESTION = 4  # in its question or description
    ROOT = 5  # begins as a word of its label does
    LABEL = 6


@dataclass(frozen=True, eq=False)
class Profile:
    language: Language
    titles: frozenset[tuple[str, ...]]  # its name and its labels, as stems
    cues: dict[str, Cue]  # by stem
    meanings: tuple[int, ...]
    topics: dict[str, str]  # by family
    unit: str
    in_english: Profile | None = None  # names in code are mostly English, whatever the visitor speaks

    @cached_property
    def topic_names(self) -> frozenset[str]:
        return frozenset(self.topics.values())


class Field:
    """A slot, as the reader sees it. A list is seen as `many` of its item."""

    def __init__(self, name: str, slot: Slot, context: Context, language: Language) -> None:
        self.name, self.slot = name, slot
        self.item = slot.item if isinstance(slot, List) else slot
        self.kind = self.item.kind
        self.many = slot.kind in ("list", "multichoice")
        self.options: Sequence[Option] = getattr(self.item, "options", ())
        names = (name, slot.label, context.words(slot.label))
        unit = getattr(self.item, "unit", None)
        description, question = context.words(slot.description), context.words(slot.question or "")
        self.profile = _profile(language, self.kind, names, description, question, unit.title if unit else "")
        self.topic = self.profile.topics.get("subject", "")
        self.side = self.profile.topics.get("side", "")
        self.is_person = self.kind == "name" or self.topic in ("self", "forename", "surname")
        # Slots of one family compete for the same candidates.
        self.family = "name" if self.is_person else _FAMILIES.get(self.kind, self.kind)

    @property
    def takes_none(self) -> bool:
        """Whether the word "none" is a fit answer, as it is to "Any allergies?"."""
        open_ended = self.kind in ("string", "text") and self.topic in ("", "subject") and not self.many
        return open_ended and self.slot.required

    def about(self, *topics: str) -> bool:
        return not self.profile.topic_names.isdisjoint(topics)


@lru_cache(maxsize=16_384)
def cue_for(profile: Profile, key: str, stem: str) -> Cue:
    if cue := profile.cues.get(stem):
        return cue
    if len(stem) >= ROOT and any(word[:ROOT] == stem[:ROOT] for title in profile.titles for word in title):
        return Cue.ROOT
    lexicon = profile.language.lexicon
    if len(parts := lexicon.parts(key)) > 1:
        cue = max(cue_for(profile, part, profile.language.stem(part)) for part in parts)
        return min(cue, Cue.ROOT)
    if (other := profile.in_english) and (cue := other.cues.get(other.language.stem(lexicon.gloss(key)))):
        return cue
    near = likeness(word.meaning, profile.meanings) if (word := lexicon.look_up(key)) else 0
    if near >= CLOSE:
        return Cue.CLOSE
    return Cue.RELATED if near >= RELATED else Cue.NONE


def fields_called(words: tuple[str, ...], fields: Sequence[Field], filler: frozenset[str]) -> list[Field]:
    if exact := [field for field in fields if words in field.profile.titles]:
        return exact
    named = {
        field: sum(_NAMING[field.profile.cues[word]] for word in words if word in field.profile.cues)
        for field in fields
        if set(words) - filler <= field.profile.cues.keys()
    }
    best = max(named.values(), default=0)
    return [field for field, weight in named.items() if weight == best > 1]


_NAMING = {Cue.LABEL: 3, Cue.ROOT: 2, Cue.TOPIC: 2, Cue.QUESTION: 1}


# These caches hold an app's own text only, by content: dynamic slots are new objects on every turn.


@per_language
def content_words(language: Language, text: str) -> dict[str, str]:
    """Each telling word's stem, and the word."""
    message = Message(text, language)
    words = (at for at in message.all if message.stems[at] and message.kind(at) != "mark")
    telling = (at for at in words if not message.is_glue(at) or message.stems[at] != message.tokens[at].stem)
    return {message.stems[at]: message.keys[at] for at in telling}


@per_language
def _profile(
    language: Language, kind: str, names: tuple[str, ...], description: str, question: str, unit: str
) -> Profile:
    labels = [Message(label, language) for label in dict.fromkeys(humanize(name).lower() for name in names)]
    titles = frozenset(tuple(filter(None, label.stems)) for label in labels)
    titled = {stem: key for label in labels for stem, key in content_words(language, label.text).items()}
    described = content_words(language, description) | content_words(language, question)
    asked = Message(question, language)

    # A question's first words tell something too: "Where...?", "When did...?"
    in_english = None if language.code == "en" else _english_profile(kind, names, description, question, unit)
    topics = _topics(language, kind, labels, [*asked.stems[:2], *described, *asked.stems], in_english)
    cues = {stem: Cue.QUESTION for stem in described if stem not in language.words["vague"]}
    cues |= {cue: Cue.TOPIC for topic in topics for cue in topic.cues if cue not in cues}
    cues |= {language.stem(part): Cue.ROOT for key in titled.values() for part in _parts(language, key)}
    cues |= {stem: Cue.LABEL for stem in titled if not stem.isdigit()}
    cues |= {"".join(word[0] for word in title): Cue.LABEL for title in titles if len(title) > 2}  # "dob"
    telling = (key for stem, key in (described | titled).items() if stem not in language.words["vague"])
    unit = unit or (_unit([*labels, Message(description, language), asked]) if kind in NUMERIC else "")
    unit = unit or (in_english.unit if in_english else "")
    named = {topic.family: topic.name for topic in topics}
    unit = unit or ("time years" if named.get("subject") == "age" else "")
    return Profile(language, titles, cues, tuple(language.lexicon.meanings(telling)), named, unit, in_english)


def _english_profile(
    kind: str, names: tuple[str, ...], description: str, question: str, unit: str
) -> Profile:
    """Of those of a slot's texts that are English."""

    def is_english(text: str) -> bool:
        words = re.findall(r"[^\W\d_]{2,}", text.lower())
        return 3 * sum(map(english().lexicon.knows, words)) > 2 * len(words)

    description, question = (text if is_english(text) else "" for text in (description, question))
    names = (names[0], *filter(is_english, names[1:]))
    return _profile(english(), kind, names, description, question, unit)


def _parts(language: Language, word: str) -> list[str]:
    """Those of a compound, the last first, since that is the one that says what it is."""
    parts = language.lexicon.parts(word)
    return parts[::-1] if len(parts) > 1 else []


def _topics(
    language: Language, kind: str, labels: list[Message], described: list[str], in_english: Profile | None
) -> list[Topic]:
    """One of each family. A label's head word counts first: a "company address" is an address."""
    possible = [topic for topic in language.topics if not topic.kinds or kind in topic.kinds]
    order = iter if language.data["head_first"] else reversed
    words = [
        (label.stems[at], label.keys[at]) for label in labels for at in order(label.all) if label.stems[at]
    ]
    titled = [each for stem, key in words for each in (stem, *map(language.stem, _parts(language, key)))]
    telling = sorted(titled, key=lambda stem: stem in map(language.stem, language.words["weak_heads"]))
    own = list(filter(None, labels[-1].stems)) if in_english else titled  # without its English name
    named = in_english.topic_names if in_english else ()
    ranked = [topic for topic in possible if topic.only and topic.only.issuperset(own)]
    ranked += [topic for stem in telling for topic in possible if stem in topic.slots]
    ranked += [topic for topic in possible if topic.name in named]
    ranked += [topic for topic in possible if topic.every]
    ranked += [topic for stem in described for topic in possible if stem in topic.slots]
    year = {stem for topic in language.topics if topic.name == "year" for stem in topic.slots}
    years = any(label.stems[span[-1]] in year for label in labels for _, span in label.find("plural"))
    if year.intersection(titled) and not years:  # a "model year" is no length of time
        ranked = [topic for topic in ranked if topic.name != "length"]
    return list({topic.family: topic for topic in reversed(ranked)}.values())


def _unit(texts: list[Message]) -> str:
    """What its numbers measure. "Visits per week" are not weeks, and a "model year" is no length of time."""
    for text in texts:
        for match, span in text.find("units"):
            unit = str(text.language.look_up("units", match[0]))
            counted = not unit.startswith("time") or text.fullmatch("plural", span[-1:])
            if counted and not text.before(span.stop, "per"):
                return unit
    return ""
