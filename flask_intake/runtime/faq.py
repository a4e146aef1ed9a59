"""Which of a form's declared questions a visitor has asked, with no model."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from ..context import Context
from ..links import plain
from ..reading import keywords, language_for
from ..reading.acts.questions import find_questions
from ..reading.language import Language
from ..reading.message import Message

# A pack lists the ways to ask about each: by its lexicon, "buy" is more like "sell" than "price" is "cost".
_SUBJECTS = ("cost", "time", "place", "child")
_PRICE = re.compile(r"[$£€%]|(?<!-)\bfree\b", re.IGNORECASE)


def is_a_question(message: str, context: Context) -> bool:
    return bool(find_questions(Message(message, language_for(message, context))))


def _telling(text: str, language: Language) -> set[str]:
    """The keywords that say what is asked about, with one for each way to ask the same."""
    line = Message(text, language).line
    for subject in _SUBJECTS:
        line = language.pattern(f"about_{subject}").sub(subject, line)
    return keywords(line, language) - _stems(language.words["faq_filler"], language)


def _stems(words: Iterable[str], language: Language) -> set[str]:
    return set(map(language.stem, words))


def _names(text: str, language: Language) -> set[str]:
    return {token.stem for token in Message(text, language).tokens if not language.lexicon.knows(token.key)}


def _fit(message: str, question: str, answer: str, language: Language) -> tuple[int, bool, int] | None:
    """How well an entry answers a message, as a key to sort by. None if it may be about something else."""
    typed, written = keywords(message, language), keywords(question, language)
    said, asked, told = (_telling(text, language) for text in (message, question, answer))
    # "No, only dogs" is no answer to "Do you board dogs?".
    if language.words["negations"].intersection(Message(answer, language).keys):
        told = set()
    if _PRICE.search(answer):
        told.add("cost")
    shared, unknown = said & asked, said - asked - told
    when_and_where = _stems(("time", "place"), language)
    if unknown:
        # A word may be added, but not swapped: "Is Gold refundable?" is not "Is Gold available?".
        whole = asked <= said and written & _stems(language.words["faq_filler"], language) <= typed
        fits = whole and len(unknown) <= len(shared - when_and_where) and "cost" not in unknown
    elif said <= when_and_where:  # it names no subject, as in "Where are you?" and "How does it work?"
        fits = said == asked and bool(said or (typed and typed == written))
    else:
        # An answer mentions much in passing, so alone it is matched only by a name.
        fits = bool(shared - when_and_where or typed & written or said & _names(message, language))
    # The question's words count twice, and the answer's once.
    return (len(shared) + len(said - unknown), typed == written, len(typed & written)) if fits else None


def best_match(message: str, faq: Mapping[str, str], context: Context) -> str | None:
    """The declared question that asks the same. A wrong answer is worse than none, so this is strict."""
    language, words = language_for(message, context), context.words
    fits = {}
    for question, answer in faq.items():
        found = (_fit(message, each, plain(words(answer)), language) for each in {question, words(question)})
        if fit := max(filter(None, found), default=None):
            fits[question] = fit
    best = [question for question, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else None
