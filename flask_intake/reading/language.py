"""The words and phrases of one language, loaded from `languages/<code>.toml`."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from babel import Locale

from ..context import Context
from ..text import fold

FOLDER = Path(__file__).parent / "languages"
_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_ENDING = re.compile(r"(?:(?<=\w\w)ies|(?<=\w{3})(?:ing|ed|(?<![su])s))$")
_REMNANT = re.compile(r"(?<=\w{3})[ey]$|(?<=\w(\w))\1$")


def stem(word: str) -> str:
    """A key that a word shares with its plural and its tenses. It need not be a word itself."""
    return _REMNANT.sub("", _ENDING.sub("", word.removesuffix("'s")))


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@dataclass(frozen=True)
class Topic:
    """Something that a slot can be about. The language files explain the parts."""

    name: str
    family: str
    opposite: str | None
    kinds: frozenset[str]
    slots: frozenset[str]
    only: frozenset[str]
    cues: frozenset[str]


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
        self.own_glue = frozenset(own.get("words", {}).get("glue", "").split())
        self.everyday, self.common = (stems(self.data["words"][name]) for name in ("everyday", "common"))
        self.number_languages = ["en", *own.get("number_words", "").split()]
        self.topics = {name: _topic(name, entry) for name, entry in self.data["topics"].items()}
        self._compiled: dict[str, re.Pattern[str]] = {}

    def pattern(self, name: str, *, closing: bool = False) -> re.Pattern[str]:
        """A phrase, as whole words. A `closing` one matches only at the end of what is searched."""
        key = f"{name}$" if closing else name
        if key not in self._compiled:
            self._compiled[key] = self._compile(f"{{{name}}}" + (r"(?= \Z)" if closing else ""))
        return self._compiled[key]

    def patterns(self, table: str, name: str) -> list[re.Pattern[str]]:
        """Each entry of a list on its own, since their groups may share names."""
        return [self.expression(source) for source in self.data[table][name]]

    def expression(self, source: str) -> re.Pattern[str]:
        if source not in self._compiled:
            self._compiled[source] = self._compile(source)
        return self._compiled[source]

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
        calendar = {
            "any_month": self.months,
            "any_weekday": self.weekdays,
            "glue": self.glue,
            "particles": self.words["particles"],
        }
        return {
            **{name: sorted(keys, key=len, reverse=True) for name, keys in (tables | calendar).items()},
            "short_weekday": [name for name in self.weekdays if len(name) <= 3],
            **{
                f"{name}_{part}": topic.get(part, ["(?!)"])
                for name, topic in self.data["topics"].items()
                for part in ("leads", "hints")
            },
            "any_command": [
                re.sub(r"\(\?P<slot>|\{slot\}", _unnamed, s)
                for c in self.data["commands"].values()
                for s in c
            ],
            **self.data["phrases"],
        }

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


def _unnamed(match: re.Match[str]) -> str:
    return "(?:" if match[0][0] == "(" else r"\S+(?: \S+){0,5}"


def _topic(name: str, entry: dict[str, Any]) -> Topic:
    slots, only, cues = (stems(entry.get(part, "")) for part in ("slots", "only", "cues"))
    kinds = frozenset(entry.get("kinds", "").split())
    return Topic(name, entry.get("family", "subject"), entry.get("opposite"), kinds, slots, only, cues)


@cache
def _load(code: str) -> dict[str, Any]:
    path = FOLDER / f"{code}.toml"
    if not path.is_file():
        return {}
    # Messages are compared without their accents, so a file may be written with them.
    return tomllib.loads(re.sub(r"[À-ɏ]", lambda letter: fold(letter[0]), path.read_text("utf-8")))


def _merge(base: Any, extra: Any) -> Any:
    if isinstance(base, dict):
        return base | {
            key: _merge(base[key], value) if key in base else value for key, value in extra.items()
        }
    if isinstance(base, str):
        return f"{base} {extra}"
    return extra + base if isinstance(base, list) else extra


@lru_cache(maxsize=16)
def language(code: str) -> Language:
    return Language(code)


def language_of(context: Context) -> Language:
    return language(context.locale.language if context.locale else "en")


def knows_language(context: Context) -> bool:
    """Whether the reader fully reads this visitor's language. No locale counts as English."""
    return language_of(context).fluent
