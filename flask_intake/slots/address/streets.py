"""Where a street ends and its city begins."""

from __future__ import annotations

import re
from itertools import pairwise

from ...text import has_digit
from .countries import place_key
from .vocabulary import vocabulary

Words = list[str]  # as they were typed, each with any comma that follows it


def to_words(text: str) -> Words:
    """A line break, a semicolon and a dash between spaces all do a comma's work."""
    return re.sub(r"\s*(?:[,;\n]|\s[-–]\s)[\s,;]*", ", ", " " + text.strip(" \n,;.!")).split()


def keys(words: Words) -> list[str]:
    return list(map(place_key, words))


def is_street(words: Words) -> bool:
    """Whether a word at either end shows that it names a street, with or without a number."""
    known, named = vocabulary(), [key for key in keys(words) if key.isalpha()]
    named = named[:-1] if named[1:] and named[-1] in known.quadrants | known.directions else named
    if len(named) < 2 and not any(map(has_digit, words)):
        return False
    opens = named and named[0] in known.street_openings
    ends = named and (named[-1] in known.street_endings or named[-1].endswith(known.street_suffixes))
    return bool(opens or ends)


def is_place(words: Words) -> bool:
    """Whether it may be the name of a city."""
    known = vocabulary()
    unit = words and keys(words)[0] in known.units | known.floors and keys(words)[0] not in ("no", "fl")
    return 0 < len(words) < 9 and not (any(map(has_digit, words)) or unit or is_street(words))


def is_one_name(words: Words) -> bool:
    """Whether nothing suggests that it is a district and a city, or a city and a region."""
    known, names = vocabulary(), keys(words)
    joined = len(names) in (3, 4) and names[1] in known.particles  # "Newcastle upon Tyne"
    usual = len(names) < 4 and not known.city_words.isdisjoint(names[:1] + names[1:][-1:])
    return len(names) == 1 or joined or (usual and (len(names) == 2 or names[0] in known.city_words))


def split_street(words: Words, knows_region: bool) -> tuple[Words, Words, bool]:
    """The street, the city if there is one, and whether that is the only likely way to part them."""
    commas = [at + 1 for at, word in enumerate(words[:-1]) if word.endswith(",")]
    if not commas:
        return _without_commas(words)
    before, last = words[: commas[-1]], words[commas[-1] :]
    between = [words[start:end] for start, end in pairwise(commas)]
    has_district = any(map(is_place, between))  # or that is the city, and what follows it a region
    numbered = any(map(has_digit, before)) and not all(map(has_digit, before))
    if is_place(last) or (knows_region and numbered and not any(map(has_digit, last))):
        unit_only = keys(before)[0] in vocabulary().units - {"box"} and len(before) == 2  # "Flat 2, Rosebank"
        has_street = not unit_only and (numbered or any(map(is_street, [before, *between])))
        return before, last, has_street and (knows_region or not has_district)
    street, city, sure = _without_commas(last)
    names = [key for key in keys(street) if key.isalpha() and len(key) > 1]
    is_unit = not names or names[0] in vocabulary().units | vocabulary().floors
    second_street = numbered and is_street(before) and not is_unit  # or a town such as Chester le Street
    return (
        before + street,
        city,
        sure and (is_unit or is_street(street)) and not (has_district or second_street),
    )


