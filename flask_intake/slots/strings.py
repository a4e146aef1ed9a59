"""Slots that take the visitor's own words."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from ..context import Context
from ..errors import Invalid, SetupError
from ..patterns import TIME_TO_TRY, Pattern
from ..text import MAX_MESSAGE, clean
from ..wording import N_, Words
from ..wording.questions import ask_who
from .base import Slot

_PARTICLES = re.compile(r"(?<= )(D[aeiou]s?|De[lnr]|L[ae]s?|Los|V[ao]n|Bin|Y|Und|And)(?= )")


class String(Slot):
    """One line of text.

    Args:
        min_length: The fewest characters.
        max_length: The most characters, which is 500 unless you give it.
        pattern: A regular expression that must match the whole value, within 0.1 seconds.
        **options: The options of `Slot`.
    """

    max_length = 500

    def __init__(
        self,
        *,
        min_length: int = 1,
        max_length: int | None = None,
        pattern: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.min_length = min_length
        self.max_length = self.max_length if max_length is None else max_length
        if min_length > self.max_length:
            raise SetupError(f"min_length ({min_length}) is above max_length ({self.max_length}). Raise it.")
        self.pattern = Pattern(pattern) if pattern else None

    def parse(self, raw: Any, context: Context) -> str:
        if isinstance(raw, bool) or not isinstance(raw, str | int | UUID):
            raise Invalid("That needs to be text.")
        text = clean(str(raw))
        if not text:
            raise Invalid("That can't be empty.")
        if len(text) > self.max_length:
            raise Invalid("That's too long. The limit is {max} characters.", max=self.max_length)
        return self.normalize(text, context)

    def normalize(self, text: str, context: Context) -> str:
        return " ".join(text.split())

    def matches(self, text: str) -> bool:
        """Whether all of a text fits `pattern`, if there is one. It gives up sooner than `check` does."""
        return not self.pattern or bool(self.pattern.fullmatch(text, TIME_TO_TRY))

    def could_be(self, text: str, context: Context) -> bool:
        return self.matches(text) and super().could_be(text, context)

    def check(self, value: str, context: Context) -> None:
        if len(value) < self.min_length:
            raise Invalid("That's too short. It needs at least {min} characters.", min=self.min_length)
        if self.pattern and not self.pattern.fullmatch(value):
            raise self._wrong_format(self.pattern.pattern)

    def _wrong_format(self, pattern: str) -> Invalid:
        from .pattern_examples import example_for

        digits = re.fullmatch(r"\^?(?:\\d|\[0-9\])\{(\d+)\}\$?", pattern)
        if digits and int(digits[1]) > 1 and not self.example:  # an example of a PIN would be copied
            return Invalid("It needs to be {count} digits.", count=int(digits[1]))
        example = self.example or example_for(pattern)
        if self.example or (example and self.matches(example)):
            return Invalid("It should look like this: {example}.", example=example)
        return Invalid("That isn't in the format I need.")

    def constraints(self) -> dict[str, Any]:
        pattern = self.pattern and f"^(?:{self.pattern.pattern})$"
        return {"minLength": self.min_length, "maxLength": self.max_length, "pattern": pattern}


class Text(String):
    """Long text of up to 10,000 characters, kept as it was written. It takes the options of `String`."""

    kind = "text"
    control = "textarea"
    max_length = MAX_MESSAGE
    long = True

    def could_be(self, text: str, context: Context) -> bool:
        return False  # prose has no shape

    def normalize(self, text: str, context: Context) -> str:
        return text


class Personal(String):
    """Asked for as "your ...", unless its label says that it is something more particular."""

    personal_questions: Mapping[str, str]  # by everyday label

    def default_question(self, words: Words) -> str:
        question = self.personal_questions.get(words.everyday(self.label) or "")
        if question:
            return words(question)
        return ask_who(self.label, words) if self.kind == "name" else super().default_question(words)


def as_addressed(name: str) -> str:
    """The value stays as it was typed, but nobody is addressed in lower case."""
    if not name.islower():
        return name
    name = re.sub(r"(?<=\bMc)\w", lambda letter: letter[0].upper(), name.title())
    return _PARTICLES.sub(lambda word: word[0].lower(), name)


class Name(Personal):
    """A person's name, kept as it was typed. It takes the options of `String`."""

    kind = "name"
    hints = {"autocomplete": "name", "autocapitalize": "words"}
    max_length = 200
    personal_questions = {
        "Name": N_("What is your name?"),
        "Full name": N_("What is your name?"),
        "First name": N_("What is your first name?"),
        "Last name": N_("What is your last name?"),
    }

    def check(self, value: str, context: Context) -> None:
        if not any(map(str.isalpha, value)):
            raise Invalid("That doesn't look like a name.")
        super().check(value, context)

    def acknowledgement(self, value: str, words: Words) -> str | None:
        if words.everyday(self.label) not in ("Name", "Full name") or len(self.path) > 1:
            return None
        return words("Thanks, {name}.", name=as_addressed(value).rstrip("."))
