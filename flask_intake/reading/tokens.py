"""Text cut into words, numbers and marks, each with a key that hides how it was typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from text_to_num import find_numbers  # type: ignore[import-untyped]

from ..text import fold, typos_between
from .language import Language, per_language

# One character for one, so that a token's place is the same in the text as it was typed.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "’‘´`“”„«»–—−。、…¿¡", '\'\'\'\'"""""---.,.,,'
)
# With the combining marks, which `\w` leaves out though many scripts need them.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\u0e31-\u0e4e])"
_DOMAINS = "com|org|net|edu|gov|io|dev|app|ai|info|biz|co|uk|de|fr|eu|ca|au"  # telling with no "www."
_TOKEN = re.compile(
    rf"""
    (?P<email>\w[\w.+%'&-]{{0,63}}@[\w-]+(?:\.[\w-]+)*)
  | (?P<url>(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)']
      | (?:[a-z0-9][a-z0-9-]{{0,62}}\.){{1,4}}(?:{_DOMAINS})\b
        (?:/[^\s<>"]*[^\s<>".,;:!?)'])?)
  | (?P<number>\d{{4}}-\d\d?-\d\d?(?!\d) | \d\d?-\d\d?-(?:\d{{4}}|\d\d)(?![\d-])
      | \d+(?:[.,:/h]\d+|'\d{{3}})* | (?<![\w.])\.\d+)
  | (?P<word>[ap]\.\ ?m\b\.? | n/a\b | w/o?(?!\w) | e-mail | (?<=\d)[^\W\d_]+
      | [^\W\d_]{_LETTER}*(?:(?<=\d)\.\d+)*(?:'[^\W\d_]+)*)
  | (?<=[^\W\d])[-_](?=[^\W\d]) | [\ufe0f\u200d\U0001f3fb-\U0001f3ff]  # dropped: hyphens, skin tones
  | (?P<mark>\S|\n)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_DIGITS = re.compile(r"[a-z]+(?=\d)", re.IGNORECASE)
_LOOK_AHEAD = 20  # characters


@dataclass(slots=True)
class Token:
    kind: str  # word, number, mark, email or url
    key: str
    start: int
    end: int
    typed: str
    stem: str = ""

    @property
    def spelled(self) -> bool:
        """Whether it is a number that was written in words."""
        return self.kind == "number" and self.typed[0].isalpha()


def tokenize(text: str, language: Language) -> list[Token]:
    tokens = list(_scan(text.translate(_PLAIN), language))
    if language.words["before_ordinals"]:
        tokens = _join_ordinal_stops(tokens, language)
    if language.data["number_words"]:
        tokens = _join_number_words(tokens, language)
    for token in tokens:
        token.stem = language.stem(token.key) if token.kind == "word" else token.key
    return tokens


def _scan(text: str, language: Language) -> Iterator[Token]:
    last = Token("mark", "", -1, -1, "")
    end = 0
    while match := _TOKEN.search(text, end):
        typed, (start, end) = match[0], match.span()
        if not (kind := match.lastgroup):
            continue
        letters = kind == "word" and not typed.isalpha() and _BEFORE_DIGITS.match(typed)
        if letters and letters[0].lower() in language.words["before_digits"]:  # "USD250", "june20"
            typed, end = letters[0], start + letters.end()
        elif kind == "word" and (elided := _elided(typed, language)):
            typed, end = elided, start + len(elided)
        key = _key(kind, typed)
        if "⁄" in key:  # from "½"
            kind, key = "number", key.replace("⁄", "/")
        if last.end == start:
            if last.kind == "number" and key in language.words["ordinal_endings"]:
                last.key, last.end = last.key + "th", end
                continue
            if key == "." and _is_abbreviation(last, language):
                last.end = end
                continue
            if key == "t" and last.kind == "number" and text[end : end + 1].isdigit():  # 2026-06-20T18:00
                continue
        if key in language.data["lost_apostrophes"]:
            key = _with_apostrophe(language, key, text[end : end + _LOOK_AHEAD])
        letter = len(typed) == 1 and typed.isupper() and start > 0 and not text.isupper()  # "bâtiment C"
        for part in (_respelled(language, key) if kind == "word" and not letter else key).split():
            last = Token(kind, part, start, end, typed)
            yield last


def _elided(typed: str, language: Language) -> str:
    """The "l'" of "l'adresse", but not the "N'" of "N'Diaye"."""
    head, mark, rest = typed.partition("'")
    name = head.isupper() and rest.istitle() and head != "L"
    return head + mark if mark and not name and head.lower() in language.words["elisions"] else ""


def _with_apostrophe(language: Language, key: str, following: str) -> str:
    """The "id" of "id rather not", but not that of "my id is"."""
    contraction, verbs = language.data["lost_apostrophes"][key]
    return str(contraction) if re.match(rf"(?i) +(?:{verbs})\b", following) else key


def _join_ordinal_stops(tokens: list[Token], language: Language) -> list[Token]:
    """As in "am 3. Mai", where the stop makes an ordinal, and ends no sentence."""
    joined: list[Token] = []
    for at, token in enumerate(tokens):
        last = joined[-1] if joined else token
        if token.key == "." and last.end == token.start and last.key.isdigit() and len(last.key) < 3:
            following = tokens[at + 1] if at + 1 < len(tokens) else token
            leads = at > 1 and tokens[at - 2].key in language.words["before_ordinals"]
            if leads or following.key in language.months or following.key in language.words["after_ordinals"]:
                last.key, last.end = last.key + "th", token.end
                continue
        joined.append(token)
    return joined


@per_language
def _respelled(language: Language, key: str) -> str:
    """A contraction in full, and a misspelt number, day or month put right."""
    if known := language.spellings.get(key) or language.spellings.get(key.replace("'", "")):
        return known
    if two := language.pattern("run_together").fullmatch(key):
        return f"{two['one']} {two['other']}"
    plain = reduce(lambda word, pair: word.replace(*pair), language.data["letters"].items(), key)
    if plain != key and language.lexicon.lists(plain) and not language.lexicon.lists(key):  # "fuer", "Maerz"
        return plain
    if len(key) < 5 or key in language.words["spell_checked"] or language.lexicon.look_up(key):
        return key
    alike = (word for word in sorted(language.words["spell_checked"]) if word[0] == key[0])
    return next((word for word in alike if typos_between(key, word) <= 1 + (len(word) > 8)), key)


def _key(kind: str, typed: str) -> str:
    if typed == "\n":
        return ";"
    key = typed.lower() if typed.isascii() else fold(typed).replace(" ", "").replace("œ", "oe") or "_"
    if kind == "number" and not key.isascii():
        return "".join(str(unicodedata.decimal(character, character)) for character in key)
    return key.replace(".", "").replace(" ", "") if kind == "word" else key


def _is_abbreviation(token: Token, language: Language) -> bool:
    initial = len(token.typed) == 1 and token.typed.isupper() and token.typed not in "IYNK"
    return initial or token.key in language.words["abbreviations"]


@dataclass(slots=True)
class _Word:
    """A token as text2num wants it."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: _Word) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


@per_language
def _with_accents(language: Language, key: str) -> str:
    """As text2num wants a number, however it was typed."""
    for plain, accented in language.data["number_accents"].items():
        key = re.sub(plain, accented, key)
    return key


def _join_number_words(tokens: list[Token], language: Language) -> list[Token]:
    never = language.words["never_numbers"]
    skipped = (token.kind != "word" or token.key in never or token.typed in never for token in tokens)
    spellings = (_with_accents(language, token.key) for token in tokens)
    words = [_Word(";" if skip else word) for word, skip in zip(spellings, skipped, strict=True)]
    joined: list[Token] = []
    done = 0
    for number in find_numbers(words, language.data["number_words"], 0):
        first, last = tokens[number.start], tokens[number.end - 1]
        month = first.key in language.months and tokens[number.start - 1].typed[0].isdigit()  # "15 sept"
        unit = number.end < len(tokens) and language.look_up("units", tokens[number.end].key)
        article = first.key in language.words["not_numbers_alone"] and (unit or "time").startswith("time")
        if first is last and (month or article):  # "un metro" is 1 m, and "un momento" no number
            continue
        key = f"{number.value:.0f}th" if number.is_ordinal else number.text
        joined += [*tokens[done : number.start], Token("number", key, first.start, last.end, first.typed)]
        done = number.end
    return joined + tokens[done:]
