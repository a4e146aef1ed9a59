"""Which of a few short texts a message is about, by the words that they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from ..context import Context
from ..reading import keywords


def scores(message: str, texts: Mapping[str, str], context: Context) -> dict[str, float]:
    """A shared word counts for less the more texts have it. Best first; those with nothing are left out."""
    said = keywords(message, context)
    shared = {key: said & keywords(text, context) for key, text in texts.items()}
    spread = Counter(word for words in shared.values() for word in words)
    found = {key: sum(1 / spread[word] for word in words) for key, words in shared.items() if words}
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def best_match(question: str, questions: Mapping[str, str], context: Context) -> str | None:
    """The declared question that asks the same. A wrong answer is worse than none, so this is strict."""
    ranked = list(scores(question, questions, context).items())
    if not ranked or (len(ranked) > 1 and ranked[1][1] == ranked[0][1]):
        return None
    key = ranked[0][0]
    said, known = keywords(question, context), keywords(questions[key], context)
    # Each having a word that the other lacks is how "Is Gold refundable?" differs from "Is Gold available?".
    alike = said <= known or known <= said or len(said & known) > len(said ^ known) / 2 + 0.5
    return key if alike and len(said & known) >= len(said) / 2 else None
