"""Some words, with the group that they may be about."""

from __future__ import annotations

from dataclasses import replace

from .edits import Listing
from .line import Line
from .references import References
from .roles import Parts
from .splitting import Split, split


class Speech:
    def __init__(self, line: Line, listing: Listing) -> None:
        self.line, self.listing = line, listing
        self.parts = Parts(listing.slot, line.context)
        self.references = References(line, listing, self.parts)
        self.shaped = False  # whether anything that was split has the shape of one of the parts

    def split(self, span: range, asked: str = "") -> Split:
        found = split(self.line, span, self.parts, asked)
        self.shaped |= found.shaped
        return found

    def after(self, clause: range) -> Speech:
        """For the words that follow a clause, in which "it" is the item that the clause names."""
        named = self.references.within(clause)
        return Speech(self.line, replace(self.listing, position=named[0])) if named else self

    def is_only(self, span: range, *names: str) -> bool:
        """Whether it has nothing but the phrases of these lists, small words and the group's own name."""
        while span := self.line.skip(span, *names, "lead", "idle", "and", "plurals"):
            if not (size := self.line.match(self.parts.own_names, span)):
                return False
            span = span[size:]
        return True

    def has_content(self, span: range) -> bool:
        return bool(self.line.skip(span, "lead", "tail", "and", "correction", "negation"))

    def says_no_more(self, span: range) -> bool:
        line = self.line
        denies = line.has("done", span) or line.has("negation", span)
        pauses = line.has("correction", span) and not line.match_end("done", line.without_marks(span))
        plain = self.is_only(span, "done", "negation", "correction")
        return denies and plain and not (pauses or line.has("hedges", span))

    def to_reference(self, span: range) -> range:
        """The span from where a reference to an item or a part may begin."""
        line, names = self.line, ("lead", "tail", "and", "pointing", "correction", "negation")
        while span and not (line.match(self.references.names, span) or line.match(self.parts.labels, span)):
            sizes = (line.match(listed, span) for listed in (*names, self.parts.own_names))
            if not (size := max(int(line.is_mark(span[0])), *sizes)):
                break
            span = span[size:]
        return span

    def part_at(self, span: range) -> tuple[str, range]:
        """The part whose label the span opens with, if any, and the rest of it."""
        size = self.line.match(self.parts.labels, span)
        return self.parts.labels.get(self.line.phrase(span[:size]), ""), span[size:]
