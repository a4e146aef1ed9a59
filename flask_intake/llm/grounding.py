"""Whether a visitor's words bear out a model's value. Small models invent absent values every time."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from rapidfuzz import fuzz

from ..context import Context
from ..errors import Invalid
from ..reading import Act, Awaiting, Situation, keywords, read, read_value
from ..slots import Choice, List, MultiChoice, Number, Object, Slot
from ..text import fold
from .language import is_foreign

_NUMBERS = ("integer", "number", "money")
_MOMENTS = ("date", "time", "datetime")
_PICKS = ("choice", "multichoice", "boolean")
_UNMISTAKABLE = (*_MOMENTS, "money", "email", "phone", "url", "name")
_ALIKE = ({"string", "name"}, set(_NUMBERS), set(_MOMENTS))

# English from which a value can be worked out that the reader cannot check: "me and my wife", "Easter".
_DAYS = (
    r"after|before|following|same|later|earlier|eve|christmas|easter|thanksgiving|halloween|valentine|year"
)
_DERIVABLE = {
    **dict.fromkeys(
        _NUMBERS, r"me|myself|and i|alone|both|each|more|fewer|less|plus|another|half|double|week"
    ),
    "date": rf"{_DAYS}|(?:first|last|end|start) .*of",
    "time": r"after|before|later|earlier|same|hours?|minutes?",
    "datetime": _DAYS,
}
_BETWEEN_VALUES = re.compile(r"\s(?:to|until|till|through|and|but|with|for|[-–])\s|[,;]\s")


class Dropped(Exception):
    """The text says why, for the trace."""


@dataclass
class Finding:
    value: Any
    words: str  # empty for a value that the form already holds
    doubt: list[Any] = field(default_factory=list)  # readings for the visitor to choose from or confirm


def occurrences(words: str, text: str) -> int:
    """How often some words stand in a text, and not as part of a longer word or number."""
    words = fold(words.replace("’", "'")).strip(" .,!?\"'“”")
    if not words:
        return 0
    # Only these characters mark a word's edge: Chinese and Thai have no spaces.
    edges = (r"(?<!\d)(?<!\d[.,])", r"(?![.,]?\d)"), ("(?<![a-z])", "(?![a-z])")
    before, after = edges[not words[0].isdigit()][0], edges[not words[-1].isdigit()][1]
    return len(re.findall(before + re.escape(words) + after, fold(text.replace("’", "'"))))


def _digits(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


def _differs(number: Any, quote: str) -> bool:
    """Digits read the same in any language, though a word may scale them: "3 mil" is 3000."""
    written = [_digits(each).strip("0") for each in re.findall(r"\d[\d.,]*", quote)]
    return len(written) == 1 and not _digits(f"{number:f}").strip("0").startswith(written[0])


class Evidence:
    """One message, against which each of a model's claims is weighed."""

    def __init__(self, message: str, context: Context) -> None:
        self.message, self.context = message, context
        self.foreign = is_foreign(message, context)
        awaiting = Awaiting.ANSWER if context.asked else Awaiting.CHANGE
        self.reading = read(message, Situation(context.slots, context, awaiting=awaiting))

    def weigh(self, slot: Slot, raw: str, quote: str, known: Any) -> Finding:
        """For a list, `raw` is one item."""
        many = isinstance(slot, List | MultiChoice)
        slot = slot.item.named(slot.name) if isinstance(slot, List) else slot
        value = self._parse(slot, raw)
        held = self._held(slot, known if many and known else [known])
        if value in held and not (slot.name == self.context.asked and occurrences(quote, self.message)):
            return Finding(self._plain(slot, value), "")
        if not occurrences(quote, self.message):
            raise Dropped("its quote is not in the message")
        doubt = self._bear_out(slot, value, raw, self._unclaimed(slot, quote))
        return Finding(self._plain(slot, value), quote, doubt)

    def contested(self, findings: Mapping[str, list[Finding]]) -> list[str]:
        """Slots that share a value which the message gives only once. The one that was asked for keeps it."""
        rivals: dict[str, list[str]] = {}
        for name, (finding, *more) in findings.items():
            if finding.words and not more and self.context.slots[name].kind != "boolean":
                rivals.setdefault(fold(str(finding.value)), []).append(name)
        return [
            name
            for value, names in rivals.items()
            if len(names) > max(1, occurrences(value, self.message))
            and not _said_apart([findings[name][0].words for name in names])
            for name in names
            if name != self.context.asked
        ]

    def _held(self, slot: Slot, known: list[Any]) -> list[Any]:
        try:
            return [slot.parse(item, self.context) for item in known if item is not None]
        except Invalid:
            return []

    def _plain(self, slot: Slot, value: Any) -> Any:
        return value[0] if isinstance(slot, MultiChoice) else value

    def _parse(self, slot: Slot, raw: str) -> Any:
        # A Decimal is an amount as people say it, also for a slot that is kept in cents.
        plain = isinstance(slot, Number) and re.fullmatch(r"-?\d+(\.\d+)?", raw)
        try:
            return slot.parse(Decimal(raw) if plain else raw, self.context)
        except Invalid:
            # A weak model writes "6pm" where it was asked for 18:00.
            if slot.kind in (*_NUMBERS, *_MOMENTS, *_PICKS) and (values := self._mentions(slot, raw)[0]):
                return values[0]
            raise Dropped("it is not of the slot's type") from None

    def _mentions(self, slot: Slot, words: str) -> tuple[list[Any], list[Any]]:
        """The values that the reader sees in some words, and the readings that it cannot choose between."""
        reading = read_value(slot, words, replace(self.context, asked=slot.name))
        if slot.name in reading.refused:
            raise Dropped("the reader refuses those words")
        values = [proposal.value for proposal in reading.values.values()]
        return self._held(slot, values), self._held(slot, reading.doubts.get(slot.name, []))

    def _unclaimed(self, slot: Slot, quote: str) -> str:
        """The quote without words that are plainly of another kind: the 20 of "June 20" counts no guests."""
        rest = self.message
        for name, proposal in self.reading.values.items():
            kinds = {self.context.slots[name].kind, slot.kind}
            alike = len(kinds) == 1 or any(kinds <= family for family in _ALIKE[1:])
            plain = proposal.sure and proposal.words and self.context.slots[name].kind in _UNMISTAKABLE
            if plain and not (alike or self.foreign or name == slot.name or slot.kind == "text"):
                rest, quote = (text.replace(proposal.words, " ; ", 1) for text in (rest, quote))
        if not all(occurrences(part, rest) for part in quote.split(" ; ") if any(map(str.isalnum, part))):
            raise Dropped("its words belong to another slot")
        return quote

    def _bear_out(self, slot: Slot, value: Any, raw: str, quote: str) -> list[Any]:
        """Raise Dropped, or return what to ask the visitor about: nothing, if the value is borne out."""
        if isinstance(slot, Object):
            for name, item in value.items():
                if self._bear_out(slot.parts[name], item, str(item), quote):
                    raise Dropped("a part of it is in doubt")
            return []
        if slot.kind in (*_NUMBERS, *_MOMENTS, *_PICKS):
            return self._bear_out_by_reading(slot, value, quote)
        if not self._spelled_out(slot, raw, quote):
            raise Dropped("its quote does not contain it")
        if slot.name != self.context.asked and slot.kind in _ALIKE[0] and not self._is_a_name(slot, raw):
            raise Dropped("those words name nothing")
        return []

    def _spelled_out(self, slot: Slot, raw: str, quote: str) -> bool:
        if occurrences(raw, quote):
            return True
        if slot.kind in ("email", "url"):  # "mina at example dot com", in any language
            parts = re.findall(r"[^\W_]+", fold(raw).split("://")[-1])
            joints = r"(?:\W|_|(?<=\s)\w{2,12}(?=\s)){1,16}"
            return occurrences(parts[0], quote) > 0 and bool(re.search(joints.join(parts), fold(quote)))
        if slot.kind == "phone":
            spoken = self._mentions(slot, quote)[0] == [slot.parse(raw, self.context)]
            return spoken or _digits(raw) == _digits(quote)
        # Other languages inflect names: "w Krakowie" is Kraków.
        return self.foreign and len(raw) <= len(quote) and fuzz.partial_ratio(fold(raw), fold(quote)) >= 80

    def _is_a_name(self, slot: Slot, raw: str) -> bool:
        """Asked for every slot, a small model hands over the whole sentence, or any stray words."""
        if len(raw.split()) > 3 and occurrences(self.message, raw):
            return False
        return self.foreign or not raw.islower() or bool(keywords(raw, self.context))

    def _bear_out_by_reading(self, slot: Slot, value: Any, quote: str) -> list[Any]:
        if self.foreign and any(map(str.isalpha, quote)):
            if slot.kind in _NUMBERS and _differs(value, quote):
                raise Dropped("its quote has another number")
            return []
        asked = slot.name == self.context.asked
        if slot.kind == "boolean" and not asked and not self._is_about(slot, self.message):
            raise Dropped("the message is not about it")
        seen: list[Any] = []
        for words in dict.fromkeys([quote, *_BETWEEN_VALUES.split(quote)]):
            values, doubt = self._mentions(slot, words)
            if value in values or (
                isinstance(slot, MultiChoice) and any(value[0] in each for each in values)
            ):
                return []
            if value in doubt:
                return [] if self._settled_nearby(slot, value, quote) else doubt
            seen += values + doubt
        if slot.kind in _PICKS:
            return self._paraphrased(slot, value, quote, contradicted=bool(seen))
        if re.search(rf"\b(?:{_DERIVABLE[slot.kind]})\b", fold(quote)) and self._worth_asking(slot):
            return [value]
        raise Dropped("its quote says otherwise" if seen else "its quote holds no such value")

    def _settled_nearby(self, slot: Slot, value: Any, quote: str) -> bool:
        """Whether the rest of the message decides an ambiguous quote: "7" in "7 in the evening"."""
        return isinstance(value, dt.time) and value in self._mentions(slot, self.message)[0]

    def _paraphrased(self, slot: Slot, value: Any, quote: str, contradicted: bool) -> list[Any]:
        """A choice in other words ("the cheap one") is the model's to make, if the words are an answer."""
        if contradicted:
            raise Dropped("its quote says otherwise")
        evasive = self.reading.question or self.reading.acts.keys() & {Act.UNSURE, Act.HELP, Act.OPTIONS}
        if not evasive and (slot.name == self.context.asked or self._is_about(slot, quote)):
            return []
        if not evasive and isinstance(slot, Choice) and self._worth_asking(slot):
            return [value]
        raise Dropped("its quote names no option")

    def _is_about(self, slot: Slot, words: str) -> bool:
        topic = keywords(f"{slot.label} {slot.description}", self.context)
        return bool(topic & keywords(words, self.context))

    def _worth_asking(self, slot: Slot) -> bool:
        """A guess is put to the visitor only where it takes the place of a question that was due anyway."""
        due = slot.required and slot.name.partition(".")[0] not in self.context.values
        return due or slot.name == self.context.asked or self._is_about(slot, self.message)


def _said_apart(quotes: list[str]) -> bool:
    return not any(
        fold(one) in fold(other) for i, one in enumerate(quotes) for other in quotes[:i] + quotes[i + 1 :]
    )
