"""Changes to items that are there: "remove the second", "change aspirin to 100mg", "tom is 8"."""

from __future__ import annotations

from ...text import fold, is_respelt
from .edits import Do, Edit, Item, Question, Request
from .names import trimmed
from .references import Reference, is_same
from .roles import is_worded
from .speech import Speech
from .splitting import Split

_MOST_OFFERED = 5  # items that are offered in turn, when the words fit several


def removal(said: Speech, span: range) -> Request | None:
    """The words after "remove"."""
    line, listing = said.line, said.listing
    part, rest = said.part_at(said.to_reference(span))
    rest = said.to_reference(rest)

    def remove(position: int) -> Edit:
        return Edit(Do.SET, position, {part: None}) if part else Edit(Do.REMOVE, position)

    if not listing.items:
        return None
    if line.has("every", span) and not line.skip(rest, "every", "pointing", "tail"):
        return Request([Edit(Do.CLEAR)], sure=False)
    if not rest:  # "remove it"
        plain = line.has("it", span) or listing.question is not Question.MORE
        return Request([remove(listing.position)], sure=plain) if listing.question else None
    request = Request()
    while rest:
        positions, after, by_place = said.references.at_start(rest) or Reference([], rest)
        joined = line.match_end("and", range(span.start, rest.start))
        if (not positions or (by_place and _is_no_place(said, after))) and request.edits and not joined:
            request.sure &= _restates(said, request.edits[-1].position, rest)  # "remove aspirin 81mg"
            break
        if not positions:
            return Request(unknown=True)
        rest = said.to_reference(after)
        if len(positions) > 1:  # what follows may tell which: "remove the toyota 2011"
            meant = [at for at in positions if _restates(said, at, rest)]
            if len(meant) == 1:
                positions, rest = meant, rest[:0]
        request.otherwise = [[*request.edits, remove(at)] for at in positions[1:_MOST_OFFERED]]
        request.edits.append(remove(positions[0]))
        request.sure &= len(positions) == 1
    return request


def _is_no_place(said: Speech, after: range) -> bool:
    """Whether the words after a "last" or a "2" give it another meaning: "last month", "2 weeks ago"."""
    explains = said.line.match("asides", after)  # "the last one, because..."
    return said.has_content(after) and not (explains or said.references.at_start(said.to_reference(after)))


def _restates(said: Speech, position: int, span: range) -> bool:
    text = said.line.quote(trimmed(said.line, span, said.parts))
    return any(is_same(text, value) for value in said.listing.items[position].values())


def change(said: Speech, span: range) -> Request | None:
    """The words after "change": an item, a part or both, and then perhaps a value."""
    line, listing = said.line, said.listing
    part, rest = said.part_at(said.to_reference(span))
    value_follows = part and line.match("into", rest) and line.keys[rest[0]] != "for"
    it = line.match("it", span)
    if it and listing.question and line.match("into", span[it:]) and not line.match("copula", span[it:]):
        value_follows = True  # the 2 of "change it to 2 mg" is not the second item
    if not value_follows and (found := said.references.at_start(said.to_reference(rest))):
        positions, rest = found.positions, found.rest
        later_part, after = said.part_at(line.skip(rest, "pointing", "own"))
        if later_part and not part:
            part, rest = later_part, after
    elif listing.items and listing.question and (part or not span or line.has("it", span[:2])):
        positions, rest = [listing.position], rest if part else span[line.match("it", span) :]
    elif listing.items and part:
        positions = list(range(len(listing.items)))
    else:
        return None
    return changed(said, positions, part, rest, linked=bool(line.match("into", line.skip(rest))))


def statement(said: Speech, span: range) -> Request | None:
    """A change with no verb: "the second one is 20mg", "not aspirin, ibuprofen"."""
    line, references = said.line, said.references
    if not said.listing.items:
        return None
    for at in span[1:]:
        size = line.match("instead", range(at, span.stop))
        if size and (old := references.at_start(said.to_reference(range(at + size, span.stop)))):
            return changed(said, old.positions, "", range(span.start, at), linked=True)
    rest = said.to_reference(span)
    lead_in = range(span.start, rest.start)
    part, rest = said.part_at(rest)
    rest = said.to_reference(rest)
    if not (found := references.at_start(rest)) or not found.positions:
        return None
    positions, after, by_place = found
    # A "no," by itself only answers the question.
    denial = line.match_end("negation", lead_in) or line.has("negation", line.skip(lead_in, "done")[1:])
    if denial and not (part or by_place):
        if said.has_content(after):
            return changed(said, positions, "", after, linked=False)
        return Request([Edit(Do.REMOVE, positions[-1])], sure=False)
    # "2 chairs" and "second bedroom" are new items.
    counted = by_place and line.keys[rest[0]].isdigit() and not line.has("pointing", lead_in)
    linked = line.match("copula", after) or said.part_at(said.to_reference(after))[0]
    picked = by_place and not said.has_content(after) and said.listing.question is Question.MORE
    return change(said, span) if part or ((linked or picked) and not counted) else None


def changed(said: Speech, positions: list[int], part: str, value: range, linked: bool) -> Request | None:
    """`positions` are the items that may be meant. `linked`: a word such as "to" leads to the value."""
    line, parts = said.line, said.parts
    if not positions:
        return Request(unknown=True)
    links = [at for at in value[1:] if line.keys[at] in ("to", "a", "auf")]
    if links and line.keys[value[0]] in ("from", "de", "von"):  # "from 10mg to 20mg"
        value = range(links[0], value.stop)
    value = value[line.match("into", value) :]
    sure, do = len(positions) == 1, Do.SET
    new: Item = {part: None} if part else {}
    if said.has_content(value) or (part and (line.has("negation", value) or line.has("yes", value))):
        found = said.split(value, part)
        if part and not (found.sure and len(found.items) == 1 and part in found.items[0]):
            found = Split([{part: line.quote(line.without_marks(value))}], not is_worded(parts.slots[part]))
        if len(found.items) != 1:
            return None
        [new] = found.items
        # "Tom is allergic" gives him no new name, as "change Tom to Tim" does.
        commanded = line.has("change", line.all) or line.has("instead", line.all)
        renames = linked and (commanded or said.listing.question is Question.CHANGE)
        sure &= found.sure and (bool(part) or parts.key not in new or renames)
    else:
        do = Do.ASK
    edits = [Edit(do, at, new) for at in positions[:_MOST_OFFERED]]
    edits = edits if part or do is Do.ASK else [replacing(said, edit) for edit in edits]
    return Request(edits[:1], sure, [[edit] for edit in edits[1:]])


def replacing(said: Speech, edit: Edit) -> Edit:
    """Another drug doesn't inherit the dose of the one that it replaces. A name that is respelt does."""
    key, held = said.parts.key, said.listing.items[edit.position]
    if key not in edit.parts or not held.get(key):
        return edit
    old, new = fold(str(held[key])), fold(str(edit.parts[key]))
    return edit if is_respelt(old, new) or old in new else edit._replace(do=Do.REPLACE)
