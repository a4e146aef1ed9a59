"""One message in its situation, and how much of it has been accounted for."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import Invalid
from ..text import fold
from .fields import Field, content_stems, fields_called
from .language import language_of
from .message import Message
from .result import Awaiting, Reading, Situation


@dataclass(eq=False)
class Mention:
    """Words that stand for a value, before it is known which slot they are for."""

    kind: str
    span: range
    values: list[Any] = field(default_factory=list)  # several, if it can be read in several ways
    by_field: dict[Field, list[Any]] = field(default_factory=dict)  # where the value depends on the slot
    refusal: Invalid | None = None
    currencies: Collection[str] = ()
    unit: range = range(0)  # the words after a number that say what it counts
    relative: bool = False  # "two more"
    rejected: bool = False  # "not Friday"
    soft: bool = False  # it may just as well be part of a name: the "39" of "Pier 39"
    sure: bool = True
    opened_by: Mention | None = None  # the start of the range that this ends
    follows: Mention | None = None  # what this is offered beside or instead of: "6 or 7", "6, sorry, 7"
    why: str = "cue"


Placed = dict[Field, list[Mention]]


class Scene:
    def __init__(self, text: str, situation: Situation) -> None:
        self.situation, self.context, self.awaiting = situation, situation.context, situation.awaiting
        self.language = language_of(self.context)
        self.message = Message(text, self.language)
        self.fields = [
            Field(name, slot, self.context, self.language) for name, slot in situation.slots.items()
        ]
        answering = self.awaiting in (Awaiting.ANSWER, Awaiting.OPENING)
        self.asked = next((f for f in self.fields if answering and f.name == self.context.asked), None)
        self.exact = False  # the text is a field's content, not speech: 10:30 is in the morning

        self.reading = Reading()
        self.taken = [False] * len(self.message.all)
        self.questioned = [False] * len(self.message.all)  # in a question, where a value is only mentioned
        self.released: dict[int, str] = {}  # tokens that were found as a kind of value, and given back

    # The form

    def of_kind(self, *kinds: str) -> list[Field]:
        return [field for field in self.fields if field.kind in kinds]

    def asks(self, *kinds: str) -> bool:
        return self.asked is not None and self.asked.kind in kinds

    def called(self, span: range) -> list[Field]:
        """The fields that these words name best. More than one means that they don't say which."""
        words = tuple(self.message.stems[at] for at in span if self.message.kind(at) != "mark")
        return fields_called(tuple(filter(None, words)), self.fields, self.language.label_filler)

    def current(self, field: Field) -> Any:
        return self.situation.values.get(field.name)

    def is_current(self, field: Field, value: Any) -> bool:
        """Whether a value only says again what the slot already holds."""
        current = self.current(field)
        if isinstance(value, str) and isinstance(current, str):
            articles = self.language.words["definite"] if field.is_proper else ()
            new, old = (
                [word for word in fold(text).split() if word not in articles] for text in (value, current)
            )
            return new == old
        try:
            return current is not None and bool(field.slot.parse(value, self.context) == current)
        except Invalid:
            return False

    def is_open(self, field: Field) -> bool:
        return field.name not in self.situation.values

    def is_dormant(self, field: Field) -> bool:
        return field.name in self.situation.dormant

    def is_recent(self, field: Field) -> bool:
        return field.name in self.situation.recent

    @cached_property
    def purpose(self) -> frozenset[str]:
        return content_stems(self.language, self.situation.purpose)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The stems of the words that the form uses about itself."""
        return self.purpose.union(*(field.weights for field in self.fields))

    # The tone of the message

    @cached_property
    def retracts(self) -> bool:
        """Whether it takes back what was just said: "sorry, I meant..."."""
        return self.message.has("retraction")

    @cached_property
    def corrects(self) -> bool:
        return self.message.has("correction")

    @cached_property
    def revising(self) -> bool:
        """Whether the person is likely to be changing an answer."""
        return self.awaiting in (Awaiting.SUMMARY, Awaiting.CHANGE) or self.corrects

    @cached_property
    def part_of_day(self) -> str | None:
        """The one that the message speaks of, if it does: "dinner", "tonight"."""
        found = self.message.find("about_day_part")
        parts = {self.language.look_up("parts_of_day", match["part"]) for match, _ in found}
        return parts.pop() if len(parts) == 1 else None

    # Words, from the least telling to the most

    def is_plain(self, at: int) -> bool:
        """Whether a word might be said to any form."""
        return self.message.is_glue(at) or self.message.tokens[at].stem in self.language.everyday

    def is_known(self, at: int) -> bool:
        """Whether it is plain, or one of this form's own."""
        stem = self.message.stems[at]
        return self.is_plain(at) or not stem or stem in self.vocabulary

    def is_common(self, at: int) -> bool:
        """Whether it is known, or at least too frequent to suggest a name."""
        return self.is_known(at) or self.message.tokens[at].stem in self.language.common

    # What has been accounted for

    def take(self, span: Iterable[int]) -> None:
        for at in span:
            self.taken[at] = True

    def untake(self, span: range) -> None:
        self.taken[span.start : span.stop] = [False] * len(span)

    def release(self, mention: Mention) -> None:
        self.untake(mention.span)
        self.released |= dict.fromkeys(mention.span, mention.kind)

    def is_free(self, span: range) -> bool:
        return not any(self.taken[span.start : span.stop])

    def ends_clause(self, span: range) -> bool:
        """Whether nothing follows these words in their clause but pleasantries or another value."""
        message, at = self.message, span.stop
        return at >= message.clause(at - 1).stop or self.taken[at] or bool(message.after(at, "closer"))

    def unexplained(self, span: range) -> list[int]:
        """The tokens here that might still hold a value or a change."""
        return [at for at in span if not (self.taken[at] or self._is_harmless(at))]

    def _is_harmless(self, at: int) -> bool:
        message = self.message
        if message.kind(at) != "word" or self.released.get(at) == "choice":
            return message.kind(at) == "mark"
        if message.is_in("qualifiers", at):  # but the "no" of "no, 6" qualifies nothing
            return bool(message.after(at, "no")) and at == message.clause(at).start
        return self.is_known(at) and not message.is_capital(at)
