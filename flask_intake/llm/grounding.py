"""Whether a visitor's words bear out a model's value.

A good model is believed: its value is dropped only if the message contradicts it or doesn't contain it. Small
models invent values every time, so one that is caught inventing is believed only where the reader agrees.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from ..context import Context
from ..errors import Invalid
from ..reading import Awaiting, Situation, read_value
from ..reading.assignment import Assignment
from ..reading.candidates import Candidate
from ..reading.decision import is_correction
from ..reading.fields import CHOSEN, CONTACTS, NUMERIC, WORDED, Field
from ..reading.foreign import is_foreign
from ..reading.meaning import values_of
from ..reading.meaning.timing import moments_for
from ..reading.utterance import KINDS, Utterance
from ..slots import Object, Slot
from ..text import MASK, fold
from .quotes import digits, has_address, has_another_number, has_inflected, occurrences, place_of

BELIEVED = 0.01  # the reader's probability, below which even a good model's value is checked first
AGREED = 0.25  # and above which the reader counts as agreeing with a model that has invented something


class Dropped(Exception):
    """The text says why, for the trace."""


class Invented(Dropped):
    """The message has no such value, so nothing else that this reply says is taken on trust."""


@dataclass
class Finding:
    value: Any
    words: str  # empty for a value that the form already holds
    support: float = 1  # how likely the reader thinks it; 0 if it can't be taken without a check
    doubt: list[Any] = field(default_factory=list)  # readings for the visitor to choose from


class Evidence:
    """One message as the reader sees it, against which each of a model's claims is weighed."""

    def __init__(self, message: str, context: Context, known: Mapping[str, Any]) -> None:
        self.context, self.text, self.known = context, message, known
        held = {
            name: each[0]
            for name, slot in context.slots.items()
            if (each := self._parsed(slot, [known.get(name)]))
        }
        later = Awaiting.ANSWER if context.asked else Awaiting.SUMMARY
        awaiting = later if held else Awaiting.OPENING
        self.said = Utterance(message, Situation(context.slots, context, held, awaiting))
        self.fields = {field.name: field for field in self.said.fields}
        self.foreign = is_foreign(self.said.message)
        self.contests = Assignment(self.said).contests

    def weigh(self, name: str, raw: str, quote: str) -> Finding:
        """Raise Dropped unless the quote bears the value out. For a list, `raw` is one item."""
        said, field = self.said, self.fields[name]
        value, held = self._parse(field, raw), said.current(field)
        place = place_of(quote, self.text)
        if value in (held or () if field.many else [held]) and not (field is said.asked and place):
            return Finding(value, "")
        if not place or MASK in raw:
            raise Invented("its quote is not in the message")
        span = said.message.span_at(*place)
        self._check_owner(field, span)
        if field.kind in WORDED | CONTACTS:
            finding = self._copied(field, value, raw, quote)
        else:
            finding = self._translated(field, value, quote, span)
        replaces = held is not None and field is not said.asked and not field.many
        unsupported = replaces and finding.support < AGREED
        if unsupported and (self.foreign or not is_correction(said, field, span.start)):
            finding.support = 0
        self.said.answers[name] = value
        return finding

    def _parse(self, field: Field, raw: str) -> Any:
        # A Decimal is an amount as people say it, also for a slot that is kept in cents.
        plain = field.kind in NUMERIC and re.fullmatch(r"-?\d+(\.\d+)?", raw)
        values = self._parsed(field.item, [Decimal(raw) if plain else raw])
        if not values and not plain:  # A weak model writes "6pm" for 18:00.
            reading = read_value(field.item.named(field.name), raw, replace(self.context, asked=field.name))
            values = self._parsed(field.item, [each.value for each in reading.values.values()])
        if not values:
            raise Invented("it is not of the slot's type")
        return values[0][0] if field.kind == "multichoice" else values[0]

    def _parsed(self, slot: Slot, values: Iterable[Any]) -> list[Any]:
        try:
            return [slot.parse(value, self.context) for value in values if value is not None]
        except Invalid:
            return []

    def _support(self, field: Field, span: range) -> float:
        """The reader's probability that the slot gets these words, or something that it can't make out."""
        guesses = [guess for each in self.contests if each.field is field for guess in each.guesses[1:]]
        near = (
            guess for guess in guesses if not guess.candidate.span or _overlap(guess.candidate.span, span)
        )
        return 1 if self.foreign else sum(guess.probability for guess in near)

    def _check_owner(self, field: Field, span: range) -> None:
        """Words that are plainly of another kind are not its own: the 20 of "June 20" counts no guests."""
        own = KINDS.get(field.kind, ())
        for each in self.said.candidates:
            plain = each.kind in ("date", "time", "email", "url") and not each.loose and each.kind not in own
            if plain and set(span) <= set(each.span) and field is not self.said.asked and not field.options:
                raise Invented("its words belong to another slot")

    def _copied(self, field: Field, value: Any, raw: str, quote: str) -> Finding:
        """Text has to be in the message, as it stands or as the reader's own grammar spells it."""
        said, message = self.said, self.said.message
        spelled = [
            each
            for each in said.candidates_for(field)
            if each.kind != "option" and value in self._values(field, each)
        ]
        place = place_of(raw, self.text) or place_of(quote, self.text)
        assert place
        span = spelled[0].span if spelled else message.span_at(*place)
        if not (spelled or self._contains(field, value, raw, quote)):
            # Where the words are about the slot, it has only put them in its own: "wife" for "my husband".
            reworded = field.kind in ("string", "text") and self._support(field, span) >= BELIEVED
            raise (Dropped if reworded else Invented)("its quote does not contain it")
        if field.kind != "text":
            self._check_intent(span, message.before(span.start, "rejecting"))
        unasked_name = (
            field.kind in ("name", "string") and field is not said.asked and field.topic != "subject"
        )
        if unasked_name and len(span) > 3 and message.is_in("subjects", span.start):
            raise Invented("those words are a sentence, and name nothing")  # as a small model hands over
        if field.kind == "email" and spelled and len(readings := self._values(field, spelled[0])) > 1:
            return Finding(value, quote, doubt=readings)
        return Finding(value, quote, 1 if field.kind == "object" else self._support(field, span))

    def _contains(self, field: Field, value: Any, raw: str, quote: str) -> bool:
        if isinstance(field.item, Object):
            return all(occurrences(str(part), quote) for part in value.values())
        if field.kind in ("email", "url"):
            return has_address(raw, quote) and has_address(raw, self.text)
        if field.kind == "phone":
            return digits(raw) == digits(quote) or occurrences(raw, quote) > 0
        if value in self._parsed(field.item, [quote]):  # the slot's own spelling, as "IL" is of "Illinois"
            return True
        # A correction may keep words of the old answer: "my last name is Leigh".
        sources = f"{self.text} {' '.join(self.said.message.keys)} {self.said.current(field) or ''}"
        rearranged = occurrences(raw, self.text) or all(
            occurrences(word, sources) for word in re.findall(r"\w+", raw)
        )
        inflected = self.foreign and has_inflected(raw, quote)
        return bool(rearranged or inflected or _squeezed(raw) == _squeezed(quote))

    def _translated(self, field: Field, value: Any, quote: str, span: range) -> Finding:
        """A date, a number, an option or a yes. The model may see one where the reader's grammar does not."""
        message, support = self.said.message, self._support(field, span)
        if self.foreign and any(map(str.isalpha, quote)):
            if field.kind in NUMERIC and has_another_number(value, quote):
                raise Invented("its quote has another number")
            return Finding(value, quote)
        if field.kind == "boolean":
            return self._yes_or_no(field, value, quote, span)
        found = [each for each in self.said.candidates_for(field) if _overlap(each.span, span) and each.whole]
        # A day and a time make one value together.
        groups = [found] if field.kind == "datetime" else [[each] for each in found]
        for candidates in filter(None, groups):
            if value in (readings := self._values(field, *candidates)):
                self._check_intent(candidates[0].span, candidates[0].rejected)
                doubt = [] if _is_evident(value, readings) else readings
                return Finding(value, quote, max(support, BELIEVED), doubt)
        firm = [each for each in found if not (each.loose or each.rejected or each.form in ("plain", "one"))]
        if len(firm) == 1 and not field.many:
            rest = (at for at in span if at not in firm[0].span)
            if all(message.is_glue(at) or message.kind(at) == "mark" for at in rest):
                raise Invented("its quote says otherwise")
        if field.kind in CHOSEN:
            self._check_intent(span, False)
            # In other words, and unasked, it needs at least a word that the reader connects with the slot.
            hinted = found or field is self.said.asked or not self.said.cues[field].keys().isdisjoint(span)
            return Finding(value, quote, support if hinted else support / 10)
        hint = "about_an_amount" if field.kind in NUMERIC else "about_a_time"
        if not (found or field is self.said.asked or message.has(hint, span)):
            raise Invented("its quote holds no such value")
        # The grammar may have seen the number as part of something else: "x3", "not in 3 years".
        stated = (
            field.kind in NUMERIC and not found and re.findall(r"\d+", message.words(span)) == [f"{value}"]
        )
        none = value == 0 and field is self.said.asked and message.has("negations", span)
        if stated or none:
            return Finding(value, quote, BELIEVED)
        return Finding(value, quote, 0)  # worked out in a way that code can't follow

    def _yes_or_no(self, field: Field, value: bool, quote: str, span: range) -> Finding:
        self._check_intent(span, False)
        if field is not self.said.asked and self.said.message.fullmatch("mere_reply", span):
            raise Invented("the message is not about it")
        guesses = [guess for each in self.contests if each.field is field for guess in each.guesses]
        against = sum(guess.probability for guess in guesses if guess.candidate.values == (not value,))
        if against > 0.995:
            raise Invented("its quote says otherwise")
        return Finding(value, quote, 1 - guesses[0].probability - against)

    def _values(self, field: Field, *candidates: Candidate) -> list[Any]:
        with suppress(Invalid):
            values = [value for each in candidates for value in values_of(self.said, field, each)]
            if field.kind == "datetime":
                values = moments_for(self.said, field, candidates, values)
            return values if field.kind in CHOSEN else self._parsed(field.item, values)
        if field.kind in NUMERIC:
            return []
        raise Dropped("there is no such day or time")

    def _check_intent(self, span: range, rejected: Any) -> None:
        """Mentioning a value is not choosing it: "not Gold", "how much is Gold?"."""
        message = self.said.message
        if rejected and occurrences(message.quote(span), self.text) < 2:
            raise Dropped("the message rules it out")
        if self.said.only_asks_about(span.start):
            raise Dropped("the message only asks about it")


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def _is_evident(value: Any, readings: list[Any]) -> bool:
    """Whether it is the only reading, or the only one at an hour when people are awake."""
    return all(
        each == value or (hasattr(each, "hour") and not 6 <= each.hour <= 21 and 6 <= value.hour <= 21)
        for each in readings
    )
