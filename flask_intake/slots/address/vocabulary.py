"""The words by which the parts of an address are told apart."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Vocabulary(NamedTuple):
    """`vocabulary.toml` says what each is."""

    street_endings: frozenset[str]
    weak_endings: frozenset[str]
    street_openings: frozenset[str]
    street_suffixes: tuple[str, ...]
    units: frozenset[str]
    floors: frozenset[str]
    quadrants: frozenset[str]
    directions: frozenset[str]
    particles: frozenset[str]
    city_words: frozenset[str]
    saints: frozenset[str]
    counties: frozenset[str]
    countries: dict[str, str]
    regions: dict[str, dict[str, str]]


@cache
def vocabulary() -> Vocabulary:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    data |= {name: frozenset(words.split()) for name, words in data.items() if isinstance(words, str)}
    data["street_suffixes"] = tuple(data["street_suffixes"])
    return Vocabulary(**data)
