"""An address on one line, split into its parts. It is read from its end, where the parts have a shape."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field

from ...text import has_digit
from .countries import Country, Region, country_for, country_names, place_key
from .streets import Words, is_one_name, is_place, is_street, keys, split_street, tidy, to_words
from .vocabulary import vocabulary

LONGEST = 300  # characters
_MOST_WORDS = 30
_TELLING = ("GB", "CA", "US", "AU")  # a postal code, or one with its region, shows that it is theirs
_ANY_POSTAL_CODE = r"\d{4} ?[A-Z]{2}|\d{2}-\d{3}|\d{4,5}-\d{3,4}|\d{3} \d{2}|\d{4,6}"
_POSTAL_LABEL = re.compile(r"\b(?:c\.? ?p\.?|zip(?: code)?|post(?:al)? ?code|plz):? *(?=\w*\d)", re.I)
_IN_TOWN = re.compile(r"\b(\w+)\.?,? in (?=[^\W\d])", re.I)


@dataclass
class Split:
    parts: dict[str, str] = field(default_factory=dict)
    unsure: set[str] = field(default_factory=set)  # parts that are a best guess, to be checked
    unplaced: bool = False  # whether words are left that hold the street and the city, with no telling how
    foreign: bool = False  # whether it doesn't look like the assumed country's, and names no other

    @property
    def is_whole(self) -> bool:
        """Whether it could be nothing but an address."""
        has_street = "street" in self.parts or self.unplaced
        return has_street and bool(self.parts.keys() & {"postal_code", "region"})


def split_line(text: str, assumed: str | None, language: str = "en", with_street: bool = True) -> Split:
    """`assumed` is the country's code, unless the line shows another. It may start at the city."""
    words = to_words(_IN_TOWN.sub(_comma_after_street, _POSTAL_LABEL.sub("", text)))
    if len(words) > _MOST_WORDS:
        return Split(unplaced=True)
    for size in range(min(len(words) - 1, 4), 0, -1):
        code = country_names(language).get(place_key("".join(words[-size:])))
        if code and (split := _in_named_country(words, size, code, assumed, with_street)):
            return split
    home = country_for(assumed) if assumed else None
    split = _split(words, home, with_street)
    coded = home and home.needs_region and home.postal_code(split.parts.get("postal_code", ""))
    if coded and "region" in split.parts and not split.unsure:
        return split
    for code in _TELLING:
        if code != assumed and _is_plainly_in(code, other := _split(words, country_for(code), with_street)):
            other.parts["country"] = code
            return other
    if home and "region" not in split.parts:
        anywhere = _split(words, None, with_street)
        if code := anywhere.parts.get("postal_code"):
            misplaced = not (home.postal_code_first or has_digit(words[-1]))  # "10115 Berlin" is no ZIP code
            anywhere.foreign = misplaced or not home.postal_code(split.parts.get("postal_code", code))
        return anywhere if anywhere.foreign else split
    return split


def _comma_after_street(found: re.Match[str]) -> str:
    """The "in" of "River Rd in Dayton" does a comma's work, unlike that of "Barrow in Furness"."""
    return f"{found[1]}, " if found[1].lower() in vocabulary().street_endings else found[0]


def country_shown_by(postal_code: str, region: str) -> str | None:
    """The country that these two, given as parts, can only be in."""
    for country in map(country_for, _TELLING):
        code, named = country.postal_code(postal_code), country.regions.get(place_key(region))
        if code and (not code[0].isdigit() or (named and named.has(code))):
            return country.code
    return None


def _is_plainly_in(code: str, split: Split) -> bool:
    country, parts = country_for(code), split.parts
    if not country.postal_code(parts.get("postal_code", "")) or "postal_code" in split.unsure:
        return False
    return not parts["postal_code"][0].isdigit() or ("region" in parts and "region" not in split.unsure)


def _has_comma(words: Words) -> bool:
    return any(word.endswith(",") for word in words[:-1])


def _in_named_country(words: Words, size: int, code: str, assumed: str | None, street: bool) -> Split | None:
    """None if the name is more likely a city's or a state's: Lebanon, Georgia, New Mexico."""
    rest, name, country = words[:-size], place_key("".join(words[-size:])), country_for(code)
    for each in {assumed or code, code, *_TELLING}:
        regions = country_for(each).regions
        ends_longer_name = any(place_key("".join(words[-size - more :])) in regions for more in (1, 2))
        if (ends_longer_name and not rest[-1].endswith(",")) or (name in regions and assumed != code != each):
            return None
    split = _split(rest, country, street)
    coded = country.postal_code(split.parts.get("postal_code", "")) and "city" in split.parts
    after_code = has_digit(rest[-1]) and split.is_whole
    apart = rest[-1].endswith(",") and "city" in split.parts and "city" not in split.unsure
    if not (coded or after_code or apart or code == assumed):
        return None
    split.parts["country"] = code
    return split


def _split(words: Words, country: Country | None, with_street: bool) -> Split:
    split = Split()
    if country and country.postal_code_first and _postal_code(words[:1], country) and is_place(words[1:]):
        with_street = False  # "75011 Paris"
    head, tail = _take_postal_code(words, country, split, with_street)
    if country:
        head, tail = _take_region(head, tail, country, split, with_street)
    if tail:
        split.parts["city"] = tidy(tail)
        if _has_comma(tail) or not (country or is_one_name(tail)):  # it may hold a region too
            split.unsure.add("city")
        follows_city = not country.postal_code_first if country else head and split_street(head, True)[1]
        if follows_city:  # so it may be a remark: "IL 62704 upstairs"
            split.unsure |= {"street", "city"}
    if not head:
        return split
    if not with_street:
        split.parts["city"] = tidy(head)
        split.unplaced = bool(tail) or not is_place(head) or _has_comma(head)
    elif tail:
        split.parts["street"] = tidy(head)
    else:
        _take_street(head, split, knows_region="region" in split.parts)
    _doubt_what_leads(split)
    split.unsure &= split.parts.keys()
    return split


