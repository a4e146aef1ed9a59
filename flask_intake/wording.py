"""Everything that a visitor reads: sentences from one gettext catalogue, values formatted by Babel."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from babel import Locale, UnknownLocaleError, dates, lists, localedata, numbers

from .errors import Invalid

CATALOGUES = Path(__file__).parent / "locales"
MAX_LOCALES = 32  # in memory at once: each takes about 1 MB, and a caller can name a thousand
PLACEHOLDER = re.compile(r"\{([\w.]+)\}")


def N_(message: str) -> str:
    """Mark a message for the catalogue where it is written; it is translated where it is shown."""
    return message


@lru_cache(maxsize=MAX_LOCALES)
def parse_locale(tag: str | None) -> Locale | None:
    """The closest known locale to a tag such as `en-GB`, or None."""
    if parse_locale.cache_info().misses % MAX_LOCALES == 0:
        localedata.clear_caches()  # Babel would keep every locale that it has read
    parts = re.split("[-_]", tag or "")[:3]
    while parts:
        try:
            return Locale.parse("_".join(parts))
        except (ValueError, UnknownLocaleError):
            parts.pop()
    return None


@lru_cache(maxsize=MAX_LOCALES)
def words_for(locale: Locale | None = None, translations: str | None = None) -> Words:
    return Words(locale, translations)


@lru_cache(maxsize=256)
def _read_catalogue(folder: Path, name: str) -> dict[str, str]:
    path = folder / name / "LC_MESSAGES" / "flask_intake.po"
    if not path.is_file():
        return {}
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        return {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy}


class Words:
    """One visitor's wording. `translations` is the app's folder of catalogues, which override ours."""

    def __init__(self, locale: Locale | None, translations: str | None) -> None:
        folders = [CATALOGUES, Path(translations)] if translations else [CATALOGUES]

        def messages(of: Locale) -> dict[str, str]:
            found = [_read_catalogue(folder, name) for folder in folders for name in (of.language, str(of))]
            return {key: text for catalogue in found for key, text in catalogue.items()}

        # An English sentence keeps English month names, whatever the visitor's locale.
        spoken = locale if locale and (locale.language == "en" or messages(locale)) else None
        self.locale = spoken or Locale("en")
        self._messages = messages(self.locale)
        regional = any(_read_catalogue(folder, str(self.locale)) for folder in folders)
        self.catalogue = f"{translations} {self.locale if regional else self.locale.language}"  # a cache key
        self._date_format = "full" if spoken else "EEEE d MMMM y"
        self._twelve_hour = self.locale.language == "en" and "h" in self.locale.time_formats["short"].pattern
        # A reply formats the same few values several times, and Babel takes as long as the rest of it.
        self.date, self.time = lru_cache(1024)(self._date), lru_cache(1440)(self._time)
        self.number = lru_cache(1024, typed=True)(self._number)

    def __call__(self, message: str, /, **params: Any) -> str:
        text = self._messages.get(message, message)
        for name, value in params.items():
            if isinstance(value, str) and value.endswith(("…", ".", "!", "?")):  # it ends the sentence itself
                text = text.replace(f"{{{name}}}.", f"{{{name}}}")
        # Not str.format: a stray brace in an app's own message must not raise.
        return PLACEHOLDER.sub(lambda m: str(params.get(m[1], m[0])), text) if params else text

    def reason(self, error: Invalid) -> str:
        return self(error.message, **error.params)

    def join(self, items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
        return (
            lists.format_list(items, style, self.locale).replace(", and ", " and ").replace(", or ", " or ")
        )

    def inline(self, label: str) -> str:
        """A label as it reads inside a sentence. German nouns and acronyms keep their capitals."""
        keep = self.locale.language == "de" or not label[1:2].islower()
        return label if keep else label[0].lower() + label[1:]

    def _date(self, value: dt.date) -> str:
        return dates.format_date(value, self._date_format, self.locale)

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
