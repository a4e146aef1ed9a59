"""Slots whose values are strings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from babel.core import get_global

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
        if self.example or self.matches(example_for(pattern) or "\0"):
            return Invalid(
                "It should look like this: {example}.", example=self.example or example_for(pattern)
            )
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


class _Personal(String):
    """Asked for as "your ...", unless its label says that it is something more particular."""

    personal_questions: Mapping[str, str]  # by everyday label

    def default_question(self, words: Words) -> str:
        question = self.personal_questions.get(words.everyday(self.label) or "")
        if question:
            return words(question)
        return ask_who(self.label, words) if self.kind == "name" else super().default_question(words)


def _capitalised(name: str) -> str:
    name = re.sub(r"(?<=\bMc)\w", lambda letter: letter[0].upper(), name.title())
    return _PARTICLES.sub(lambda word: word[0].lower(), name)


class Name(_Personal):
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
        # The value stays as it was typed, but nobody is addressed in lower case.
        name = _capitalised(value) if value.islower() else value
        return words("Thanks, {name}.", name=name.rstrip("."))


class Email(_Personal):
    """An email address, in lower case. It takes the options of `String`."""

    kind = "email"
    hints = {"autocomplete": "email", "inputmode": "email"}
    json_type = {"type": "string", "format": "email"}
    example = N_("name@example.com")
    max_length = 254
    free_form, self_evident = False, True
    personal_questions = {"Email": N_("What is your email address?")}

    def normalize(self, text: str, context: Context) -> str:
        return _email_address(text.removeprefix("mailto:").strip("<>.,;"))


@lru_cache(maxsize=512)  # a stored value is parsed again on every turn
def _email_address(text: str) -> str:
    from email_validator import EmailNotValidError, validate_email

    try:
        # test_environment: no DNS look-up, and `.test` addresses are accepted.
        return validate_email(text, test_environment=True).normalized.lower()
    except EmailNotValidError:
        raise Invalid("That doesn't look like an email address.") from None


class Phone(_Personal):
    """A phone number. It is in E.164 form if a `+`, `region` or the visitor's locale gives its country.

    Otherwise the digits are kept as they are, since a guessed country would be a wrong number.

    Args:
        region: The two-letter code of the country to assume, such as `"GB"`.
        **options: The options of `String`.
    """

    kind = "phone"
    hints = {"autocomplete": "tel", "inputmode": "tel"}
    example = N_("+1 202 555 0143")
    max_length = 40
    free_form, self_evident = False, True
    personal_questions = {
        "Phone": N_("What is your phone number?"),
        "Mobile": N_("What is your mobile number?"),
    }

    def __init__(self, *, region: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.region = region and region.upper()
        if self.region:
            import phonenumbers

            if self.region not in phonenumbers.SUPPORTED_REGIONS:
                raise SetupError(f"region={region!r} is unknown. Use a country code such as 'US' or 'GB'.")

    def normalize(self, text: str, context: Context) -> str:
        text, territory = unicodedata.normalize("NFKC", text), context.locale and context.locale.territory
        if self.region and territory and _is_only_valid_in(territory, self.region, text):
            raise Invalid("Please start with the country code, such as +1 or +44.")
        number = _phone_number(text, self.region, territory)
        # Browsers all over the world say en-US, so the visitor's clock has to agree.
        clock = territory and get_global("zone_territories").get(getattr(context.now.tzinfo, "key", ""))
        local = _phone_number(text, self.region, clock) if clock and clock != "001" else number
        if local != number and local.startswith("+") and number.startswith("+"):
            raise Invalid("Please start with the country code, such as +1 or +44.")
        return local if local.startswith("+") else number

    def format(self, value: str, words: Words) -> str:
        return _spaced(value) if value.startswith("+") else value

    def spellings(self, raw: Any) -> list[str]:
        """Its last digits too, as it may be written with or without its country, area or trunk zero."""
        digits = re.sub(r"\D", "", str(raw).partition(" x")[0])
        return [zero + digits[-size:] for size in range(7, len(digits) + 1) for zero in ("", "0", "00")]


@lru_cache(maxsize=512)
def _spaced(number: str) -> str:
    import phonenumbers

    return phonenumbers.format_number(
        phonenumbers.parse(number), phonenumbers.PhoneNumberFormat.INTERNATIONAL
    )


def _is_only_valid_in(territory: str, region: str, text: str) -> bool:
    """Whether it is a number of the visitor's own country, and none of the one that the form assumes."""
    if territory == region or "+" in text:
        return False
    theirs, ours = (_phone_number(text, None, each).startswith("+") for each in (territory, region))
    return theirs and not ours


@lru_cache(maxsize=512)
def _phone_number(text: str, region: str | None, territory: str | None) -> str:
    import phonenumbers

    refusal = Invalid("That doesn't look like a phone number.")
    if not re.fullmatch(r"(\(?\+?[\d\s().\-–/]+)(?:(?:x|ext\.?)\s*\d{1,6})?", text, re.IGNORECASE):
        raise refusal
    country_given = bool(region) or "+" in text
    try:
        number = phonenumbers.parse(text, region or territory)
        whole = (
            phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
        )
        if whole if country_given else phonenumbers.is_valid_number(number):
            e164 = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
            return f"{e164} x{number.extension}" if number.extension else e164
    except phonenumbers.NumberParseException:
        pass
    digits, *extension = map(phonenumbers.normalize_digits_only, text.lower().split("x"))
    if country_given or not 7 <= len(digits) <= 15:
        raise refusal
    return " x".join([digits, *extension])


class Url(String):
    """An http or https address. It takes the options of `String`.

    `example.com` is taken to mean `https://example.com`.
    """

    kind = "url"
    hints = {"autocomplete": "url", "inputmode": "url"}
    json_type = {"type": "string", "format": "uri"}
    example = "https://example.com"
    max_length = 2000
    free_form, self_evident = False, True

    def normalize(self, text: str, context: Context) -> str:
        refusal = Invalid("That doesn't look like a web address.")
        try:
            url = urlsplit(text if "://" in text else f"https://{text}")
        except ValueError:
            raise refusal from None
        host = re.fullmatch(r"([\w-]+\.)+[\w-]{2,}(:\d{1,5})?", url.netloc)
        if url.scheme not in ("http", "https") or not host or len(text.split()) > 1:
            raise refusal
        return url._replace(netloc=url.netloc.lower()).geturl()
