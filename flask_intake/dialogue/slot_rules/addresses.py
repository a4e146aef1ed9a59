"""An address that was given on one line becomes its parts, whoever proposed it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...errors import Invalid
from ...reading import Proposal, Reading
from ...slots import Address
from ...slots.address.countries import country_for, place_key
from ...slots.address.line import LONGEST, Split, country_shown_by, split_line
from ...slots.address.slot import UNCLEAR
from ...text import has_digit
from ..answers import flatten
from ..changes import Changes
from ..form import Form


def addresses_of(form: Form) -> list[Address]:
    return [each for each in form.spec.objects.values() if isinstance(each, Address)]


def part_names(address: Address) -> dict[str, str]:
    """Each part's name as a field: "city" is `address.city`."""
    return {part: f"{address.name}.{part}" for part in address.parts}


def split_for(form: Form, address: Address, text: str, part: str = "street") -> Split:
    """`part` is the one that the text was given for, and so begins with."""
    if len(text) > LONGEST:
        return Split({part: text})
    country = form.values.get(part_names(address)["country"], address.country)
    return split_line(text, country, form.context.words.locale.language, with_street=part == "street")


def by_part(form: Form, values: Mapping[str, Any]) -> dict[str, Any]:
    """Values under their flat names. A line under an address's own name is given to its street."""
    flat = dict(flatten(form.spec, values))
    for address in addresses_of(form):
        if isinstance(flat.get(address.name), str):
            line, names = flat.pop(address.name), part_names(address)
            flat |= {names["street"]: line} if line else dict.fromkeys(names.values())
    return flat


def spread(changes: Changes, reading: Reading) -> Reading:
    """The reading with each line as its parts. Countries are taken here, as the other parts follow them."""
    for address in addresses_of(changes.form):
        names = part_names(address)
        proposed = reading.checks | reading.values
        given = {part: proposed[name].value for part, name in names.items() if name in proposed}
        if not given:
            continue
        reading = replace(
            reading, values=dict(reading.values), checks=dict(reading.checks), refused=dict(reading.refused)
        )
        if found := _line_among(changes.form, address, given):
            source, split = found
            line, doubted = proposed[names[source]], names[source] in reading.checks
            reading.drop(names[part] for part in (source, *split.parts))
            for part, text in split.parts.items():
                into = reading.checks if doubted or part in split.unsure else reading.values
                into[names[part]] = Proposal(text, text, line.why)
            current = changes.form.values.get(names["country"])
            if not doubted:
                _clear_old_address(changes, address, split, given)
            elif split.foreign or (current and split.parts.get("country", current) != current):
                # These would be refused under the present country, so they are asked for afterwards.
                reading.drop([names["region"], names["postal_code"]])
        elif names["postal_code"] in reading.values and (code := _other_country(changes, address, given)):
            reading.values[names["country"]] = Proposal(code, why="postal code")
        if country := reading.values.pop(names["country"], None):
            changes.take_reading(Reading({names["country"]: country}))
        _check_region_against_code(changes.form, names, reading)
        _check_unlikely_street(names, reading)
    return reading


def spread_typed(changes: Changes, values: Mapping[str, Any], why: str = "typed") -> Mapping[str, Any]:
    """The same for typed values, where a line may be under the address's own name. Nothing is checked."""
    form = changes.form
    for address in addresses_of(form):
        values, names = by_part(form, values), part_names(address)
        given = {part: values[name] for part, name in names.items() if values.get(name)}
        found = _line_among(form, address, {part: given[part] for part in given if part != "region"})
        source, split = found or ("", None)
        has_city = "city" in given or names["city"] in form.answers
        if split and (split.is_whole or (source == "street" and not has_city and len(split.parts) > 1)):
            if "street" in split.unsure or "city" in split.unsure:
                split.unplaced = True
            split.parts = {part: text for part, text in split.parts.items() if part not in split.unsure}
            split.parts |= {"country": given["country"]} if "country" in given else {}
            del values[names[source]]
            values |= {names[part]: text for part, text in split.parts.items()}
            _clear_old_address(changes, address, split, given)
        elif code := _other_country(changes, address, given):
            values[names["country"]] = code
        if values.get(names["country"]):
            changes.take_typed({names["country"]: values.pop(names["country"])}, why)
    return values


def _other_country(changes: Changes, address: Address, given: Mapping[str, Any]) -> str | None:
    """The country of parts that name none, if their postal code can only be another's than the present."""
    form, names, code = changes.form, part_names(address), given.get("postal_code")
    present = form.values.get(names["country"], address.country)
    if (
        "country" in given
        or not isinstance(code, str)
        or (present and country_for(present).postal_code(code))
    ):
        return None
    if names["region"] in form.answers and "region" not in given:  # which ties it to the present one
        return None
    return country_shown_by(code, str(given.get("region", "")))


def _check_unlikely_street(names: Mapping[str, str], reading: Reading) -> None:
    """A house may have only a name, but "Chicago", "62704" and "the usual place" are more often no street."""
    street = reading.values.get(names["street"])
    if not street or street.why == "label" or names["postal_code"] in reading.values:
        return
    if not (has_digit(text := str(street.value)) and any(map(str.isalpha, text))):
        both = (names["street"], names["city"])
        reading.checks |= {each: reading.values.pop(each) for each in both if each in reading.values}


def _check_region_against_code(form: Form, names: Mapping[str, str], reading: Reading) -> None:
    """A postal code outside its region is likely a slip. A few do cross a border, so it is only checked."""
    both, country = (names["region"], names["postal_code"]), form.values.get(names["country"])
    name, code = (
        reading.values[each].value if each in reading.values else form.answers.get(each) for each in both
    )
    if not (country and isinstance(name, str) and isinstance(code, str)):
        return
    region, code = country_for(country).regions.get(place_key(name)), country_for(country).postal_code(code)
    if region and code and not region.has(code):
        reading.checks |= {each: reading.values.pop(each) for each in both if each in reading.values}


def _line_among(form: Form, address: Address, given: Mapping[str, Any]) -> tuple[str, Split] | None:
    """The part whose text may hold later parts too, and how that text splits."""
    source = next((part for part in ("street", "city", "region") if part in given), None)
    if not (source and isinstance(given[source], str)):
        return None
    split = split_for(form, address, given[source], source)
    if source == "street":  # beside a city, it is only a street, unless it plainly repeats the rest
        return (source, split) if "city" not in given or split.is_whole else None
    if source == "region" and not {"region", "postal_code"} <= split.parts.keys():
        return None
    return None if split.unplaced else (source, split)


def _clear_old_address(changes: Changes, address: Address, split: Split, given: Mapping[str, Any]) -> None:
    """Leave nothing of an earlier address that a new one replaces, and ask for what the line left unclear."""
    form, names = changes.form, part_names(address)
    held = {part: form.answers[name] for part, name in names.items() if name in form.answers}
    elsewhere = split.unplaced or ("street" in split.parts and "city" in split.parts)
    moved = any(split.parts.get(part) != held[part] for part in ("street", "city") if part in held)
    if elsewhere and moved and "street" in held:
        kept = (split.parts.keys() - split.unsure) | {"country"} | (given.keys() - {"street"})
        for part in held.keys() - kept:
            changes.remove(names[part])
    if split.foreign and "country" not in given:
        if "country" in held:
            changes.remove(names["country"])
        form.drop_default(names["country"])
    if split.unplaced:
        changes.refuse(names["street"], Invalid(UNCLEAR))
