"""An intake as an ordinary HTML form: its fields for a template, and a posted form as a step's values."""

from __future__ import annotations

from typing import Any

from ...dialogue import Form
from ...dialogue.replies import controls, phrases, sections
from ...slots import Appointment, Slot
from ...slots.files import file_slots
from .plain_fields import PREFIX, Field, Posted, as_texts, file_options, notes_on, picked_values, posted_texts


def fields(form: Form) -> list[Field]:
    """Each slot that applies. `entered` is what its control holds, as the strings that a form posts."""
    names = sections.in_order(form.spec, (slot.name for slot in form.active))
    # Files go last, so that a post which is cut off at one that is too large has all else in it.
    ordered = sorted((form.slots[name] for name in names), key=lambda slot: any(file_slots([slot])))
    return [_field(form, slot) for slot in ordered]


def _field(form: Form, slot: Slot) -> Field:
    if slot.name in form.spec.repeated:  # `plain_groups` has the rest
        return {"slot": slot.name, "name": PREFIX + slot.name, "control": "group"}
    if form.candidates(slot.name) or form.half(slot.name) is not None:
        question = phrases.question(form, slot)
        field = controls.prompt(form, slot, question) | {"problem": question}
    else:
        field = controls.describe(form, slot)
    if isinstance(slot, Appointment):
        from ...dialogue import appointments

        field["options"] = appointments.listing(form, slot)
        if not field["options"] or "wish" in form.state.searches.get(slot.name, {}):
            field["note"] = appointments.question(form, slot)
    field["may_be_blank"] = field["may_be_empty"] = slot.takes_empty and field["required"]
    value: Any = field.get("value", [])
    if field["control"] == "file":
        field["options"] = file_options(value)
        value = [file["id"] for file in value]
    return field | {
        "name": PREFIX + slot.name,
        "entered": as_texts(value),
        "notes": notes_on(slot, form.context),
    }


def values(form: Form, posted: Posted) -> dict[str, Any]:
    """What the fields that were on the page now say. None clears a slot, or skips it."""
    given: dict[str, Any] = {}
    for field in fields(form):
        name = field["slot"]
        if field["name"] not in posted:  # it has come to apply since the page was drawn
            continue
        if name in form.spec.repeated:
            from . import plain_groups

            given |= plain_groups.values(form, name, posted)
            continue
        entered, answered = posted_texts(posted, field["name"]), name in form.answers
        untouched = entered == field["entered"]  # as a blank box is for a secret, which is never shown
        if untouched and answered:
            given[name] = form.state.values[name]
        elif not entered and field.get("may_be_empty"):
            given[name] = []
        elif not entered and (answered or not field["required"]):
            given[name] = None
        elif entered and not untouched:  # so an untouched default stays a default
            picked = picked_values(field, entered)
            given[name] = picked if field["control"] in ("multichoice", "file") else picked[-1]
    return given


def marked(form: Form, posted: Posted, invalid: dict[str, list[str]]) -> list[Field]:
    """The fields after a post, each with what is wrong with it. Refused text stays in its box."""
    found = fields(form)
    for field in found:
        name, was_shown = field["slot"], field["name"] in posted
        if name in form.spec.repeated:
            from . import plain_groups

            field |= plain_groups.field(form, name, posted, invalid.get(name))
        elif name in invalid:
            field["problem"] = " ".join(invalid[name])
            if was_shown and not field["sensitive"]:
                field["entered"] = posted_texts(posted, field["name"])
                if field["control"] == "file":  # those that came with it needn't be sent again
                    ids = dict.fromkeys([*(each["value"] for each in field["options"]), *field["entered"]])
                    kept = filter(None, map(form.context.files.get, ids))
                    field["options"] = file_options([file.to_dict() for file in kept])
        elif was_shown and name in form.missing and "another" not in posted:
            # Someone who has looked for a day has made no mistake, and is only to pick from what was found.
            needed = field.pop("note", None) or form.context.words("I need this one to go on.")
            field.setdefault("problem", needed)
        elif not was_shown and any(key.startswith(PREFIX) for key in posted):
            field["news"] = form.context.words("Your answers have added this question.")
    return found
