"""A way to reach a visitor who has asked for a person: an answer of the form's, or one left afterwards."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ..context import Context
from ..errors import Invalid
from ..intake import Spec
from ..reading import Act, Awaiting, Situation, read
from ..slots import Email, Phone, Slot
from .state import State

_SLOTS: dict[str, Slot] = {"email": Email().named("email"), "phone": Phone().named("phone")}


class Found(NamedTuple):
    contact: dict[str, str]  # "email", "phone" or both
    alone: bool  # if the message says more, the address may be someone else's
    problem: str = ""  # why what looked like one was refused


def find(message: str, spec: Spec | None, context: Context) -> Found:
    """What the form treats as a secret is not looked for, as it could not be kept."""
    secret = {slot.kind for slot in spec.fields.values() if slot.sensitive} if spec else set()
    slots = {kind: slot for kind, slot in _SLOTS.items() if kind not in secret}
    reading = read(message, Situation(slots, replace(context, asked=None)))
    contact, rest, problem = {}, message, ""
    for kind, proposal in (reading.checks | reading.values).items():
        try:
            contact[kind] = slots[kind].clean(proposal.value, context)
        except Invalid as error:
            problem = context.words.reason(error)
        rest = rest.replace(proposal.words or str(proposal.value), "")
    alone = not any(map(str.isalnum, rest))
    return Found(contact, alone, problem if alone else "")


def says_yes(message: str, context: Context) -> bool:
    if message == context.words("Yes"):  # the button, in a language that the reader may not know
        return True
    reading = read(message, Situation({}, context, awaiting=Awaiting.CANCEL))
    return reading.complete and reading.acts.keys() - {Act.CHAT} == {Act.AGREE}


def left(state: State) -> dict[str, str]:
    """What the visitor has left since asking for a person."""
    return dict(state.handoff.get("contact", {}))


def form_has_phone(spec: Spec | None, state: State) -> bool:
    slots = spec.fields.values() if spec else ()
    return any(slot.kind == "phone" and not slot.sensitive and slot.name in state.values for slot in slots)
