"""One answer that fills several slots: a whole name, or a whole address."""

from __future__ import annotations

from ...text import fold
from ..language import Language
from ..result import Proposal, Reading
from ..utterance import Utterance


def split_name(said: Utterance, reading: Reading) -> None:
    """As in "I'm Mina Park", where the form has a first name and a last name."""
    if not said.name_parts or said.message.has("first_name"):
        return
    first, last = said.name_parts
    if last.name in reading.values:
        return
    found = reading.values if first.name in reading.values else reading.checks
    whole = found.get(first.name)
    if whole and " " in whole.value and (said.asked is not first or said.is_open(last)):
        title, rest = found.pop(first.name).value.split(maxsplit=1)
        if title.lower().strip(".") in said.language.words["honorifics"] and " " not in rest:  # "Dr Lee"
            reading.checks[(first if said.asked is first else last).name] = Proposal(rest, rest, whole.why)
            return
        *parts, plain = _split(said.language, whole.value)
        for field, part in zip((first, last), parts, strict=True):
            (found if plain else reading.checks)[field.name] = Proposal(part, part, whole.why, sure=False)


def _split(language: Language, text: str) -> tuple[str, str, bool]:
    """A first and a last name, and whether that is the only likely way to part them."""
    known = language.words
    last, comma, first = (part.strip() for part in text.partition(","))
    if comma and first.lower().strip(".") not in known["name_suffixes"]:  # "Ames, Walter"
        return first, last, True
    words = text.split()
    words = words[len(words) > 2 and words[0].lower().strip(".") in known["honorifics"] :]
    keys = [fold(word).strip(".,") for word in words]
    end = len(words) - (len(words) > 2 and keys[-1] in known["name_suffixes"])
    if keys[0] in known["family_names"] and keys[end - 1] not in known["family_names"]:
        return " ".join(words[1:]), words[0], False
    if words[0].isupper() and len(words[0]) > 2 and not words[-1].isupper():  # "DUPONT Marie"
        cut = next(at for at, word in enumerate(words) if not word.isupper())
        return " ".join(words[cut:]), " ".join(words[:cut]), True
    if language.data["two_surnames"]:  # they begin after the last of the given names
        given = [at for at in range(1, end - 1) if keys[at] in known["second_names"]]
        cut = max(given, default=end == 4 and known["particles"].isdisjoint(keys)) + 1
        return " ".join(words[:cut]), " ".join(words[cut:]), keys[-1] not in known["second_names"]
    particle = next((at for at in range(1, end - 1) if keys[at] in known["particles"]), None)
    cut, plain = particle or end - 1, bool(particle or end == 2) and keys[-1] not in known["second_names"]
    return " ".join(words[:cut]), " ".join(words[cut:]), plain


def split_object(said: Utterance, reading: Reading) -> None:
    """As in "12 Elm St, Springfield, 62704", when asked for the first of an address's parts."""
    asked, message = said.asked, said.message
    if not asked or "." not in asked.name or not (whole := (reading.values | reading.checks).get(asked.name)):
        return
    parent = asked.name.rpartition(".")[0]
    parts = [f for f in said.fields[said.fields.index(asked) :] if f.name.rpartition(".")[0] == parent]
    start = message.span_at(message.text.find(whole.words), len(message.text)).start
    pieces = [message.quote(each) for each in message.split(range(start, message.core.stop), frozenset(",;"))]
    if len(pieces) != len(parts) or len(parts) < 2 or any(part.kind != "string" for part in parts):
        return
    rest = zip(parts[1:], pieces[1:], strict=True)
    short = max(len(text.split()) for text in pieces[1:]) < 4
    if short and all(any(map(str.isdigit, text)) == part.about("postcode") for part, text in rest):
        reading.drop(part.name for part in parts)
        for part, text in zip(parts, pieces, strict=True):
            reading.values[part.name] = Proposal(text, text, "answer", sure=False)
