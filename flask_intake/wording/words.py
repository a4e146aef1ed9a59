"""One visitor's wording."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from babel import Locale, dates, lists, numbers

from ..errors import Invalid
from ..text import fold
from . import everyday
from .catalogues import CATALOGUES, Entry, catalogues_for, read_catalogue
from .grammar import Shape, shape_of
from .lazy import Lazy, PartLabel, evaluate, is_lazy
from .locales import MAX_LOCALES

PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
_ACRONYMS = re.compile(r"\b(id|gp|iban|imei|sku|ssn|url|vat|vin)\b", re.IGNORECASE)


@lru_cache(maxsize=MAX_LOCALES)
def words_for(locale: Locale | None = None, translations: str | None = None) -> Words:
    return Words(locale, translations)


def _entries(paths: Sequence[Path]) -> dict[str, Entry]:
    return {message: entry for path in paths for message, entry in read_catalogue(path).items()}


class Words:
    """Call it with a message to get its translation, with each `{placeholder}` filled from a keyword.

    `translations` is the app's folder of catalogues, which override ours. With none for `locale`, it
    speaks English.
    """

    def __init__(self, locale: Locale | None, translations: str | None) -> None:
        self.translations = translations
        ours = catalogues_for(locale or Locale("en"), CATALOGUES)
        apps = catalogues_for(locale or Locale("en"), Path(translations)) if translations else []
        # An English sentence keeps English month names, whatever the visitor's locale.
        spoken = locale if locale and (locale.language == "en" or _entries(ours + apps)) else None
        if locale and not spoken and translations:
            apps = catalogues_for(Locale("en"), Path(translations))
        self.locale = spoken or Locale("en")
        self.catalogue = " ".join(map(str, ours + apps))  # a cache key, which many locales share
        self.shipped, self.from_app = _entries(ours), _entries(apps)
        self._entries = self.shipped | self.from_app
        self.english = self.locale.language == "en"
        self._everyday = {
            fold(self._entries[label].text): label for label in everyday.QUESTIONS if label in self._entries
        }
        self._date_formats = ("full", "long") if spoken else ("EEEE d MMMM y", "d MMMM y")
        self._twelve_hour = self.english and "h" in self.locale.time_formats["short"].pattern
        # A reply formats the same few values several times, and Babel takes as long as the rest of it.
        self.date, self.time = lru_cache(1024)(self._date), lru_cache(1440)(self._time)
        self.number = lru_cache(1024, typed=True)(self._number)

    def __call__(self, message: str, /, **params: Any) -> str:
        text = message if type(message) is str else self._resolved(message)
        if self._entries and (entry := self._entry(text)):
            count = _count_in(params) if entry.plural else None
            text = entry.plural.for_count(count) if entry.plural and count is not None else entry.text
        if not params:
            return text
        for name, value in params.items():
            if isinstance(value, str) and value.endswith(("…", ".", "!", "?")):  # it ends the sentence itself
                text = text.replace(f"{{{name}}}.", f"{{{name}}}")
        # Not str.format: a stray brace in an app's own message must not raise.
        return PLACEHOLDER.sub(lambda m: str(self._resolved(params.get(m[1], m[0]))), text)

    def _entry(self, text: str) -> Entry | None:
        if text in self._entries or self.english:
            return self._entries.get(text)
        entry = self._entries.get(everyday.LABELS.get(text.lower(), ""))  # "surname" is "Last name"
        return Entry(self.inline(entry.text)) if entry and text.islower() else entry

    def _resolved(self, text: Any) -> Any:
        if type(text) is str:
            return text
        if isinstance(text, PartLabel) and not (self.english or text in self._entries):
            group, part = self(text.group), self(text.part)
            return text if (group, part) == (text.group, text.part) else f"{part} ({self.inline(group)})"
        if isinstance(text, Lazy):
            return evaluate(text.original, self.locale)
        return evaluate(text, self.locale) if is_lazy(text) else text

    def knows(self, text: str) -> bool:
        """Whether a catalogue has this text."""
        return bool(self._entry(text))

    def everyday(self, label: str) -> str | None:
        """The everyday label that this one is, in English or in the visitor's language."""
        return everyday.LABELS.get(label.lower()) or self._everyday.get(fold(label))

    def shape(self, label: str) -> Shape:
        """Other languages can't know a label's gender, so their sentences quote it, whatever its shape."""
        shape = shape_of(self(label))
        if self.english or self(label).endswith("?"):
            return shape
        return Shape.PLURAL if shape_of(label) == Shape.PLURAL else Shape.SINGULAR

    def is_noun(self, label: str) -> bool:
        return self.shape(label) in (Shape.SINGULAR, Shape.PLURAL)

    def bare(self, label: str) -> str:
        """A label's translation, without the marks around it."""
        return self(label).strip("¿?:. \N{NO-BREAK SPACE}")

    def about(self, message: str, label: str, /, **params: Any) -> str:
        """A message that says "the {label}", for any label: one that is no noun is quoted instead."""
        shown = self.bare(label)
        if self.is_noun(label):
            return self(message, label=self.inline(shown), **params)
        return self(self(message).replace("the {label}", "“{label}”"), label=shown, **params)

    def reason(self, error: Invalid) -> str:
        return self(error.message, **error.params)

    def join(self, items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
        text = lists.format_list(items, style, self.locale)
        if self.locale.language == "es" and len(items) > 1:  # "siete u ocho", "francés e inglés"
            text = re.sub(r" o (?=h?[oó])", " u ", text, flags=re.IGNORECASE)
            return re.sub(r" y (?=h?[ií](?![aeo]))", " e ", text, flags=re.IGNORECASE)
        return text.replace(", and ", " and ").replace(", or ", " or ")

    def inline(self, label: str) -> str:
        """A label as it reads inside a sentence. German nouns and acronyms keep their capitals."""
        if self.english:
            label = _ACRONYMS.sub(lambda word: word[0].upper(), label)  # `vat_number` gives "Vat number"
        keep = self.locale.language == "de" or not label[1:2].islower()
        return label if keep else label[0].lower() + label[1:]

    def _date(self, value: dt.date, weekday: bool = True) -> str:
        with_weekday, without = self._date_formats
        text = dates.format_date(value, with_weekday if weekday else without, self.locale)
        if self.locale.language == "fr" and value.day == 1:
            return re.sub(r"\b1 ", "1er ", text, count=1)
        return text

    def _time(self, value: dt.time) -> str:
        if self._twelve_hour:
            return dates.format_time(value, "h:mm a" if value.minute else "h a", locale=self.locale).lower()
        return dates.format_time(value, "short", locale=self.locale)

    def time_range(self, start: dt.time, end: dt.time) -> str:
        same_half = self._twelve_hour and start < end and (start.hour < 12) == (end.hour < 12)
        first = self.time(start).split()[0] if same_half else self.time(start)
        return self("{start} to {end}", start=first, end=self.time(end))

    def _number(self, value: float | Decimal) -> str:
        # Four digits stay ungrouped: they are as often a year as an amount.
        grouped = not -10_000 < value < 10_000
        return numbers.format_decimal(
            value, locale=self.locale, decimal_quantization=False, group_separator=grouped
        )

    def money(self, value: Decimal, currency: str) -> str:
        return numbers.format_currency(value, currency, locale=self.locale)


def _count_in(params: Mapping[str, Any]) -> int | None:
    """The number that a plural goes by: `count`, or else the first whole one."""
    values = (str(value) for value in (params.get("count"), *params.values()))
    return next((int(value) for value in values if value.isdecimal() and len(value) < 20), None)
