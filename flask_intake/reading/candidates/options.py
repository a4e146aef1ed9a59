"""A slot's options: by name, by a telling word, by near spelling, by meaning, by amount or by position."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ...slots.choices import MAX_LISTED
from ..lexicon import likeness
from ..message import Message
from .candidate import Candidate
from .option_names import OptionNames, significant
from .relations import relate

MOST_GUESSES = 8  # near spellings are tried for this many words of a message
RELATED = 0.3  # the least likeness at which a word may stand for an option


def find_options(message: Message, names: OptionNames, others: Sequence[Candidate]) -> list[Candidate]:
    """Each has one option's position as its value. `others` are the message's other candidates."""
    found = list(_named(message, names))
    covered = {at for each in found for at in each.span}
    for find in (_hinted, _akin):
        seen = {each.values for each in found}
        found += [each for each in find(message, names, covered) if each.values not in seen]
    found += _bracketed(names, [each for each in others if each.span.start not in covered])
    if len(names.options) <= MAX_LISTED:
        places = find_positions(message, range(len(names.options)), bare=not names.numbered)
        found += [Candidate("option", span, (place,), "position", loose=True) for span, place in places]
    found.sort(key=lambda each: each.span.start)
    return relate(message, found, covered)


def _named(message: Message, names: OptionNames) -> Iterator[Candidate]:
    """In full, and the longest name first: "pro plus" does not name "Pro"."""
    if names.lengths.keys().isdisjoint(token.stem for token in message.tokens):
        return
    places, done = significant(message), 0
    stems = tuple(message.tokens[at].stem for at in places)
    for start, word in enumerate(stems):
        if start < done:
            continue
        for length in sorted(names.lengths.get(word, ()), reverse=True):
            if start + length <= len(stems) and (hits := names.names.get(stems[start : start + length])):
                span, done = range(places[start], places[start + length - 1] + 1), start + length
                # Of options with the same stems, such as "Tire" and "Tired", the one that was typed.
                typed = names.spellings.get(message.words(span).replace(" ", ""), ())
                faint = message.is_glue(span.start) or message.is_in("faint_options", span.start)
                form = "plain" if length == 1 and (faint or len(word) < 3) else "name"
                yield from _options(span, [hit for hit in hits if hit in typed] or hits, form)
                break


def _options(span: range, hits: list[int], form: str) -> list[Candidate]:
    return [Candidate("option", span, (hit,), form) for hit in hits[:MAX_LISTED]]


def _hinted(message: Message, names: OptionNames, covered: set[int]) -> Iterator[Candidate]:
    """By some of their words ("Delta"), cut short ("germ") or misspelt ("platnum")."""
    places: dict[int, list[int]] = defaultdict(list)
    guesses, terse = 0, len(message.all) <= 2
    for at, key in enumerate(message.keys):
        if at in covered or message.kind(at) != "word" or (message.is_glue(at) and not terse):
            continue
        if hits := names.words.get(message.tokens[at].stem):
            for hit in hits:
                places[hit].append(at)
        elif hits := names.spellings.get(key) or (names.begun(key) if terse or len(key) > 2 else []):
            yield from _options(range(at, at + 1), hits, f"short{len(hits) > 1:d}")
        elif guesses < MOST_GUESSES and not message.language.lexicon.is_real(key):  # "Iraq" is not "Iran"
            guesses += 1
            yield from _options(range(at, at + 1), names.near(key), "slip")
    most = max(map(len, places.values()), default=0)
    for hit, ats in list(places.items())[: 2 * MAX_LISTED]:
        own = [at for at in ats if len(names.words[message.tokens[at].stem]) == 1]
        share = min(3, 3 * len({message.keys[at] for at in ats}) // names.sizes[hit])
        at = (own or ats)[0]
        yield Candidate("option", range(at, at + 1), (hit,), f"word{share}{bool(own):d}{len(ats) == most:d}")


def _akin(message: Message, names: OptionNames, covered: set[int]) -> Iterator[Candidate]:
    """By a word of like meaning: "ache" for "Tooth pain"."""
    words = [(at, message.entry(at)) for at in message.all if not message.is_glue(at)]
    # Names are all alike: "Iraq" is no way to say "Iran", nor "Sunday" to say "Friday".
    known = [(at, word) for at, word in words if word and not word.is_name and at not in covered]
    nearest = [
        max(((likeness(word.meaning, meanings), at) for at, word in known), default=(0, 0))
        for meanings in names.meanings
    ]
    ranked = sorted((near for near, _ in nearest), reverse=True)
    for hit, (near, at) in enumerate(nearest):
        if near >= RELATED:
            lead = near - (
                ranked[1] if near == ranked[0] and len(ranked) > 1 else ranked[0]
            )  # over its rival
            form = f"akin{int(near * 10)}{'-' if lead <= 0 else min(int(lead * 10), 3)}"
            yield Candidate("option", range(at, at + 1), (hit,), form, loose=True)


def _bracketed(names: OptionNames, others: Sequence[Candidate]) -> Iterator[Candidate]:
    """By an amount: 30, among "1-10" and "11-50"."""
    for number in (each for each in others if each.kind == "number" and not each.loose):
        for hit, (low, high) in enumerate(names.brackets):
            if low <= number.values[0] <= high:
                yield Candidate("option", number.span, (hit,), "amount")


def find_positions(message: Message, values: Sequence[Any], *, bare: bool) -> Iterator[tuple[range, Any]]:
    """As in "the second one" and "option 3". Among values that aren't numbers, a `bare` "2" will do."""
    core = message.core
    if bare and message.fullmatch("bare_positions", core):
        found = [(range(at, at + 1), int(message.keys[at])) for at in core if message.kind(at) == "number"]
    else:
        matches = [(m, span) for m, span in message.find("position") if len(span) > 1 or span == core]
        named = partial(message.language.look_up, "positions")
        found = [(span, named(m["end"]) if m["end"] else int(m["number"])) for m, span in matches]
    for span, position in found:
        if 0 < abs(position) <= len(values):
            yield span, values[position - 1 if position > 0 else position]
