"""Which language a message is in. The visitor's own is assumed, unless the words show another."""

from __future__ import annotations

import re

from ..context import Context
from ..text import fold
from .language import Language, english, language_named, per_language
from .packs import packs_for

ENOUGH = 400  # characters tell as much as the whole of a long message
KNOWN = 0.5  # another language must know this share of the words, or all but a few
UNKNOWN_NAMES = 2
FEW = 4  # words, which may be too few to tell by
LEAD = 1.25  # and fit them better by this much, or by far less if it is the browser's
_ADDRESS = re.compile(r"(?<!\S)\S*(?:@|://|www\.)\S*")
_WORD = re.compile(r"(?P<opens>(?:^|[.!?¿¡:])\W{0,3})?(?<!\w)(?P<word>[^\W\d_]+)(?!\w)")
_COUNTED = re.compile(r"\d+ \w+\W*")  # "18 Uhr", whose capital marks no name
_ONLY_ENGLISH = re.compile(
    r"(?:i['’](?:m|ve|d|ll)|it['’]s|i (?:am|live|have|need|want|was))\b", re.IGNORECASE
)


def language_of(context: Context) -> Language:
    """That of the replies, which a visitor mostly answers in. If they are in English, the visitor's own."""
    packs, spoken = packs_for(context.words.translations), context.words.locale.language
    code = context.locale.language if context.locale else spoken
    if spoken != "en" and spoken in packs:
        return packs[spoken]
    return packs.get(code) or language_named("en", packs["en"].folder, code)


def language_for(text: str, context: Context) -> Language:
    """A browser set to German may well be typed into in English, so the words decide."""
    home, words = language_of(context), _plain_words(text)
    if home.code != "en" and _ONLY_ENGLISH.match(text):
        return packs_for(context.words.translations)["en"]
    unusual = set(words) - _telling(home)
    packs = packs_for(context.words.translations).values()
    # This spares most messages the loading of another language's lexicon.
    rivals = [each for each in packs if each.code != home.code and not unusual.isdisjoint(_telling(each))]
    if not rivals or any(all(word in each.words["other_languages"] for each in packs) for word in unusual):
        return home
    fits = {language: [_fit(language, word) for word in words] for language in (home, *rivals)}
    best = max(rivals, key=lambda language: sum(fits[language]))
    if len(unusual) > 1 and _telling(best).issuperset(words):  # "no lo sé", though English lists each word
        return best
    known = sum(map(bool, fits[best])) >= min(KNOWN * len(words), len(words) - UNKNOWN_NAMES)
    lead = LEAD / 5 if context.locale and context.locale.language == best.code else LEAD
    return best if known and sum(fits[best]) >= sum(fits[home]) + lead else home


def may_be_english(text: str, language: Language) -> bool:
    """Whether a few words that were taken for this language fit English as well: "four", "7pm"."""
    if language.code == "en" or len(text.split()) > FEW:
        return False
    fits = [(_fit(english(), word), _fit(language, word)) for word in _plain_words(text)]
    return all(theirs and theirs >= own for theirs, own in fits)


def _plain_words(text: str) -> list[str]:
    """Addresses are in no language, and neither are names, which is what capitals mostly mark."""
    text = _ADDRESS.sub(" ", text[:ENOUGH])
    found = _WORD.finditer(text.lower() if text.isupper() or _COUNTED.fullmatch(text) else text)
    return [fold(each["word"]) for each in found if each["word"][0].islower() or each["opens"] is not None]


@per_language
def _telling(language: Language) -> frozenset[str]:
    return language.glue | language.words["telling"] | language.words["spell_checked"]


def _fit(language: Language, word: str) -> float:
    """2 for the commonest of its words, 0 for one that it lacks, and 1 for a name, which may be anyone's."""
    if word in _telling(language) or word in language.spellings or word in language.words["elisions"]:
        return 2
    if word in language.words["other_languages"] or not (entry := language.lexicon.look_up(word)):
        return 0
    return 2 - entry.rarity / 2 if language.lexicon.knows(word) else float(not entry.is_everyday)
