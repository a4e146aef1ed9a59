"""Email addresses, web addresses, phone numbers, and codes that match a slot's pattern."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from ..fields import NUMERIC, WORDED
from ..scene import Mention, Scene

_PHONE = re.compile(
    r"(?<![\w.,/:$€£#-])\(?\+?\(?\d(?:[ ().\-–/]{0,3}\d){6,16}(?: ?(?:x|ext\.?) ?\d{1,6})?(?![\w:])"
)
_DATE_OR_RANGE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?(?: .*)?|\d\d?([-/.])\d\d?\2\d{4}(?: .*)?|\d+0 ?[-–] ?\d+000?"
)
_CHUNK = re.compile(r"[^\s,;()]{0,99}[^\s,;().!?]")
_SPOKEN_EMAIL = (
    r"(?P<user>\w+(?: (?:{spoken_dot}|[._+-]) \w+){0,4}) [(\[]? ?(?:{spoken_at}|@) [)\]]? ?"
    r"(?P<host>\w[\w.-]*(?: [(\[]? ?(?:{spoken_dot}|\.) [)\]]? ?[a-z]+){0,3})"
)


def find_contacts(scene: Scene) -> Iterator[Mention]:
    message = scene.message
    if scene.of_kind("email"):
        yield from _spoken_emails(scene)
    for at, token in enumerate(message.tokens):
        if token.kind in ("email", "url") and not scene.taken[at]:
            # With no "www.", it may be a company's name.
            bare = token.kind == "url" and not token.key.startswith(("http", "www"))
            yield Mention(
                token.kind, range(at, at + 1), [token.typed], soft=bare, why="hint" if bare else "cue"
            )
    yield from _phones(scene)
    if scene.asks("url") and not any(token.kind == "url" for token in message.tokens):
        for chunk in _CHUNK.finditer(message.text):
            if re.match(r"[\w-]+\.[\w-]{2}", chunk[0]) and "@" not in chunk[0]:
                yield Mention("url", message.span_at(*chunk.span()), [chunk[0]])


def _spoken_emails(scene: Scene) -> Iterator[Mention]:
    """As in "mina at example dot com"."""
    message, language = scene.message, scene.language
    for match, span in message.find(language.expression(_SPOKEN_EMAIL)):
        user, host = (
            language.pattern("spoken_dot").sub(".", match[part]).translate(dict.fromkeys(b" ()[]"))
            for part in ("user", "host")
        )
        # "Find us at example.com" is no address, and nor is "I'm at home. Thanks".
        spelled_out = message.has("spoken_dot", span) or "@" in match[0]
        whole_answer = scene.asks("email") and message.kind(span[-1]) == "url"
        if "." in host and (spelled_out or whole_answer) and not message.is_glue(span.start):
            yield Mention("email", span, [f"{user}@{host}"])


def _phones(scene: Scene) -> Iterator[Mention]:
    message, asked = scene.message, scene.asks("phone")
    for match in _PHONE.finditer(message.text):
        number = unicodedata.normalize("NFKC", match[0])
        span = message.span_at(*match.span())
        stems = [message.stems[at] for at in message.lead_up(span.start)]
        phone, other = (
            max((field.weigh(stems) for field in scene.of_kind(*kinds)), default=0)
            for kinds in (["phone"], [*NUMERIC, *WORDED])
        )
        digits = sum(map(str.isdigit, number))
        evident = "+" in number or (
            digits >= 10 and not scene.asks(*NUMERIC, "string", "time", "date", "datetime")
        )
        evident &= bool(scene.of_kind("phone")) or not number.isdigit()
        if (asked or evident or phone) and phone >= other and not _DATE_OR_RANGE.fullmatch(number):
            yield Mention("phone", span, [number])


def find_codes(scene: Scene) -> Iterator[Mention]:
    """Ticket numbers and the like. Unasked, a code must be more than a plain word or number."""
    message = scene.message
    for field in scene.of_kind("string"):
        if not (pattern := getattr(field.item, "pattern", None)):
            continue
        for chunk in _CHUNK.finditer(message.text):
            typed = chunk[0]
            code = next((c for c in (typed, typed.lstrip("#"), typed.upper()) if pattern.fullmatch(c)), "")
            if any(map(str.isdigit, code)) and not code.isdigit():
                yield Mention("code", message.span_at(*chunk.span()), by_field={field: [code]})
