"""What a message, a model or a control asks of the groups, as edits. A guess is checked first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...errors import Invalid
from ...reading import Act, Reading
from ...reading.groups import Do, Edit, Item, Listing, Question, Request, as_edits, key_part, read_items
from ...slots.choices import check_count
from ...text import MASK, MAX_MESSAGE, fold, is_respelt
from ..answers import flatten
from ..changes import Changes
from ..events import Listed
from .applying import NOT_LISTED, SENT, Applier
from .group import Group, group_of, groups_in, is_blank
from .wording import incomplete


class Editor:
    """What one turn does to the form's groups."""

    def __init__(self, changes: Changes) -> None:
        self.changes, self.form, self.context = changes, changes.form, changes.context
        self._applier = Applier(changes)

    @property
    def events(self) -> list[Listed]:
        return self._applier.events

    # What was said

    def take_reading(self, reading: Reading, current: bool) -> None:
        """`current`: the visitor has seen the latest reply, so that a yes is to the question that is open."""
        for group in groups_in(self.form):
            if proposal := reading.values.get(group.name) or reading.checks.get(group.name):
                request = proposal.value
                if not isinstance(request, Request):
                    request = self._proposed(group, request)
                sure = request.sure and group.name in reading.values
                self._carry_out(group, replace(request, sure=sure), proposal.why, current)

    def _proposed(self, group: Group, raw: Any) -> Request:
        """A model's or an adapter's items are added to those that are there. It can remove none."""
        listing = group.listing(self._applier.is_asked(group))
        if isinstance(raw, str):
            return (
                read_items(raw[:MAX_MESSAGE], Listing(group.slot, listing.items), self.context) or Request()
            )
        given = (each for each in (raw if isinstance(raw, list) else [raw]) if isinstance(each, Mapping))
        items = [
            {k: v for k, v in each.items() if k in group.parts and v not in (None, "")} for each in given
        ]
        items, key = list(filter(None, items)), key_part(group.slot)
        asked = []
        if listing.part and items and (key not in items[0] or key not in listing.items[listing.position]):
            asked = [Edit(Do.SET, listing.position, items.pop(0))]
        request = as_edits(items, listing)
        request.edits = asked + [edit for edit in request.edits if edit.parts]  # it may repeat old items
        return request

    def obey(self, act: Act, name: str | None) -> bool:
        """A "skip" is about the question that is open, and not about the whole group. True if it was."""
        group = group_of(self.form, name) if act is Act.SKIP else None
        if not (group and self._applier.is_asked(group) and (group.items or group.checks)):
            return False
        listing = group.listing()
        if group.checks or group.focus:
            group.checks, group.focus = [], None
            self._applier.apply(group, [])
        elif listing.part and listing.items[listing.position]:
            self._applier.apply(group, [Edit(Do.SET, listing.position, {listing.part: None})])
        else:
            self._applier.apply(group, [Edit(Do.CLOSE)])
        return True

    def _review(self) -> None:
        """Another answer may have changed which of an item's parts apply."""
        for name, slot in self.form.spec.repeated.items() if self.changes.before else ():
            if slot.is_conditional and name in self.form.answers and (group := group_of(self.form, name)):
                answer, notes = group.divide()
                if answer != self.form.state.values[group.name]:
                    self.changes.store_group(group.name, answer, notes)

    # What was sent by a control

    def without_groups(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        groups = groups_in(self.form) if values else []
        flat = flatten(self.form.spec, values)
        return {
            key: raw for key, raw in flat if not any(key == each.name or each.locate(key) for each in groups)
        }

    def take_typed(self, values: Mapping[str, Any], why: str, current: bool) -> None:
        rest = dict(flatten(self.form.spec, values))
        for group in groups_in(self.form) if values else ():
            places = {key: place for key in rest if (place := group.locate(key))}
            given = [(place, rest.pop(key)) for key, place in places.items()]
            try:
                if replaced := group.name in rest:
                    self._take_whole(group, rest.pop(group.name), why, current)
                    group = Group(self.form, group.slot)
                if given and not current and not replaced:  # the second item may be another by now
                    raise Invalid("The list has changed since, so I've left it as it is.")
                if given:
                    self._carry_out(group, Request(self._placed(group, given)), why)
            except Invalid as error:
                self.changes.refused[group.name] = error
        self._review()
        if why == "prefill":  # the app's own doing, which is not said back
            self.events.clear()

    def _take_whole(self, group: Group, raw: Any, why: str, current: bool) -> None:
        slot = group.slot
        if isinstance(raw, bool):  # to "Any others?", or to a check
            request = Request(agrees=raw) if group.checks else Request([Edit(Do.ADD if raw else Do.CLOSE)])
        elif raw in (None, "") or (raw == [] and not slot.takes_empty):
            emptied = slot.takes_empty and self.form.needs(slot) and group.name in self.form.answers
            if why == "typed" and not emptied and not self.changes.skip(slot):
                raise Invalid("I need this one to go on.")
            request = Request(_whole_list([]) if emptied and why == "typed" else [])
        elif isinstance(raw, Mapping):
            request = Request([Edit(Do.ADD, parts=_unmasked(group, self._item(group, raw)))])
        elif isinstance(raw, list | tuple) and not any(isinstance(each, str) for each in raw):
            check_count(len(raw), 0, slot.max)
            added = [Edit(Do.ADD, parts=_unmasked(group, self._item(group, each))) for each in raw]
            request = Request(_whole_list(added))
        else:
            lines = raw if isinstance(raw, list | tuple) else [raw]
            text = "\n".join(lines) if all(isinstance(each, str) for each in lines) else ""
            empty = Listing(slot, question=Question.FIRST)
            if not (found := 0 < len(text) <= MAX_MESSAGE and read_items(text, empty, self.context)):
                raise incomplete(group)
            options = [_whole_list(edits) for edits in (found.edits, *found.otherwise)]
            request = Request(options[0], found.sure, options[1:])
        self._carry_out(group, request, why, current)

    def _item(self, group: Group, raw: Any) -> Item:
        if not isinstance(raw, Mapping) or raw.keys() - group.parts.keys():
            raise incomplete(group)
        return {key: None if value == "" else value for key, value in raw.items()}

    def _placed(self, group: Group, given: Sequence[tuple[tuple[int, str], Any]]) -> list[Edit]:
        """`medications.1` takes some parts, or None to remove it. A place past the end adds an item."""
        items: dict[int, Item | None] = {}
        for (position, part), raw in given:
            if raw is None and not part:
                items[position] = None
            else:
                parts = self._item(group, {part: raw} if part else raw)
                items[position] = (items.get(position) or {}) | parts
        edits = []
        for position, item in sorted(items.items()):
            if position < len(group.items):
                parts = {key: raw for key, raw in (item or {}).items() if raw != MASK}
                edits.append(Edit(Do.REMOVE, position) if item is None else Edit(Do.SET, position, parts))
            elif item is None:
                raise Invalid(NOT_LISTED)
            elif not item or not is_blank(item):  # with no parts at all, it is asked for
                edits.append(Edit(Do.ADD, parts=_unmasked(group, item)))
        return edits

    # Checks

    def _carry_out(self, group: Group, request: Request, why: str, current: bool = True) -> None:
        checks, group.checks = group.checks, []
        # Items that are told, or asked for, are followed by "Any others?". One added later is not.
        told = why not in SENT and group.name not in self.form.answers
        adds = any(edit.do is Do.ADD for edit in request.edits)
        if adds and (told or self._applier.is_asked(group)) and not checks:
            group.more |= group.listing().question in (Question.FIRST, Question.MORE)
        if checks and why not in SENT and request.agrees is None and checks[0] not in request.otherwise:
            request = _with_offered(checks[0], request, key_part(group.slot))
        if request.unknown:
            self.changes.refused[group.name] = Invalid(NOT_LISTED)
        elif request.agrees is None and request.edits and request.sure:
            self._applier.apply(group, request.edits, why)
        elif checks and checks[0] in request.otherwise:  # the same words again, after a no to one reading
            self._applier.apply(group, checks[0], why)
        elif request.agrees is None and request.edits:
            self._offer(group, [request.edits, *request.otherwise], why)
        elif request.agrees and checks and not request.sure:
            self._offer(group, [checks[0] + request.edits], why)
        elif request.agrees and checks and current:
            self._applier.apply(group, checks[0] + request.edits, "checked")
        elif request.agrees is False and checks and current:
            self._offer(group, checks[1:], why, rejected=checks[0])
        elif request.agrees is False and not checks:
            self._applier.apply(group, [], why)

    def _offer(
        self, group: Group, options: list[list[Edit]], why: str, rejected: Sequence[Edit] = ()
    ) -> None:
        """Ask about the first. When none is left, or a secret would have to be shown, ask part by part."""
        first = options[0] if options else rejected
        if sum(edit.do is Do.ADD for edit in first) > group.slot.max:
            self.changes.refused[group.name] = Invalid("I can take at most {max}.", max=group.slot.max)
            return None
        secret = group.slot.sensitive and any(not is_blank(edit.parts) for edit in first)
        if secret and options and group.listing().literal and self._applier.is_asked(group):
            return self._applier.apply(group, first, why)
        for edits in () if secret else options:
            shown = [edit._replace(parts=self._fit_to_show(group, edit, why)) for edit in edits]
            says_all = all(new.parts or not old.parts for new, old in zip(shown, edits, strict=True))
            if says_all and shown not in (*group.checks, rejected):
                group.checks.append(shown)
        if group.checks:
            self.changes.unclear.add(group.name)
            return self._applier.store(group)
        group.literal = True
        begins = any(edit.do is Do.ADD for edit in first) and not any(map(group.lacks, group.items))
        unanswered = group.more or group.name not in self.form.answers
        if begins and (unanswered or secret):
            return self._applier.apply(group, [Edit(Do.ADD)], why)
        return self._applier.store(group) if rejected or group.items else None

    def _fit_to_show(self, group: Group, edit: Edit, why: str) -> Item:
        """The parts that are valid and no secret. The others are asked for afterwards."""
        parts: Item = {}
        for key, raw in edit.parts.items():
            if raw is None:
                parts[key] = None
            elif group.parts[key].sensitive:
                self.changes.gate.offered(group.parts[key].name, raw, self.context)
            else:
                try:
                    parts |= {k: v for k, v in self._applier.valid(group, key, raw, why).items() if k == key}
                except Invalid:
                    continue
        return parts


def _whole_list(added: list[Edit]) -> list[Edit]:
    """The edits that leave the group with just these items."""
    return [Edit(Do.CLEAR), *added, Edit(Do.CLOSE)]


def _unmasked(group: Group, item: Item) -> Item:
    """A client may send back what it was shown. A mask stands for the secret of the item with that name."""
    if not (masked := [key for key, raw in item.items() if raw == MASK]):
        return item
    key = key_part(group.slot)
    same = [each for each in group.items if each.get(key) == item.get(key)]
    if len(same) != 1:
        raise incomplete(group)
    return item | {part: same[0].get(part) for part in masked}


def _with_offered(offered: list[Edit], request: Request, key: str) -> Request:
    """A reply to a check on new items that is no yes or no. None of them is dropped without a word."""
    edits, waiting = request.edits, [edit for edit in offered if edit.do is Do.ADD and edit.parts]
    if not (waiting and edits):
        return request
    if len(edits) == 1 and edits[0].parts and key not in edits[0].parts and offered[-1].do is Do.ADD:
        last = Edit(Do.ADD, parts=offered[-1].parts | edits[0].parts)  # "no, 20mg" is for the last of them
        return request if request.sure else Request([*offered[:-1], last], sure=False)
    named = [edit.parts[key] for edit in edits if edit.do is Do.ADD and key in edit.parts]
    kept = [edit for edit in waiting if not any(_is_restated(edit.parts.get(key), new) for new in named)]
    if not (named and kept) or (request.denies and len(named) >= len(waiting)):
        return request
    first, second = (edits, kept + edits) if request.denies else (kept + edits, edits)
    return Request(first, sure=False, otherwise=[second])


def _is_restated(old: Any, new: Any) -> bool:
    """Whether a name is an earlier one again, perhaps respelt or cut short."""
    old, new = fold(str(old)), fold(str(new))
    return old in new or new in old or is_respelt(old, new)
