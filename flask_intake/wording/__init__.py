"""Everything that a visitor reads: sentences from gettext catalogues, and values formatted by Babel."""

from .catalogues import CATALOGUES, N_
from .lazy import as_text
from .locales import MAX_LOCALES, parse_locale, parse_locales
from .words import PLACEHOLDER, Words, words_for

__all__ = [
    "CATALOGUES",
    "MAX_LOCALES",
    "N_",
    "PLACEHOLDER",
    "Words",
    "as_text",
    "parse_locale",
    "parse_locales",
    "words_for",
]
