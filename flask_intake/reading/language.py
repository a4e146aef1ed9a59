"""The words and phrases of one language, loaded from `languages/<code>.toml`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from babel import Locale

from ..context import Context
from ..text import fold

P = ParamSpec("P")
T = TypeVar("T")
FOLDER = Path(__file__).parent / "languages"
_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_STEMMING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"'s$|(?<=\w\w[^su])s$", ""),
        (r"(?<=\w\w)(?:ie|ied)$", "y"),
        (r"^(\w?[^aeiou][aeiou][^aeiouwxy])(?:ing|ed)$", r"\1e"),  # making
        (r"(?<=\w\w([^aeioulsfz]))\1(?:ing|ed)$", ""),  # getting
        (r"(?<=\w{3})(?:ing|(?<!e)ed)$", ""),
        (r"(?<=\w{4})e$|(?<=x)e$|(?<=\w{4}l)l$", ""),  # a short word keeps its "e", or Tim would be a time
    )
]


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A key that a word shares with its plural and its tenses. It need not be a word itself."""
    if len(word) > 3 and word[-1] in "sedgl":
        for pattern, replacement in _STEMMING:
            word = pattern.sub(replacement, word)
    return word


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@dataclass(frozen=True)
class Topic:
    """Something that a slot can be about. `en.toml` explains the parts."""

    name: str
    family: str
    kinds: frozenset[str]
    slots: frozenset[str]
    only: frozenset[str]
    cues: frozenset[str]


def per_language(
    function: Callable[Concatenate[Language, P], T], size: int = 4096
) -> Callable[Concatenate[Language, P], T]:
    """A bounded cache that is kept on the language, so that it goes when the language is no longer used."""

    def cached(language: Language, /, *arguments: P.args, **named: P.kwargs) -> T:
        if function not in language.caches:
            language.caches[function] = lru_cache(size)(partial(function, language))
        return language.caches[function](*arguments, **named)  # type: ignore[no-any-return]

    return cached


class Language:
    """English, with one other language's file laid over it. Patterns are compiled on first use."""

    def __init__(self, code: str) -> None:
        self.code = code
        own = _load(code)
        self.fluent: bool = own.get("fluent", False)
        self.data = own if code == "en" else _merge(_load("en"), own)
        self.spellings: dict[str, str] = self.data["spellings"]
        self.words = {name: frozenset(words.split()) for name, words in self.data["words"].items()}
        self.glue = self.words["glue"]
        self.label_filler = stems(self.data["words"]["label_filler"])
        self.number_languages = ["en", *own.get("number_words", "").split()]
        self.topics = {name: _topic(name, entry) for name, entry in self.data["topics"].items()}
        self.caches: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._compiled: dict[str, re.Pattern[str]] = {}

    def pattern(self, name: str, *, closing: bool = False) -> re.Pattern[str]:
        """A phrase, as whole words. A `closing` one matches only at the end of what is searched."""
        key = f"{name}$" if closing else name
        if key not in self._compiled:
            self._compiled[key] = self._compile(f"{{{name}}}" + (r"(?= \Z)" if closing else ""))
        return self._compiled[key]

    def forms(self, name: str) -> list[re.Pattern[str]]:
        """Each way to write a date or a time on its own, since their groups share names."""
        return [self.expression(source) for source in self.data["forms"][name]]

    @cached_property
    def commands(self) -> list[tuple[str, re.Pattern[str]]]:
        commands = self.data["commands"].items()
        return [(act, self.expression(source)) for act, sources in commands for source in sources]

    @cached_property
    def any_command(self) -> re.Pattern[str]:
        """All of them in one, as a quick way to see that a message is none."""
        unnamed = (re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern) for _, pattern in self.commands)
        return re.compile("|".join(unnamed))

    def expression(self, source: str) -> re.Pattern[str]:
        if source not in self._compiled:
            self._compiled[source] = self._compile(source)
        return self._compiled[source]

    @per_language
    def look_up(self, table: str, words: str) -> Any:
        """The value in a table whose key, a pattern, matches all of `words`."""
        entries = self.data[table].items()
        return next((value for key, value in entries if self.expression(key).fullmatch(words)), None)

    def _compile(self, source: str) -> re.Pattern[str]:
        return re.compile(rf"(?<!\S)(?:{self._expand(source)})(?!\S)")

    def _expand(self, source: str) -> str:
        return _REFERENCE.sub(lambda name: f"(?:{self._expand('|'.join(self._sources[name[1]]))})", source)

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        """Everything that a pattern can refer to by name."""
        tables = {name: table for name, table in self.data.items() if isinstance(table, dict)}
        tables |= {name: dict.fromkeys(map(re.escape, words)) for name, words in self.words.items()}
        tables |= {"any_month": self.months, "any_weekday": self.weekdays}
        sources = {name: sorted(keys, key=len, reverse=True) for name, keys in tables.items()}
        return sources | dict(self.data["phrases"])

    @cached_property
    def months(self) -> dict[str, int]:
        return self._calendar_names("months", ["wide", "abbreviated"])

    @cached_property
    def weekdays(self) -> dict[str, int]:
        # Other languages' short forms are everyday words: "mar", "so", "do".
        return self._calendar_names("days", ["wide"])

    def _calendar_names(self, unit: str, widths: list[str]) -> dict[str, int]:
        wanted = [(self.code, width) for width in widths] + [("en", "wide"), ("en", "abbreviated")]
        return {
            re.escape(fold(name).rstrip(".")).replace(r"\ ", " ").replace(r"\-", " "): number
            for code, width in wanted
            for number, name in getattr(Locale(code), unit)["format"][width].items()
            if not any(map(str.isdigit, name))
        }


def _topic(name: str, entry: dict[str, Any]) -> Topic:
    slots, only, cues = (stems(entry.get(part, "")) for part in ("slots", "only", "cues"))
    kinds = frozenset(entry.get("kinds", "").split())
    return Topic(name, entry.get("family", "subject"), kinds, slots, only, cues)


@cache
def _load(code: str) -> dict[str, Any]:
    path = FOLDER / f"{code}.toml"
    if not path.is_file():
        return {}
    # Messages are compared without their accents, so a file may be written with them.
    return tomllib.loads(re.sub(r"[À-ɏ]", lambda letter: fold(letter[0]), path.read_text("utf-8")))


def _merge(base: Any, extra: Any) -> Any:
    if isinstance(base, dict):
        return base | {key: _merge(base.get(key), value) for key, value in extra.items()}
    if isinstance(base, str):
        return f"{base} {extra}"
    return extra + base if isinstance(base, list) else extra


@lru_cache(maxsize=8)
def language_named(code: str) -> Language:
    return Language(code)


def language_of(context: Context) -> Language:
    return language_named(context.locale.language if context.locale else "en")


def has_conventions(locale: Locale) -> bool:
    """Whether a locale tells how dates and numbers are written. A bare "en" does not."""
    return bool(locale.territory) or locale.language != "en"
