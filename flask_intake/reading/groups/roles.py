"""What the declaration of an item's parts tells the reader."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from ...context import Context
from ...slots import List, Slot
from ...slots.base import humanize
from ...slots.items import singular
from .line import DOSE_AHEAD, Phrase, keys_of, phrases, word_tables

# A value begins a word, except for the dose in "lisinopril10mg".
_OPENING = rf"(?:(?<![\w.$€£])|(?<=[a-z]{{5}}){DOSE_AHEAD})"


@dataclass(frozen=True)
class Role:
    """What a part is about. `words.toml` explains these."""

    name: str = ""
    labels: frozenset[str] = frozenset()
    measure: bool = False
    pattern: re.Pattern[str] | None = None
    words: frozenset[Phrase] = frozenset()
    endings: frozenset[Phrase] = frozenset()


@cache
def roles() -> dict[str, Role]:
    def role(name: str, labels: str, measure: bool = False, pattern: str = "", **lists: str) -> Role:
        whole = re.compile(rf"{_OPENING}(?:{pattern})(?!\w)", re.IGNORECASE | re.VERBOSE) if pattern else None
        listed = {key: phrases(words) for key, words in lists.items()}
        return Role(name, frozenset(labels.split()), measure, whole, **listed)

    return {name: role(name, **entry) for name, entry in word_tables()["roles"].items()}


def role_of(key: str, part: Slot) -> Role:
    return _role_called(key, str(part.label))


@lru_cache(maxsize=1024)
def _role_called(key: str, label: str) -> Role:
    words = {*keys_of(humanize(key.rpartition(".")[2])), *keys_of(label)}
    return next((role for role in roles().values() if role.labels & words), Role())


def is_worded(part: Slot) -> bool:
    return (part.item if isinstance(part, List) else part).kind in ("string", "name", "text")


def key_part(slot: List) -> str:
    """The part by which people refer to an item: a drug's name, and not its dose."""
    naming = (
        key
        for key, part in slot.parts.items()
        if part.kind in ("string", "name", "choice") and not role_of(key, part).measure
    )
    return next(naming, next(iter(slot.parts)))


def names_of(slot: Slot, name: str, context: Context) -> frozenset[Phrase]:
    """The phrases by which a slot is called, in the singular and the plural."""
    return _names(name, str(slot.label), context.words(slot.label), context.words.locale.language == "fr")


@lru_cache(maxsize=1024)
def _names(name: str, written: str, translated: str, french: bool) -> frozenset[Phrase]:
    labels = (humanize(name), written, translated)
    found = {tuple(key for key in keys_of(label, french) if key[0].isalnum()) for label in labels} - {()}
    endings = (
        (*words[:-1], end) for words in found for end in (words[-1] + "s", words[-1].removesuffix("s"))
    )
    return frozenset([*found, *endings])


class Parts:
    """A group's parts, with what each is about and what each is called."""

    def __init__(self, slot: List, context: Context) -> None:
        self.slots, self.key = slot.parts, key_part(slot)
        self.roles = {key: role_of(key, part) for key, part in slot.parts.items()}
        self.labels = {
            name: key for key, part in reversed(slot.parts.items()) for name in names_of(part, key, context)
        }
        # Stray words never go to a secret part, unless the whole group is secret.
        self.worded = [
            key
            for key, part in slot.parts.items()
            if is_worded(part) and (slot.sensitive or not part.sensitive)
        ]
        item_names = names_of(slot.item, singular(slot.label), context)
        self.own_names = names_of(slot, slot.name, context) | item_names
        about = {role.name for role in self.roles.values()}
        named_people = self.slots[self.key].kind == "name" or self.roles[self.key].name == "forename"
        self.are_people = named_people or bool(about & {"relation", "age"})
        # "Tom and Sue" are two people, while "Marks and Spencer" may be one employer.
        self.have_short_names = self.are_people or bool(about & {"dose", "make"})

    def with_role(self, name: str) -> str | None:
        return next((key for key, role in self.roles.items() if role.name == name), None)
