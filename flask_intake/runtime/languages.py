"""One language for a conversation: the best of the visitor's that its intakes have wording for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from babel import Locale

from ..intake import Spec
from ..reading.lexicon import english_entry
from ..reading.packs import packs_for
from ..registry import Registry
from ..slots.base import humanize
from ..text import fold
from ..wording import Words, parse_locale, parse_locales, words_for
from ..wording.lazy import Lazy, PartLabel, apps_locale, evaluate

_REMEMBERED = 256  # choices, for each registry
_NOT_ENGLISH = re.compile(
    r"\b(?:del?|el|l[ae]s?|los|du|des|votre|vous|der|das|ein\w*|ihre?|wie|und|nom|nombre|fecha|adresse)\b",
    re.IGNORECASE,
)


def choose_language(
    registry: Registry, spec: Spec | None, tags: str | None, translations: str | None
) -> Locale | None:
    """None stands for plain English. `tags` are the visitor's languages, as `parse_locales` reads them.

    With no `spec` it is the shared chat, whose language must suit every intake that it can lead to.
    """
    key = (spec and (spec.id, spec.version), tags, translations)
    if (known := registry.languages.get(key)) is not None:
        return parse_locale(known)
    specs = [spec] if spec else [each for each in registry.specs if each.routable]
    lazy = next((text for each in specs for text in own_texts(each) if isinstance(text, Lazy)), None)
    wanted = parse_locales(tags) or list(filter(None, [apps_locale(lazy)] if lazy else []))
    chosen = _best(specs, wanted, translations, registry)
    if tags or not lazy:  # the app's own choice may differ with each request
        if len(registry.languages) >= _REMEMBERED:
            registry.languages.clear()
        registry.languages[key] = str(chosen or "")
    return chosen


def _best(specs: list[Spec], wanted: list[Locale], folder: str | None, registry: Registry) -> Locale | None:
    foreign = any(locale.language != "en" for locale in wanted)
    sources = [written_in(spec, look_closely=foreign) for spec in specs]
    for locale in wanted:
        words = words_for(locale, folder)
        if words.locale.language == locale.language and all(
            source in (None, locale.language) or _is_translated(spec, words, registry)
            for spec, source in zip(specs, sources, strict=True)
        ):
            return locale
    usual = next((source for source, _ in Counter(sources).most_common() if source), "en")
    return None if usual == "en" else parse_locale(usual)


def own_texts(spec: Spec) -> list[str]:
    """What an intake says in its own words, as far as its declaration shows."""
    title = [] if spec.title == humanize(spec.id) and type(spec.title) is str else [spec.title]
    texts = [*title, spec.greeting, spec.success_message, *spec.faq.values()]
    texts += [text for slot in spec.slots.values() for text in slot.texts()]
    return [text for text in _unjoined(filter(None, texts)) if any(map(str.isalpha, text))]


def _unjoined(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        yield from _unjoined((text.group, text.part)) if isinstance(text, PartLabel) else [text]


def untranslated(spec: Spec, words: Words) -> list[str]:
    """Its own texts that no catalogue has. Lazy strings are left out, as the app translates those."""
    return [text for text in own_texts(spec) if not (isinstance(text, Lazy) or words.knows(text))]


def _is_translated(spec: Spec, words: Words, registry: Registry) -> bool:
    """A catalogue that has begun on an intake counts, as names such as "Gold" never need an entry."""
    texts = own_texts(spec)
    if lazy := [text for text in texts if isinstance(text, Lazy)]:
        return any(evaluate(text.original, words.locale) != text for text in lazy) or (
            any(text in words.from_app for text in texts)
        )
    missing = untranslated(spec, words)
    if words.english:  # ours has no catalogue that would show that it knows the everyday labels
        missing = [text for text in missing if not words.everyday(text)]
    added = not (words.english or words.shipped)  # by the app, which therefore wants it spoken
    if added or not missing:
        return True
    labels = [slot.label for slot in spec.fields.values()]
    begun = words.from_app.keys() & {spec.title, *texts, *labels}
    shared = {text for other in registry.specs if other.id != spec.id for text in own_texts(other)}
    return bool(begun - shared) or len(begun) >= len(missing)


def written_in(spec: Spec, look_closely: bool = True) -> str | None:
    """The language of an intake's own words, or None if it is not English and there is no telling which."""
    if declared := parse_locale(spec.language):
        return declared.language
    options = {label for slot in spec.fields.values() for label in slot.option_labels(words_for())}
    text = " ".join(text for text in own_texts(spec) if text not in options)  # those are often names
    if text.isascii() and not (look_closely or _NOT_ENGLISH.search(text)):
        return "en"  # the lexicon is not worth loading for an English visitor
    said = set(re.findall(r"[^\W\d_]{3,}", fold(re.sub(r"\{[\w.]+\}|\b[A-Z]{2,}\b", "", text))))
    others = {word for word in said if not ((entry := english_entry(word)) and entry.is_everyday)}
    if len(others) <= len(said) / 4:
        return "en"
    packs = (pack for code, pack in packs_for(None).items() if code != "en")
    votes = Counter({pack.code: sum(pack.lexicon.lists(word) for word in others) for pack in packs})
    (language, most), (_, second) = votes.most_common(2)
    if most > second + 1:
        return language
    return "en" if most < 2 and len(others) <= len(said) / 2 else None
