"""What each country's addresses need, from Google's address data, and what the countries are called."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from babel import Locale

from ...text import fold, typos_between
from .vocabulary import vocabulary

_CODED_REGIONS = ("US", "CA", "AU", "BR", "IT")  # their post writes "IL", not "Illinois"
_REGION_IN_POSTAL_CODE = ("ES", "IT", "MX")  # so people leave the region out, and it need not be asked for
_NOT_COUNTRIES = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ", "CP", "DG", "EA", "IC", "CQ")


def place_key(name: str) -> str:
    """A key under which "N.L." and "nl" are one name."""
    return re.sub(r"[\W_]", "", fold(name))


class Region(NamedTuple):
    value: str
    postal_codes: str  # a pattern for how they begin
    abbreviated: bool  # whether it was found under a short form, which no city has for a name

    def has(self, postal_code: str) -> bool:
        return bool(re.match(self.postal_codes, postal_code))


class Country:
    def __init__(self, code: str, data: dict[str, Any]) -> None:
        own = data[code]
        required, layout = own.get("require", "AC"), own.get("lfmt") or own.get("fmt", "%A%n%C")
        self.code = code
        self.region_in_postal_code = code in _REGION_IN_POSTAL_CODE
        self.needs_region = "S" in required and not self.region_in_postal_code
        self.needs_postal_code = "Z" in required
        self.lists_every_region = code in _CODED_REGIONS and self.needs_region
        self.postal_code_first = 0 <= layout.find("%Z") < layout.find("%C")
        self.postal_pattern: str = own.get("zip", "")
        self.postal_examples: list[str] = own.get("zipex", "").split(",")
        self.postal_code_type: str = own.get("zip_name_type", "postal")
        self.region_type: str = own.get("state_name_type", "province" if "%S" in layout else "")
        self.regions = dict(_regions(code, data))

    def postal_code(self, text: str) -> str | None:
        """As the country writes it, or None if it isn't one of theirs."""
        bare = re.sub(r"[\s-]", "", text.upper())
        spellings = [bare, text.upper()]
        for example in self.postal_examples:
            if (gap := re.search("[ -]", example)) and len(example) == len(bare) + 1:
                spellings.insert(0, bare[: gap.start()] + gap[0] + bare[gap.start() :])
        return next((each for each in spellings if re.fullmatch(self.postal_pattern, each, re.ASCII)), None)

    def misspelt_region(self, key: str) -> Region | None:
        """The one region whose name is a single slip away."""
        if len(key) < 6 or not self.lists_every_region:
            return None
        near = {each for name, each in self.regions.items() if typos_between(key, name) == 1}
        return near.pop() if len(near) == 1 else None

    def region_of(self, postal_code: str) -> str | None:
        found = {each.value for each in self.regions.values() if each.postal_codes and each.has(postal_code)}
        return found.pop() if self.region_in_postal_code and len(found) == 1 else None


def _regions(code: str, data: dict[str, Any]) -> Iterator[tuple[str, Region]]:
    nicknames = vocabulary().regions.get(code, {})
    for path, entry in data.items():
        if path.count("/") != 1:
            continue
        main = data.get(path.partition("--")[0], entry)  # "CA/QC--fr" has only its French name
        key = main["key"]
        value = key if code in _CODED_REGIONS else main.get("lname") or main.get("name", key)
        region = Region(value, main.get("zip", ""), abbreviated=False)
        names = [entry.get("name", key), entry.get("lname", "")]
        short = nicknames.get(key, "").split()
        if code != "ES":  # Spain's keys are old number plates
            short.append(key)
        yield from ((place_key(name), region._replace(abbreviated=True)) for name in short)
        yield from ((place_key(name), region) for name in names if name)


@cache
def country_codes() -> frozenset[str]:
    return frozenset(filter(str.isalpha, map(str, Locale("en").territories))) - set(_NOT_COUNTRIES)


@lru_cache(maxsize=32)
def country_for(code: str) -> Country:
    from i18naddress import load_validation_data  # type: ignore[import-untyped]

    return Country(code, load_validation_data(code))


@lru_cache(maxsize=8)
def country_names(language: str) -> dict[str, str]:
    """Codes by `place_key`, in this language and in those that people most often write them in."""
    names = {
        place_key(name): code
        for each in (language, "de", "fr", "es", "en")
        for code, name in Locale(each).territories.items()
        if code in country_codes()
    }
    others = vocabulary().countries.items()
    return names | {place_key(name): code for code, each in others for name in each.split(",")}
