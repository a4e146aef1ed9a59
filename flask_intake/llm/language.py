"""Whether a message is in a language that the reader doesn't know. A locale is only a hint of that."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from babel import Locale

from ..context import Context
from ..reading import knows_language
from ..text import fold

# The commonest words of each side, without those that the other side also uses ("no", "me", "die").
_ENGLISH = """
    about after also and any anything are be because before book but call can could did does don't
    for from get going got had has have hello how i'd i'll i'm i've if it it's just know let like make maybe
    my need next not of ok okay or our please really she should some something sure thanks that the their
    them there they think this to too us want we what when where which who why with would yeah yes you your
    at by day fine good great it'll only one out people prefer that's three time two up will"""
_OTHER = """
    el la los las un una unos y en de del al que para por con es soy somos mi quiero hola gracias si hoy
    manana tarde noche personas seremos le les une et est je nous sommes suis pour avec du des au oui bonjour
    merci demain aujourd'hui soir midi heures personnes der das ein eine und ich wir sind ist fur mit um uhr
    ja nein bitte danke heute morgen ubermorgen abends personen il di che per sono siamo alle vorrei grazie
    oggi domani sera persone uma eu sou nao sim quero hoje amanha noite pessoas obrigado het een ik wij zijn
    voor uur vandaag och og jag jeg vi ar er idag imorgon jest nie tak dla dzis jutro osob ve bir icin evet
    bugun yarin kisi saya kami untuk besok orang"""
_ENGLISH_WORDS, _OTHER_WORDS = frozenset(_ENGLISH.split()), frozenset(_OTHER.split())
_SHARED = frozenset({"a", "am", "do", "i", "in", "is", "me", "no", "on", "once", "six", "so"})
_SENTENCE = 5  # So many words without a common English one are rarely English.


def is_foreign(message: str, context: Context) -> bool:
    # Addresses are in no language, and neither are names, which is what capitals mostly mark.
    prose = re.sub(r"(?<!\S)\S*(?:@|\w\.[a-z]{2})\S*", " ", message.replace("’", "'"))
    written = re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", prose)
    common = [word for index, word in enumerate(written) if not word.istitle() or not index]
    english = sum(fold(word) in _ENGLISH_WORDS for word in written)
    other = sum(map(_looks_foreign, common))
    if english:
        return other > english
    if other or not knows_language(context):
        return True
    if len(common) < len(written) and not prose.istitle() and _calendar() & set(map(fold, written)):
        return True  # German writes its months with a capital.
    unshared = _SHARED.isdisjoint(map(fold, written))
    return unshared and bool(common) and (len(common) >= _SENTENCE or all(map(_is_number, common)))


def _looks_foreign(word: str) -> bool:
    name = word.istitle() and unicodedata.name(word[0], "").startswith("LATIN")
    return fold(word) in _OTHER_WORDS or fold(word) in _calendar() or not (word.isascii() or name)


@cache
def _calendar() -> set[str]:
    """Other languages' names of months and days."""

    def names(language: str) -> set[str]:
        locale = Locale(language)
        wide = (*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values())
        return {fold(name).split("-")[0] for name in wide}

    languages = ("es", "fr", "de", "it", "pt", "nl", "sv", "da", "pl", "tr", "id")
    return set().union(*map(names, languages)) - names("en")


def _is_number(word: str) -> bool:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    return any(alpha2digit(word, each, threshold=0) != word for each in ("es", "fr", "de", "it", "pt", "nl"))
