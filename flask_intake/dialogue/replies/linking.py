"""Which links in a reply are the developer's. Any other stays the text that it is, whoever wrote it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ...intake import Intake, spec_of
from ...links import LINK, Link, links_in
from ...text import leaves
from ...wording import PLACEHOLDER, Words
from .result import StepResult

_HOST = re.compile(r"https?://[^/?#]*", re.IGNORECASE)


@lru_cache(maxsize=256)
def declared_links(intake: type[Intake], words: Words) -> tuple[Link, ...]:
    spec = spec_of(intake)
    texts = [spec.greeting, spec.success_message, *spec.faq.values()]
    texts += [text for slot in spec.slots.values() for text in slot.texts()]
    return tuple(dict.fromkeys(link for text in texts if text for link in links_in(words(text))))


def raised_links(messages: Iterable[str], said: Any, words: Words) -> list[Link]:
    """Those in the app's refusals. These may quote the visitor, so none counts if they have `said` one."""
    links = [link for message in messages for link in links_in(words(message))]
    return [] if links and any("](" in text for text in leaves(said)) else links


def write_links(reply: StepResult, own: list[Link]) -> None:
    """Write each of the developer's links out as plain text, and list them for a client that can do more."""
    found = [link for link in own if not PLACEHOLDER.search(link.label + link.url)]

    def written(match: re.Match[str]) -> str:
        link = Link(*match.groups())
        if not any(_is_filled_from(link, each) for each in own):
            return match[0]
        found.append(link)
        return link.text

    def plain(text: str) -> str:
        return LINK.sub(written, text)

    reply.assistant_message, reply.short_message = plain(reply.assistant_message), plain(reply.short_message)
    reply.invalid_slots = {name: list(map(plain, said)) for name, said in reply.invalid_slots.items()}
    if reply.prompt:
        reply.prompt["question"] = plain(reply.prompt["question"])
    reply.links = [link.to_dict() for link in dict.fromkeys(found)]


def _is_filled_from(link: Link, template: Link) -> bool:
    """A placeholder may stand for a plain word or a number, and never for any of the host."""
    host = _HOST.match(template.url)
    if link == template or (host and "{" in host[0]):
        return link == template
    return all(
        re.fullmatch(r"[\w-]+".join(map(re.escape, PLACEHOLDER.split(wanted)[::2])), given)
        for given, wanted in zip(link, template, strict=True)
    )
