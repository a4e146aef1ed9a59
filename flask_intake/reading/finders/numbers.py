"""Numbers and amounts of money, with the words that say what they count."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from babel import Locale
from babel.numbers import get_decimal_symbol, is_currency

from ..fields import NUMERIC
from ..language import has_conventions
from ..scene import Mention, Scene

_NUMBER = r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?|[\d.,']*\d|{amounts}|{none}"
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,.' ]\d{2,3})*[,.' ]\d{3}")
_LAST_MARK = re.compile(r"([.,])(\d+)$")
_UNIT_WORDS = 3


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


def find_numbers(scene: Scene) -> Iterator[Mention]:
    for _, span in scene.message.find(scene.language.expression(_NUMBER)):
        whole = scene.is_free(span) and not any(scene.message.tokens[at].spelled for at in span)
        for part in [span] if whole else [range(at, at + 1) for at in span]:
            if scene.is_free(part) and (mention := _mention(scene, part)):
                yield mention


def _mention(scene: Scene, span: range) -> Mention | None:
    message = scene.message
    mention = Mention("number", span, _amounts(scene, span))
    if not mention.values or _is_inside_a_code(scene, span):
        return None
    _add_size(scene, mention)
    _add_currency(scene, mention)
    _add_sign(scene, mention)
    start, stop = mention.span.start, mention.span.stop
    mention.relative = bool(message.before(start, "relative_before") or message.after(stop, "relative_after"))
    if not mention.currencies:
        mention.unit = _unit(scene, stop)
        stems = [message.stems[at] for at in mention.unit if not message.is_capital(at)]
        mention.soft = not any(field.weigh(stems) for field in scene.of_kind(*NUMERIC))
    return mention if _is_an_amount(scene, span, mention) else None


def _amounts(scene: Scene, span: range) -> list[Decimal]:
    message, words = scene.message, scene.message.words(span)
    if message.fullmatch("none", span):
        return [Decimal(0)]
    if message.kind(span.start) == "number":
        spelled = message.tokens[span.start].spelled
        return [Decimal(words.replace(",", "."))] if spelled else read_numeral(words, scene.context.locale)
    # "A week" answers "How many nights?", while "a ticket" says little about how many.
    lasts = scene.asked and scene.asked.about("nights") and message.after(span.stop, "periods")
    amount = scene.language.look_up("amounts", words)
    return [Decimal(amount)] if amount and (len(span) > 1 or lasts) else []


def _is_an_amount(scene: Scene, span: range, mention: Mention) -> bool:
    """Not so in "that one", "one more thing", "two of us are vegan" or "no, thanks"."""
    message, answers = scene.message, scene.asks(*NUMERIC)
    if message.fullmatch("none", span):
        return not mention.soft or (answers and message.trim(message.all, None, "closer") == span)
    if message.after(mention.span.stop, "some_of"):
        return answers and len(span) == 1
    if message.words(span) != "1" or not message.tokens[span.start].spelled:
        return True
    if message.after(span.stop, "after_pronoun_one") or message.before(span.start, "pointing"):
        return False
    return not (mention.soft and message.before(span.start, "before_pronoun_one")) or (
        answers and scene.ends_clause(span)
    )


def _is_inside_a_code(scene: Scene, span: range) -> bool:
    """As in "ABC-123" and "#42"."""
    message, start = scene.message, span.start
    hyphened = (
        message.key(start - 1) == "-" and message.touches(start - 1) and message.kind(start - 2) == "word"
    )
    return message.touches(start) and not scene.asks(*NUMERIC) and (hyphened or message.key(start - 1) == "#")


def _extend(mention: Mention, more: range) -> None:
    mention.span = range(min(mention.span.start, more.start), max(mention.span.stop, more.stop))


def _add_size(scene: Scene, mention: Mention) -> None:
    """As in "5k", "2 dozen" and "two and a half"."""
    message = scene.message
    if half := message.after(mention.span.stop, "and_a_half"):
        mention.values = [value + Decimal("0.5") for value in mention.values]
        _extend(mention, half)
    size = message.after(mention.span.stop, "multipliers")
    if size and message.tokens[size.start].typed[0].isalpha():
        mention.values = [mention.values[0] * scene.language.look_up("multipliers", message.words(size))]
        _extend(mention, size)


def _add_currency(scene: Scene, mention: Mention) -> None:
    message, (start, stop) = scene.message, (mention.span.start, mention.span.stop)
    signs = [message.before(start, "currencies") or range(start - 1, start)]
    if not (message.touches(stop + 1) and message.kind(stop + 1) == "number"):  # the sign of the next amount
        signs.append(message.after(stop, "currencies") or range(stop, stop + 1))
    for sign in signs:
        if sign.start in message.all and scene.is_free(sign) and (codes := _currency_codes(scene, sign)):
            mention.currencies = [code for code in codes if code in mention.currencies] or codes
            _extend(mention, sign)
    if mention.currencies and (cents := message.match("and_cents", mention.span.stop)):
        mention.values = [value + Decimal(cents["cents"]) / 100 for value in mention.values]
        _extend(mention, message.span_of(cents))
    elif scene.of_kind("money") and (unit := message.after(mention.span.stop, "cents")):
        mention.values = [value / 100 for value in mention.values]
        _extend(mention, unit)


def _currency_codes(scene: Scene, sign: range) -> list[str]:
    message, language = scene.message, scene.language
    if message.fullmatch("currencies", sign):
        return str(language.look_up("currencies", message.words(sign))).split()
    typed = message.quote(sign)
    if (
        len(typed) != 3 or not typed.isalpha() or scene.is_common(sign.start)
    ):  # "ALL", "TOP" and "TRY" are codes
        return []
    familiar = any(typed.upper() in codes for codes in language.data["currencies"].values())
    return [typed.upper()] if familiar or is_currency(typed) else []


def _add_sign(scene: Scene, mention: Mention) -> None:
    message, start = scene.message, mention.span.start
    dash = message.key(start - 1) == "-" and message.touches(start) and not message.touches(start - 1)
    if (dash and message.kind(start - 2) != "number") or message.before(start, "negative_sign"):
        mention.values = [-value for value in mention.values]
        _extend(mention, range(start - 1, start))


def _unit(scene: Scene, start: int) -> range:
    message, stop = scene.message, start
    while stop - start < _UNIT_WORDS and message.kind(stop) == "word" and not scene.taken[stop]:
        if message.is_glue(stop) and message.stems[stop] == message.tokens[stop].stem:  # unlike "of us"
            break
        stop += 1
    return range(start, stop)
