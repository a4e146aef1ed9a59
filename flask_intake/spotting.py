"""Where in a text a secret stands, or may stand. `dialogue/privacy.py` decides what to do about it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from babel.dates import get_month_names

from .text import MASK, fold, has_digit

Span = tuple[int, int]

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # where a word may begin at any character
_DIGITS = {
    word: str(digit)
    for language in (
        "zero one two three four five six seven eight nine",
        "cero uno dos tres cuatro cinco seis siete ocho nueve",
        "zéro un deux trois quatre cinq six sept huit neuf",
        "null eins zwei drei vier fünf sechs sieben acht neun",
    )
    for digit, word in enumerate(language.split())
}
# A generated key is one token, so that a PIN is not found in the middle of it.
_TOKEN = re.compile(rf"(?=\d*[a-f])[0-9a-f]{{24,64}}|\d+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_WITH_DIGIT = r"[A-Za-z]*\d[A-Za-z\d]*"
_DIGIT_WORD = f"(?:{'|'.join(_DIGITS)})"
_CODE = re.compile(
    rf"(?<![A-Za-z\d])(?:\+?(?:[A-Za-z]{{1,3}}-)?{_WITH_DIGIT}(?:[ ./()-]{{1,2}}{_WITH_DIGIT})*"
    rf"|(?:{_DIGIT_WORD}[ ,-]+){{2,20}}{_DIGIT_WORD}\b)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;.!?](?=\s|$)|,(?=\s\D|$)|[\n，。；]|\s(?:and|but|y|pero|et|mais|und|aber)\s|$")
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|[\n。]")
_IS = re.compile(r"\b(?:is|was|for|as|es|est|ist)\b", re.IGNORECASE)
_LINK = re.compile(
    r"(?:[\s:=：'’\"“.?-]|\b(?:s|is|was|to|be|should|will|now|number|es|a|est|à|ist|lautet|auf|zu)\b|[是はを])*",
    re.IGNORECASE,
)
# What people say about a secret, as opposed to the secret itself.
_REMARK = re.compile(
    r"(?:not?|wrong|right|correct|fine|ok|expired|lost|stolen|missing|invalid|reset|again|please|too|"
    r"doesn|isn|won|didn|still|(?:block|lock|fail|chang|stopp|work|reject|refus|declin)(?:s|ed|ing)|"
    r"incorrect[ao]?|faux|perdu|ne|falsch|nicht|abgelaufen)\b",
    re.IGNORECASE,
)
_ANY_SECRET = ("pin", "password", "passcode", "contrasena", "motdepasse", "passwort", "kennwort")
_ANY_CODE = ("code", "codigo", "clave", "secret")
_PLAIN_WORDS = ("number", "name", "code", "date", "the", "your", "digits")
_PHONE = re.compile(r"\+[\d ().-]{9,20}|\d{2,5}(?:[ ().-]{1,2}\d{2,8}){1,4}")


def _key(token: str) -> str:
    if token.isdecimal():
        return token if token.isascii() else "".join(str(unicodedata.digit(char)) for char in token)
    return _DIGITS.get(token.lower()) or (token.lower() if token.isascii() else fold(token))


def squeeze(text: str) -> str:
    """A key under which case, accents, spaces, punctuation and digits in words make no difference."""
    return "".join(map(_key, _TOKEN.findall(text)))


def occurrences(text: str, keys: Iterable[str]) -> Iterator[tuple[str, Span]]:
    """Each squeezed key, wherever it stands whole in the text. A long number counts inside a longer one."""
    tokens = list(_TOKEN.finditer(text))
    parts = [_key(token[0]) for token in tokens]
    squeezed, edges = "".join(parts), [0, *accumulate(map(len, parts))]
    for key in filter(None, keys):
        at, anywhere = squeezed.find(key), len(key) >= 7 and key.isdigit()
        while at >= 0:
            first, last = bisect_right(edges, at) - 1, bisect_left(edges, at + len(key))
            if found := anywhere or (edges[first], edges[last]) == (at, at + len(key)):
                yield key, (tokens[first].start(), tokens[last - 1].end())
            at = squeezed.find(key, at + len(key) if found else edges[first + 1])


def cover(text: str, spans: Iterable[Span]) -> str:
    """The text with a mask over each span. Spans that overlap share one."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _is_code(text: str) -> bool:
    digits = sum(map(str.isdigit, key := squeeze(text)))
    return digits >= 3 or (digits > 0 and len(key) >= 6)


