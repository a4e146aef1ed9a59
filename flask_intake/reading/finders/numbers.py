"""Numbers and amounts of money, with the words that say what they count."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from babel import Locale
from babel.numbers import get_decimal_symbol, list_currencies

from ..fields import NUMERIC
from ..scene import Mention, Scene

_NUMBER = r"\d{1,3}(?: \d{3})+(?! \d)|[\d.,']*\d|{amounts}"
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.' ])\d{2,3})*?([,.' ])\d{3}")
_UNIT_WORDS = 3


def read_numeral(text: str, locale: Locale | None) -> list[Decimal]:
    """What digits with separators may mean. Only one separator before three digits is ever in doubt."""
    whole, mark, fraction = re.fullmatch(r"(.*?)(?:([.,])(\d+))?", text).groups("")  # type: ignore[union-attr]
    digits = re.sub(r"\D", "", whole)
    if not (whole == digits or _GROUPED.fullmatch(whole)):
        return []
    as_decimal, as_group = Decimal(f"{digits or 0}.{fraction}"), Decimal(digits + fraction)
    if mark and mark in whole:
        return [as_group] if len(fraction) == 3 else []
    if not mark or whole != digits or not _GROUPED.fullmatch(text):
        return [as_decimal]
    if locale and (locale.territory or locale.language != "en"):
        return [as_decimal if mark == get_decimal_symbol(locale) else as_group]
    return [as_group] if mark == "," else [as_decimal, as_group]


def find_numbers(scene: Scene) -> Iterator[Mention]:
    message = scene.message
    for match, span in message.find(scene.language.expression(_NUMBER)):
        spans = [span] if scene.is_free(span) else [range(at, at + 1) for at in span]
        for part in spans:
            words = match[0] if part == span else message.words(part)
            if scene.is_free(part) and (mention := _mention(scene, words, part)):
                yield mention


def _mention(scene: Scene, words: str, span: range) -> Mention | None:
    message, language = scene.message, scene.language
    if message.kind(span.start) == "number":
        spelled = message.tokens[span.start].spelled
        values = [Decimal(words.replace(",", "."))] if spelled else read_numeral(words, scene.context.locale)
    elif len(span) > 1 or (
        scene.asked and scene.asked.about("nights") and message.after(span.stop, "periods")
    ):
        values = [Decimal(language.look_up("amounts", words))]
    else:
        return None  # "a ticket" says little about how many
    mention = Mention("number", span, values)
    _add_size(scene, mention)
    _add_currency(scene, mention)
    _add_sign(scene, mention)
    if not values or _is_inside_a_code(scene, mention.span):
        return None
    if not mention.currencies:
        mention.unit = _unit(scene, mention.span.stop)
        stems = [message.stems[at] for at in mention.unit if not scene.message.is_capital(at)]
        mention.soft = not any(field.weigh(stems) for field in scene.of_kind(*NUMERIC))
    partial = message.after(mention.span.stop, "some_of") and not (scene.asks(*NUMERIC) and len(span) == 1)
    return None if partial or _is_pronoun(scene, span, mention.soft) else mention


def _extend(mention: Mention, more: range) -> None:
    mention.span = range(min(mention.span.start, more.start), max(mention.span.stop, more.stop))


def _add_size(scene: Scene, mention: Mention) -> None:
    """As in "5k", "2 dozen" and "two and a half"."""
    message = scene.message
    if half := message.after(mention.span.stop, "and_a_half"):
        mention.values = [value + Decimal("0.5") for value in mention.values]
        _extend(mention, half)
    size = message.after(mention.span.stop, "multipliers")
    if size and (message.kind(size.start) == "word" or message.tokens[size.start].spelled):
        factor = scene.language.look_up("multipliers", message.words(size))
        mention.values = [value * factor for value in mention.values[:1]]
        _extend(mention, size)


def _add_currency(scene: Scene, mention: Mention) -> None:
    message = scene.message
    for at in (mention.span.start - 1, mention.span.stop):
        if at not in message.all or scene.taken[at]:
            continue
        key, typed = message.keys[at], message.tokens[at].typed
        if at == mention.span.stop and message.touches(at + 1) and message.kind(at + 1) == "number":
            continue  # the sign of the next amount
        if message.after(at, "currencies"):
            codes = scene.language.look_up("currencies", key).split()
        elif len(key) == 3 and _is_currency_code(scene, typed):
            codes = [key.upper()]
        else:
            continue
        mention.currencies = [c for c in codes if c in mention.currencies] or codes
        _extend(mention, range(at, at + 1))
    if mention.currencies and (cents := message.match("and_cents", mention.span.stop)):
        mention.values = [value + Decimal(cents["cents"]) / 100 for value in mention.values]
        _extend(mention, message.span_of(cents))
    elif scene.of_kind("money") and (unit := message.after(mention.span.stop, "cents")):
        mention.values = [value / 100 for value in mention.values]
        _extend(mention, unit)


def _is_currency_code(scene: Scene, typed: str) -> bool:
    """Many codes are words too ("all", "top", "try"), so only the best known count in lower case."""
    if typed.lower() in scene.language.glue or not typed.isalpha():
        return False
    listed = " ".join(scene.language.data["currencies"].values())
    return typed.upper() in listed or (
        typed.isupper() and not scene.message.text.isupper() and typed in list_currencies()
    )


def _add_sign(scene: Scene, mention: Mention) -> None:
    message, start = scene.message, mention.span.start
    dash = message.key(start - 1) == "-" and message.touches(start) and not message.touches(start - 1)
    if (dash and message.kind(start - 2) != "number") or message.before(start, "negative_sign"):
        mention.values = [-value for value in mention.values]
        _extend(mention, range(start - 1, start))


def _is_inside_a_code(scene: Scene, span: range) -> bool:
    """As in "ABC-123" and "#42"."""
    message, start = scene.message, span.start
    if not message.touches(start) or scene.asks(*NUMERIC):
        return False
    hyphened = (
        message.key(start - 1) == "-" and message.touches(start - 1) and message.kind(start - 2) == "word"
    )
    return hyphened or message.key(start - 1) == "#"


def _unit(scene: Scene, start: int) -> range:
    message, stop = scene.message, start
    while stop - start < _UNIT_WORDS and message.kind(stop) == "word" and not scene.taken[stop]:
        if message.is_glue(stop) and message.stems[stop] == message.tokens[stop].stem:  # unlike "of us"
            break
        stop += 1
    return range(start, stop)


def _is_pronoun(scene: Scene, span: range, bare: bool) -> bool:
    """As in "that one" and "one more thing"."""
    message = scene.message
    if message.words(span) != "1" or not message.tokens[span.start].spelled:
        return False
    if message.after(span.stop, "after_pronoun_one"):
        return True
    return (
        bare
        and bool(message.before(span.start, "before_pronoun_one"))
        and not message.before(span.start, "before_count")
    )
