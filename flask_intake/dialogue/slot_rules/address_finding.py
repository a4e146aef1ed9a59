"""Where an address stands in a message. The reader gets the rest, so a house number is no one's age."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ...reading import Act, Awaiting, Proposal, Reading, Situation
from ...slots import Address, Slot
from ...slots.address.countries import country_for, country_names, place_key
from ...slots.address.line import LONGEST, Split
from ...slots.address.parts import LocalPart, Part
from ...slots.address.streets import is_street, tidy, to_words
from ...slots.paths import Path
from ...text import has_digit
from ..form import Form
from ..phases import Phase
from .addresses import addresses_of, part_names, split_for

_FILLER = re.compile(
    r"(?:(?:sure|ok|okay|yes|yeah|so|oh|um|hi|hello|it['’]?s|it is|that['’]?s|that is|i['’]?m (?:at|in)|at"
    r"|i live (?:at|in)|claro|es|c['’]est|das ist)[\s,:!.]+(?=\w*\W*[^\W\d]))*",
    re.IGNORECASE,
)
_IS = r"\s*(?:(?:is now|is|should be|to|es|est|ist|lautet)\b:?|[:=])\s*"
_MY_ADDRESS = re.compile(
    r"\b(?:(?:i|we)(?: now)? live (?:at|on)|(?:i|we)(?:['’]ve| have)? moved to|vivo en(?: la| el)?"
    r"|j['’]habite(?: au| à)?|ich wohne(?: in der| in)?)\s+"
    r"|(?:\b(?:my|our|mi|mon|meine) (?:new |home )?|(?:^|(?<=[,.;\n]))\s*)"
    rf"(?:address|direcci[oó]n|adresse){_IS}",
    re.IGNORECASE,
)
# What no address has: the start of another clause, a label, an email address or a phone number.
_END = re.compile(
    r"[\s,.;]+(?:(?:and|y|et|und)\s+)?(?:"
    r"(?:i['’]\w+|i (?:am|have|was|think|mean|live|need|want|can)|my|we|you|it['’]?s?|is|was|but|not|sorry"
    r"|actually|please|thanks?|until|because|phone|tel|email|born|(?<=y )mi|pero|gracias|mon|mais|merci"
    r"|meine?|aber|danke)\b(?!-)|(?!c\.?p|zip|post|plz)[^\W\d]+:"
    r"|\S+@|\+\d|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b)|\?",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(r"\b(not|no|sorry|mean|actually|but|until|old|think|pero|mais|aber)\b|\?", re.I)
_HOUSE_NUMBER = re.compile(r"(?<![\w/-])\d{1,6}[a-z]?,? (?=[^\W\d]|\d+(?:st|nd|rd|th))", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\w{4}(?=[.!]\s)")
_NUMBER_OR_SENTENCE_END = re.compile(rf"\d\w*|{_SENTENCE_END.pattern}")
# The reader knows only the parts' labels, and not the address's own.
_REOPENING = (
    r"(?:no,? )?(?:(?:(?:can )?i (?:(?:want|need) to )?|please )?(?:change|edit|fix|update|correct|wrong)"
    r" |cambiar? |modifier |changer )?(?:(?:the|my|la|mi|mon|die|meine) |l['’])?(?:{})"
    r"(?: is wrong| ändern)?(?:,? please)?[.!?]?"
)
_FLAT_WORDS = "apt|apartment|flat|suite|unit"
_FLAT = re.compile(
    r"(?:(?:oh|and|sorry|oops|i forgot|forgot|add|it['’]?s)[ ,:]+)*"
    rf"(?P<flat>(?:{_FLAT_WORDS})\.? #?(?:\d{{1,5}}[a-z]?|[a-z]\d{{0,4}}))[.!]?",
    re.IGNORECASE,
)
_ALSO_WORDS = ("ok", "hi", "me", "or", "oh", "in", "on", "act")  # and short for a state
_MOST_TRIES = 5  # places at which a line may start, or end


class _Line(NamedTuple):
    name: str  # of the part that it begins with
    start: int  # of the words that introduce it
    end: int
    text: str
    split: Split
    meant: bool  # whether it is plainly for this address


def read_with_addresses(
    form: Form, message: str, situation: Situation, read: Callable[[str, Situation], Reading]
) -> Reading:
    """`read` is the reader. A line is proposed whole, for its first part."""
    addresses = [each for each in addresses_of(form) if form.applies(part_names(each)["street"])]
    if not addresses:
        return read(message, situation)
    asked = form.slots.get(form.context.asked or "") if form.state.phase != Phase.CHECKING else None
    parts = [name for address in addresses for name in part_names(address).values()]
    if asked and asked.name in parts and (bare := _bare_answer(form, asked, message)):
        return bare
    for address in addresses:
        street = part_names(address)["street"]
        if street in form.answers and re.fullmatch(_REOPENING.format(_labels(form, address)), message, re.I):
            return Reading(acts={Act.CHANGE: street}, complete=True)
        just_given = any(name in situation.recent for name in part_names(address).values())
        if (just_given or len(addresses) == 1) and (longer := _with_flat(form, street, message)):
            return Reading(checks={street: Proposal(longer, longer, "answer")}, complete=True)
    line = next(_lines(form, addresses, asked, message), None)
    if not line:
        return _without_guesses(
            form, read(message, situation), parts, form.slots.get(form.context.asked or "")
        )
    rest = f"{message[: line.start]}; {message[line.end :]}".strip(" \n,.;!")
    if asked and asked.name in parts:  # that question has been answered
        situation = replace(situation, context=replace(form.context, asked=None), awaiting=Awaiting.OPENING)
    reading = read(message if asked and asked.long else rest, situation)  # a story is kept whole
    reading.drop(parts)
    reading.acts = {act: name for act, name in reading.acts.items() if act not in (Act.CHANGE, Act.AGREE)}
    doubted = not line.meant or _SECOND_THOUGHTS.search(message[line.end :])
    clear = has_digit(line.text) and not (doubted or line.split.unsure or line.split.unplaced)
    (reading.checks if doubted else reading.values)[line.name] = Proposal(
        line.text, line.text, "answer", clear
    )
    reading.complete &= clear
    return reading


def _bare_answer(form: Form, asked: Slot, message: str) -> Reading | None:
    """A state, a postal code or a country by itself, which the reader might take for small talk: "OK"."""
    text = _FILLER.sub("", message, count=1).strip(" .!")
    key, proposal = place_key(text), {asked.name: Proposal(text, text, "answer")}
    country, part = asked.country if isinstance(asked, LocalPart) else None, asked.path[-1]
    if part == "region" and country and (region := country.regions.get(key)):
        code = form.answers.get(_sibling(asked, "postal_code"))
        plain = region.has(code) if code else key not in _ALSO_WORDS or text.isupper()
        return Reading(proposal, complete=True) if plain else Reading(checks=proposal, complete=True)
    if country and country.postal_pattern and country.postal_code(text):
        return Reading({_sibling(asked, "postal_code"): Proposal(text, text, "answer")}, complete=True)
    # Being asked for a state is how someone learns that the wrong country was assumed.
    named = country_names(form.context.words.locale.language).get(key.removeprefix("the"))
    if named and part not in ("street", "city"):
        return Reading({_sibling(asked, "country"): Proposal(named, text, "answer")}, complete=True)
    if part == "region" and country and (region := country.misspelt_region(key)):
        return Reading(checks={asked.name: Proposal(region.value, text, "answer")}, complete=True)
    return None


def _with_flat(form: Form, street: str, message: str) -> str | None:
    """The street with a flat that comes as an afterthought, unless the form asks for one by itself."""
    found, asked = _FLAT.fullmatch(message), form.slots.get(form.context.asked or "")
    if not (found and street in form.answers) or (
        asked and _wants_words(asked) and not isinstance(asked, Part)
    ):
        return None
    taken = " ".join([form.answers[street], *(str(slot.label) for slot in form.slots.values())])
    if re.search(rf"\b(?:{_FLAT_WORDS})\b", taken, re.IGNORECASE):
        return None
    return f"{form.answers[street]}, {tidy(to_words(found['flat']))}"


def _sibling(part: Slot, name: str) -> str:
    return Path((*part.path[:-1], name)).key


def _lines(form: Form, addresses: list[Address], asked: Slot | None, message: str) -> Iterator[_Line]:
    """The likeliest first: one after its label, then an answer to the question, then one in passing."""
    current = next((each for each in addresses if asked and asked.path.is_inside(each.path)), None)
    for address in sorted(addresses, key=lambda each: each.is_own):
        labels = _labels(form, address)
        labelled = re.compile(rf"(?:^|(?<=[,.;\n])|\b(?:my|the|change|and)\b)\s*(?:{labels}){_IS}", re.I)
        mine = address is current or (address.is_own and not current)
        # "The address is..." may well answer "Where did it happen?".
        named = None if address.is_own and _wants_words(asked) and not current else labelled.search(message)
        if intro := named or (mine and _MY_ADDRESS.search(message)):
            yield from _line_at(form, address, message, intro.start(), intro.end())
    if current and asked:
        filler = _FILLER.match(message)
        start = filler.end() if filler else 0
        first = "city" if asked.path[-1] in ("city", "region") else "street"
        whole = (each for each in _line_at(form, current, message, 0, start) if each.text[0].isdigit())
        yield from whole if first == "city" else ()
        yield from _line_at(form, current, message, 0, start, first)
    elif len(addresses) == 1 and not _wants_words(asked):
        for number in list(_HOUSE_NUMBER.finditer(message))[:_MOST_TRIES]:
            for line in _line_at(form, addresses[0], message, number.start(), number.start()):
                alone = line.text.strip(" .") == message.strip(" .") and not asked
                yield from [line._replace(meant=alone)] if _stands_out(line.split) else []


def _stands_out(split: Split) -> bool:
    """A number, a word and four digits are not enough where nobody asked: "3 May 1980" has those."""
    street = is_street(to_words(split.parts.get("street", "")))
    return split.is_whole and (street or ("city" in split.parts and "city" not in split.unsure))


def _labels(form: Form, address: Address) -> str:
    return "|".join(re.escape(each) for each in (address.label, form.context.words(address.label)))


def _wants_words(asked: Slot | None) -> bool:
    return bool(asked and asked.free_form and asked.kind != "name")


def _line_at(
    form: Form, address: Address, message: str, intro: int, start: int, part: str = "street"
) -> Iterator[_Line]:
    """The address that begins here, if one does."""
    stop = _END.search(" " + message[start : start + LONGEST])
    text = message[start : start + (max(stop.start() - 1, 0) if stop else LONGEST)]
    # More may follow it, so try ending at each sentence, and at each number unless a city is due after one.
    country = form.values.get(part_names(address)["country"], address.country)
    ending = (
        _SENTENCE_END if not country or country_for(country).postal_code_first else _NUMBER_OR_SENTENCE_END
    )
    ends = [len(text), *reversed([each.end() for each in islice(ending.finditer(text), _MOST_TRIES)])]
    splits = ((end, split_for(form, address, text[:end], part)) for end in dict.fromkeys(ends))
    whole = next(splits)
    end, split = next((each for each in chain([whole], splits) if _is_complete(each[1], part)), whole)
    if part == "street":
        town_only = {"city", "postal_code"} <= split.parts.keys() - split.unsure
        plain = split.is_whole or town_only or is_street(to_words(split.parts.get("street", "")))
    else:
        plain = len(split.parts) > 1 and not split.unplaced
    if plain:
        yield _Line(part_names(address)[part], intro, start + end, text[:end], split, meant=True)


def _is_complete(split: Split, first: str) -> bool:
    return {first, "city", "postal_code"} <= split.parts.keys() and not (split.unsure or split.unplaced)


def _without_guesses(form: Form, reading: Reading, parts: list[str], asked: Slot | None) -> Reading:
    """A street or a town that is only mentioned, as in a story, is seldom where someone lives."""
    story = any(form.slots[name].long for name in reading.answered if name in form.slots)
    for name in reading.answered.intersection(parts) - {asked and asked.name}:
        proposal = reading.values.get(name)
        if name in form.answers or (proposal and proposal.why == "label"):
            continue
        if story or (asked and _wants_words(asked) and asked.name not in parts):
            reading.drop([name])
        elif proposal:
            reading.checks[name] = reading.values.pop(name)
    return reading