def codes(text: str) -> list[str]:
    """Each stretch that looks like a code or a long number: "4821", "XK 4471 902", "four eight two"."""
    found: list[str] = []
    for match in _CODE.finditer(text):
        # Two numbers side by side may be one code or two, but the parts of a phone number are not codes.
        parts = [] if is_phone(match[0]) else match[0].split()
        if not re.match(r"@\w", text[match.end() : match.end() + 2]):
            found += filter(_is_code, [match[0], *parts])
    return list(dict.fromkeys(found))


def dates(text: str, language: str) -> list[str]:
    """Each stretch that looks like a date: "23/08/61", "August 23rd, 1961", "23 de agosto"."""
    return _date_pattern(language).findall(text)


@lru_cache(maxsize=32)
def _date_pattern(language: str) -> re.Pattern[str]:
    names = {
        name.rstrip(".")
        for each in {"en", "es", "fr", "de", language}
        for width in ("wide", "abbreviated")
        for name in get_month_names(width, locale=each).values()
    }
    month = f"(?:{'|'.join(map(re.escape, sorted(names | set(map(fold, names)), key=len, reverse=True)))})"
    day, gap = r"\d\d?(?:st|nd|rd|th|er|º)?", r"[ .,/-]{0,3}(?:(?:of|the|del?) )?"
    year = r"(?:\d{4}|['’]?\d\d(?!:| ?[ap]m))"
    in_words = rf"(?:{day}{gap}{month}|{month}{gap}{day})(?:{gap}{year})?|{month}{gap}\d{{4}}"
    in_digits = r"(?:\d{4}|\d\d?)[ ./年-]\d\d?[ ./月-](?:\d{4}|\d\d?)|\d{8}"
    return re.compile(rf"(?<![A-Za-z\d])(?:{in_words}|{in_digits})(?![A-Za-z\d])", re.IGNORECASE)


def is_phone(code: str) -> bool:
    return bool(_PHONE.fullmatch(code)) and 10 <= len(squeeze(code)) <= 13


def said_to_be(text: str, name: Span, fits: Callable[[str], bool], prose: bool) -> list[str]:
    """What a text gives as the value of something that it names: the 5937 of "my PIN is 5937".

    A few words count if they `fit`. If the value is `prose`, so does the rest of the sentence.
    """
    after, before = text[name[1] : name[1] + (500 if prose else 80)], text[max(0, name[0] - 40) : name[0]]
    rest = after[link.end() :] if (link := _LINK.match(after)) else after
    clause = _CLAUSE_END.split(rest, maxsplit=1)[0].strip()
    found, words = codes(clause), clause.split()
    if words and not _REMARK.match(clause):
        numbered = [position for position, word in enumerate(words[:5]) if has_digit(word)]
        if prose:
            found.append(_SENTENCE_END.split(rest, maxsplit=1)[0])
        elif found and numbered:  # all of "August 23rd, 1961"
            found.append(" ".join(words[: numbered[-1] + 1]))
        elif len(words) <= 2 or not words[0].isalpha():
            found += filter(fits, [words[0], clause] if len(words) <= 2 else words[:1])
    if found or (words and not _IS.search(before)):
        return found
    return codes(_CLAUSE_END.split(before)[-2])[-1:]  # "5937 is my PIN", but not "120 Pin Oak Drive"


@lru_cache(maxsize=1024)
def names_in(label: str) -> tuple[str, ...]:
    """What a visitor may call a slot: its whole label, its last two words, and its main word."""
    words = [squeeze(word) for word in re.split(r"[\W_]+", label) if word]
    main = [word for word in words if len(word) > 2 and word not in _PLAIN_WORDS]
    ending = words[-2:] if main and main[-1] in words[-2:] else words
    return squeeze(label), "".join(ending), *main[-1:]


@lru_cache(maxsize=256)
def names_for(labels: tuple[str, ...], ordinary: str) -> dict[str, bool]:
    """What a visitor may call a secret with one of these labels, and whether that can mean nothing else.

    A word that the `ordinary` slots' labels have too is left to them.
    """
    names = {name: False for label in labels for name in names_in(label)} | dict.fromkeys(_ANY_CODE, False)
    names |= dict.fromkeys([*_ANY_SECRET, *(names_in(label)[1] for label in labels)], True)
    shared = {name for name, _ in occurrences(ordinary, names)}
    own = {name: sure for name, sure in names.items() if name not in shared}
    return own | dict.fromkeys(map(squeeze, labels), True)
