"""Which of a few short texts a message is about, by the words that they share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping

from ..context import Context
from ..intake import Spec
from ..links import plain
from ..reading import keywords, language_for
from ..reading.language import Language
from ..reading.lexicon import english_entry
from ..reading.message import Message
from ..reading.stemming import english_stem

# Words with which anything can be asked about.
_PLAIN_WORDS = """
    able accept allow available come folks give guys include kind offer okay option own policy provide
    require see sort stuff supply take thing type use work
"""
_FILLER = frozenset(map(english_stem, _PLAIN_WORDS.split()))
# Listed by hand: the lexicon puts "buy" nearer to "sell", and "Monday" to "Sunday", than "price" to "cost".
_SAME = {
    "cost": r"how much(?= (is|are|do|does|will|would|for|to)\b|\W*$)|prices?|pricing|charges?|fees?",
    "time": "when|hours",
    "place": "where|located|location",
    "child": "children|kids?",
}
_WHEN_AND_WHERE = frozenset(map(english_stem, ("time", "place")))
_PRICE = re.compile(r"[$£€%]|(?<!-)\bfree\b", re.IGNORECASE)


def scores(message: str, texts: Mapping[str, str], context: Context) -> dict[str, float]:
    """A shared word counts for less the more texts have it. Best first; those with nothing are left out."""
    language = language_for(message, context)
    said = keywords(message, language)
    shared = {key: said & keywords(text, language) for key, text in texts.items()}
    spread = Counter(word for words in shared.values() for word in words)
    found = {key: sum(1 / spread[word] for word in words) for key, words in shared.items() if words}
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _telling(text: str, language: Language) -> set[str]:
    """The keywords that say what is asked about, with one for each way to ask the same."""
    if language.code != "en":
        return keywords(text, language)
    text = text.lower()
    for word, others in _SAME.items():
        text = re.sub(rf"\b({others})\b", word, text)
    return keywords(text, language) - _FILLER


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
    if unknown:
        # A word may be added, but not swapped: "Is Gold refundable?" is not "Is Gold available?".
        whole = asked <= said and written & _FILLER <= typed
        fits = whole and len(unknown) <= len(shared - _WHEN_AND_WHERE) and "cost" not in unknown
    elif said <= _WHEN_AND_WHERE:  # it names no subject, as in "Where are you?" and "How does it work?"
        fits = said == asked and bool(said or (typed and typed == written))
    else:
        # An answer mentions much in passing, so alone it is matched only by a name.
        fits = bool(shared - _WHEN_AND_WHERE or typed & written or said & _names(message, language))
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


def purpose(spec: Spec, context: Context) -> str:
    """What an intake is for. A word as common as "new" says little, unless its title or keywords have it."""
    telling = [
        word
        for word in spec.description.split()
        if not (known := english_entry(word.lower())) or known.rarity
    ]
    names = [spec.title, *spec.keywords]
    return " ".join([spec.id, *names, *map(context.words, names), *telling])


def _details(spec: Spec, context: Context) -> str:
    options = (label for slot in spec.fields.values() for label in slot.option_labels(context.words)[:50])
    return " ".join([spec.description, *spec.faq, *map(context.words, spec.faq), *options])


def best_intake(message: str, specs: Collection[Spec], context: Context) -> str | None:
    """The id of the one that is well ahead of the rest. Its purpose counts for more than its details."""
    purposes = scores(message, {spec.id: purpose(spec, context) for spec in specs}, context)
    details = scores(message, {spec.id: _details(spec, context) for spec in specs}, context)
    ranked = sorted(((purposes.get(s.id, 0) + details.get(s.id, 0) / 2, s.id) for s in specs), reverse=True)
    (best, id), (second, _) = [*ranked, (0, ""), (0, "")][:2]
    return id if len(specs) == 1 or best >= max(1, 2 * second) else None
