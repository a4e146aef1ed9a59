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
    them there they think this to too us want we what when where which who why with would yeah yes you your"""
_OTHER = """
    el la los las un una unos y en de del al que para por con es soy somos mi quiero hola gracias si hoy
    manana tarde noche personas seremos le les une et est je nous sommes suis pour avec du des au oui bonjour
    merci demain aujourd'hui soir midi heures personnes der das ein eine und ich wir sind ist fur mit um uhr
    ja nein bitte danke heute morgen ubermorgen abends personen il di che per sono siamo alle vorrei grazie
    oggi domani sera persone uma eu sou nao sim quero hoje amanha noite pessoas obrigado het een ik wij zijn
    voor uur vandaag och og jag jeg vi ar er idag imorgon jest nie tak dla dzis jutro osob ve bir icin evet
    bugun yarin kisi saya kami untuk besok orang"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_SENTENCE = 4  # So many lower-case words without a common English one are rarely English.


@cache
def _other_words() -> frozenset[str]:
    def calendar(language: str) -> set[str]:
        locale = Locale(language)
        names = (*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values())
        return {fold(name).split("-")[0] for name in names}

    names = set().union(*map(calendar, ("es", "fr", "de", "it", "pt", "nl", "sv", "da", "pl", "tr", "id")))
    return frozenset(_OTHER.split()) | (names - calendar("en"))


def _is_number(word: str) -> bool:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    languages = ("es", "fr", "de", "it", "pt", "nl")
    return word != "once" and any(alpha2digit(word, each, threshold=0) != word for each in languages)


def is_foreign(message: str, context: Context) -> bool:
    # Addresses are in no language, and neither are names, which is what capitals mostly mark.
    prose = re.sub(r"(?<!\S)\S*(?:@|\w\.[a-z]{2})\S*", " ", message.replace("’", "'"))
    written = re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", prose)
    english = sum(fold(word) in _ENGLISH_WORDS for word in written)
    if not english and not knows_language(context):
        return True
    common = [word for index, word in enumerate(written) if not word.istitle() or not index]
    other = sum(
        fold(word) in _other_words() or (not word.isascii() and not _is_name(word)) for word in common
    )
    if english or other:
        return other > english
    return sum(map(str.islower, common)) >= _SENTENCE or (bool(common) and all(map(_is_number, common)))


def _is_name(word: str) -> bool:
    return word.istitle() and unicodedata.name(word[0], "").startswith("LATIN")
