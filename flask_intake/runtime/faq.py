"""Which of a form's declared questions a visitor has asked, with no model."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..context import Context
from ..links import plain
from ..reading import keywords, language_for
from ..reading.acts.questions import find_questions
from ..reading.language import Language, per_language
from ..reading.message import Message

# A pack lists the ways to ask about each: by its lexicon, "buy" is more like "sell" than "price" is "cost".
_SUBJECTS = ("cost", "time", "place", "child")
_PRICE = re.compile(r"[$£€%]|(?<!-)\bfree\b", re.IGNORECASE)


def is_a_question(message: str, context: Context) -> bool:
    return bool(find_questions(Message(message, language_for(message, context))))


class _Stems(NamedTuple):
    every: set[str]  # a text's keywords
    telling: set[str]  # those that say what is asked about, with one for each way to ask the same


def _stems_of(language: Language, text: str) -> _Stems:
    line = Message(text, language).line
    for subject in _SUBJECTS:
        line = language.pattern(f"about_{subject}").sub(subject, line)
    return _Stems(keywords(text, language), keywords(line, language) - _filler(language))


@per_language
def _filler(language: Language) -> set[str]:
    return set(map(language.stem, language.words["faq_filler"]))


@per_language  # an app's own text only, and never a visitor's
def _entry(language: Language, question: str, answer: str) -> tuple[_Stems, set[str]]:
    """The question's stems, and those of the answer that count."""
    # "No, only dogs" is no answer to "Do you board dogs?".
    denies = language.words["negations"].intersection(Message(answer, language).keys)
    told = set() if denies else _stems_of(language, answer).telling
    if _PRICE.search(answer):
        told.add("cost")
    return _stems_of(language, question), told


def _fit(
    message: _Stems, names: set[str], question: str, answer: str, language: Language
) -> tuple[int, bool, int] | None:
    """How well an entry answers a message, as a key to sort by. None if it may be about something else."""
    typed, said = message
    (written, asked), told = _entry(language, question, answer)
    shared, unknown = said & asked, said - asked - told
    when_and_where = {language.stem("time"), language.stem("place")}
    if unknown:
        # A word may be added, but not swapped: "Is Gold refundable?" is not "Is Gold available?".
        whole = asked <= said and written & _filler(language) <= typed
        fits = whole and len(unknown) <= len(shared - when_and_where) and "cost" not in unknown
    elif said <= when_and_where:  # it names no subject, as in "Where are you?" and "How does it work?"
        fits = said == asked and bool(said or (typed and typed == written))
    else:
        # An answer mentions much in passing, so alone it is matched only by a name.
        fits = bool(shared - when_and_where or typed & written or said & names)
    # The question's words count twice, and the answer's once.
    return (len(shared) + len(said - unknown), typed == written, len(typed & written)) if fits else None


def best_match(message: str, faq: Mapping[str, str], context: Context) -> str | None:
    """The declared question that asks the same. A wrong answer is worse than none, so this is strict."""
    if not faq:
        return None
    language, words = language_for(message, context), context.words
    said, tokens = _stems_of(language, message), Message(message, language).tokens
    names = {token.stem for token in tokens if not language.lexicon.knows(token.key)}
    fits = {}
    for question, answer in faq.items():
        wordings, told = {question, words(question)}, plain(words(answer))
        found = (_fit(said, names, each, told, language) for each in wordings)
        if fit := max(filter(None, found), default=None):
            fits[question] = fit
    best = [question for question, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else None
