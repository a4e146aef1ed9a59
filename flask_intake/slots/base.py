"""What every slot has in common."""

from __future__ import annotations

import copy
import datetime as dt
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Self

from ..context import Context, is_dynamic, parameters
from ..errors import Invalid, SetupError, suggest
from ..text import MASK, leaves
from ..wording import Words, as_text, words_for
from ..wording.grammar import Shape
from ..wording.questions import ask_what
from .paths import Path


@lru_cache(maxsize=1024)
def humanize(name: str) -> str:
    """`event_date` and `eventDate` both give "Event date"."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+", " ", name).strip().capitalize()


def start_up_context() -> Context:
    """A context in which to check a declaration's own values, before there is a visitor."""
    return Context(dt.datetime.now(dt.UTC))


# What other form libraries call the options.
_KNOWN_ELSEWHERE = {
    **dict.fromkeys(("optional", "nullable", "blank"), "required"),
    **dict.fromkeys(("title", "verbose_name"), "label"),
    "prompt": "question",
    "placeholder": "example",
    "initial": "default",
    "options": "choices",
    "regex": "pattern",
}


def _no_such_option(kind: type[Slot], name: str) -> SetupError:
    taken = (inspect.signature(vars(base)["__init__"]) for base in kind.__mro__ if "__init__" in vars(base))
    named = (each for signature in taken for each in list(signature.parameters.values())[1:])
    options = sorted(
        {each.name for each in named if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD)}
    )
    hint = suggest(_KNOWN_ELSEWHERE.get(name, name), options)
    return SetupError(f"slots.{kind.__name__} has no option {name!r}. {hint}")


