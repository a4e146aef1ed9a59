"""The parts of an address. What the region and the postal code must be depends on the country."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Self, cast

from ...context import Context
from ...errors import Invalid
from ...wording import N_, Words
from ...wording.questions import ask_what
from ..strings import String
from .countries import Country, country_codes, country_for, country_names, place_key

# By the names that Google's data gives them.
_REGION_LABELS = {"state": N_("State"), "province": N_("Province"), "county": N_("County")}
_REGION_QUESTIONS = {"State": N_("What is the state?"), "Province": N_("What is the province?")}
_POSTAL_LABELS = {"zip": N_("ZIP code")}
_POSTCODE_COUNTRIES = ("GB", "AU", "NZ")


class Part(String):
    max_length = 100
    plain_label = ""  # in an address that is the visitor's own

    @property
    def has_computed_labels(self) -> bool:
        return False

    def _address(self, context: Context) -> Mapping[str, Any]:
        """The parts that have been given so far."""
        address: Any = context.values if len(self.path) > 1 else {}
        for step in self.path[:-1]:
            address = (address[step] if isinstance(step, int) else address.get(step)) or {}
        return cast(Mapping[str, Any], address)


class Street(Part):
    hints = {"autocomplete": "street-address", "autocapitalize": "words"}
    max_length = 300
    plain_label = N_("Street")
    address_label = ""  # of an address that isn't simply the visitor's own

    @property
    def dynamic(self) -> bool:
        return True

    def resolved(self, context: Context) -> Self:
        address = self._address(context)
        if "street" in address or "city" not in address:
            return self
        slot = copy.copy(self)
        slot.question = N_("What is the street and number?")
        return slot

    def default_question(self, words: Words) -> str:
        """It asks for the whole address, as that is how people give one."""
        if self.address_label:
            return ask_what(self.address_label, words)
        return words("What is your address?")


class City(Part):
    hints = {"autocomplete": "address-level2", "autocapitalize": "words"}
    plain_label = N_("City")


class CountryName(Part):
    """Its value is an ISO 3166 code."""

    hints = {"autocomplete": "country-name", "autocapitalize": "words"}
    plain_label = N_("Country")
    free_form = False

    def normalize(self, text: str, context: Context) -> str:
        if text.upper() in country_codes():
            return text.upper()
        names, key = country_names(context.words.locale.language), place_key(text)
        if code := names.get(key) or names.get(key.removeprefix("the")):
            return code
        raise Invalid("I don't know that country. Please give its full name.")

    def format(self, value: str, words: Words) -> str:
        return str(words.locale.territories.get(value, value))

    def entry(self, value: str, context: Context) -> str:
        return self.format(value, context.words)

    def constraints(self) -> dict[str, Any]:
        return {"pattern": "^[A-Z]{2}$"}


class LocalPart(Part):
    """While the country is unknown, it is optional and takes any text."""

    assumed: str | None = None
    country: Country | None = None

    @property
    def dynamic(self) -> bool:
        return True

    def resolved(self, context: Context) -> Self:
        address = self._address(context)
        # An optional address has no values, not even its assumed country, until it is begun.
        begun = "street" in address or "city" in address
        return self.in_country(address.get("country") or (None if begun else self.assumed), address)

    def in_country(self, code: str | None, address: Mapping[str, Any]) -> Self:
        slot = copy.copy(self)
        slot.country = country_for(code) if code else None
        if slot.country:
            slot._follow(slot.country, address)
            if self.label in (self.plain_label, self.local_label(self.assumed)):
                slot.label = self.local_label(code)
        return slot

    def local_label(self, code: str | None) -> str:
        raise NotImplementedError

    def _follow(self, country: Country, address: Mapping[str, Any]) -> None:
        raise NotImplementedError


class RegionName(LocalPart):
    hints = {"autocomplete": "address-level1", "autocapitalize": "words"}
    plain_label = N_("Region")

    def local_label(self, code: str | None) -> str:
        if code == "GB":
            return _REGION_LABELS["county"]
        return _REGION_LABELS.get(country_for(code).region_type if code else "", self.plain_label)

    def default_question(self, words: Words) -> str:
        question = _REGION_QUESTIONS.get(self.label)
        return words(question) if question else super().default_question(words)

    def _follow(self, country: Country, address: Mapping[str, Any]) -> None:
        self.required, self.free_form = country.needs_region, not country.lists_every_region
        if country.region_in_postal_code:
            self.default = country.region_of(address.get("postal_code") or "")

    def normalize(self, text: str, context: Context) -> str:
        if self.country and (region := self.country.regions.get(place_key(text))):
            return region.value
        if self.country and self.country.lists_every_region:
            raise Invalid("I don't know that one. If the address is in another country, tell me which.")
        return super().normalize(text, context)


class PostalCode(LocalPart):
    hints = {"autocomplete": "postal-code", "autocapitalize": "characters"}
    max_length = 20
    plain_label = N_("Postal code")

    def local_label(self, code: str | None) -> str:
        if code in _POSTCODE_COUNTRIES:
            return N_("Postcode")
        return _POSTAL_LABELS.get(country_for(code).postal_code_type if code else "", self.plain_label)

    def _follow(self, country: Country, address: Mapping[str, Any]) -> None:
        self.required, self.free_form = country.needs_postal_code, not country.postal_pattern
        self.example = country.postal_examples[0] or None

    def normalize(self, text: str, context: Context) -> str:
        if not (self.country and self.country.postal_pattern):
            return super().normalize(text, context).upper()
        if code := self.country.postal_code(text):
            return code
        raise Invalid("It should look like this: {example}.", example=self.example)
