"""Email addresses, web addresses and phone numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from ..language import Language
from ..message import Message
from .candidate import Candidate

_GAP = r"[ ().\-–/]"
_HOURS = r"\d\d?(?:-\d\d?(?![\d -]*\d)|(?:-\d\d?)? ?[ap]m\b)"  # "... 0132 9-5" says when to call
_PHONE = re.compile(
    rf"(?<![\w/$€£#-])(?<!\d[.,:])\(?\+?\(?\d(?:{_GAP}{{0,3}}\d){{6}}(?:(?! {_HOURS}){_GAP}{{0,3}}\d){{0,10}}"
    r"(?: ?(?:x|ext\.?|extension) ?\d{1,6})?(?![\w:])"
)
_DATE_OR_RANGE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?: .*)?|\d+0 ?[-–] ?\d+000?"
)
_SITE = re.compile(r"(?<![^\s(])[\w-]{2,63}(?:\.[a-z][\w-]{1,62}){1,4}(?:/\S*[^\s.,;!?)])?(?![^\s.,;!?)])")
_SPOKEN_EMAIL = (
    r"(?P<user>\w+(?: (?:{spoken_marks}|[._+-]) \w+){0,4}(?: \d+)?) [(\[]? ?(?:{spoken_at}|@) [)\]]? ?"
    r"(?P<host>\w[\w.-]*(?: [(\[]? ?(?:{spoken_marks}|\.) [)\]]? ?[a-z]+){0,3})"
)


def find_contacts(message: Message) -> Iterator[Candidate]:
    spoken = list(_spoken_emails(message))
    yield from spoken
    for at, token in enumerate(message.tokens):
        if token.kind == "email":
            yield Candidate("email", range(at, at + 1), (token.typed,), whole=not _is_cut(message, at))
        elif token.kind == "url" and not any(at in each.span and not each.loose for each in spoken):
            bare = not token.key.startswith(("http", "www"))  # it may be a company's name
            yield Candidate("url", range(at, at + 1), (token.typed,), "bare" if bare else "", loose=bare)
    for match in _SITE.finditer(message.text):
        if len(span := message.span_at(*match.span())) > 1:
            yield Candidate("url", span, (match[0],), "bare", loose=True)
    yield from _phones(message)


def _is_cut(message: Message, at: int) -> bool:
    """Whether a stray space or an odd mark may have parted it from its start: "tova. brandt@example.org"."""
    if message.touches(at):
        inside_a_word = message.touches(at - 1) and message.kind(at - 2) == "word"
        return inside_a_word and message.keys[at - 1] not in ':,;(<="/'
    name = message.entry(0)
    if len(message.all) == 2 == at + 1 and message.kind(0) == "word" and (not name or name.case > 1):
        return not message.is_glue(0) and message.keys[0] not in message.keys[at]  # "tova brandt@example.org"
    start = at - 2 if message.key(at - 1) in (".", "_") and message.touches(at - 1) else at
    word = message.entry(start)
    stray = start < at and message.kind(start) == "word" and not (word and word.is_everyday)
    opens = start == 0 or message.is_glue(start - 1) or message.kind(start - 1) == "mark"
    return stray and opens and not message.is_glue(start) and message.keys[start] not in message.keys[at]


def _spoken_emails(message: Message) -> Iterator[Candidate]:
    """As in "mina at example dot com"."""
    language = message.language
    if not (message.has("spoken_at") or "@" in message.keys):
        return
    for match, span in message.find(language.expression(_SPOKEN_EMAIL)):
        user, host = (_written(language, match[part]) for part in ("user", "host"))
        # "Find us at example.com" is no address, and nor is "I'm at home. Thanks".
        spelled_out = message.has("spoken_marks", span) or "@" in match[0]
        addressed = "." in host and (spelled_out or message.kind(span[-1]) == "url")
        if addressed and not message.is_glue(span.start):
            before = message.entry(span.start - 1)
            whole = message.kind(span.start - 1) != "word" or bool(before and before.is_everyday)
            yield Candidate("email", span, (f"{user}@{host}",), "spoken", loose=not spelled_out, whole=whole)


def _written(language: Language, words: str) -> str:
    return "".join(language.look_up("spoken_marks", word) or word.strip("()[]") for word in words.split())


def _phones(message: Message) -> Iterator[Candidate]:
    for match in _PHONE.finditer(message.text):
        number = unicodedata.normalize("NFKC", match[0]).replace("extension", "x")
        number = number.removeprefix("(") if ")" not in number else number
        if not _DATE_OR_RANGE.fullmatch(number):
            digits = sum(map(str.isdigit, number))
            form = "international" if "+" in number else "long" if 10 <= digits <= 11 else "odd"
            yield Candidate("phone", message.span_at(*match.span()), (number,), form, loose=form == "odd")
    for match, span in message.find("spoken_digits"):
        if any(message.tokens[at].spelled for at in span):
            spoken = re.sub(r"double (\d)", r"\1\1", re.sub(r"\boh?\b", "0", match[0]))
            if 10 <= len(spoken := re.sub(r"\D", "", spoken)) <= 11:
                yield Candidate("phone", span, (spoken,), "long")
