"""The words by which one text can be matched with another."""

from __future__ import annotations

from ..context import Context
from .language import language_named, language_of
from .lexicon import likeness, meanings
from .message import Message


def keywords(text: str, context: Context) -> set[str]:
    """The stems of a text's content words, without the words that only make it a request."""
    message = Message(text, language_of(context))
    filler = {at for _, span in message.find("asking") for at in span}
    return {
        token.stem
        for at, token in enumerate(message.tokens)
        if token.kind == "word" and len(token.key) > 1 and not message.is_glue(at) and at not in filler
    }


def relatedness(text: str, other: str) -> float:
    """How near in meaning the nearest two content words of two English texts are, from 0 to 1."""
    language = language_named("en")
    first, second = (
        meanings(key for key in Message(each, language).keys if key not in language.glue)
        for each in (text, other)
    )
    return max([0.0, *(likeness(meaning, second) for meaning in first)])
