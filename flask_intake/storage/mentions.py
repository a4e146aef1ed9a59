"""Whether a text gives away one person, however they spelt their phone number or email address."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from flask import current_app

from ..text import clean
from .owners import digest

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

_GAP = r"[\s()./\u2010-\u2015-]"
_EMAIL = re.compile(r"(?:.*<|mailto:)?([^\s<>]+)@([^\s<>]+)>?")


def _plain(text: str) -> str:
    """Accents stay: José and Jose may be two people."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def mentions(value: str) -> Callable[[str], bool]:
    """A phone number or an email address is found inside a text. Any other value must be the whole of it."""
    value = _plain(clean(value))
    if email := _EMAIL.fullmatch(value):
        pattern = _email_pattern(*email.groups())
        return lambda text: bool(pattern.search(_plain(text)))
    if re.fullmatch(rf"(?:tel:)?\(?\+?(?:{_GAP}*\d){{7,17}}", value):
        return lambda text: _plain(text) == value or _has_number(value.removeprefix("tel:"), _plain(text))
    return lambda text: _plain(text) == value


def salts(thread_key: str) -> list[str]:
    """The current one first. Without the app's secret, every number could be tried against a digest."""
    config = current_app.config
    keys = config["SECRET_KEY"] or None, *(config.get("SECRET_KEY_FALLBACKS") or ()), None
    return [digest("contacts", key, thread_key) for key in keys]


def contact_digests(value: str, salt: str) -> set[str]:
    """What a sensitive email address or phone number is found by, once it has been dropped."""
    value = _plain(value)
    if email := _EMAIL.fullmatch(value):
        return {digest(salt, *email.groups())}
    numbers = {re.sub(r"\D", "", value).lstrip("0")}
    numbers |= {str(parsed.national_number) for parsed in map(_valid, _dialled(value)) if parsed}
    return {digest(salt, number) for number in numbers if len(number) > 6}


def _email_pattern(local: str, domain: str) -> re.Pattern[str]:
    domains = {domain}
    with suppress(UnicodeError):
        domains |= {domain.encode("idna").decode(), domain.encode("idna").decode("idna")}
    spelt = "|".join(re.escape(f"{local}@{each}") for each in domains)
    spelt = spelt.replace("@", r"(?: ?@ ?| ?[(\[]at[)\]] ?| at )").replace(r"\.", r"(?:\.| dot )")
    return re.compile(rf"(?<![\w+-])(?<!\w[.'])(?:{spelt})(?![\w-]|\.\w)")


def _has_number(number: str, text: str) -> bool:
    """Its last digits say where to look. Those before them may be a country's code, or another number."""
    from phonenumbers import MatchType, is_number_match

    ending = f"{_GAP}*".join(re.sub(r"\D", "", number)[-7:]) + r"(?!\d)"
    for found in re.finditer(ending, text):
        lead = re.search(rf"\+?(?:\d|{_GAP})*$", text[max(0, found.start() - 24) : found.start()])
        written = (lead[0] if lead else "") + found[0]
        starts = [0] if written.startswith("+") else [m.start() for m in re.finditer(r"\d+", written)]
        pairs = ((a, b) for start in starts for a in _dialled(written[start:]) for b in _dialled(number))
        if any(is_number_match(*pair) in (MatchType.EXACT_MATCH, MatchType.NSN_MATCH) for pair in pairs):
            return True
    return False


def _dialled(number: str) -> set[str]:
    """As it stands, and with a plus if it may begin with its country's code."""
    from phonenumbers import PhoneNumberFormat, format_number

    abroad = _valid("+" + re.sub(r"^\D*(?:00|011)?", "", number))
    return {number, format_number(abroad, PhoneNumberFormat.E164)} if abroad else {number}


def _valid(number: str) -> PhoneNumber | None:
    import phonenumbers

    with suppress(phonenumbers.NumberParseException):
        return parsed if phonenumbers.is_valid_number(parsed := phonenumbers.parse(number)) else None
    return None
