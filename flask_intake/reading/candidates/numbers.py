"""Numbers and amounts of money, with their fractions, sizes, signs and units."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import takewhile

from babel import Locale
from babel.numbers import get_decimal_symbol, is_currency

from ...context import Context
from ..language import has_conventions
from ..message import Message
from .candidate import Candidate

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,.' ]\d{2,3})*[,.' ]\d{3}")
_LAST_MARK = re.compile(r"([.,])(\d+)$")


def read_numeral(text: str, locale: Locale | None) -> list[Decimal]:
    """What digits with separators may mean. Only one separator before three digits is ever in doubt."""
    whole, mark, fraction = [*_LAST_MARK.split(text), "", ""][:3]
    digits = re.sub(r"\D", "", whole)
    as_decimal, as_group = Decimal(f"0{digits}.{fraction}"), Decimal(digits + fraction)
    if mark and mark in whole:
        return [as_group] if _GROUPED.fullmatch(text) else []
    if whole != digits:
        return [as_decimal] if _GROUPED.fullmatch(whole) else []
    if not _GROUPED.fullmatch(text):
        return [as_decimal]
    if locale and has_conventions(locale):
        return [as_decimal if mark == get_decimal_symbol(locale) else as_group]
    return [as_group] if mark == "," else [as_decimal, as_group]


def find_numbers(message: Message, context: Context, covered: set[int]) -> Iterator[Candidate]:
    done = 0
    for match, span in message.find("number"):
        found = _number(message, context, match) if span.start >= done and covered.isdisjoint(span) else None
        if not found:
            continue
        for extend in (_with_fraction, _with_size, _with_currency, _with_sign, _with_unit):
            found = extend(message, found)
        done = found.span.stop
        if found.form != "article" or found.unit or found.currencies:  # "a week", but not "a ticket"
            yield found


def _number(message: Message, context: Context, match: re.Match[str]) -> Candidate | None:
    span, token = message.span_of(match), message.tokens[message.span_of(match).start]
    if match["fraction"] or match["decimals"]:
        return Candidate("number", range(span.start, span.start), (Decimal(0),), "fraction", loose=True)
    if match["amount"]:
        amount = Decimal(str(message.language.look_up("amounts", match[0])))
        if message.fullmatch("indefinite", span):
            return Candidate("number", span, (amount,), "article", loose=True)
        return Candidate("number", span, (amount,), "phrase" if amount else "none", loose=True)
    if not token.spelled:
        span = span[:1] if message.tokens[span[-1]].spelled else span  # "3 hundred" is not 3 100
        values = read_numeral(message.words(span), context.locale)
        return Candidate("number", span, tuple(values), "digits") if values else None
    return _spelled(message, span.start)


def _spelled(message: Message, at: int) -> Candidate | None:
    run = [each.key for each in takewhile(lambda each: each.spelled, message.tokens[at : at + 12])]
    if run[0] == "1" and message.before(at, "pronoun_one") and not message.has("change_verb"):
        return None  # "the blue one"
    if len(run) == 1 or message.after(at + 1, "multipliers") or not "".join(run).isdigit():
        form = "one" if run[0] == "1" else "spelled"
        return Candidate("number", range(at, at + 1), (Decimal(run[0].replace(",", ".")),), form)
    values = [Decimal("".join(run))]
    if len(run) == 2 and len(run[1]) == 2:  # "twelve fifty" is 1250, or 12.50
        values.append(Decimal(".".join(run)))
    whole = all(len(part) <= 2 for part in run)
    return Candidate("number", range(at, at + len(run)), tuple(values), "spelled", whole=whole)


def _grown(found: Candidate, more: range, values: Iterator[Decimal] | None = None) -> Candidate:
    span = range(min(found.span.start, more.start), max(found.span.stop, more.stop))
    return found._replace(span=span, values=tuple(values or found.values))


def _with_fraction(message: Message, found: Candidate) -> Candidate:
    """As in "4 1/2", "two and a half" and "point five"."""
    if not (match := message.match("added_fraction", found.span.stop)):
        return found
    if match["decimals"]:
        part = Decimal("0." + re.sub(r"\D", "", match["decimals"]))
    elif named := message.language.look_up("fractions", match["fraction"]):
        if found.span and not (match["and"] and found.values[0] < 100):  # "2 half days"
            return found
        part = Decimal(str(named))
    else:
        above, below = map(Decimal, match["fraction"].split("/"))
        part = above / below
    return _grown(found, message.span_of(match), (value + part for value in found.values))


def _with_size(message: Message, found: Candidate) -> Candidate:
    """As in "5k", "2 dozen" and "half a million". A lone "m" is a million only beside a currency."""
    match = message.match("size", found.span.stop)
    if not match or message.tokens[(size := message.span_of(match))[-1]].typed[0].isdigit():
        return found
    priced = message.has("currencies", message.beside(_grown(found, size).span))
    if message.quote(size) == "m" and not priced:  # millions, or metres
        return _grown(found, size)._replace(unit="m")
    times = message.language.look_up("multipliers", match["size"])
    found = _grown(found, size, iter([found.values[0] * times]))._replace(form="size")
    if message.kind(found.span.stop) == "number" and times > 100:  # "2 thousand 500"
        return found._replace(whole=False)
    return _with_size(message, found) if times == 100 else found


def _with_currency(message: Message, found: Candidate) -> Candidate:
    start, stop = found.span.start, found.span.stop
    signs = [message.before(start, "currencies") or range(start - 1, start)]
    if not (message.touches(stop + 1) and message.kind(stop + 1) == "number") or message.touches(stop):
        signs.append(message.after(stop, "currencies") or range(stop, stop + 1))
    for sign in signs:
        spoken = sign.start < start and message.keys[sign[-1]].endswith("s") and len(message.quote(sign)) > 3
        if sign.start in message.all and not spoken and (codes := _currency_codes(message, sign)):
            shared = tuple(code for code in codes if code in found.currencies)
            found = _grown(found, sign)._replace(currencies=shared or codes, loose=False)
    if unit := message.after(found.span.stop, "cents"):
        cents = _grown(found, unit, (value / 100 for value in found.values))
        return cents._replace(currencies=found.currencies or ("*",))
    if found.currencies and (match := message.match("and_cents", found.span.stop)):
        named = match["unit"] or (found.span.stop > stop and not match["and"])  # "12 dollars 50"
        if named and found.values[0] == int(found.values[0]):
            part = Decimal(match["cents"]) / 100
            return _grown(found, message.span_of(match), (value + part for value in found.values))
    return found


def _currency_codes(message: Message, sign: range) -> tuple[str, ...]:
    language, typed = message.language, message.quote(sign)
    if len(sign) > 1 and sign[-1] + 1 in message.all and typed[-1] == "$" and not message.touches(sign[-1]):
        sign = sign[1:]  # "a $300 budget", unlike "A$300"
    if message.fullmatch("currencies", sign):
        return tuple(language.look_up("currencies", message.words(sign)).split())
    if len(typed) != 3 or not typed.isalpha():
        return ()
    familiar = any(typed.upper() in codes for codes in language.data["currencies"].values())
    word = language.lexicon.look_up(typed.lower())  # "ALL", "TOP" and "TRY" are codes
    return (typed.upper(),) if (is_currency(typed) or familiar) and not (word and not word.is_name) else ()


def _with_sign(message: Message, found: Candidate) -> Candidate:
    start = found.span.start
    dash = message.key(start - 1) == "-" and message.touches(start) and not message.touches(start - 1)
    if (dash or message.before(start, "negative_sign")) and message.kind(start - 2) != "number":
        return _grown(found, range(start - 1, start), (-value for value in found.values))
    return found


def _with_unit(message: Message, found: Candidate) -> Candidate:
    start, stop = found.span.start, found.span.stop
    if message.before(start, "relative_before") or message.after(stop, "relative_after"):
        sign = -1 if message.after(stop, "fewer") else 1
        found = found._replace(relative=True, values=tuple(value * sign for value in found.values))
    # "150 pounds" is money or a weight.
    match = message.match("measure", stop - 1 if found.currencies else stop)
    if match and not found.unit:
        found = _grown(found, message.span_of(match))
        found = found._replace(unit=message.language.look_up("units", match["unit"]))
        if message.match("and_a_half", found.span.stop):
            return _with_fraction(message, found)
        if (more := message.after(found.span.stop, "second_measure")) and not found.currencies:
            return _grown(found, more)._replace(whole=False)  # "5 ft 10"
    return found
