"""Carrying out edits to a group. Each part passes the same gate as any other answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...errors import Invalid
from ...reading import Proposal, read_value
from ...reading.groups import Do, Edit, Item
from ...wording import N_
from ..changes import Changes
from ..events import Listed
from .group import Group, doubt_key, is_blank
from .wording import item_name, needed, part_refusal

NOT_LISTED = N_("I can't find that one in the list.")
SENT = ("typed", "prefill", "earlier")  # by a control or the app, and not said in a message


def _expected(group: Group) -> tuple[int, str | None]:
    """The item and the part that the group's question is about."""
    listing = group.listing()
    return (listing.position, listing.part) if listing.part else (len(group.items), group.lacks({}))


class Applier:
    def __init__(self, changes: Changes) -> None:
        self.changes, self.form, self.context = changes, changes.form, changes.context
        self.events: list[Listed] = []
        self._problems: list[str] = []

    def is_asked(self, group: Group) -> bool:
        return self.context.asked == group.name

    def apply(self, group: Group, edits: Sequence[Edit], why: str = "answer") -> None:
        self._problems, held = [], list(group.items)
        expected = _expected(group) if self.is_asked(group) else None
        unfinished = {id(item) for item in held if group.lacks(item)}
        touched: dict[int, Item] = {}  # by identity, as positions shift
        before = {id(item): dict(item) for item in held}
        group.focus, group.held_open = None, False
        with self.changes.gate.steady():
            for edit in edits:
                if edit.do in (Do.SET, Do.REPLACE, Do.REMOVE, Do.ASK) and edit.position >= len(held):
                    self._problems.append(self.context.words(NOT_LISTED))
                elif item := self._edit(group, edit, held, why):
                    touched[id(item)] = item
        group.literal &= not touched or any(map(group.lacks, touched.values()))
        for position, item in enumerate(group.items):
            if id(item) not in touched:
                continue
            group.latest, old, finished = position, before.get(id(item), {}), not group.lacks(item)
            news = {(position, key) for key in group.parts if item.get(key) != old.get(key)}
            # A plain answer shows in the next question. Anything else is said back, in case it was misread.
            if item != old and (finished or news - {expected} or len(touched) > 1):
                new = id(item) in unfinished or id(item) not in before
                self.events.append(Listed(group.name, Do.ADD if new else Do.SET, position, dict(item)))
            self.changes.may_stop |= finished and id(item) in unfinished  # by a part from an earlier turn
        if list(edits) == [Edit(Do.CLOSE)]:  # "that's all", in the middle of an item
            lacking = filter(None, map(group.lacks, group.items))
            self._problems += [needed(group, key) for key in lacking if group.needs(group.parts[key])][:1]
        if not self._problems or touched:
            self.changes.settle(group.name)
        self.store(group)
        if self._problems:
            problems = list(dict.fromkeys(self._problems))[:3]
            self.changes.refused[group.name] = Invalid("{problems}", problems=" ".join(problems))

    def _edit(self, group: Group, edit: Edit, held: list[Item], why: str) -> Item | None:
        """Returns the item that it has given parts to. `held` are the items to which positions refer."""
        if edit.do is Do.ADD:
            return self._add(group, edit.parts, why)
        if edit.do is Do.CLOSE:
            self._close(group)
            return None
        if edit.do is Do.CLEAR:
            group.items = []
            return None
        item = held[edit.position]
        if edit.do is Do.REMOVE:
            group.items = [each for each in group.items if each is not item]
            self.events.append(Listed(group.name, Do.REMOVE, edit.position, dict(item)))
        elif edit.do is Do.ASK:
            group.focus = [edit.position, next(iter(edit.parts), "")]
        else:
            return self._set(group, item, edit, why)
        return None

    def _add(self, group: Group, parts: Item, why: str) -> Item | None:
        if not (group.items and is_blank(group.items[-1])):
            if len(group.items) >= group.slot.max:
                self._problems.append(self.context.words("I can take at most {max}.", max=group.slot.max))
                return None
            group.items.append({})
        item = group.items[-1]
        given = {
            key: raw for key, raw in parts.items() if raw is not None or not group.needs(group.parts[key])
        }
        if why in SENT and len(given) > 1:  # a form has shown the optional ones
            item |= {key: None for key, part in group.parts.items() if not (group.needs(part) or part.when)}
        return self._set(group, item, Edit(Do.SET, len(group.items) - 1, given), why)

    def _set(self, group: Group, item: Item, edit: Edit, why: str) -> Item | None:
        valid: Item = {}
        # Secrets go first, so that the gate knows them when it looks at the other parts.
        for key, raw in sorted(edit.parts.items(), key=lambda pair: not group.parts[pair[0]].sensitive):
            try:
                if raw is None and group.needs(group.parts[key]) and key in group.applying(item | edit.parts):
                    self._problems.append(needed(group, key))
                else:
                    valid |= {key: None} if raw is None else self.valid(group, key, raw, why)
            except Invalid as error:
                name = item_name(group, edit.position, item | valid)
                alone = self.is_asked(group) and len(edit.parts) == 1 and why != "typed"
                self._problems.append(part_refusal(group, "" if alone else name, key, error))
        if edit.do is Do.REPLACE and valid:
            item.clear()
        for key in edit.parts:
            if key in valid or doubt_key(key) in valid:
                item.pop(key, None)
                item.pop(doubt_key(key), None)
        item |= valid
        return item if valid else None

    def valid(self, group: Group, key: str, raw: Any, why: str) -> Item:
        """The part's JSON form, or the readings to choose between. Raises Invalid."""
        part, changes = group.parts[key], self.changes
        if (value := changes.validated(part, Proposal(raw, why=why))) is not None:
            return {key: part.dump(value)}
        if changes.faults or not isinstance(raw, str):
            return {}
        reading = read_value(part, raw, self.context)
        possible = [
            each for each in reading.doubts.get(part.name, ()) if not part.objection(each, self.context)
        ]
        if not possible:
            raise reading.refused.get(part.name) or Invalid("I couldn't read that.")
        if len(possible) == 1 and len(reading.doubts[part.name]) > 1:
            return self.valid(group, key, possible[0], why)
        return {doubt_key(key): [part.dump(part.parse(each, self.context)) for each in possible]}

    def _close(self, group: Group) -> None:
        slot, words = group.slot, self.context.words
        items = [item for item in group.items if not is_blank(item)]
        if len(items) >= slot.min or (not items and not self.form.needs(slot)):
            group.items, group.more, group.closed = items, False, True
        else:
            self._problems.append(words("I need at least {min}.", min=slot.min))

    def store(self, group: Group) -> None:
        answer, notes = group.divide()
        changes, name = self.changes, group.name
        if answer is not None and not notes and (error := changes.objection_to(group.slot, answer)):
            changes.refused[name] = error
            if name in self.form.answers and not (
                name in self.form.state.open_groups or self.is_asked(group)
            ):
                self.events = [event for event in self.events if event.slot != name]
                return  # a bad change must not cost the list that it was made to
            group.held_open = True
            answer, notes = group.divide()
        if answer is None and not notes and not self.form.needs(group.slot):
            changes.remove(name)
        else:
            changes.store_group(name, answer, notes)
