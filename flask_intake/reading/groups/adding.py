"""New items, and replies to a question about one part."""

from __future__ import annotations

from collections.abc import Sequence

from ...text import fold, has_digit
from .changing import replacing
from .edits import Do, Edit, Item, Listing, Request
from .names import trimmed
from .references import is_same, positions_by_key
from .roles import is_worded, key_part
from .speech import Speech
from .splitting import Split, split


def as_edits(items: Sequence[Item], listing: Listing, replace: bool = False) -> Request:
    """An item that is named like an earlier one completes that one. If it differs, that is asked about."""
    key, request = key_part(listing.slot), Request()
    known = positions_by_key(listing.items, key)
    for item in items:
        if not (matches := known.get(fold(str(item.get(key, ""))))):
            request.edits.append(Edit(Do.ADD, parts=item))
            continue
        news = {at: _news(item, listing.items[at]) for at in matches}
        fitting = [at for at in matches if news[at].keys().isdisjoint(listing.items[at])]
        position = (fitting or matches)[-1]
        request.edits.append(Edit(Do.SET, position, news[position]))
        request.sure &= bool(fitting or (replace and len(matches) == 1))
    request.otherwise = [] if request.sure else [_added(items)]
    return request


def _news(item: Item, held: Item) -> Item:
    """The parts of `item` that `held` lacks, or has another value for."""
    return {key: value for key, value in item.items() if key not in held or not is_same(value, held[key])}


def _added(items: Sequence[Item]) -> list[Edit]:
    return [Edit(Do.ADD, parts=item) for item in items]


def addition(said: Speech, span: range) -> Request | None:
    """Words that go with an "add". They are new, even if an item like them is there."""
    line = said.line
    if said.is_only(span, "add"):
        return Request([Edit(Do.ADD)])
    span = line.skip(span, "lead", "add", "correction", "and") if line.has("add", span[:6]) else span
    while size := line.match(said.parts.own_names, span[:-1]):  # "add a medication: aspirin"
        span = line.skip(span[size:])
    for at in span[1:][-6:]:  # "add aspirin to my medications"
        if line.keys[at] in ("to", "as", "a", "zu") and said.is_only(range(at, span.stop), "add", "pointing"):
            span = range(span.start, at)
            break
    return new_items(said, span[: len(span) - line.match_end("add", span[1:])], added=True)


def new_items(said: Speech, span: range, added: bool = False) -> Request | None:
    line, listing, key = said.line, said.listing, said.parts.key
    found = said.split(span)
    added |= line.has("another", span) and not found.corrects
    # A bare "no" before other words corrects nothing: "no kids left".
    if not found.items or (line.match("negation", span) and not found.shaped and len(span) < 4):
        return None
    if len(found.items) == 1 and listing.items and not added:
        name = found.items[0].get(key)
        about_stored = found.corrects and not listing.checking
        if name is None or (about_stored and fold(str(name)) not in positions_by_key(listing.items, key)):
            return _correction(said, found, span)
    if len(found.items) > 1 and any(key not in item for item in found.items):  # "tom and sue, 7 and 9"
        found.items, found.sure = [{key: item[key]} for item in found.items if key in item], False
    if added or line.match("yes", span) or line.match("and", span):
        request = Request(_added(found.items))
    else:
        request = as_edits(found.items, listing, replace=found.corrects)
    if [edit.do for edit in request.edits if not edit.parts] == [Do.SET] and len(found.items) == 1:
        only = line.keys[span[0]] in ("just", "only") or line.match("done", span)  # it is there already
        request = Request([Edit(Do.CLOSE)] if only else _added(found.items), sure=False)
    request.sure &= found.sure and not _may_hold_more(said, found)
    if found.at_and:
        request.otherwise.append(_added(split(line, span, said.parts, keep_and=True).items))
    elif len(found.items) == 1 and not found.sure and found.cued <= {key} and key in said.parts.worded:
        whole_name = line.quote(trimmed(line, line.skip(span, "and"), said.parts))
        request.otherwise.append(_added([{key: whole_name}]))
    fuller = [item for item in found.items if len(item) > 1]
    if not found.sure and 0 < len(fuller) < len(found.items):  # the bare words may have named nothing
        request.otherwise.append(_added(fuller))
    return request if request.edits else None


