"""A reply's text as HTML, in which only the developer's links are links."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

_ANCHOR = Markup('<a href="{url}" target="_blank" rel="noopener noreferrer">{label}</a>')


def linked(reply: Mapping[str, Any] | None, text: str) -> Markup:
    """A link opens beside the form, so that what has been typed into it stays."""
    links = {link["text"]: link for link in (reply or {}).get("links") or ()}
    longest_first = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
    pieces = re.split(f"({longest_first})", text) if links else [text]
    return Markup().join(_ANCHOR.format(**links[each]) if each in links else each for each in pieces)
