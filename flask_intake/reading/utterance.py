"""One message, with the form that it was said to."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..errors import Invalid
from ..memo import cached_property
from ..text import fold
from .acts.questions import Asking, Question, find_questions
from .candidates import Candidate, find_candidates
from .candidates.codes import find_codes
from .candidates.measures import in_unit
from .candidates.option_names import OptionNames, option_names
from .candidates.options import find_options
from .candidates.years import in_years
from .detection import language_for
from .fields import CONTACTS, NUMERIC, Cue, Field, content_words, cue_for, fields_called
from .message import Message
from .ranges import ends_of_range, take_sides_by_order
from .result import Act, Awaiting, Situation

MOST = 120  # candidates for one slot; the rest of a longer message is left for the form to ask about
KINDS = {
    **dict.fromkeys(NUMERIC, ("number", "party")),
    **{kind: (kind,) for kind in (*CONTACTS, "date")},
    "time": ("time", "moment"),
    "datetime": ("date", "time", "moment"),
}


class Utterance:
    def __init__(self, text: str, situation: Situation) -> None:
        self.situation, self.context, self.awaiting = situation, situation.context, situation.awaiting
        self.language = language_for(text, self.context)
        self.message = Message(text, self.language)
        self.fields = [Field(*each, self.context, self.language) for each in situation.slots.items()]
        take_sides_by_order(self.fields)
        self.at_summary = self.awaiting in (Awaiting.SUMMARY, Awaiting.CHANGE)
        asks = not self.at_summary and self.awaiting != Awaiting.CANCEL
        self.asked = next((f for f in self.fields if asks and f.name == self.context.asked), None)
        self._for_field: dict[Field, list[Candidate]] = {}
        self.answers = dict(situation.values)  # with those that this message has given so far
        self.used: set[int] = set()  # tokens that a label or a command has accounted for
        self.check_answer: Act | None = None  # the yes or no to a check, if the message opens with one

    @cached_property
    def candidates(self) -> list[Candidate]:
        # A browser's way to write 03/04 and 1.200 says nothing of someone who writes another language.
        locale = self.context.locale
        own = self.language.code in ("en", locale and locale.language)
        return find_candidates(self.message, self.context if own else replace(self.context, locale=None))

    def candidates_for(self, field: Field) -> list[Candidate]:
        """Those of its type, in order. Stretches of words are too many to list here."""
        if field not in self._for_field:
            if field.options:
                found = find_options(self.message, self.option_names(field), self.candidates)
                telling = [each for each in found if not self.only_names_slot(field, each)]
                found = telling if any(not each.loose for each in telling) else found
            else:
                found = list(find_codes(self.message, field.item, self.context))
                found = found or [each for each in self.candidates if each.kind in KINDS.get(field.kind, ())]
            if unit := getattr(field.item, "unit", None):
                found = in_unit(self.message, found, unit, self.context, field is self.asked)
            elif field.about("year") and (field is self.asked or self.cues[field]):
                found = in_years(self.message, found, self.candidates, field.item, self.context.now.date())
            self._for_field[field] = sorted(found, key=lambda each: each.span.start)[:MOST]
        found = self._for_field[field]
        return [each for each in found if self.used.isdisjoint(each.span)] if self.used else found

    def only_names_slot(self, field: Field, option: Candidate) -> bool:
        """As the "bike" of "road bike" does for a bike's type, though it is also a word of "e-bike"."""
        return option.form.startswith("word") and self.cues[field].get(option.span.start) is Cue.LABEL

    def option_names(self, field: Field) -> OptionNames:
        return option_names(self.language, self.context.words, field.options)

    @cached_property
    def questions(self) -> list[Question]:
        return find_questions(self.message)

    @cached_property
    def asking(self) -> dict[int, Asking]:
        """For each token that is in a question, the kind of question."""
        return {at: question.asking for question in self.questions for at in question.span}

    def only_asks_about(self, at: int) -> bool:
        facts = (each.span for each in self.questions if each.asking is Asking.FACT)
        return any(at in span[1:] and self.message.keys[span[-1]] == "?" for span in facts)

    @cached_property
    def cues(self) -> dict[Field, dict[int, Cue]]:
        """For each slot, the tokens that point at it."""
        message = self.message
        cues: dict[Field, dict[int, Cue]] = {field: {} for field in self.fields}
        for at, (key, stem) in enumerate(zip(message.keys, message.stems, strict=True)):
            if not stem:
                continue
            telling = message.kind(at) == "word" and not message.is_glue(at)
            for field in self.fields:
                cue = cue_for(field.profile, key, stem) if telling else field.profile.cues.get(stem)
                if cue:
                    cues[field][at] = cue
        return cues

    @cached_property
    def purpose(self) -> dict[str, str]:
        """The words in which the form describes itself, by stem."""
        return content_words(self.language, self.situation.purpose)

    @cached_property
    def corrects(self) -> bool:
        return self.message.has("correction")

    def of_kind(self, *kinds: str) -> list[Field]:
        return [field for field in self.fields if field.kind in kinds]

    @cached_property
    def ranges(self) -> dict[str, tuple[Field | None, Field | None]]:
        """For each kind of slot that can be an end of a range, the start and the end."""
        return {kind: ends_of_range(self.of_kind(kind)) for kind in {f.kind for f in self.fields if f.side}}

    @property
    def name_parts(self) -> tuple[Field, Field] | None:
        """The slots for a first and a last name. Beside "Apellidos", a plain "Nombre" is the first."""
        by_topic = {field.topic: field for field in reversed(self.fields)}
        first, last = (by_topic.get(part) or by_topic.get("self") for part in ("forename", "surname"))
        return (first, last) if first and last and first is not last else None

    def called(self, span: range) -> list[Field]:
        """The fields that these words name best. More than one means that they don't say which."""
        words = tuple(self.message.stems[at] for at in span if self.message.kind(at) != "mark")
        return fields_called(tuple(filter(None, words)), self.fields, self.language.label_filler)

    def names(self, field: Field) -> bool:
        """Whether the message has a word of its label."""
        return Cue.LABEL in self.cues[field].values()

    def current(self, field: Field) -> Any:
        return self.situation.values.get(field.name)

    def items(self, field: Field) -> list[Any]:
        """Those of a list: its answer, or else the ones that are being checked."""
        return self.situation.values.get(field.name, self.situation.checking.get(field.name)) or []

    def is_open(self, field: Field) -> bool:
        return field.name not in self.situation.values

    def is_recent(self, field: Field) -> bool:
        return field.name in self.situation.recent

    def same(self, field: Field, value: Any, held: Any) -> bool:
        """Whether a value only says again what is held."""
        if held is None:
            return False
        try:
            value = field.slot.parse(value, self.context)
        except Invalid:
            return False
        texts = isinstance(value, str) and isinstance(held, str)
        return fold(value) == fold(held) if texts else bool(value == held)

    @cached_property
    def part_of_day(self) -> str | None:
        """The one that the message speaks of, if it does: "dinner", "tonight"."""
        found = self.message.find("about_day_part")
        parts = {self.language.look_up("parts_of_day", match["part"]) for match, _ in found}
        return parts.pop() if len(parts) == 1 else None
