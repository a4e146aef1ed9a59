"""What a field's name says about its type. A wrong guess refuses good answers, so few are made."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from babel.numbers import get_territory_currencies

from ..slots import Cents, Email, Integer, Money, Name, Number, Phone, String, Text
from ..slots.base import humanize

_PERSON = "applicant|attendee|client|contact|customer|employee|guest|member|passenger|patient|person|student"
_NAME = re.compile(
    rf"(\w+ )*(sur|(first|last|middle|given|family) ?)name|(full|your|{_PERSON})( full)? ?name"
)
_ABOUT_A_PERSON = re.compile(rf"\b({_PERSON}|user|lead|booking|reservation|signup|enquiry|inquiry)s?\b")
_EMAIL = re.compile(r"(\w+ )*e ?mail( address)?")
_PHONE = re.compile(r"(\w+ )*((tele)?phone( number)?|mobile number)|mobile")
_LONG = re.compile(r"(\w+ )*(description|message|notes|comments?|details)")
_PRICE = r"(price|cost|fee|budget|salary|deposit|donation)"
_CENTS = r"(cents|pence|pennies|minor (currency )?units?|(the )?smallest (currency unit|unit of currency))"
_IN_CENTS = re.compile(rf"[\s,]*(\(\s*(in )?(\w+ )?{_CENTS}\s*\)|\bin (\w+ )?{_CENTS}\b)", re.IGNORECASE)
_NOT_CENTS = re.compile(rf"\b(and|not|no|never|without|than|instead of)( in)? {_CENTS}", re.IGNORECASE)
_CENTS_SUFFIX = re.compile(rf"( in)? ({_CENTS}|minor)$", re.IGNORECASE)
# A "price per kg" is no weight.
_UNIT_SUFFIX = re.compile(
    rf"(?!.*\b(per|rate|{_PRICE})\b)(?P<what>.+?)( in)? (?P<unit>kg|lbs?|grams|mm|cm|km|inches|sqft|sqm|mph)"
)
_CURRENCY_WORDS = {"€": "EUR", r"\beuros?\b": "EUR", "£": "GBP", r"\b(pence|sterling)\b": "GBP"}
# Not every ISO code: many are words too, such as ALL, TOP and CUP.
_TERRITORIES = "US DE GB CA AU NZ CH JP CN IN SE NO DK PL CZ BR MX ZA SG HK KR AE".split()  # noqa: SIM905


def _plain(name: str) -> str:
    return humanize(name).lower()


def text_type(name: str, owner: str = "", siblings: Iterable[str] = ()) -> type[String]:
    """`owner` names the thing that has the field: a lead's `name` is a person's, and a toy's is not."""
    plain = _plain(name)
    if plain == "name" and _ABOUT_A_PERSON.search(_plain(owner)):
        return Name if any(text_type(other) in (Email, Phone) for other in siblings) else String
    kinds = {_NAME: Name, _EMAIL: Email, _PHONE: Phone, _LONG: Text}
    return next((kind for pattern, kind in kinds.items() if pattern.fullmatch(plain)), String)


def is_secret(name: str) -> bool:
    return bool(re.search(r"\b(password|passcode|passphrase|secret|ssn)$", _plain(name)))


def is_consent(wording: str) -> bool:
    """Whether a box that must be ticked has the words of an agreement beside it."""
    return bool(re.match(r"(yes, )?(i|we) (\w+ ){0,4}(agree|accept|consent|authori[sz]e)\b", wording, re.I))


def is_price(name: str) -> bool:
    plain = _plain(name)
    return bool(re.search(rf"\b{_PRICE}( per \w+)?$", plain) or (" " in plain and currency_in(plain, "")))


def is_in_cents(name: str, about: str = "") -> bool:
    plain = _plain(name)
    if re.search(rf"\b{_CENTS}\b|\b({_PRICE}|amount|total) minor$", plain):
        return True
    return bool(re.search(rf"\b{_CENTS}\b", _NOT_CENTS.sub("", about), re.IGNORECASE))


def _without_cents(label: str) -> str:
    """People answer in dollars, so their question must not speak of cents."""
    return _CENTS_SUFFIX.sub("", _IN_CENTS.sub("", label)).strip()


def currency_in(text: str, default: str = "USD") -> str:
    plain = f"{text} {_plain(text)}".lower()
    codes = (get_territory_currencies(territory)[0] for territory in _TERRITORIES)
    signs = {rf"\b{code.lower()}\b": code for code in codes} | _CURRENCY_WORDS
    return next((code for sign, code in signs.items() if re.search(sign, plain)), default)


def number_slot(
    name: str, about: str, whole: bool, options: dict[str, Any], currency: str = "", price: bool = True
) -> Number:
    """`about` is the field's title and description. `price` is false where Money would not do."""
    if "unit" not in options and (suffix := _UNIT_SUFFIX.fullmatch(_plain(name))):
        label = options.get("label") or humanize(suffix["what"])
        options = options | {"unit": suffix["unit"], "label": label}
    if "unit" in options:
        return (Integer if whole else Number)(**options)
    currency = currency or currency_in(f"{name} {about}")
    if is_in_cents(name, about):
        label = _without_cents(options.get("label") or humanize(name))
        return Cents(currency=currency, **options | {"label": label, "description": None})
    if price and is_price(name):
        return Money(currency=currency, **options)
    return (Integer if whole else Number)(**options)
