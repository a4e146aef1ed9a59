"""What the form says, and leaves unsaid, between a handoff and the hand-back.

`State.handoff` has any of these keys:

    contact    the "email" and "phone" that the visitor has left
    maybe      the same, while it awaits their yes
    leaving    whether they have just been asked if they want to stop waiting
    staff      who has the thread: an `id`, and the `name` that the visitor sees
    notices    how many emails staff have been sent about it
    told_at    the turn up to which staff have been emailed, or have read, the visitor's messages
    unheard    whether staff have been told of a message that nobody was there to read
    edited     whether staff have changed an answer, which the visitor must then confirm
    back_at    the revision at which it was last handed back
    closed     whether staff have ended it
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..context import Context
from ..intake import Spec
from ..reading import Act, Situation, read
from ..text import MASK, fold
from ..wording import Words
from . import contacts
from .phases import Move, Phase
from .privacy import Gate
from .replies import controls
from .replies.result import StepResult
from .state import State, Step


@dataclass(frozen=True)
class Desk:
    """What is true of the staff's side, so that the visitor is promised nothing else."""

    online: bool  # whether whoever has the thread, or else anyone who could take it, has the console open
    can_email: bool
    address: str | None  # where replies would be emailed
    sends_on: bool  # whether replies go on to the channel that the visitor is using
    keeps_messages: bool


def speaker(state: State, words: Words) -> str | None:
    """The name of whoever has the thread, as the visitor sees it."""
    staff = state.handoff.get("staff")
    return staff and (staff["name"] or words("Our team"))


def presence(state: State, online: bool, words: Words) -> str:
    """One line, for a client to keep on show."""
    if name := speaker(state, words):
        return (
            words("{name} is here.", name=name) if online else words("{name} is away right now.", name=name)
        )
    return words("Someone is online now.") if online else words("Nobody is online right now.")


def announce(reply: StepResult, spec: Spec | None, state: State, desk: Desk, words: Words) -> None:
    """Add to the news of a handoff whether anyone is there, and how their answer will come."""
    if speaker(state, words):
        return _say(reply)
    if state.handoff.keys() & {"maybe", "leaving"}:
        return _say(reply, _check(reply, state, words))
    online = presence(state, desk.online, words)
    _offer_the_form(reply, spec, words)
    said = [reply.short_message, online, _how_staff_will_reply(spec, state, desk, words)]
    if spec and desk.sends_on:  # there are no buttons
        said.append(words('If you would rather not wait, say "{label}".', label=words("Back to the form")))
    return _say(reply, *said)


def _offer_the_form(reply: StepResult, spec: Spec | None, words: Words) -> None:
    if spec and not reply.prompt:
        reply.prompt = controls.quick_replies("", [words("Back to the form")])


def _check(reply: StepResult, state: State, words: Words) -> str:
    if maybe := state.handoff.get("maybe"):
        question = words("Can they reach you at {contact}?", contact=", ".join(maybe.values()))
    else:
        question = words("Do you want to stop waiting for a person, and go back to the form?")
    reply.prompt = controls.quick_replies(question, [words("Yes"), words("No")])
    return question


def _how_staff_will_reply(spec: Spec | None, state: State, desk: Desk, words: Words) -> str:
    if desk.sends_on:
        return words("Their reply will come here.")
    if desk.address and desk.can_email:
        return words("If you leave, their reply will go to {address}.", address=desk.address)
    if desk.address or contacts.left(state) or contacts.form_has_phone(spec, state):
        return words("They can reply here, and they have your contact details.")
    if spec and any(slot.sensitive and slot.kind in ("email", "phone") for slot in spec.fields.values()):
        return words("Their reply will come here.")
    return words("In case you leave, what email address or phone number can they reach you at?")


