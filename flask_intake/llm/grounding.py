"""Whether a visitor's words bear out a model's value. Small models invent absent values every time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import permutations
from typing import Any

from ..context import Context
from ..errors import Invalid
from ..reading import Act, Awaiting, Reading, Situation, keywords, read, read_value
from ..slots import List, MultiChoice, Number, Object, Slot
from ..text import MASK, fold
from .language import is_foreign
from .quotes import digits, has_address, has_another_number, has_inflected, occurrences

_NUMBERS = {"integer", "number", "money"}
_MOMENTS = {"date", "time", "datetime"}
_PICKS = {"choice", "multichoice", "boolean"}
_READABLE = _NUMBERS | _MOMENTS | _PICKS  # A model translates these. It copies every other kind.
_ADDRESSES = {"email", "phone", "url"}
_UNMISTAKABLE = _ADDRESSES | _MOMENTS | {"money", "name"}

# English from which a model can work out a value that the reader cannot: "me and my wife", "Easter".
_DAYS = r"after|before|same|later|earlier|eve|christmas|easter|thanksgiving|halloween|valentine|new year"
_DERIVABLE = {
    **dict.fromkeys(_NUMBERS, r"me and|and (?:me|i)|myself|alone|both|each|more|fewer|plus|another|a week"),
    **dict.fromkeys(("date", "datetime"), rf"{_DAYS}|(?:first|last|end|start) (?:\w+ )?of"),
    "time": r"after|before|later|earlier|same|hours?|minutes?",
}
_CORRECTING = r"\b(?:no|not|actually|meant?|instead|rather|change|make|sorry|oops|wrong|moved?|switch)\b"
_RULED_OUT = r"(?:\bnot|n't(?: want| do| make)?|\bexcept|\binstead of|\banything but) (?:the |on |at |in )?"
_INQUIRY = r"(?:what|which|why|where|when|who|how)\b(?! about)"
_BETWEEN_VALUES = re.compile(r"\s(?:to|until|till|through|and|but|with|for|[-–])\s|[,;]\s")


class Dropped(Exception):
    """The text says why, for the trace."""


@dataclass
class Finding:
    value: Any
    words: str  # empty for a value that the form already holds
    doubt: list[Any] = field(default_factory=list)  # readings for the visitor to choose from or confirm


class Evidence:
    """One message, against which each of a model's claims is weighed."""

    def __init__(self, message: str, context: Context) -> None:
        self.message, self.context = message, context
        self.foreign = is_foreign(message, context)
        awaiting = Awaiting.ANSWER if context.asked else Awaiting.CHANGE
        self.reading = read(message, Situation(context.slots, context, awaiting=awaiting))
        self.sure = {name: each for name, each in self.reading.values.items() if each.sure}
        self._read: dict[tuple[str, str], Reading] = {}  # A model may quote a long message many times.

    def weigh(self, slot: Slot, raw: str, quote: str, known: Any) -> Finding:
        """Raise Dropped unless the quote bears the value out. For a list, `raw` is one item."""
        many = isinstance(slot, List | MultiChoice)
        slot = slot.item.named(slot.name) if isinstance(slot, List) else slot
        value = self._parse(slot, raw)
        item = value[0] if isinstance(slot, MultiChoice) else value
        quoted, asked = occurrences(quote, self.message), slot.name == self.context.asked
        if value in self._parsed(slot, known if many and known else [known]) and not (asked and quoted):
            return Finding(item, "")
        if not quoted or MASK in raw:
            raise Dropped("its quote is not in the message")
        self._check_intent(slot, quote if slot.kind in _READABLE else raw)
        doubt = self._bear_out(slot, value, raw, self._unclaimed(slot, quote))
        if known is not None and not (many or asked or slot.kind in _READABLE) and self.context.asked:
            # Any words can pass for a name or a place, so replacing one takes a sign that it was meant.
            meant = re.search(_CORRECTING, fold(self.message)) or self._is_about(slot, self.message)
            if not (meant or self.foreign or raw.istitle()):
                raise Dropped("it would replace an answer that the message is not about")
            doubt = [] if meant and not self.foreign else [value]
        return Finding(item, quote, doubt)

    def contested(self, findings: Mapping[str, list[Finding]]) -> list[str]:
        """Slots given a value that the message states once, and that another slot has a better claim to."""
        claims = {name: found[0] for name, found in findings.items() if len(found) == 1 and found[0].words}
        claims |= {name: Finding(each.value, each.words) for name, each in self.sure.items()}
        losers = {
            name
            for (name, one), (rival, other) in permutations(claims.items(), 2)
            if name not in self.sure and (name != self.context.asked or rival in self.sure)
            if not isinstance(one.value, bool) and fold(str(one.value)) == fold(str(other.value))
            if occurrences(one.words, other.words) or occurrences(other.words, one.words)
            if occurrences(str(one.value), self.message) < 2
        }
        return sorted(losers)

    def _parse(self, slot: Slot, raw: str) -> Any:
        # A Decimal is an amount as people say it, also for a slot that is kept in cents.
        plain = isinstance(slot, Number) and re.fullmatch(r"-?\d+(\.\d+)?", raw)
        values = self._parsed(slot, [Decimal(raw) if plain else raw])
        if not values and not plain and slot.kind in _READABLE:  # A weak model writes "6pm" for 18:00.
            values = self._mentions(slot, raw)[0]
        if not values:
            raise Dropped("it is not of the slot's type")
        return values[0]

    def _parsed(self, slot: Slot, values: Iterable[Any]) -> list[Any]:
        try:
            return [slot.parse(value, self.context) for value in values if value is not None]
        except Invalid:
            return []

    def _seen(self, slot: Slot, reading: Reading) -> tuple[list[Any], list[Any]]:
        """What the reader saw for a slot: values, and readings that it cannot choose between."""
        if slot.name in reading.refused and slot.kind in _MOMENTS:
            raise Dropped("there is no such day or time")
        values = [reading.values[slot.name].value] if slot.name in reading.values else []
        if isinstance(slot, MultiChoice):
            values = [[item] for value in self._parsed(slot, values) for item in value]
        return self._parsed(slot, values), self._parsed(slot, reading.doubts.get(slot.name, []))

    def _mentions(self, slot: Slot, words: str) -> tuple[list[Any], list[Any]]:
        if (slot.name, words) not in self._read:
            self._read[slot.name, words] = read_value(slot, words, replace(self.context, asked=slot.name))
        return self._seen(slot, self._read[slot.name, words])

    def _check_intent(self, slot: Slot, words: str) -> None:
        """Mentioning a value is not choosing it: "not Gold", "how much is Gold?"."""
        if slot.kind in ("boolean", "text") or occurrences(words, self.message) > 1:
            return
        if re.search(_RULED_OUT + re.escape(fold(words)), fold(self.message)):
            raise Dropped("the message rules it out")
        question = self.reading.question or ""
        if re.match(_INQUIRY, fold(question)) and occurrences(words, question):
            raise Dropped("the message only asks about it")

    def _unclaimed(self, slot: Slot, quote: str) -> str:
        """The quote without words that are plainly of another kind: the 20 of "June 20" counts no guests."""
        if slot.kind in ("text", "object"):
            return quote
        rest, plain = self.message, _ADDRESSES if self.foreign else _UNMISTAKABLE
        for name, proposal in self.sure.items():
            kind = self.context.slots[name].kind
            alike = any({kind, slot.kind} <= family for family in ({kind}, _NUMBERS, _MOMENTS))
            if kind in plain and proposal.words and name != slot.name and not alike:
                rest, quote = (text.replace(proposal.words, " ; ", 1) for text in (rest, quote))
        parts = [part for part in quote.split(" ; ") if part.strip(" .,!?")]
        if not parts or not all(occurrences(part, rest) for part in parts):
            raise Dropped("its words belong to another slot")
        return quote

    def _bear_out(self, slot: Slot, value: Any, raw: str, quote: str) -> list[Any]:
        """Raise Dropped, or return what to ask the visitor about: nothing, if the value is borne out."""
        if isinstance(slot, Object):
            if any(self._bear_out(slot.parts[name], part, str(part), quote) for name, part in value.items()):
                raise Dropped("a part of it is in doubt")
        elif slot.kind not in _READABLE:
            self._check_copied(slot, value, raw, quote)
        elif not (self.foreign and any(map(str.isalpha, quote))):
            return self._compare_with_reader(slot, value, quote)
        elif slot.kind in _NUMBERS and has_another_number(value, quote):
            raise Dropped("its quote has another number")
        return []

    def _check_copied(self, slot: Slot, value: Any, raw: str, quote: str) -> None:
        if slot.kind in ("email", "url"):
            copied = has_address(raw, quote) and has_address(raw, self.message)
        elif slot.kind == "phone":
            copied = digits(raw) == digits(quote) or occurrences(raw, quote) > 0
            copied = copied or value in self._mentions(slot, quote)[0]
        else:
            copied = occurrences(raw, quote) > 0 or (self.foreign and has_inflected(raw, quote))
        if not copied:
            raise Dropped("its quote does not contain it")
        if slot.kind in ("name", "string") and slot.name != self.context.asked:
            # A small model hands over the whole sentence, or any stray words.
            sentence = len(raw.split()) > 3 and occurrences(self.message, raw)
            unnamed = slot.kind == "name" and not (self.foreign or self._mentions(slot, raw)[0])
            if sentence or unnamed or (raw.islower() and not keywords(raw, self.context)):
                raise Dropped("those words name nothing")

    def _compare_with_reader(self, slot: Slot, value: Any, quote: str) -> list[Any]:
        if slot.name in self.sure and value in self._seen(slot, self.reading)[0]:
            return []
        if slot.kind == "boolean" and not (
            slot.name == self.context.asked or self._is_about(slot, self.message)
        ):
            if keywords(slot.label, self.context) & keywords(quote, self.context):
                return [value]
            raise Dropped("the message is not about it")
        seen: list[Any] = []
        for words in dict.fromkeys([quote, *_BETWEEN_VALUES.split(quote)]):
            values, doubt = self._mentions(slot, words)
            if value in values:
                return []
            if value in doubt:
                # The rest of the message may decide it: "7" in "7 in the evening".
                return [] if value in self._mentions(slot, self.message)[0] else doubt
            seen += values + doubt
        if slot.kind in _PICKS and not seen:
            return self._paraphrased(slot, value, quote)
        cue = _DERIVABLE.get(slot.kind)
        if cue and re.search(rf"\b(?:{cue})\b", fold(quote)) and self._worth_asking(slot):
            return [value]
        raise Dropped("its quote says otherwise" if seen else "its quote holds no such value")

    def _paraphrased(self, slot: Slot, value: Any, quote: str) -> list[Any]:
        """A choice in other words ("the cheap one") is the model's to make, if the words are an answer."""
        evasive = self.reading.question or self.reading.acts.keys() & {Act.UNSURE, Act.HELP, Act.OPTIONS}
        named = self._is_about(slot, self.message if slot.kind == "boolean" else quote)
        if not evasive and (named or slot.name == self.context.asked):
            return []
        if not evasive and slot.kind == "choice" and self._worth_asking(slot):
            return [value]
        raise Dropped("its quote names no option")

    def _is_about(self, slot: Slot, words: str) -> bool:
        topic = keywords(slot.label, self.context)
        return bool(topic) and topic <= keywords(words, self.context)

    def _worth_asking(self, slot: Slot) -> bool:
        """A guess is put to the visitor only where it takes the place of a question that was due anyway."""
        due = slot.required and slot.name.partition(".")[0] not in self.context.values
        return due or slot.name == self.context.asked or self._is_about(slot, self.message)
