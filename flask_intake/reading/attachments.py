"""Which of a slot's files some words ask to remove, or that they ask to change them: "add another photo"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..context import Context
from .groups.line import Line, keys_of

_FILE_WORDS = keys_of(
    "file photo picture pic image document attachment attach upload"
    " archivo foto imagen documento fichier datei bild dokument"
)
_VERBS = ("remove", "add", "another", "change")
_SMALL_WORDS = ("lead", "tail", "idle", "correction", "and")


class FileRequest(NamedTuple):
    names_the_slot: bool  # by its label or by one of its files, and not just as "the photo"
    removes: int | None  # the file's position, if that is all that is wanted and there is no doubt of it


def read_file_request(message: str, label: str, names: Sequence[str], context: Context) -> FileRequest | None:
    """None unless the whole message is about these files."""
    patterns = [re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", re.IGNORECASE) for name in names]
    positions = [at for at, pattern in enumerate(patterns) if pattern.search(message)]
    for pattern in patterns:
        message = pattern.sub("", message)
    line, own = Line(message, context), {key.removesuffix("s") for key in keys_of(label)}
    nouns = {key.removesuffix("s") for key in line.keys} & {*own, *_FILE_WORDS}
    verbs = {verb for verb in _VERBS if line.has(verb, line.all)}
    if not (verbs and (positions or nouns)):
        return None
    names_the_slot, rest = bool(positions or nouns & own), line.all
    while rest := line.skip(rest, *_VERBS, *_SMALL_WORDS):
        key = line.keys[rest[0]]
        if size := line.match("last", rest):
            positions.append(len(names) - 1)
        elif key in line.vocabulary.ordinals:
            positions.append(line.vocabulary.ordinals[key])
        elif number := re.fullmatch(r"([1-9]\d?)(?:st|nd|rd|th)?", key):
            # "Photo 2" and "the 2nd" are places, but "2 photos" is a count.
            counts = key.isdigit() and rest[0] + 1 < len(line.keys)
            positions.append(len(names) if counts else int(number[1]) - 1)
        elif key.removesuffix("s") not in nouns:
            return None
        rest = rest[size or 1 :]
    plain = verbs == {"remove"} and len(positions) == 1 and positions[0] < len(names)
    return FileRequest(names_the_slot, positions[0] if plain else None)
