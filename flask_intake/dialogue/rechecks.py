"""Looking again at answers that are already stored, and taking back those that have turned out wrong."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..errors import Invalid, Stop
from ..intake import validator_name
from ..reading import Proposal
from ..slots import Appointment, Slot
from . import endings
from .answers import nest
from .changes import Changes

Place = tuple[int, str]  # in a repeated group: an item's position, and the name of one of its parts


def remove_secrets(changes: Changes) -> None:
    """A new secret may be in an answer that was given before it was known, or in an earlier version."""
    form, state, gate = changes.form, changes.state, changes.gate
    if not any(map(gate.may_hold_secret, (*changes.before, *changes.groups_before))):
        return

    def cleaned(values: dict[str, Any]) -> dict[str, Any]:
        fields = form.spec.fields
        return {
            name: gate.readmit(fields[name], raw) if raw and name in fields else raw
            for name, raw in values.items()
        }

    # Prose comes last, since a secret that a short answer still shares is not masked there.
    for name in sorted(form.answers, key=lambda name: form.slots[name].long):
        if (kept := gate.readmit(form.slots[name], state.values[name])) != state.values[name]:
            form.put(name, kept and form.slots[name].parse(kept, form.context))
    changes.before, state.undo = cleaned(changes.before), list(map(cleaned, state.undo))
    state.checks = {name: raw for name, raw in cleaned(state.checks).items() if raw is not None}
    form.refresh()


def drop_lapsed(changes: Changes) -> None:
    for name, error in list(changes.form.lapsed.items()):
        if name not in changes.form.dormant:
            _reject(changes, name, error)


def review_ending(changes: Changes) -> None:
    """Whether the form has ended follows from its answers, so ask the app again when they change."""
    if changes.may_stop or (changes.state.ending and changes.before):
        changes.state.clear("ending")
        validate_each(changes)


def validate_each(changes: Changes) -> None:
    """Run the slots' validators again, as the world may have moved since the answers were given."""
    for name, answer in list(changes.form.values.items()):
        for slot, value, place in _to_validate(changes, name, answer):
            try:
                changes.app_accepts(validator_name(slot.name), value)
            except Stop as stop:
                _end(changes, stop, stop.slot or name)
                return
            except Invalid as error:
                _reject(changes, name, error, place)
                break


def _to_validate(changes: Changes, name: str, answer: Any) -> Iterator[tuple[Slot, Any, Place | None]]:
    """Each part of a repeated group's items, and then the whole answer, unless it is unfinished."""
    spec = changes.form.spec
    if name in spec.repeated:
        for key, part in spec.repeated[name].parts.items():
            for position, item in enumerate(answer):
                if key in item:
                    yield part, item[key], (position, key)
    if name not in changes.state.open_groups:
        yield spec.fields[name], answer, None


def validate_together(changes: Changes) -> bool:
    """Run the validators of Objects and of the whole form."""
    spec = changes.form.spec
    values = nest(spec, changes.form.values)
    calls = [(validator_name(name), values[name]) for name in spec.objects if name in values]
    try:
        return all(changes.app_accepts(*call) for call in [*calls, ("validate", values)])
    except Invalid as error:
        refuse_form(changes, error)
        return False


def refuse_form(changes: Changes, error: Invalid) -> None:
    """Act on a refusal of the form as a whole, which may name the slot to ask for again."""
    name = error.slot
    if isinstance(error, Stop):
        _end(changes, error, name)
    elif name is None or name not in changes.form.slots:
        changes.refused[""] = error
        for part in changes.form.spec.parts_of(name or ""):
            changes.ask_again(part)
    elif changes.before.get(name) is not None:  # a bad correction must not cost the value that it replaced
        changes.offer(name, Proposal(changes.before[name], why="earlier"))
        changes.refuse(name, error)
    else:
        _reject(changes, name, error)


def _reject(changes: Changes, name: str, error: Invalid, place: Place | None = None) -> None:
    """Drop an answer, and ask again. A repeated group keeps all that is still right with it."""
    form, stored = changes.form, changes.state.values
    if name not in stored:
        form.drop_default(name)
    if name in form.spec.repeated and name in stored:
        from .groups.group import Group

        group = Group(form, form.slots[name])
        group.mend(place)
        changes.store_group(name, *group.divide())
    elif isinstance(slot := form.slots.get(name), Appointment):
        from .appointments import note_loss

        lost = stored.get(name)
        changes.put(name, None)
        error = note_loss(form, slot, lost, error, changes.before.keys())
    else:
        changes.put(name, None)
    changes.refuse(name, error)
    form.refresh()


def _end(changes: Changes, stop: Stop, name: str | None) -> None:
    endings.begin(changes.gate, changes.context.words, stop, name)
    changes.stop = stop
    changes.refused.clear()
    changes.unclear.clear()