def _may_hold_more(said: Speech, found: Split) -> bool:
    """Unless the name alone was asked for, "penicillin rash" may be a name and something else."""
    parts = said.parts
    others = [key for key in parts.worded if key != parts.key and not parts.roles[key].measure]
    asked_for_name = not (said.listing.slot.question or said.listing.items or found.shaped)
    if not others or parts.are_people or asked_for_name or parts.key in found.cued:
        return False
    names = (str(item.get(parts.key, "")) for item in found.items if item.keys().isdisjoint(others))
    return any(" " in name and not name.istitle() for name in names)


def _correction(said: Speech, found: Split, span: range) -> Request:
    """Words that name no item, or follow a "sorry", are most likely about the latest one."""
    [item], position, line = found.items, said.listing.position, said.line
    edit, named = replacing(said, Edit(Do.SET, position, item)), said.parts.key in item
    if named and not (line.match("negation", span) or "meant" in line.keys or edit.do is Do.SET):
        return Request(_added([item]), False, [[edit]])  # "oh wait, aspirin too"
    fills = item.keys().isdisjoint(said.listing.items[position])
    repeats = not _news(item, said.listing.items[position])
    if (repeats or len(item) > 1) and not (fills or found.corrects):
        return Request(_added([item]), False, [[edit]])
    return Request([edit], found.sure and (fills or (found.corrects and not named)), [_added([item])])


def one_part(said: Speech, span: range) -> Request | None:
    """The reply to a question about one part, which may say more than was asked."""
    line, listing, parts = said.line, said.listing, said.parts
    asked, slot, position = listing.part, parts.slots[listing.part], listing.position
    secret = slot.sensitive and is_worded(slot) and asked not in parts.worded
    if slot.long or slot.kind == "object" or secret:
        return Request([Edit(Do.SET, position, {asked: line.quote(span)})])
    found = said.split(span, asked)
    words = trimmed(line, span, parts) if found.items else line.without_marks(span)
    as_typed = [Edit(Do.SET, position, {asked: line.quote(words)})]
    if found.corrects and len(found.items) == 1 and (request := _second_thought(said, found, span)):
        return request
    if not (found.shaped or is_worded(slot)):
        return None  # it has no date, number or option, and the part will say so
    if not found.items:
        return Request(as_typed, sure=False) if words and is_worded(slot) and not found.corrects else None
    if not (found.shaped or line.has("correction", span)) and (asked != parts.key or listing.literal):
        # A dose with no number in it may as well be the next drug.
        odd = parts.roles[asked].pattern and not has_digit(line.quote(words))
        doubtful = line.has("remark", words) or (odd and not line.has("blank", words))
        return Request(as_typed, sure=not doubtful)
    if not (request := _spread(said, found)):
        return Request(as_typed, sure=False) if is_worded(slot) else None
    if not request.sure and is_worded(slot):
        request.otherwise.append(as_typed)
    return request


def _second_thought(said: Speech, found: Split, span: range) -> Request | None:
    """A "sorry, I meant..." is about the last answer, and not about the one that is being asked for."""
    listing, [item] = said.listing, found.items
    if not found.shaped and listing.part != said.parts.key and (again := said.split(span)).items:
        return _correction(said, Split(again.items[:1], sure=False, corrects=True), span)
    if listing.latest == listing.position or item.keys().isdisjoint(listing.items[listing.latest]):
        return None
    here = [Edit(Do.SET, listing.position, item)]
    return Request([replacing(said, Edit(Do.SET, listing.latest, item))], False, [here])


def _spread(said: Speech, found: Split) -> Request | None:
    """Values with no name go to the item that was asked about, then to later ones. None if any is left."""
    listing, key, request = said.listing, said.parts.key, Request(sure=found.sure)
    later = (
        at for at in range(listing.position + 1, len(listing.items)) if listing.part not in listing.items[at]
    )
    waiting, named = [listing.position, *later], []
    for at, item in enumerate(found.items):
        held = listing.items[waiting[0]] if waiting else {}
        if key in item and (at or (listing.part != key and key in held)):
            named.append(item)
        elif waiting:
            replaces = not (_news(item, held).keys() - {listing.part}).isdisjoint(held)
            request.sure &= not at and (found.corrects or not replaces)
            request.edits.append(Edit(Do.SET, waiting.pop(0), item))
        else:
            return None
    others = as_edits(named, listing, replace=found.corrects)
    # A reply is about its question: "one a day" and "10mg with food" give no drug called one or food.
    new = [edit for edit in others.edits if edit.do is Do.ADD and listing.part != key]
    convincing = all(request.edits and len(edit.parts) > 1 for edit in new)
    return Request(request.edits + others.edits, request.sure and others.sure and convincing)
