"""Finishing later: where a visitor's link is to be emailed.

The address is always asked for or checked, as the form's own Email slot may hold someone else's. What is
typed in reply is never an answer to the form.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..errors import Invalid
from ..reading import Act, Awaiting, Reading, Situation, read
from ..slots import Email
from ..text import fold
from .form import Form
from .phases import Move, Phase
from .replies import controls

_LONGEST_EXCUSE = 6  # words
MayMail = Callable[[str], bool]  # whether the caps on email allow one more to that address


@dataclass
class Pause:
    """What came of a request to finish later."""

    message: str = ""
    address: str | None = None  # to which the caller must now send the link
    understood: bool = True


def is_offered(form: Form, may_mail: MayMail | None) -> bool:
    return bool(may_mail) and form.spec.finish_later and not (form.context.plain_text or form.state.ending)


def offer(form: Form, pause: Pause | None) -> dict[str, Any]:
    """A reply's `finish_later`."""
    asking, message = form.state.phase == Phase.PAUSING, pause.message if pause else ""
    return {"label": form.context.words("Finish later"), "asking": asking, "message": message}


def is_reply(form: Form, message: str) -> bool:
    """Whether a message answers the question about the address. Asking for a person never does."""
    return bool(message) and Act.HANDOFF not in _acts_in(form, message)


def drop_excuses(form: Form, reading: Reading) -> None:
    """In "I have to run, send me a link", a few loose words are no answer to a question that takes any."""
    proposals = (reading.checks | reading.values).items()
    brief = (name for name, proposal in proposals if len(str(proposal.value).split()) <= _LONGEST_EXCUSE)
    reading.drop(name for name in brief if name in form.slots and form.slots[name].free_form)


def request(form: Form, said: str, may_mail: MayMail | None) -> Pause:
    """`said` is the address, or the reply to our question about it. Call it once the turn is played."""
    words = form.context.words
    if not (may_mail and is_offered(form, may_mail)):
        return Pause(words("I can't email a link here, but your answers are saved for when you come back."))
    if not said:
        return _ask(form, Pause())
    acts = _acts_in(form, said) if form.began_in == Phase.PAUSING else set()
    address = _address_in(form, said) or (known_address(form) if acts == {Act.AGREE} else None)
    if not address and acts & {Act.REFUSE, Act.CANCEL}:
        return Pause(words("All right, I haven't sent a link."))
    if not address:
        how = words('I need an email address, such as name@example.com. Or say "no" to go on here.')
        return _ask(form, Pause(how, understood=False))
    if not may_mail(address):
        return Pause(
            words("I can't send another email today, but your answers are saved for when you come back.")
        )
    return Pause(
        words("I'm emailing a link to {address}. You can leave now, or go on here.", address=address), address
    )


def _ask(form: Form, pause: Pause) -> Pause:
    state = form.state
    state.clear("asked", "checking")
    state.revision += 1  # a yes to what was on show before is no yes to this
    state.move(Move.ASK_FOR_ADDRESS)
    return pause


def _acts_in(form: Form, said: str) -> set[Act]:
    if fold(said) == fold(form.context.words("Go on here")):
        return {Act.REFUSE}
    reading = read(said, Situation({}, replace(form.context, asked=None), awaiting=Awaiting.CANCEL))
    return set(reading.acts) - {Act.CHAT}


def _address_in(form: Form, said: str) -> str | None:
    slot, context = Email().named("email"), replace(form.context, asked="email")
    with suppress(Invalid):
        return str(slot.clean(said, context))
    proposal = read(said, Situation({"email": slot}, context, awaiting=Awaiting.ANSWER)).values.get("email")
    with suppress(Invalid):
        return str(slot.clean(proposal.value, context)) if proposal else None
    return None


def known_address(form: Form) -> str | None:
    """The one that a receipt would go to, unless it is a secret."""
    emails = [slot.name for slot in form.active if slot.kind == "email"]
    name = form.spec.receipt_to or (emails[0] if len(emails) == 1 else "")
    return form.values[name] if name in form.values and not form.slots[name].sensitive else None


def question(form: Form) -> str:
    words = form.context.words
    if address := known_address(form):
        return words("Shall I email a link to {address}? You can also type another address.", address=address)
    return words("Which email address shall I send your link to?")


def prompt(form: Form, asking: str) -> dict[str, Any]:
    words, address = form.context.words, known_address(form)
    buttons = controls.quick_replies(
        asking, [words("Yes"), words("No")] if address else [words("Go on here")]
    )
    return buttons | {"inputmode": "email", "autocomplete": "email", "value": address}
