"""The visitor's side of a handoff: what they are told, what staff have written, and the emails both ways.

A waiting visitor asks for news again and again, so nothing is held for them, and no news costs one read.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..context import Context
from ..dialogue import Phase, State, Step, contacts, forget_secrets, handoffs
from ..intake import hook
from ..registry import Registry
from ..runtime.playing import Outcome
from ..settings import Settings
from .delivery.deliveries import STAFF_REPLIED, Deliveries
from .delivery.mail import PREFIX as MAIL
from .delivery.mail import Mail
from .journal import as_shown
from .resuming import Resuming
from .signed_links import RESUME_LIFE
from .staff.presence import Presence
from .threads import Thread
from .turns import Message, Turns, messages_of

GRACE = 60  # seconds in which to read a message, before it goes by email
MOST_NOTICES = 10  # emails to staff about one thread
MOST_QUOTED = 10  # messages in one of them
_REPLY = "reply"


@dataclass
class Handoffs:
    registry: Registry
    settings: Settings
    turns: Turns
    deliveries: Deliveries
    presence: Presence
    resuming: Resuming

    @property
    def mail(self) -> Mail:
        return self.resuming.mail

    def _is_online(self, thread: Thread, state: State) -> bool:
        return self.presence.is_online(thread.row["tenant_id"], state.handoff.get("staff", {}).get("id"))

    def _has_hook(self, state: State) -> bool:
        intake = self.registry.get(state.intake, state.version)
        return bool(intake and hook(intake, STAFF_REPLIED))

    def desk(self, thread: Thread, state: State) -> handoffs.Desk:
        return handoffs.Desk(
            online=self._is_online(thread, state),
            can_email=self.mail.can_send,
            address=contacts.left(state).get("email") or self.mail.address_of(replace(thread, state=state)),
            sends_on=bool(thread.row["about"].get("plain_text")) and self._has_hook(state),
            keeps_messages=self.settings.store_transcripts or "staff" in state.handoff,
        )

    # In a visitor's step

    def complete_reply(self, thread: Thread, outcome: Outcome, step: Step | None, context: Context) -> None:
        """Complete the reply of a thread that is with staff. With no `step`, it has just been handed off."""
        state, reply = outcome.state, outcome.reply
        if state.erased or not (state.handoff or state.phase is Phase.HANDED_OFF):
            return
        if state.phase is Phase.HANDED_OFF:
            spec = self.registry.spec(state.intake, state.version)
            desk = self.desk(thread, forget_secrets(spec, state))  # a secret address is about to be dropped
            if step and step.message:
                handoffs.hear(reply, step.message, spec, state, desk, context)
                new_contact = contacts.left(state) != contacts.left(thread.state)
                if new_contact or not (desk.online or state.handoff.get("unheard")):
                    _count_notice(thread, state)
                    if not new_contact:
                        state.handoff["unheard"] = True
            else:
                handoffs.announce(reply, spec, state, desk, context.words)
                if not step:
                    _count_notice(thread, state)
        reply.handoff = self._standing(thread, state, context)

    def _standing(self, thread: Thread, state: State, context: Context) -> dict[str, Any]:
        live, words = state.phase is Phase.HANDED_OFF, context.words
        online = live and self._is_online(thread, state)
        return {
            "after": thread.row["version"],
            "staff": handoffs.speaker(state, words) if live else None,
            "online": online,
            "presence": handoffs.presence(state, online, words) if live else "",
        }

    def tell_staff(self, before: Thread, saved: Thread) -> None:
        """Queue any email that `complete_reply` called for, once the turn is written."""
        state = saved.state
        if state.handoff.get("notices") != before.state.handoff.get("notices"):
            kind = "handoff" if before.state.phase is Phase.HANDING_OFF else "handoff_message"
            said = self._untold(before, saved) if kind == "handoff_message" else []
            address = self.desk(saved, state).address
            details = {"said": "\n".join(said), "contact": contacts.left(state), "reply_address": address}
            self.mail.to_staff(saved, kind, **details)

    def _untold(self, before: Thread, saved: Thread) -> list[str]:
        """The visitor's latest messages that staff have not had, but for one that only gave an address."""
        if not self.settings.store_transcripts:
            return []
        since = before.state.handoff.get("told_at", before.row["version"])
        messages = self._messages_after(saved, since)
        said = [each.text for each in messages if each.author == "visitor"][-MOST_QUOTED:]
        return said if contacts.left(saved.state) == contacts.left(before.state) else said[:-1]

    # What staff have written

    def news(self, thread: Thread, after: int) -> dict[str, Any]:
        """What staff have written since that turn, and how the thread stands."""
        standing = self._standing(thread, thread.state, thread.context(self.settings))
        said = self._messages_after(thread, after)
        messages = [as_shown(each) for each in said if each.author in ("staff", "system") and not each.note]
        return {"status": thread.state.status, "messages": messages, "handoff": standing}

    def _messages_after(self, thread: Thread, after: int) -> list[Message]:
        if after >= (version := thread.row["version"]):
            return []
        number = self.turns.table.c.number
        turns = self.turns.of_each([thread.id], number > after, number <= version)[thread.id]
        return [message for turn in turns for message in messages_of(turn)]

    def mark_read(self, thread: Thread, upto: int) -> None:
        """The visitor has seen the thread as far as that turn, so it need not be emailed. Commits."""
        waiting = self.deliveries.untried(thread.id, f"{MAIL}{_REPLY}:")
        self.deliveries.session.rollback()
        for target, event in waiting.items():
            if event["variables"]["turn"] <= upto:
                self.deliveries.withdraw(thread.id, target)
        self.deliveries.session.commit()

    def send_on(self, saved: Thread, text: str, name: str | None = None) -> None:
        """Queue what staff have just written for the app's hook, and for email in case it goes unread."""
        state, turn, desk = saved.state, saved.row["version"], self.desk(saved, saved.state)
        if self._has_hook(state):
            self.deliveries.add(saved.id, {f"{STAFF_REPLIED}:{turn:09}": {"text": text}})
        if desk.address and not desk.sends_on:
            # A few lines in a row make one email.
            waiting = self.deliveries.untried(saved.id, f"{MAIL}{_REPLY}:").values()
            said = [line for event in waiting for line in event["variables"]["said"]]
            self.mail.withdraw(saved, _REPLY)
            self.mail.to_visitor(
                saved,
                _REPLY,
                address=desk.address,
                links={"resume": self._link(saved)},
                capped=False,
                delay=GRACE,
                said=[*said, [name, text]],
                turn=turn,
            )

    def _link(self, thread: Thread) -> str | None:
        """Never to a record, as that would prolong access to it, nor into a thread of the app's backend."""
        own = thread.state.record is None and thread.row["about"].get("caller") != "key"
        if not (own and self.resuming.can_mail):
            return None
        return self.resuming.links.url(self.resuming.grant(thread, RESUME_LIFE))


def _count_notice(thread: Thread, state: State) -> None:
    state.handoff["told_at"] = thread.row["version"] + 1  # the turn that is about to be written
    state.handoff["notices"] = min(state.handoff.get("notices", 0) + 1, MOST_NOTICES)