def _doubt_what_leads(split: Split) -> None:
    """A name before the street may be the house's, a person's or, where no other is given, the city's."""
    lead, _, rest = split.parts.get("street", "").partition(", ")
    if has_digit(rest) and is_place(to_words(lead)) and not is_street(to_words(lead)):
        split.unsure |= {"street", "city"}
        if "city" not in split.parts and "postal_code" in split.parts:
            split.parts |= {"street": rest, "city": lead}


def _take_street(words: Words, split: Split, knows_region: bool) -> None:
    if split.parts and is_place(words) and not _has_comma(words):  # "Springfield, IL" has no street
        split.parts["city"] = tidy(words)
        if not (knows_region and "postal_code" in split.parts and is_one_name(words)):
            split.unsure |= {"city", "region"}  # "near me" is not in Maine
        return
    street, city, sure = split_street(words, knows_region)
    if not (city or sure) and split.parts:  # a city must be in there, since something follows it
        split.unplaced = True
        return
    found = {name: tidy(part) for name, part in (("street", street), ("city", city)) if part}
    split.parts |= found
    if not sure:
        split.unsure.update(found)


def _take_postal_code(
    words: Words, country: Country | None, split: Split, with_street: bool
) -> tuple[Words, Words]:
    """The words before it, and those after it."""
    for start in reversed(range(with_street, len(words))):
        before = place_key(words[start - 1]) if start else ""
        if before in vocabulary().units and before != "fl":  # "Box 12345", but not Florida
            continue
        for size in (2, 1):
            head, tail = words[:start], words[start + size :]
            code = _postal_code(words[start : start + size], country)
            # A number that ends a street with no other is the house's: "Reforma 1234".
            house = with_street and code.isdigit() and len(code) < 5 and not re.search(r"\d", "".join(head))
            if code and not house and (not tail or is_place(_without_cedex(tail))):
                split.parts["postal_code"] = code
                return head, tail
    # A mistyped one is still given to its part, which says what is wrong with it.
    if country and len(words) > 2 and re.fullmatch(r"\d{3,}", keys(words)[-1]):
        after_region = place_key(words[-2]) in country.regions
        if (after_region or words[-2].endswith(",")) and has_digit("".join(words[:-2])):
            split.parts["postal_code"] = words[-1]
            return words[:-1], []
    return words, []


def _postal_code(words: Words, country: Country | None) -> str:
    text = " ".join(words).rstrip(",")
    if not has_digit(text) or "," in text:
        return ""
    if not country:
        fits = re.fullmatch(_ANY_POSTAL_CODE, text.upper()) and keys(words)[-1] not in vocabulary().particles
        return text.upper() if fits else ""
    if country.postal_code_first:
        text = re.sub(r"^[A-Za-z]{1,2}-(?=\d{4})", "", text)  # "D-80331"
    spaced = " ?" in country.postal_pattern or any(" " in example for example in country.postal_examples)
    return (country.postal_pattern and (spaced or " " not in text) and country.postal_code(text)) or ""


def _without_cedex(words: Words) -> Words:
    with suppress(ValueError):
        return words[: keys(words).index("cedex")]
    return words


def _take_region(
    head: Words, tail: Words, country: Country, split: Split, with_street: bool
) -> tuple[Words, Words]:
    """The same two, without any region that ends them."""
    words, code = tail or head, country.postal_code(split.parts.get("postal_code", ""))
    for size in range(min(len(words), 5), 0, -1):
        rest, name = words[:-size], words[-size:]
        if _has_comma(name) or not (region := _region(name, country, code)):
            continue
        apart = not rest or rest[-1].endswith(",") or name[0].startswith("(")
        agrees = bool(code and region.has(code))
        if not (apart or agrees) and (code or is_street(words)):  # "Fort Washington 19034", "12 Old Mill Ct"
            continue
        if not (apart or region.abbreviated) and keys(rest)[-1] in vocabulary().particles:
            continue  # "Las Rozas de Madrid"
        town_only = agrees and country.needs_region and is_place(rest)  # "Austin, Texas 78701"
        if not (region.abbreviated or town_only or _has_city(head, tail, rest, with_street)):
            # It is the city's name too, as in "28013 Madrid". In "350 5th Ave, New York", it may be either.
            if country.needs_region and not tail:
                split.unsure.add("city")
            continue
        split.parts["region"] = region.value or tidy(name)
        if code and not agrees:
            split.unsure |= {"region", "postal_code"}
        if not (apart or agrees or region.abbreviated):
            split.unsure |= {"region", "city"}
        if tail and not rest and country.postal_code_first:
            split.unsure |= {"street", "city"}
        return (head, rest) if tail else (rest, tail)
    return head, tail


def _has_city(head: Words, tail: Words, before_region: Words, with_street: bool) -> bool:
    if not with_street or (tail and before_region):
        return bool(before_region or (tail and head))
    words = head if tail else before_region
    _, city, sure = split_street(words, knows_region=not tail) if words else ([], [], True)
    return bool(city) or not (sure or tail)


def _region(name: Words, country: Country, postal_code: str | None) -> Region | None:
    key = place_key("".join(name))
    if country.code == "GB":
        return Region("", "", abbreviated=False) if key in vocabulary().counties else None
    if key in country.regions or not postal_code:
        return country.regions.get(key)
    meant = country.misspelt_region(key) if len(name) == 1 else None
    return meant if meant and meant.has(postal_code) else None
