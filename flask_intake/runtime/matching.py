"""Which of a few short texts a message is about, by the words that they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping

from ..context import Context
from ..intake import Spec
from ..reading import keywords, language_for
from ..reading.lexicon import english_entry


def scores(message: str, texts: Mapping[str, str], context: Context) -> dict[str, float]:
    """A shared word counts for less the more texts have it. Best first; those with nothing are left out."""
    language = language_for(message, context)
    said = keywords(message, language)
    shared = {key: said & keywords(text, language) for key, text in texts.items()}
    spread = Counter(word for words in shared.values() for word in words)
    found = {key: sum(1 / spread[word] for word in words) for key, words in shared.items() if words}
    return dict(sorted(found.items(), key=lambda item: -item[1]))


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
