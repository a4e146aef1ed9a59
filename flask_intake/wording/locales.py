"""Language tags, as browsers send them and as folders are named."""

from __future__ import annotations

import re
from functools import lru_cache

from babel import Locale, UnknownLocaleError, localedata
from babel.core import get_global
from babel.core import parse_locale as split_identifier

MAX_LOCALES = 32  # in memory at once: each takes about 1 MB, and a caller can name a thousand
MAX_PREFERENCES = 10
_SCRIPTS = {"@latin": "_Latn", "@cyrillic": "_Cyrl"}  # as gettext spells them


@lru_cache(maxsize=MAX_LOCALES)
def _closest(tag: str) -> Locale | None:
    if _closest.cache_info().misses % MAX_LOCALES == 0:
        localedata.clear_caches()  # Babel would keep every locale that it has read
    script = next((script for modifier, script in _SCRIPTS.items() if tag.endswith(modifier)), "")
    language, *rest = re.split("[-_]", re.split("[.@]", tag)[0])[:3]
    parts = [language + script, *rest]
    while parts:
        try:
            return Locale.parse("_".join(parts))
        except (ValueError, UnknownLocaleError):
            parts.pop()
    return None


@lru_cache(maxsize=1024)
def _ranked(tags: str) -> list[str]:
    found = re.findall(r"([\w.@-]+)\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?))?[^,]*", tags)
    weights = {tag: float(weight or 1) for tag, weight in found[:MAX_PREFERENCES]}
    return sorted(filter(weights.get, weights), key=lambda tag: -weights[tag])


def parse_locales(tags: str | None) -> list[Locale]:
    """The known locales, best first, in a tag such as `en-GB` or a list such as `nl,de;q=0.9`."""
    return [locale for tag in _ranked(tags or "") if (locale := _closest(tag))]


def parse_locale(tags: str | None) -> Locale | None:
    """The first of them, or None."""
    return next(filter(None, map(_closest, _ranked(tags))), None) if tags else None


def script_of(locale: Locale) -> str | None:
    """Chinese in Taiwan is written in another script than in China, whether or not the tag says so."""
    likely = get_global("likely_subtags")
    whole = likely.get(f"{locale.language}_{locale.territory}") or likely.get(locale.language)
    return locale.script or (split_identifier(whole)[2] if whole else None)
