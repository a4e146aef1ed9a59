"""A repeated group in the plain form: a set of fields for each item, and an empty set for one more."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...dialogue import Form
from ...dialogue.groups.controls import describe_part, entries
from ...dialogue.groups.group import Group, is_blank
from ...text import MASK
from .plain_fields import PREFIX, Field, Posted, as_texts, file_options, picked_values, posted_texts

ANOTHER = "another"  # the button that asks for one more set, with the group's name as its value


class Row(NamedTuple):
    entered: dict[str, list[str]]  # by part, as the strings that a form posts
    stored_at: int | None  # the stored item that it shows, whose secrets and files it doesn't repeat


def field(form: Form, slot_name: str, posted: Posted, refusal: list[str] | None) -> Field:
    """After a refusal, what was typed stays in its box."""
    group, name = Group(form, form.slots[slot_name]), PREFIX + slot_name
    slot, words = group.slot, form.context.words
    is_open = group.name in form.state.open_groups
    if refusal and name in posted:
        rows = _posted_rows(group, posted)
        rows = [Row(row.entered, at) for at, row in enumerate(rows)] if is_open else rows
    else:
        rows = [_stored_row(group, at) for at, item in enumerate(group.items) if not is_blank(item)]
    spare = max(slot.min - len(rows), 1 if len(rows) < slot.max else 0)
    items = [_item(group, at, row, name in posted) for at, row in enumerate(rows + [Row({}, None)] * spare)]
    if posted.get(ANOTHER) == group.name and spare:
        items[len(rows)]["fields"][0]["focus"] = True
    problems = [part["problem"] for item in items for part in item["fields"] if "problem" in part]
    if name in posted and ANOTHER not in posted and group.name in form.missing and not (refusal or problems):
        few = words("I need at least {min}.", min=slot.min) if rows else words("I need this one to go on.")
        refusal = [few]
    return {
        "label": words(slot.label),
        "description": words(slot.description) if slot.description else "",
        "section": words(slot.section) if slot.section else None,
        "required": form.needs(slot),
        "may_be_empty": slot.takes_empty and not rows,
        "has_room": len(items) < slot.max,
        "revision": form.state.revision,
        "entries": items,
        "has_problem": bool(problems),
    } | ({"problem": " ".join(refusal)} if refusal else {})


def _stored_row(group: Group, position: int) -> Row:
    values = entries(group, group.items[position])
    return Row({key: as_texts(value) for key, value in values.items()}, position)


def _item(group: Group, position: int, row: Row, was_posted: bool) -> Field:
    stored = _stored(group, row)
    fields = []
    for key in group.applying(stored):
        part = describe_part(group, key) | {"name": f"{PREFIX}{group.name}.{position}.{key}"}
        part["entered"] = [] if part["sensitive"] else row.entered.get(key, [])
        if part["sensitive"] and stored.get(key) is not None:
            part["text"] = MASK
        if part["control"] == "file":
            part["options"] = file_options(stored.get(key) or [])
        if was_posted and stored and part["required"] and stored.get(key) is None:
            words = group.form.context.words  # the reason for a refusal stands above the whole group
            part["problem"] = words(
                "Please check this one." if part["entered"] else "I need this one to go on."
            )
        fields.append(part)
    return {
        "label": group.label(position),
        "fields": fields,
        "stored_at": row.stored_at,
        "filled": bool(row.entered),
    }


def _stored(group: Group, row: Row) -> dict[str, Any]:
    at = row.stored_at
    return group.items[at] if at is not None and 0 <= at < len(group.items) else {}


def _posted_rows(group: Group, posted: Posted) -> list[Row]:
    """Those that were filled in, and not ticked for removal."""
    name = PREFIX + group.name
    # On a page from before the list last changed, a position may mean another item.
    current = posted.get(name, -1, int) >= group.form.state.revision
    rows = []
    for position in range(group.slot.max):
        prefix = f"{name}.{position}"
        on_the_page = (key for key in group.parts if f"{prefix}.{key}" in posted)
        entered = {key: posted_texts(posted, f"{prefix}.{key}") for key in on_the_page}
        stored_at = posted.get(f"{prefix}:stored", None, int) if current else None
        keeps_a_secret = stored_at is not None and bool(group.slot.secret_parts)
        if f"{prefix}:remove" not in posted and (any(entered.values()) or keeps_a_secret):
            rows.append(Row(entered, stored_at))
    return rows


def values(form: Form, slot_name: str, posted: Posted) -> dict[str, Any]:
    """The whole list as the page has it, so that posting the same page twice changes nothing more."""
    group = Group(form, form.slots[slot_name])
    items = [_values_of(group, row) for row in _posted_rows(group, posted)]
    given: dict[str, Any] = {}
    if items or group.slot.takes_empty or group.items or not form.needs(group.slot):
        given[group.name] = items or ([] if group.slot.takes_empty else None)
    if posted.get(ANOTHER) == group.name:  # an item that is begun keeps the form from being sent
        given[f"{group.name}.{group.slot.max}"] = {}
    return given


def _values_of(group: Group, row: Row) -> dict[str, Any]:
    stored, item = _stored(group, row), {}
    shown = _stored_row(group, row.stored_at).entered if stored and row.stored_at is not None else {}
    for key, entered in row.entered.items():
        part = describe_part(group, key)
        picked = picked_values(part, entered)
        if entered == shown.get(key) and part["control"] != "file":  # as a blank box is for a secret
            item[key] = stored.get(key)
        elif not picked:
            item[key] = None
        else:
            item[key] = picked if part["control"] in ("multichoice", "file") else picked[0]
    return item
