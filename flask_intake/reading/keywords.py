"""The words by which one text can be matched with another."""

from __future__ import annotations

from .language import Language
from .message import Message


def keywords(text: str, language: Language) -> set[str]:
    """The stems of a text's content words, without the words that only make it a request."""
    message = Message(text, language)
    filler = message.covered_by("asking")
    words = (each for at, each in enumerate(message.tokens) if at not in filler and not message.is_glue(at))
    return {token.stem for token in words if token.kind == "word" and len(token.key) > 1}