class Slot:
    """One answer in a form. Every type of slot takes these options.

    Args:
        required: Whether the form needs an answer before it can be submitted.
        label: What it is called on the summary. It is made from the slot's name unless you give it.
        description: A longer account of what is wanted. It may have links.
        question: How it is asked for. It is made from the label unless you give it, and may have links.
        help: The reply to "why do you ask?".
        default: The value to use, and to show on the summary, when there is no answer. It may be a function.
        ask: Whether to ask once, with a Skip button, for a slot that is optional or has a default.
        when: A function of `(values)` or `(values, context)`. While it is false, the slot is not asked for,
            shown or submitted.
        sensitive: Whether the value is a secret, which is masked everywhere and kept from models.
        example: An answer to show when one is refused.
        section: The heading under which it is asked for and shown.
        **unknown: Any other option raises `SetupError`.
    """

    kind = "string"  # how the reader looks for its values
    control = "text"  # how the widget offers to enter one
    hints: Mapping[str, str] = {}  # attributes for that control
    json_type: Mapping[str, Any] = {"type": "string"}
    example: str | None = None  # shown when an answer is refused
    long = False  # prose, which is kept as written and is too long to say back
    free_form = True  # takes the visitor's own words, so anything may turn up in it
    self_evident = False  # its values are clear with no label, as a date is
    localized = False  # text is read in the visitor's locale, even if it would parse as it is
    takes_empty = False  # an empty list is an answer
    visitor_only = False  # no prefill, model or member of staff can answer it

    def __init__(
        self,
        *,
        required: bool = True,
        label: str | None = None,
        description: str | None = None,
        question: str | None = None,
        help: str | None = None,
        default: Any = None,
        ask: bool = False,
        when: Callable[..., Any] | None = None,
        sensitive: bool = False,
        example: str | None = None,
        section: str | None = None,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise _no_such_option(type(self), next(iter(unknown)))
        if when is not None and not (callable(when) and len(parameters(when)) <= 2):
            raise SetupError(
                '`when` must be a function, such as when=lambda values: values["plan"] == "Pro".'
            )
        self.name, self.path = "", Path()
        self.required = required
        self.label: str = as_text(label) or ""
        self.description: str = as_text(description) or ""
        self.question: str | None = as_text(question)
        self.help: str | None = as_text(help)
        self.default = default
        self.ask = ask
        self.when = when
        self.sensitive = sensitive
        self.section: str | None = as_text(section)
        self.example = as_text(example) or self.example

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def named(self, name: str, inside: Path | None = None) -> Self:
        """A copy for one intake, so that a slot object can be shared."""
        slot = copy.copy(self)
        slot.path = (inside or Path()) / name
        slot.name = slot.path.key
        slot.label = self.label or humanize(name)
        return slot

    @property
    def dynamic(self) -> bool:
        """Whether its choices or bounds are computed for each turn."""
        return False

    def resolved(self, context: Context) -> Self:
        """A dynamic slot as it stands in this turn."""
        return self

    def parse(self, raw: Any, context: Context) -> Any:
        """Return the Python value for an answer, or raise `Invalid`. A new type overrides this.

        Args:
            raw: The answer, in its Python or JSON form.
            context: The `Context` of this turn.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a parse(self, raw, context) method.")

    def find(self, text: str, context: Context) -> Iterable[tuple[int, int]]:
        """Return where values of this type stand in a text, as (start, end) pairs, to offer to `parse`.

        Args:
            text: The visitor's message.
            context: The `Context` of this turn.
        """
        return ()

    def check(self, value: Any, context: Context) -> None:
        """Raise `Invalid` if a value is outside this slot's limits.

        Args:
            value: What `parse` returned.
            context: The `Context` of this turn.
        """

    def clean(self, raw: Any, context: Context) -> Any:
        value = self.parse(raw, context)
        self.check(value, context)
        return value

    def dump(self, value: Any) -> Any:
        """Return a value's JSON form, which `parse` must accept.

        Args:
            value: What `parse` returned.
        """
        return value

    def format(self, value: Any, words: Words) -> str:
        """Return a value as text for people.

        Args:
            value: What `parse` returned.
            words: Translates text into the language of the replies.
        """
        return str(value)

    def entry(self, value: Any, context: Context) -> Any:
        """The value as a control holds it for editing. Sent back untouched, it means the same."""
        return self.dump(value)

    def show(self, value: Any, words: Words) -> str:
        return MASK if self.sensitive else self.format(value, words)

    def walk(self, raw: Any, path: Path) -> Iterator[tuple[Path, Slot, Any]]:
        """Each single value inside a JSON form, with where it stands and the slot that it belongs to."""
        yield path, self, raw

    def spellings(self, raw: Any) -> list[str]:
        """Return the ways in which a sensitive value may be written, so that each of them is masked.

        Case, spaces and punctuation are allowed for already.

        Args:
            raw: The value's JSON form.
        """
        return list(leaves(raw))

    def could_be(self, text: str, context: Context) -> bool:
        """Whether a few characters from a message have the shape of this slot's values."""
        try:
            self.clean(text, context)
        except Invalid:
            return False
        return True

    def lookalikes(self, text: str, context: Context) -> list[str]:
        """Return the parts of a text that may be values of a sensitive slot, if they don't look like codes.

        Args:
            text: The visitor's message.
            context: The `Context` of this turn.
        """
        return []

    @property
    def meaning(self) -> str | None:
        """What a JSON form leaves unsaid, such as its currency. A summary is out of date if that changes."""
        return None

    @property
    def has_computed_labels(self) -> bool:
        """Whether a value must be kept as it was shown, since nothing stored could tell that later."""
        return self.dynamic

    def control_details(self, context: Context) -> dict[str, Any]:
        """Return what the widget's control needs beside its label, such as options or limits.

        Args:
            context: The `Context` of this turn.
        """
        return {}

    def option_labels(self, words: Words) -> list[str]:
        """What there is to choose from, if it is a list of choices."""
        return []

    def texts(self) -> list[str | None]:
        """Its own wording, which a catalogue must have before a conversation is held in another language."""
        return [self.label, self.question, self.description, self.help, self.section]

    def advice(self, context: Context) -> str:
        """Return a sentence on what an answer looks like, or an empty string.

        Args:
            context: The `Context` of this turn.
        """
        words = context.words
        return words("For example: {example}.", example=words(self.example)) if self.example else ""

    def objection(self, message: str, context: Context) -> Invalid | None:
        """What is wrong with a message that was not understood as an answer, if this slot can tell."""
        try:
            self.clean(message, context)
        except Invalid as error:
            return error
        return None

    def acknowledgement(self, value: Any, words: Words) -> str | None:
        """A sentence to say on taking a value, if it is not to be listed with the others."""
        return None

    def own_question(self, words: Words) -> str:
        """Return the question that asks for this slot.

        Args:
            words: Translates text into the language of the replies.
        """
        if self.question:
            return words(self.question)
        # Only a translator knows a label's gender, so a catalogue may give the whole question.
        if not words.english and (english := self.default_question(words_for())) in words.from_app:
            return words(english)
        return self.default_question(words)

    def check_question(self, new: str, old: str | None, words: Words) -> str:
        """Return the question that asks whether a likely value is right.

        Args:
            new: The value, as text.
            old: The answer that it would replace, if there is one.
            words: Translates text into the language of the replies.
        """
        label = words.bare(self.label)
        if self.long or words.shape(self.label) != Shape.SINGULAR:
            if old:
                return words("{label}: change it from {old} to {new}?", label=label, old=old, new=new)
            return words("{label}: {value}. Is that right?", label=label, value=new.rstrip("."))
        label = words.inline(label)
        if old:
            return words("Change the {label} from {old} to {new}?", label=label, old=old, new=new)
        if f"your {self.label}".lower() in self.own_question(words_for()).lower():
            return words("Is your {label} {value}?", label=label, value=new)
        return words("Is the {label} {value}?", label=label, value=new)

    def phrase(self, value: Any, text: str, words: Words) -> str:
        """A value's `text` with its label, as one of several that are said back."""
        return words("{value} ({label})", label=words.inline(words.bare(self.label)), value=text)

    def default_question(self, words: Words) -> str:
        return ask_what(self.label, words)

    def short_question(self, words: Words) -> str:
        """The default question, for a reply that has just listed the options."""
        return self.default_question(words)

    def constraints(self) -> dict[str, Any]:
        """This slot's limits as JSON Schema keywords; None stands for no limit."""
        return {}

    def schema(self) -> dict[str, Any]:
        schema = {**self.json_type, "title": self.label or None, "description": self.description or None}
        schema["x-section"] = self.section
        if self.sensitive:
            schema["writeOnly"] = True
        elif self.default is not None and not (is_dynamic(self.default) or self.dynamic):
            schema["default"] = self.dump(self.parse(self.default, start_up_context()))
        return {key: value for key, value in (schema | self.constraints()).items() if value is not None}
