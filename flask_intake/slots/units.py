"""Units of measurement: their exact sizes, and what people call them.

Babel has their names in every language. A general library of units would cost each worker half a second and
30 MB, for these few definitions.
"""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from babel import Locale
from babel.units import format_unit

from ..errors import Invalid, SetupError
from ..text import fold

_INCH, _POUND = Fraction("0.0254"), Fraction("0.45359237")
_FOOT, _MILE, _GALLON = 12 * _INCH, 63_360 * _INCH, 231_000 * _INCH**3
_SAMPLES = (1, 2, 5)  # enough to bring out a name's plural forms


@lru_cache(maxsize=256)
def _with_unit(amount: int, cldr: str, length: Literal["long", "short"], locale: Locale) -> str:
    return format_unit(amount, cldr, length, locale=locale)


class Unit(NamedTuple):
    symbol: str
    measures: str
    size: Fraction | int  # in the unit of its kind whose size is 1
    cldr: str  # Babel's name for it
    nicknames: str = ""  # beside Babel's, parted by commas
    zero: Fraction | int = 0  # what it reads at 0 °C

    @property
    def title(self) -> str:
        """As the reader names a unit: "weight kg"."""
        return f"{self.measures} {self.symbol}"

    def convert(self, amount: Decimal, to: Unit) -> Decimal:
        """To four significant digits, but never coarser than a whole number."""
        if to == self:
            return amount
        exact = (Fraction(amount) - self.zero) * self.size / to.size + to.zero
        result = Decimal(exact.numerator) / exact.denominator
        return round(result, max(3 - result.adjusted(), 0)) if result.adjusted() < 15 else result

    def written(self, amount: str, locale: Locale) -> str:
        """An amount that has been formatted already, with this unit."""
        plural = 1 if amount == "1" else 2
        length: Literal["long", "short"] = "long" if self.measures == "time" else "short"
        return _with_unit(plural, self.cldr, length, locale).replace(str(plural), amount, 1)

    def label(self, locale: Locale) -> str:
        return self.written("", locale).strip()

    def refusal(self, locale: Locale) -> Invalid:
        return Invalid("I need that in {unit}.", unit=self.label(locale))

    def is_named_in(self, text: str, locale: Locale) -> bool:
        words, names = re.findall(r"[\w°/]+", text), unit_names(locale)
        phrases = [*words, *map(str.__add__, words, words[1:])]  # "square feet"
        return any(names.get(name_key(each)) == self for each in phrases if each.lower() not in ("in", "s"))


UNITS = {
    unit.symbol: unit
    for unit in (
        Unit("mg", "weight", Fraction(1, 10**6), "mass-milligram"),
        Unit("g", "weight", Fraction(1, 1000), "mass-gram", "gr, grs"),
        Unit("kg", "weight", 1, "mass-kilogram", "kgs, kilo, kilos"),
        Unit("t", "weight", 1000, "mass-tonne", "tonne, tonnes"),
        Unit("oz", "weight", _POUND / 16, "mass-ounce"),
        Unit("lb", "weight", _POUND, "mass-pound", "lbs"),
        Unit("st", "weight", _POUND * 14, "mass-stone"),
        Unit("mm", "length", Fraction(1, 1000), "length-millimeter", "millimetre, millimetres"),
        Unit("cm", "length", Fraction(1, 100), "length-centimeter", "cms, centimetre, centimetres"),
        Unit("m", "length", 1, "length-meter", "metre, metres, mts"),
        Unit("km", "length", 1000, "length-kilometer", "kms, kilometre, kilometres"),
        Unit("in", "length", _INCH, "length-inch", "ins, \", '', ”, ’’"),
        Unit("ft", "length", _FOOT, "length-foot", "', ’, ′"),
        Unit("yd", "length", 3 * _FOOT, "length-yard", "yds"),
        Unit("mi", "length", _MILE, "length-mile"),
        Unit("m2", "area", 1, "area-square-meter", "sqm, sq m, qm, square metre, square metres, sq metres"),
        Unit("ha", "area", 10_000, "area-hectare"),
        Unit("ft2", "area", _FOOT**2, "area-square-foot", "sqft, sf, sq feet, square ft"),
        Unit("ac", "area", 43_560 * _FOOT**2, "area-acre"),
        Unit("ml", "volume", Fraction(1, 1000), "volume-milliliter", "cc, millilitre, millilitres"),
        Unit("l", "volume", 1, "volume-liter", "litre, litres"),
        Unit("gal", "volume", _GALLON, "volume-gallon", "us gallon, us gallons"),
        Unit("imperial gal", "volume", Fraction("4.54609"), "volume-gallon-imperial", "imperial gallons"),
        Unit("°C", "temperature", 1, "temperature-celsius", "c, celsius, centigrade, degrees c"),
        Unit("°F", "temperature", Fraction(5, 9), "temperature-fahrenheit", "f, fahrenheit, degrees f", 32),
        Unit("km/h", "speed", 1, "speed-kilometer-per-hour", "kph, kmh, km an hour, km per hour"),
        Unit("mph", "speed", _MILE / 1000, "speed-mile-per-hour", "miles an hour"),
        Unit("s", "time", 1, "duration-second", "secs"),
        Unit("min", "time", 60, "duration-minute", "mins"),
        Unit("h", "time", 3600, "duration-hour", "hrs"),
        Unit("days", "time", 86_400, "duration-day"),
        Unit("weeks", "time", 604_800, "duration-week"),
    )
}
# What a bare number after a unit counts, as in "5 ft 10".
SMALLER = {"ft": "in", "st": "lb", "lb": "oz", "m": "cm", "h": "min", "min": "s"}
_IMPERIAL = ("GB", "IE", "CA", "AU", "NZ")  # where a gallon is the larger one
_UNSETTLED = ("pfund",)  # 500 g in a German shop, and a pound in Babel


def name_key(name: str) -> str:
    """A key under which "sq. ft." and "SQ FT" are one name."""
    return re.sub(r"[\s.]", "", fold(name).replace("º", "°"))


@lru_cache(maxsize=32)
def unit_names(locale: Locale | None = None) -> dict[str, Unit]:
    """The units by `name_key`, in English and in this locale's language."""
    names: dict[str, Unit] = {}
    for unit in UNITS.values():
        spoken = [
            format_unit(sample, unit.cldr, length, locale=each).replace(str(sample), "", 1)
            for each in ("en", locale or "en")
            for length in ("long", "short")
            for sample in _SAMPLES
        ]
        for name in (unit.symbol, *unit.nicknames.split(", "), *spoken):
            names.setdefault(name_key(name), unit)
    if locale and locale.territory in _IMPERIAL:
        plain = [name for name, unit in names.items() if unit.symbol == "gal" and not name.startswith("us")]
        names |= dict.fromkeys(plain, UNITS["imperial gal"])
    return {name: unit for name, unit in names.items() if name and name not in _UNSETTLED}


def declared_unit(name: str) -> Unit:
    if unit := UNITS.get(name) or unit_names().get(name_key(name)):
        return unit
    raise SetupError(f"unit={name!r} is unknown. Use one of: {', '.join(UNITS)}.")
