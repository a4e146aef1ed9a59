"""The Address slot."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from typing import Any, Self

from ...context import Context
from ...errors import Invalid, SetupError
from ...wording import N_, Words
from ..composite import Object
from ..paths import Path
from .countries import country_codes
from .line import LONGEST, split_line
from .parts import City, CountryName, LocalPart, Part, PostalCode, RegionName, Street

UNCLEAR = N_("I can't tell where the street ends. What is the street and number, without the city?")
_OWN = re.compile(r"(your |home |postal |street )*address|home|", re.IGNORECASE)


class Address(Object):
    """A postal address, as a dict of `street`, `city`, `region`, `postal_code` and `country`.

    One line fills the parts, and only those that are missing are asked for. Whether there must be a region
    and a postal code, and what they look like, follows the country.

    Args:
        country: The two-letter code of the country to assume, unless the answer shows another. With none, the
            country is asked for.
        **options: The options of `Slot`.
    """

    repeats_by_parts = False

    def __init__(self, *, country: str | None = None, **options: Any) -> None:
        self.country = country and country.upper()
        if self.country and self.country not in country_codes():
            raise SetupError(f"country={country!r} is unknown. Use a code such as 'US' or 'GB'.")
        # The street is asked for first, in the words of the whole address.
        wording = ("question", "description", "help", "example")
        parts = {
            "street": Street(**{name: options.pop(name) for name in wording if name in options}),
            "city": City(),
            "region": RegionName(required=False),
            "postal_code": PostalCode(required=False),
            "country": CountryName(default=self.country),
        }
        super().__init__(parts, **options)
        for part in self.parts.values():
            if isinstance(part, LocalPart):
                part.assumed = self.country

    def named(self, name: str, inside: Path | None = None) -> Self:
        """The visitor's own address has a "City". Any other has a "Billing address city"."""
        slot = super().named(name, inside)
        slot.parts = {key: copy.copy(part) for key, part in self.parts.items()}
        slot.prefixes_labels = not slot.is_own
        for part in slot.parts.values():
            if slot.is_own and isinstance(part, Part):
                part.label = (
                    part.local_label(self.country) if isinstance(part, LocalPart) else part.plain_label
                )
            elif isinstance(part, Street):
                part.address_label = slot.label
        return slot

    @property
    def is_own(self) -> bool:
        """Whether it is what a visitor means by "my address"."""
        return len(self.path) == 1 and bool(_OWN.fullmatch(str(self.label)))

    @property
    def dynamic(self) -> bool:
        return False  # given whole, it has its country with it

    def parse(self, raw: Any, context: Context) -> dict[str, Any]:
        if isinstance(raw, str):
            split = split_line(raw[:LONGEST], self.country, context.words.locale.language)
            if len(raw) > LONGEST or split.unsure or split.unplaced or split.foreign:
                raise Invalid("Please write the street, city, postal code and country, with commas between.")
            raw = split.parts
        given = raw if isinstance(raw, Mapping) else {}
        code = (
            self.parts["country"].clean(given["country"], context) if given.get("country") else self.country
        )
        local = copy.copy(self)
        local.parts = {
            name: part.in_country(code, given) if isinstance(part, LocalPart) else part
            for name, part in self.parts.items()
        }
        return Object.parse(local, raw, context)

    def format(self, value: dict[str, Any], words: Words) -> str:
        return ", ".join(self.parts[name].format(part, words) for name, part in value.items())

    def entry(self, value: dict[str, Any], context: Context) -> str:
        return self.format(value, context.words)

    def constraints(self) -> dict[str, Any]:
        return super().constraints() | {"x-address": {"country": self.country}}
