"""One repeated group as it stands: every item, finished or not, and what is to be asked about it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...context import holds, resolve
from ...errors import Invalid
from ...reading.groups import Do, Edit, Item, Listing, Question
from ...slots import List, Slot
from ...slots.items import item_label
from ..answers import Values
from ..form import Form


def doubt_key(part: str) -> str:
    """Where an unfinished item keeps the readings of an ambiguous answer, such as 3/4/2012."""
    return f"{part} ?"


def groups_in(form: Form) -> list[Group]:
    return [group for name in form.spec.repeated if (group := group_of(form, name))]


def group_of(form: Form, name: str | None) -> Group | None:
    slot = form.slots.get(name) if name in form.spec.repeated else None
    return Group(form, slot) if isinstance(slot, List) else None


class Group:
    """A working copy. An item has JSON forms, and None for a part that was skipped."""

    def __init__(self, form: Form, slot: Slot) -> None:
        assert isinstance(slot, List)
        self.form, self.slot, self.name, self.parts = form, slot, slot.name, slot.parts
        stored = form.state.values.get(self.name)
        if stored is None and self.name in form.values and self.name not in form.state.open_groups:
            stored = slot.dump(form.values[self.name])  # its default
        notes = form.state.open_groups.get(self.name, {})
        skipped = dict.fromkeys(key for key, part in self.parts.items() if not self.needs(part))
        finished = stored if isinstance(stored, list) else []
        self.items: list[Item] = [skipped | item for item in finished if isinstance(item, dict)]
        for position, item in notes.get("unfinished", ()):
            self.items.insert(position, dict(item))
        self.more: bool = notes.get("more", False)  # "Any others?" is still to be asked
        self.closed = stored is not None  # an empty list is an answer only once the visitor has said so
        self.held_open: bool = notes.get("held_open", False)  # the app has refused the list as it is
        self.focus: list[Any] | None = notes.get("focus")  # an item and a part that are to be asked for again
        self.literal: bool = notes.get("literal", False)  # after a wrong guess, a reply isn't split up
        self.latest: int = notes.get("latest", len(self.items) - 1)
        # Edits that await a yes, and those to offer after each no.
        self.checks = [[Edit(Do(do), *rest) for do, *rest in edits] for edits in notes.get("checks", ())]

    def label(self, position: int | None) -> str:
        return item_label(self.slot, self.slot.item, self.form.context.words, position)

    def needs(self, part: Slot) -> bool:
        return part.required and part.default is None

    def applying(self, item: Item) -> list[str]:
        """The parts whose `when` holds. It reads the item's own parts, and then the form's answers."""
        if not self.slot.is_conditional:
            return list(self.parts)
        context, keys = self.form.context, []
        values = Values(self.form.spec.slots | self.parts)
        values.update({name: value for name, value in context.values.items() if name not in self.parts})
        for key, part in self.parts.items():
            with suppress(Invalid):
                given = resolve(part.default, context) if item.get(key) is None else item[key]
                values.update({} if given is None else {key: part.parse(given, context)})
        for key, part in self.parts.items():
            try:
                applies = not part.when or holds(part.when, replace(context, values=values))
            except (TypeError, AttributeError):  # it tripped on an answer that is yet to be given
                if values.keys() >= values.declared.keys():
                    raise
                applies = False
            if applies:
                keys.append(key)
            else:
                values.pop(key, None)
        return keys

    def lacks(self, item: Item) -> str | None:
        """The next part to ask for."""
        keys = self.applying(item)
        for key in keys:
            part = self.parts[key]
            wanted = self.needs(part) or (key not in item and (part.ask or doubt_key(key) in item))
            if wanted and item.get(key) is None:
                return key
        return keys[0] if keys and is_blank(item) else None

    def finish(self, item: Item) -> Item:
        """A finished item as it is stored."""
        context, found = self.form.context, {}
        for key in self.applying(item):
            part = self.parts[key]
            if item.get(key) is not None:
                found[key] = item[key]
            elif (default := resolve(part.default, context)) is not None:
                found[key] = part.dump(part.parse(default, context))
        return found

    def mend(self, refused: tuple[int, str] | None) -> None:
        """Take out each part that is no longer valid, so that only it is asked for again.

        If there is none, the list is at fault as a whole, and the visitor is asked what to do with it.
        """
        if refused:
            self.items[refused[0]].pop(refused[1], None)
        for item in self.items:
            for key in [key for key, raw in item.items() if raw is not None]:
                try:
                    self.parts[key].clean(item[key], self.form.context)
                except (Invalid, KeyError):
                    del item[key]
        del self.items[self.slot.max :]
        self.held_open = not any(map(self.lacks, self.items))

    def divide(self) -> tuple[list[Item] | None, dict[str, Any]]:
        """What is the form's answer, if anything is yet, and what `State.open_groups` keeps."""
        if 0 < len(self.items) < self.slot.min and not any(map(self.lacks, self.items)):
            self.items.append({})
        done = {at for at, item in enumerate(self.items) if not self.lacks(item)}
        done = done if len(done) >= self.slot.min else set()
        notes = {
            "unfinished": [[at, item] for at, item in enumerate(self.items) if at not in done],
            "more": self.more and len(self.items) < self.slot.max,
            "held_open": self.held_open,
            "focus": self.focus,
            "checks": [[[edit.do.value, *edit[1:]] for edit in edits] for edits in self.checks],
        }
        if notes := {key: value for key, value in notes.items() if value}:
            notes |= {"latest": self.latest} | ({"literal": True} if self.literal else {})
            if self.slot.secret_parts:
                notes["asks_secret"] = self.listing().part in self.slot.secret_parts
        answer = [self.finish(item) for at, item in enumerate(self.items) if at in done]
        none = self.slot.takes_empty and self.closed and not (self.items or self.more)
        return (answer if answer or none else None), notes

    def listing(self, asked: bool = True) -> Listing:
        """What the reader needs to know. It has no secret in it."""
        hidden = self.slot.secret_parts if not self.slot.sensitive else ()
        items = [
            {
                key: True if key in hidden else raw
                for key, raw in item.items()
                if key in self.parts and raw is not None
            }
            for item in self.items
        ]
        latest = max(0, min(self.latest, len(items) - 1))
        listing = Listing(self.slot, items, position=latest, latest=latest)
        if not asked:
            return listing
        listing.checking, listing.literal = bool(self.checks), self.literal or self.form.state.misses > 0
        lacking: Iterator[list[Any]] = (
            [at, key] for at, item in enumerate(self.items) if (key := self.lacks(item))
        )
        focused = self.focus and self.focus[0] < len(items) and self.focus[1] in ("", *self.parts)
        if place := self.focus if focused else next(lacking, None):
            listing.position, listing.part = place
            listing.question = Question.PART if listing.part else Question.CHANGE
            with suppress(Invalid):
                readings = self.items[listing.position].get(doubt_key(listing.part), ())
                listing.offered = [self.parts[listing.part].parse(raw, self.form.context) for raw in readings]
        else:
            listing.question = Question.MORE if items else Question.FIRST
        return listing

    def locate(self, key: str) -> tuple[int, str] | None:
        """The item and the part, if any, that a name such as `medications.1.dose` stands for."""
        position, _, part = key.removeprefix(f"{self.name}.").partition(".")
        known = key.startswith(f"{self.name}.") and position.isdecimal() and len(position) < 6
        return (int(position), part) if known and part in ("", *self.parts) else None


def is_blank(item: Item) -> bool:
    return all(raw is None for raw in item.values())
