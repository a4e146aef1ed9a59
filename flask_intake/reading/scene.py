"""One message in its situation, and how much of it has been accounted for."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import Invalid
from .fields import Field, content_stems, field_called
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
    soft: bool = False  # it may just as well be part of a name: the "39" of "Pier 39"
    sure: bool = True
    relative: bool = False  # "two more"
    rejected: bool = False  # "not Friday"
    opened_by: Mention | None = None  # the start of the range that this ends
    follows: Mention | None = None  # what this is offered beside or instead of: "6 or 7", "6, sorry, 7"
    why: str = "cue"


class Scene:
    def __init__(self, text: str, situation: Situation) -> None:
        self.situation, self.context = situation, situation.context
        self.language = language_of(self.context)
        self.message = Message(text, self.language)
        self.fields = [
            Field(slot, self.context, self.language, name) for name, slot in situation.slots.items()
        ]
        answering = situation.awaiting in (Awaiting.ANSWER, Awaiting.OPENING)
        self.asked = next((f for f in self.fields if answering and f.name == self.context.asked), None)
        self.reading = Reading()
        self.taken = [False] * len(self.message.tokens)
        self.questioned = [False] * len(self.message.tokens)  # inside a question, where a value is not given
        self.released: dict[int, str] = {}  # tokens of a value that found no slot, or may be part of a name
        self.labelled: dict[Field, range] = {}  # what follows a label, where that was not simply a value
        self.hidden = False  # whether words that are accounted for may still hold a value
        self.exact = False  # the text is a field's content, not speech: 10:30 is in the morning

    def of_kind(self, *kinds: str) -> list[Field]:
        return [field for field in self.fields if field.kind in kinds]

    def asks(self, *kinds: str) -> bool:
        return self.asked is not None and self.asked.kind in kinds

    def current(self, field: Field) -> Any:
        return self.situation.values.get(field.name)

    def is_open(self, field: Field) -> bool:
        return field.name not in self.situation.values

    def is_dormant(self, field: Field) -> bool:
        return field.name in self.situation.dormant

    def called(self, span: range) -> list[Field]:
        return self.called_by(self.message.stems[span.start : span.stop])

    def called_by(self, stems: list[str]) -> list[Field]:
        return field_called(stems, self.fields)

    @cached_property
    def corrects(self) -> bool:
        return self.message.has("correction")

    @cached_property
    def part_of_day(self) -> str | None:
        """The one that the message speaks of, if it does: "dinner", "tonight"."""
        parts = {
            self.language.look_up("parts_of_day", match["part"])
            for match, _ in self.message.find("about_day_part")
        }
        return parts.pop() if len(parts) == 1 else None

    @property
    def has_answers(self) -> bool:
        reading = self.reading
        return bool(reading.values or reading.doubts or reading.halves or reading.refused)

    def absorb(self, field: Field, part: Reading) -> None:
        """Take over what was read for one slot on its own."""
        self.reading.values |= part.values
        self.reading.doubts |= part.doubts
        self.reading.halves |= part.halves
        self.reading.refused |= part.refused

    def around(self, span: range) -> range:
        """The span with the nearest words of its clause."""
        first, last = self.message.clause(span.start), self.message.clause(span[-1])
        return range(max(first.start, span.start - 8), min(max(last.stop, span.stop), span.stop + 8))

    def words_after(self, mention: Mention) -> range:
        return range(mention.span.stop, min(self.around(mention.span).stop, mention.span.stop + 2))

    @cached_property
    def revising(self) -> bool:
        """Whether the person is likely to be changing an answer."""
        reviewing = self.situation.awaiting in (Awaiting.SUMMARY, Awaiting.CHANGE)
        return reviewing or self.corrects

    # What has been accounted for

    def take(self, span: Iterable[int]) -> None:
        for at in span:
            self.taken[at] = True

    def untake(self, span: range) -> None:
        self.taken[span.start : span.stop] = [False] * len(span)

    def release(self, span: range, kind: str = "") -> None:
        self.untake(span)
        self.released |= dict.fromkeys(span, kind)

    def unexplained_names(self, span: range) -> bool:
        return any(self.message.kind(at) != "mark" and not self.is_common(at) for at in span)

    def is_free(self, span: range) -> bool:
        return not any(self.taken[span.start : span.stop])

    @cached_property
    def purpose(self) -> frozenset[str]:
        return content_stems(self.language, self.situation.purpose)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The stems of the words that the form uses about itself."""
        return self.purpose.union(*(field.weights for field in self.fields))

    def is_plain(self, at: int) -> bool:
        """Whether this is a word that might be said to any form."""
        return self.message.is_glue(at) or self.message.tokens[at].stem in self.language.everyday

    def is_known(self, at: int) -> bool:
        stem = self.message.stems[at]
        return self.is_plain(at) or not stem or stem in self.vocabulary

    def is_common(self, at: int) -> bool:
        return self.is_known(at) or self.message.tokens[at].stem in self.language.common

    def ends_clause(self, span: range) -> bool:
        """Whether nothing follows these words in their clause but pleasantries or another value."""
        message, at = self.message, span.stop
        return at >= message.clause(at - 1).stop or self.taken[at] or bool(message.after(at, "closer"))

    def unexplained(self, span: range) -> list[int]:
        """The tokens here that might still hold a value or a change."""
        return [at for at in span if not (self.taken[at] or self._is_harmless(at))]

    def _is_harmless(self, at: int) -> bool:
        token = self.message.tokens[at]
        if token.kind != "word":
            return token.kind == "mark"
        if token.key in self.language.words["negations"]:
            return bool(self.message.after(at, "no")) and at == self.message.clause(at).start
        return self.message.is_glue(at) or (self.is_known(at) and not self.message.is_capital(at))
