"""The words that a thread is found by.

They have a column of their own because databases cannot search the JSON: it escapes what isn't ASCII,
mixes keys with values, and holds the sensitive ones too.
"""

from __future__ import annotations

import re
from contextlib import suppress

from ..dialogue import Masker, State, contacts
from ..intake import Spec
from ..text import clean, fold, leaves

_LONGEST = 16_000  # characters; MariaDB's TEXT holds 65,535 bytes
_PHONE = re.compile(r"\d[\d ()./-]{5,24}\d")
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d+")  # a stored date or number
# Letters whose marks Unicode doesn't take for accents, and punctuation that keyboards differ on.
_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h"}
    | dict.fromkeys("'‘’ʼʻ`", "")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‒–—−", "-")
)
_BETWEEN_WORDS = re.compile(r"[\s,;]+|(?<=[^\W\d])-(?=[^\W\d])|\.(?=\s|$)")


def _plain(text: str) -> str:
    # An acute accent, typed for an apostrophe, would fold to a space.
    return fold(text.replace("´", "'")).translate(_PLAIN)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def search_text(state: State, spec: Spec | None = None) -> str:
    """Each distinct word of the unmasked answers and contact details. Short ones go first, to fit."""
    masker, states = Masker(spec, state), (state, state.confirmed()) if state.failure else (state,)
    answers = (
        item for each in states for item in (*masker.values(each.values).items(), *each.labels.items())
    )
    shown = [value for name, value in answers if not masker.hides(name)]
    text = "\n".join(sorted(leaves([shown, contacts.left(state)]), key=len))
    # A phone number inside a text, or in a plain String, has whatever spacing it was typed with.
    numbers = [_digits(found) for found in _PHONE.findall(text) if not _ISO.fullmatch(found)]
    words = [*_plain(text).split(), *numbers]
    return " ".join(dict.fromkeys(words))[:_LONGEST]


def spellings(query: str) -> list[list[str]]:
    """Ways to write a query. A thread matches if its text has every word of any one of them."""
    typed, text = fold(clean(query)), _plain(clean(query))
    # Stored format 1 kept each apostrophe as it was typed.
    found = [re.sub("['’]", apostrophe, typed).split() for apostrophe in "'’"]
    if words := list(filter(None, _BETWEEN_WORDS.split(text))):
        found.append(words)
    if _PHONE.fullmatch(text.removeprefix("tel:").lstrip("(+ ")):
        found += [[number] for number in _numbers(text) if len(number) > 6]
    return [list(words) for words in dict.fromkeys(map(tuple, found))]


def _numbers(phone: str) -> list[str]:
    """With no trunk zero, and also with no country's code, as a stored number may have either."""
    import phonenumbers

    numbers = [_digits(phone).lstrip("0")]
    with suppress(phonenumbers.NumberParseException):
        abroad = phonenumbers.parse("+" + re.sub(r"^\D*(?:00|011)?", "", phone))
        dialled = phone.startswith(("00", "011", "1")) and phonenumbers.is_valid_number(abroad)
        if "+" in phone or dialled:
            numbers.append(str(abroad.national_number))
    return numbers
