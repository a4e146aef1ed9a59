"""What a client needs in order to draw a question or a row of the summary."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...links import plain
from ...slots import Appointment, Slot
from ...slots.address.parts import Street
from ..form import Form
from .sections import in_order


def describe(form: Form, slot: Slot, asking: bool = False) -> dict[str, Any]:
    """A slot's control, and its answer if it has one."""
    words, name = form.context.words, slot.name
    field: dict[str, Any] = {
        "slot": name,
        "label": words(slot.label),
        "control": slot.control,
        "required": form.needs(slot),
        "sensitive": slot.sensitive,
        **slot.hints,
        **slot.control_details(form.context),
    }
    if isinstance(slot, Appointment):
        from .. import appointments

        field |= appointments.details(form, slot, asking)
    if slot.description:
        field["description"] = plain(words(slot.description))
    if slot.section:
        field["section"] = words(slot.section)
    if name in form.values:
        field["text"] = slot.show(form.values[name], words)
        if not slot.sensitive:
            field["value"] = slot.entry(form.values[name], form.context)
    return field


def card(form: Form, names: Iterable[str]) -> list[dict[str, Any]]:
    """The summary's rows for these slots."""
    rows = []
    for name in in_order(form.spec, names):
        if name in form.spec.repeated:
            from ..groups import controls, group

            rows += controls.rows(group.Group(form, form.slots[name]))
        else:
            rows.append(describe(form, form.slots[name]))
    return rows


def prompt(form: Form, slot: Slot, question: str) -> dict[str, Any]:
    if slot.name in form.spec.repeated:
        from ..groups import controls, group

        return controls.prompt(group.Group(form, slot), question)
    field = describe(form, slot, asking=True) | {"question": question}
    field["skippable"] = not field["required"] and slot.name not in form.answers
    if (candidates := form.candidates(slot.name)) and not slot.sensitive:
        words = form.context.words
        options = [{"value": slot.dump(value), "label": slot.format(value, words)} for value in candidates]
        field |= {"control": "choice", "options": options}
    return field | (_address_control(form, slot) if isinstance(slot, Street) and not slot.sensitive else {})


def _address_control(form: Form, street: Street) -> dict[str, Any]:
    """A box for each part, for the browser to fill in."""
    names = form.spec.parts_of(form.spec.objects_around(street.name)[-1].name)
    parts = [describe(form, form.slots[name]) for name in names]
    return {"control": "address", "parts": parts, "opener": form.context.words("Fill it in by parts")}


def quick_replies(question: str, labels: list[str]) -> dict[str, Any]:
    """A prompt about no slot. A client sends the chosen label as a message."""
    options = [{"value": label, "label": label} for label in labels]
    return {"slot": None, "question": question, "control": "choice" if labels else "text", "options": options}
