"""The question for a slot that has only a label."""

from __future__ import annotations

import re

from . import everyday
from .grammar import Shape, is_countable, is_role, shape_of
from .words import Words


def as_sentence(label: str, words: Words) -> str | None:
    """A label that is already a question or a request, ready to be said."""
    shown = words(label).strip()
    match words.shape(label):
        case Shape.QUESTION:
            return shown if shown.endswith("?") else f"{shown}?"
        case Shape.REQUEST:
            return shown.rstrip(":. ") + "."
    return None


def ask_what(label: str, words: Words) -> str:
    if sentence := as_sentence(label, words):
        return sentence
    shape, shown, known = words.shape(label), words.bare(label), words.everyday(label)
    if words.english and shown.lower().startswith("your ") and shape_of(shown[5:]) == Shape.SINGULAR:
        return words("What is your {label}?", label=words.inline(shown[5:]))
    if question := everyday.QUESTIONS.get(known or ""):
        # Nobody asks "What is the phone?", and "What is the time?" means the time now.
        stiff = shape == Shape.OTHER or known in ("Phone", "Mobile", "Date", "Time")
        wanted = stiff if words.english else words.knows(question)
        if wanted:
            return words(question)
    if shape == Shape.OTHER:
        return words("What should I put for “{label}”?", label=shown)
    return words.about("What are the {label}?" if shape == Shape.PLURAL else "What is the {label}?", label)


def counts(label: str, words: Words) -> bool:
    """Whether a number can go straight before the label, as in "3 days off work"."""
    return is_countable(words.bare(label)) if words.english else words.shape(label) == Shape.PLURAL


def ask_how_many(label: str, words: Words) -> str:
    counted = re.sub(r"(?i)^(number|num|no\.?)( of)? ", "", words(label)) if words.english else label
    if not counts(counted, words):
        return ask_what(label, words)
    question = words("How many {label}?", label=words.inline(words.bare(counted)))
    return re.sub(r"^Combien de (?=[aeiouhàâéèêîô])", "Combien d’", question)


def ask_who(label: str, words: Words) -> str:
    if is_role(label) and not words.everyday(label):
        return words("Who is the {label}?", label=words.inline(words.bare(label)))
    return ask_what(label, words)


def ask_which(label: str, words: Words, options: str | None = None) -> str:
    if sentence := as_sentence(label, words):
        return f"{sentence} {words('The options are {options}.', options=options)}" if options else sentence
    if words.shape(label) == Shape.OTHER:
        shown = words.bare(label)
        if options:
            return words("What should I put for “{label}”: {options}?", label=shown, options=options)
        return words("What should I put for “{label}”?", label=shown)
    if options:
        return words.about("Which {label}: {options}?", label, options=options)
    return words.about("Which {label}?", label)
