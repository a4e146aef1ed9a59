"""Amounts for a slot that has a unit, each converted into it: "150 lbs", "5 ft 10", "1,80 m"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from babel import Locale

from ...context import Context
from ...slots.units import SMALLER, UNITS, Unit, name_key, unit_names
from ..message import Message
from .candidate import Candidate
from .numbers import read_numeral
from .relations import relate

_NUMERAL = re.compile(r"(?:(?<![\w-])[-−])?(?<![\d.,])(?:\d{1,9}(?:[.,]\d{1,9}){0,3}|\.\d{1,9})")
_JOINT = re.compile(r"\.?,? *(?:(?:and|y|con|et|und|&) +)?", re.IGNORECASE)
_AFTER_INCHES = re.compile(r"\s*(?:$|[^\w\s]|(?:tall|long|wide|high|deep|and)\b)", re.IGNORECASE)
_DEGREES = ("°", "degree", "degrees", "grados", "degres", "grad")
_LONGEST_NAME = 30
_BODY_SIZES = {"ft": range(3, 7), "st": range(3, 30)}


class Measure(NamedTuple):
    start: int
    end: int
    amounts: list[Decimal]  # two, if "1.800" can be read both ways
    unit: Unit


def find_measures(text: str, locale: Locale | None) -> Iterator[Measure]:
    """Each numeral that has a unit, together with any smaller part that follows it."""
    done = 0
    for numeral in _NUMERAL.finditer(text):
        if numeral.start() >= done and (measure := _measure(text, numeral, locale)):
            while longer := _with_smaller_part(text, measure, locale):
                measure = longer
            done = measure.end
            yield measure


def unit_at(text: str, at: int, locale: Locale | None) -> tuple[Unit | None, int]:
    """The unit whose name starts here, and where that name ends."""
    names = unit_names(locale)
    for end in range(min(at + _LONGEST_NAME, len(text)), at, -1):
        last, following = text[end - 1], text[end : end + 1]
        mid_word = following.isalpha() or (last.isdigit() and following.isdigit())
        if not (mid_word or last in " .") and (unit := names.get(name_key(text[at:end].removeprefix("-")))):
            preposition = text[at:end].strip().lower() == "in" and not _AFTER_INCHES.match(text, end)
            return (None, at) if preposition else (unit, end)
    return None, at


def _measure(text: str, numeral: re.Match[str], locale: Locale | None) -> Measure | None:
    unit, end = unit_at(text, numeral.end(), locale)
    digits = numeral[0].lstrip("-−")
    amounts = [each if digits == numeral[0] else -each for each in read_numeral(digits, locale)]
    ordinal = re.fullmatch(r"[23]?1st", text[numeral.start() : end], re.IGNORECASE)
    return Measure(numeral.start(), end, amounts, unit) if unit and amounts and not ordinal else None


def _with_smaller_part(text: str, larger: Measure, locale: Locale | None) -> Measure | None:
    """As in "2 hours and 30 minutes", or "11 stone 4", where the smaller unit goes without saying."""
    joint = _JOINT.match(text, larger.end)
    if not (joint and (numeral := _NUMERAL.match(text, joint.end()))) or larger.amounts[0] % 1:
        return None
    smaller = _measure(text, numeral, locale)
    if not smaller and larger.unit.symbol in SMALLER and "," not in joint[0]:
        if larger.unit.symbol == "m" and len(numeral[0]) != 2:  # "1 m 8" may be 1.80 or 1.08
            return None
        amounts = read_numeral(numeral[0].lstrip("-−"), locale)
        smaller = Measure(*numeral.span(), amounts, UNITS[SMALLER[larger.unit.symbol]])
    if not smaller or len(smaller.amounts) != 1 or smaller.unit.measures != larger.unit.measures:
        return None
    ratio = larger.unit.convert(Decimal(1), smaller.unit)
    if ratio <= 1 or not 0 <= smaller.amounts[0] < ratio:
        return None
    amounts = [each * ratio + smaller.amounts[0] for each in larger.amounts]
    return Measure(larger.start, smaller.end, amounts, smaller.unit)


def _first_unit(text: str, locale: Locale | None) -> Unit | None:
    starts = (match.start() for match in re.finditer(r"(?<=[\d\s])[^\d\s]", text))
    return next(filter(None, (unit_at(text, at, locale)[0] for at in starts)), None)


def is_converted(text: str, unit: Unit, locale: Locale | None) -> bool:
    """Whether the words that a value was read from name another unit."""
    return _first_unit(text, locale) not in (unit, None)


def in_unit(
    message: Message, numbers: list[Candidate], unit: Unit, context: Context, asked: bool
) -> list[Candidate]:
    """`numbers` as amounts of this unit. One that measures something else is refused, if it was `asked`."""
    found = [each for each in numbers if asked or each.form != "none"]  # "nobody" is no distance or weight
    for measure in find_measures(_with_digits(message), context.locale):
        span = message.span_at(measure.start, measure.end)
        inside = [each for each in found if each.span.start < span.stop and span.start < each.span.stop]
        # The grammar of numbers may have seen more, as in "six and a half feet".
        if all(span.start <= each.span.start and each.span.stop <= span.stop for each in inside):
            first = inside[0] if inside else Candidate("number", span, form="digits")
            first = first._replace(span=span, values=tuple(measure.amounts), unit=measure.unit.symbol)
            found = [each for each in found if each not in inside]
            found += relate(message, [first._replace(whole=True, currencies=())])
    converted = (_converted(message, each, unit, context) for each in found)
    return [each for each in converted if asked or not each.refusal]


def _with_digits(message: Message) -> str:
    """The text with "five foot ten" as "5 foot 10", and every other word where it was."""
    letters = list(message.text)
    for token in (each for each in message.tokens if each.spelled):
        if len(token.key) <= (width := token.end - token.start):
            letters[token.start : token.end] = token.key.rjust(width)
    return "".join(letters)


def _with_unit(message: Message, number: Candidate, locale: Locale | None) -> tuple[Candidate, Unit | None]:
    if number.unit in UNITS:
        return number, UNITS[number.unit]
    if number.unit:  # in "150 or 160 lbs", one name serves both
        reach = range(number.span.start, len(message.all) if number.group is not None else number.span.stop)
        return number, _first_unit(message.quote(reach[:_LONGEST_NAME]), locale)
    unit, end = unit_at(message.text, message.tokens[number.span[-1]].end, locale)
    return number._replace(span=range(number.span.start, message.span_at(0, end).stop)), unit


def _meanings(amount: Decimal, named: Unit, unit: Unit, written: str) -> Iterator[Decimal]:
    """In `unit`. For a body, "5.10 ft" is as likely to be 5 ft 10, and "11.4 stone" 11 stone 4."""
    yield named.convert(amount, unit)
    whole, _, rest = str(amount).partition(".")
    dotted = rest[:1] not in ("", "0") and str(amount) in written
    if named != unit and dotted and int(whole) in _BODY_SIZES.get(named.symbol, ()):
        smaller = UNITS[SMALLER[named.symbol]]
        if int(rest) < (ratio := named.convert(Decimal(1), smaller)):
            yield smaller.convert(int(whole) * ratio + int(rest), unit)


def _converted(message: Message, number: Candidate, unit: Unit, context: Context) -> Candidate:
    number, named = _with_unit(message, number, context.locale)
    if (named.measures != unit.measures) if named else (number.unit or number.currencies):
        return number._replace(refusal=unit.refusal(context.words.locale))
    after = number.span.stop
    if not named and unit.measures == "temperature" and message.key(after) in _DEGREES:
        return number._replace(span=range(number.span.start, after + 1), unit=unit.title)
    if named:
        written = message.quote(number.span)
        meanings = (each for amount in number.values for each in _meanings(amount, named, unit, written))
        number = number._replace(values=tuple(dict.fromkeys(meanings)), unit=unit.title, currencies=())
        unexplained = message.kind(after) == "number"
    else:  # a last word may be a unit that isn't known here
        is_last_word = after + 1 == message.core.stop and message.kind(after) == "word"
        unexplained = is_last_word and not message.is_glue(after)
    return number._replace(whole=False) if unexplained else number
