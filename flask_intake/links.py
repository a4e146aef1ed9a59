"""Links in a developer's own wording, written as in Markdown: `[terms](/terms)`."""

from __future__ import annotations

import re
from typing import NamedTuple

# A path must not begin with two slashes or hold a backslash: a browser would take either for another site.
_ADDRESS = r"(?:https?://|mailto:|tel:|/(?!/))(?:[^\s()<>\"\\]|\([^\s()<>\"\\]*\)){0,2000}"
LINK = re.compile(rf"\[([^][\n]{{1,200}})\]\(({_ADDRESS})\)", re.IGNORECASE)


class Link(NamedTuple):
    label: str
    url: str

    @property
    def text(self) -> str:
        """How it reads where nothing can be clicked, which is also how it is stored."""
        address = re.sub("^(mailto|tel):", "", self.url, flags=re.IGNORECASE)
        digits = re.sub(r"[\s().+-]", "", self.label)
        dialled = digits.isdigit() and re.sub(r"\D", "", address).endswith(digits.lstrip("0"))
        return self.label if self.label == address or dialled else f"{self.label} ({address})"

    def to_dict(self) -> dict[str, str]:
        return {"text": self.text, "label": self.label, "url": self.url}


def links_in(text: str) -> list[Link]:
    return [Link(*found) for found in LINK.findall(text)]


def plain(text: str) -> str:
    """A developer's text with each link written out."""
    return LINK.sub(lambda found: Link(*found.groups()).text, text)
