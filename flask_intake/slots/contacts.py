"""Email addresses, phone numbers and web addresses."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from babel.core import get_global

from ..context import Context
from ..errors import Invalid, SetupError
from ..wording import N_, Words
from .strings import Personal, String


class Email(Personal):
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


class Phone(Personal):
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
            if self.example is Phone.example and (local := phonenumbers.example_number(self.region)):
                self.example = phonenumbers.format_number(local, phonenumbers.PhoneNumberFormat.INTERNATIONAL)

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
        if country_given:
            length = phonenumbers.is_possible_number_with_reason(number)
            acceptable = length == phonenumbers.ValidationResult.IS_POSSIBLE
        else:  # the visitor's country is only a guess, so the number has to be one that is in use there
            acceptable = phonenumbers.is_valid_number(number)
        if acceptable:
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