def hear(
    reply: StepResult, message: str, spec: Spec | None, state: State, desk: Desk, context: Context
) -> None:
    """Keep a message for staff, and note any contact details in it.

    With a person there, say nothing, unless the message had to be hidden from them.
    """
    words, gate, taken = context.words, Gate(spec, state), "staff" in state.handoff
    found, maybe = contacts.find(message, spec, context), state.handoff.pop("maybe", None)
    leaving = state.handoff.pop("leaving", False)
    reply.echo = MASK if state.wary else gate.echo(message, context, [found.contact.get("email")])
    if reply.echo != message:  # what looked like a phone number may be a secret
        found = contacts.find(reply.echo, spec, context)
    state.wary = False

    agreed = maybe if maybe and contacts.says_yes(message, context) else {}
    given = found.contact if found.alone else agreed
    said = [] if desk.keeps_messages else [words("Messages can't be kept here until a person joins.")]
    if given:
        state.handoff["contact"] = contacts.left(state) | given
        desk = replace(desk, address=state.handoff["contact"].get("email", desk.address))
        said = [words("Thanks."), _how_staff_will_reply(spec, state, desk, words)]
    elif found.problem:
        said = [found.problem]
    elif found.contact and not (taken or desk.sends_on or desk.address in found.contact.values()):
        state.handoff["maybe"] = found.contact
        said.append(_check(reply, state, words))
    elif spec and not (taken or leaving) and _may_want_the_form(message, context):
        state.handoff["leaving"] = True
        said = [_check(reply, state, words)]
    elif (maybe or leaving) and not found.contact and len(message.split()) == 1:  # most likely a no
        said = [_how_staff_will_reply(spec, state, desk, words)]
    elif desk.keeps_messages:
        said = [reply.short_message, "" if desk.online else presence(state, False, words)]

    if reply.echo == MASK and message != MASK and not given:  # or they would think that staff had read it
        private = ", ".join(dict.fromkeys(words(slot.label) for slot in gate.slots))
        hidden = words(
            "That may have held a private answer ({labels}), so staff can't see it. "
            "Please write it again without that.",
            labels=private,
        )
        _say(reply, hidden)
    else:
        _say(reply, *([] if taken else said))
    if not taken:
        _offer_the_form(reply, spec, words)


def _may_want_the_form(message: str, context: Context) -> bool:
    """It is only asked about, since "cancel" may be what they want of staff."""
    commands = read(message, Situation({}, context)).acts.keys() & {Act.CANCEL, Act.RESTART, Act.UNDO}
    return bool(commands) or fold(context.words("Back to the form")) in fold(message)


def stops_waiting(message: str, state: State, context: Context) -> bool:
    """Whether the visitor takes the thread back to the form, as they may until a person has it."""
    if state.phase is not Phase.HANDED_OFF or not state.intake or "staff" in state.handoff:
        return False
    pressed = fold(message).strip(" .!") == fold(context.words("Back to the form"))
    return pressed or ("leaving" in state.handoff and contacts.says_yes(message, context))


def _say(reply: StepResult, *sentences: str) -> None:
    reply.short_message = reply.assistant_message = " ".join(filter(None, sentences))


def handed_back(state: State) -> State:
    """A copy that is open again. Its secrets were dropped at the handoff, so they are asked for anew."""
    state, failure = state.copy(), state.failure
    dropped = [name for name, raw in state.values.items() if raw == MASK]
    state.values = _without_masks(state.values)
    if failure:  # a retry must not send the mask as an answer
        state.failure = replace(failure, values=_without_masks(failure.values))
    state.clear_questions()
    state.clear("shown", "undo", "listed")
    state.revisit, state.revision = dropped, state.revision + 1
    kept = {key: state.handoff[key] for key in ("contact", "notices", "edited") if key in state.handoff}
    state.handoff = kept | {"back_at": state.revision}
    state.move(Move.HAND_BACK)
    return state


def _without_masks(value: Any) -> Any:
    """An item of a repeated group loses only its secret part."""
    if isinstance(value, dict):
        return {name: _without_masks(each) for name, each in value.items() if each != MASK}
    return list(map(_without_masks, value)) if isinstance(value, list) else value


def taken_back(state: State) -> State:
    """As `handed_back`, but by the visitor, who therefore knows that the form is listening."""
    state = handed_back(state)
    del state.handoff["back_at"]
    return state


def was_for_staff(step: Step, state: State) -> bool:
    """Whether it was sent before the visitor saw the hand-back. If so, it is no answer for the form."""
    return step.revision is not None and step.revision < state.handoff.get("back_at", step.revision)


def may_be_unseen(step: Step, state: State) -> bool:
    """Whether a yes might be to staff, and not to the summary that the hand-back has put in their place."""
    fresh = state.revision == state.handoff.get("back_at")
    return fresh and step.revision is None and state.phase is Phase.REVIEWING