def _without_commas(words: Words) -> tuple[Words, Words, bool]:
    known, names = vocabulary(), keys(words)
    numbers = [at for at, word in enumerate(words) if has_digit(word)]
    first = numbers[-1] + 1 if numbers else 1  # no city has a number in its name
    opened = bool(numbers) and names[first:][:1] != [] and names[first] in known.street_openings
    endings = [at for at, name in enumerate(names) if name in known.street_endings and _is_named(words, at)]
    ends = [_after_extras(words, at + 1) for at in endings]
    if numbers and _ends_street(words, numbers[-1], endings):
        ends = [_after_extras(words, first), *(end for end in ends if end > first + 1)]
    elif opened and not endings:  # "12 rue de la Paix Paris" has nothing to show where its name ends
        return words, [], len([name for name in names[first + 1 :] if name not in known.particles]) < 2
    ends = list(dict.fromkeys(end for end in ends if end >= first))
    if ends[-1:] == [len(words)] and (len(ends) == 1 or ends[-2] == len(words) - 1):
        return words, [], True
    if ends:
        street, city = words[: ends[0]], words[ends[0] :]
        # "Main St West Hartford" may be on Main St West, and "Mill Lane End Bury" in Bury.
        opens_oddly = len(city) > 1 and keys(city)[0] in known.directions | known.weak_endings
        if len(city) == 1 and keys(city)[0] in known.directions | known.weak_endings:
            return words, [], True
        if opens_oddly and len(keys(city)[0]) == 1:  # a lone "W" is more often the street's
            return street + city[:1], city[1:], False
        return street, city, len(ends) == 1 and not opens_oddly and is_one_name(city)
    weak = [at + 1 for at in range(first + 1, len(words)) if names[at] in known.weak_endings]
    if weak and weak[0] < len(words):
        return words[: weak[0]], words[weak[0] :], False
    return words, [], len(words) - len(numbers) < 2 + len(weak)


def _is_named(words: Words, at: int) -> bool:
    """Whether a name comes before this word, so that it isn't the "St" of "12 St Johns Road"."""
    name, *following = keys(words[at : at + 2])
    if name == "broadway":
        return at > 0
    if name == "st" and not vocabulary().saints.isdisjoint(following):
        return False
    return at > 0 and not re.fullmatch(r"[\d/-]+[a-z]?,?", words[at - 1], re.IGNORECASE)


def _ends_street(words: Words, at: int, endings: list[int]) -> bool:
    """Whether the last number comes after the street's name, as in "Hauptstraße 5" or "Elm St Apt 4"."""
    known, names = vocabulary(), keys(words)
    named = any(name.isalpha() and name not in known.units | known.directions for name in names[:at])
    following = names[at + 1 : at + 2]
    part_of_name = following in (["de"], ["del"]) or any(ending > at for ending in endings)
    after_street = is_street(words[:at]) or any(ending < at for ending in endings)
    after_unit = at > 0 and names[at - 1] in known.units and (at < 3 or after_street)
    return (after_street and following not in (["de"], ["del"])) or (
        (named or after_unit) and not part_of_name
    )


def _after_extras(words: Words, at: int) -> int:
    """Past a quadrant, a flat or a floor that follows the street."""
    known, names = vocabulary(), keys(words)
    while at < len(words):
        lettered = len(names[at]) == 1 and names[at] not in known.directions  # "3º B"
        if names[at] in known.units and at + 1 < len(words) and len(names[at + 1]) < 2:  # "Apt B"
            at += 2
        elif lettered or names[at] in known.quadrants | known.floors or words[at].startswith("#"):
            at += 1
        else:
            break
    return at


def tidy(words: Words) -> str:
    """As it was typed, but with the usual capitals if it was all in one case."""
    text = re.sub(r"^\((.*)\)$", r"\1", " ".join(words).strip(", "))
    if not (text.islower() or text.isupper()):
        return text

    def capitalised(word: re.Match[str]) -> str:
        known, key = vocabulary(), word[0].lower()
        if key in known.quadrants or key in ("po", "cdmx", "nyc") or re.fullmatch(r"\d+[a-z]", key):
            return key.upper()
        if key in known.particles - {"e"} and re.search(r"[^\W\d][ -]$", text[: word.start()]):
            return key
        if re.match(r"(mc|o['’])\w{3}", key):
            return key[:2].capitalize() + key[2:].capitalize()
        return key.capitalize()

    return re.sub(r"\w+(?:['’]\w+)?", capitalised, text)
