"""The verbs of commands, and what a "not" forbids."""

from __future__ import annotations

from .speech import Speech

_BREAKS = ("but", "and", "correction")


def find_verbs(said: Speech, span: range) -> list[tuple[str, range]]:
    line, verbs, at = said.line, [], span.start
    while at < span.stop:
        rest = range(at, span.stop)
        size, verb = max((line.match(verb, rest), verb) for verb in ("remove", "change", "add"))
        # "Make that 20mg" is a correction, "make: Ford" a label, and "don't forget" only leads up to an item.
        other = max(line.match(listed, rest) for listed in ("correction", said.parts.labels, "lead"))
        if size > other and not line.is_capital(at):
            verbs.append((verb, range(at, at + size)))
        at += max(size, other, 1)
    return verbs


def forbidden(said: Speech, span: range) -> tuple[str, range] | None:
    """The first verb that is negated and is about this group, with its clause: "don't remove aspirin"."""
    line = said.line
    if not any(line.has(listed, span) for listed in ("not_before", "not_after")):
        return None
    verbs = find_verbs(said, span)
    breaks = [at for at in span if line.keys[at] in ",;.!?" or _is_break(said, range(at, span.stop))]
    for number, (verb, place) in enumerate(verbs):
        start = max([span.start, *(at + 1 for at in breaks if at < place.start)])
        start = max([start, *(other.stop for _, other in verbs[:number])])
        stop = min(at for at in (*breaks, *(v.start for _, v in verbs), span.stop) if at >= place.stop)
        before, after = range(start, place.start), range(place.stop, stop)
        while not (size := line.match_end("not_before", before)) and line.match_end("wishing", before):
            before = before[:-1]
        follows = line.match("not_after", after) or line.match_end("not_after", after)
        if not (size or follows) or line.match("despite_not", place):
            continue
        # What it governs comes after it, except in German.
        clause = range(before.stop - size if size and said.has_content(after) else start, stop)
        if _is_about_items(said, verb, clause, after):
            return verb, clause
    return None


def _is_break(said: Speech, rest: range) -> bool:
    return any(said.line.match(listed, rest) for listed in _BREAKS)


def _is_about_items(said: Speech, verb: str, clause: range, after: range) -> bool:
    """In "the pain doesn't change", the verb is just a word."""
    line, listing = said.line, said.listing
    if listing.checking:
        return True
    if verb == "add":
        return not listing.part and (said.split(clause).shaped or bool(listing.question and listing.items))
    points = listing.question and not listing.part and line.has("it", after)
    return bool(points or said.references.within(clause))
