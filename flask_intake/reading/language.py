"""The words and phrases of one language, from its pack: `languages/<code>.toml`."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import chain
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from babel import Locale

from ..text import fold, has_digit, without_accents
from .lexicon import GlossedLexicon, Lexicon
from .stemming import stemmer

P = ParamSpec("P")
T = TypeVar("T")
FOLDER = Path(__file__).parent / "languages"
_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_SURROUNDINGS = re.compile(r"\(\?<?=[^()]*\)")
_NEVER = ["(?!)"]  # a phrase that a pack leaves out


@dataclass(frozen=True)
class Topic:
    """Something that a slot can be about. `base.toml` explains the parts."""

    name: str
    family: str
    kinds: frozenset[str]
    slots: frozenset[str]
    only: frozenset[str]
    cues: frozenset[str]
    every: bool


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
    """A pack, laid over the base. Patterns are compiled on first use.

    An app's pack, in its own `folder`, is laid over the shipped one, if there is one. `calendar` is a
    language that has no pack, whose names for months and days are read too.
    """

    def __init__(self, code: str, folder: Path | None = None, calendar: str | None = None) -> None:
        self.code, self.folder, self.calendar = code, folder, calendar
        self.data: dict[str, Any] = reduce(_merge, map(_load, [FOLDER / "base.toml", *self.files("toml")]))
        self.stem = stemmer(self.data["stemmer"])
        self.spellings: dict[str, str] = self.data["spellings"]
        self.words: dict[str, frozenset[str]] = defaultdict(frozenset)
        self.words |= {name: frozenset(words.split()) for name, words in self.data["words"].items()}
        self.words["glue"] |= frozenset(_by_word(self.data["grammar_words"]))
        self.glue = self.words["glue"]
        self.label_filler = self._stems(self.data["words"].get("label_filler", ""))
        self.caches: dict[Callable[..., Any], Callable[..., Any]] = {}
        self.expression = cache(self._compile)
        self.pattern = cache(self._phrase)
        self.closing_pattern = cache(self._closing_phrase)
        self.forms = cache(self._forms)

    def files(self, ending: str) -> list[Path]:
        """The shipped one, and then the app's."""
        paths = (folder / f"{self.code}.{ending}" for folder in (FOLDER, self.folder) if folder)
        return [path for path in paths if path.is_file()]

    def _own_file(self, ending: str) -> Path | None:
        """The app's, or else the shipped one."""
        return next(reversed(self.files(ending)), None)

    @cached_property
    def weights(self) -> Path | None:
        """Without any, only short answers are read."""
        return self._own_file("weights.xz")

    @cached_property
    def lexicon(self) -> Lexicon:
        if self.code == "en":
            return Lexicon()
        glosses = _by_word(self.data["glosses"]) | _by_word(self.data["grammar_words"])
        return GlossedLexicon(self._own_file("lexicon.xz"), glosses, self.stem, self.data["joins_nouns"])

    @cached_property
    def topics(self) -> list[Topic]:
        return [self._topic(name, entry) for name, entry in self.data["topics"].items()]

    def _topic(self, name: str, entry: dict[str, Any]) -> Topic:
        slots, only, cues = (self._stems(entry.get(part, "")) for part in ("slots", "only", "cues"))
        kinds, every = frozenset(entry.get("kinds", "").split()), entry.get("every", False)
        return Topic(name, entry.get("family", "subject"), kinds, slots, only, cues, every)

    def _stems(self, words: str) -> frozenset[str]:
        return frozenset(map(self.stem, words.split()))

    def _phrase(self, name: str) -> re.Pattern[str]:
        """A phrase, as whole words."""
        return self.expression(f"{{{name}}}")

    def _closing_phrase(self, name: str) -> re.Pattern[str]:
        """The same, but only at the end of what is searched."""
        return self.expression(rf"{{{name}}}(?= \Z)")

    def _forms(self, name: str) -> list[re.Pattern[str]]:
        """Each way to write a date or a time on its own, since their groups share names."""
        sources = self.data["forms"].get(name) or self.data["plain_forms"].get(name, ())
        return [self.expression(source) for source in sources]

    @cached_property
    def commands(self) -> list[tuple[str, re.Pattern[str]]]:
        commands = self.data["commands"].items()
        return [(act, self.expression(source)) for act, sources in commands for source in sources]

    @cached_property
    def any_command(self) -> re.Pattern[str]:
        """All of them in one, as a quick way to see that a message is none."""
        unnamed = (re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern) for _, pattern in self.commands)
        return re.compile("|".join(unnamed) or _NEVER[0])

    @per_language
    def look_up(self, table: str, words: str) -> Any:
        """The value in a table whose key, a pattern, matches all of `words`, whatever stood around them."""
        entries = ((_SURROUNDINGS.sub("", key), value) for key, value in self.data[table].items())
        return next((value for key, value in entries if self.expression(key).fullmatch(words)), None)

    def compile_all(self) -> None:
        lists = (*self.data["forms"].values(), *self.data["commands"].values())
        for source in (*(f"{{{name}}}" for name in self._sources), *chain.from_iterable(lists)):
            self.expression(source)

    def _compile(self, source: str) -> re.Pattern[str]:
        return re.compile(rf"(?<!\S)(?:{self._expand(source)})(?!\S)")

    def _expand(self, source: str) -> str:
        def alternatives(name: re.Match[str]) -> str:
            return f"(?:{self._expand('|'.join(self._sources.get(name[1]) or _NEVER))})"

        return _REFERENCE.sub(alternatives, source)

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
        # Elsewhere, the short forms are everyday words: "mar", "so", "do".
        return self._calendar_names("days", ["wide", "abbreviated"] if self.code == "en" else ["wide"])

    def _calendar_names(self, unit: str, widths: list[str]) -> dict[str, int]:
        wanted = [(self.calendar or self.code, "wide"), *((self.code, width) for width in widths)]
        return {
            re.escape(fold(name).rstrip(".")).replace(r"\ ", " ").replace(r"\-", " "): number
            for code, width in wanted
            for number, name in getattr(Locale(code), unit)["format"][width].items()
            if not has_digit(name)
        }


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: gloss for gloss, words in table.items() for word in words.split()}


@cache
def _load(path: Path) -> dict[str, Any]:
    pack = tomllib.loads(path.read_text("utf-8-sig"))
    return {name: part if name == "number_accents" else _plain(part) for name, part in pack.items()}


def _plain(part: Any) -> Any:
    """Messages are compared without their accents, so a pack may be written with them."""
    if isinstance(part, dict):
        return {_plain(key): _plain(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_plain, part))
    return without_accents(part) if isinstance(part, str) else part


def _merge(base: Any, extra: Any) -> Any:
    if isinstance(base, dict):
        return base | {key: _merge(base.get(key), value) for key, value in extra.items()}
    if isinstance(base, str):
        return " ".join(dict.fromkeys(f"{base} {extra}".split()))
    return base + extra if isinstance(base, list) else extra


language_named = lru_cache(maxsize=32)(Language)


def english() -> Language:
    return language_named("en", None, None)


def has_conventions(locale: Locale) -> bool:
    """Whether a locale tells how dates and numbers are written. A bare "en" does not."""
    return bool(locale.territory) or locale.language != "en"
