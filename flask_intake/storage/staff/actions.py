"""What a member of staff can do to a thread that has been handed off. None of it submits anything."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...dialogue import Gate, Phase, Step, handoffs
from ...dialogue.phases import Move
from ...dialogue.replies import stored_answers
from ...runtime.exchange import Exchange
from ...runtime.playing import Outcome
from ...text import MASK, leaves
from ..journal import Entry
from ..owners import digest
from ..store import Store
from ..threads import Thread
from ..turns import Message


@dataclass(frozen=True)
class Member:
    id: str  # as the thread's record has it; empty if the app does not tell its staff apart
    name: str | None  # as visitors see it


class NotTheirs(Exception):
    """The thread is with a colleague, or no longer with staff at all."""


class HoldsSecret(Exception):
    """A reply seems to give a sensitive answer."""


class Staffing:
    """One action on a thread. It takes the thread, commits, and raises Conflict if another wrote first."""

    def __init__(self, store: Store, thread: Thread, member: Member, taking_from: str | None = None) -> None:
        """`taking_from` is the id of a colleague from whom they mean to take it."""
        holder = thread.state.handoff.get("staff", {}).get("id")
        if thread.state.phase is not Phase.HANDED_OFF or holder not in (None, member.id, taking_from):
            raise NotTheirs
        self.store, self.thread, self.member = store, thread, member
        self.spec, self.context = store.spec(thread.state), thread.context(store.settings)
        self.state = state = thread.state.copy()
        state.handoff["staff"] = {"id": member.id, "name": member.name}
        state.handoff["told_at"] = thread.row["version"]
        for settled in ("maybe", "leaving", "unheard"):
            state.handoff.pop(settled, None)
        self.name = handoffs.speaker(state, self.context.words)
        self.messages: list[Message] = []
        if holder != member.id:
            self._note("Took the thread.")
            self._tell(self.context.words("{name} has joined the conversation.", name=self.name))

    def take(self) -> None:
        if self.messages:
            self._save()

    def reply(self, text: str, key: str) -> None:
        """The same `key` and text again, as from a double click, sends nothing more."""
        request_key, turns = digest("staff", key, text), self.store.turns
        if key and turns.of_each([self.thread.id], turns.table.c.request_key == request_key):
            return
        gate = Gate(self.spec, self.state)
        self.state.wary |= gate.offered("", text, self.context)  # if it asks for a secret, one may come back
        if gate.text(text) != text:
            raise HoldsSecret
        self.messages.append(Message("staff", text, name=self.name))
        self._save(request_key if key else None, sent_on=text, by=self.name)

    def correct(self, typed: Mapping[str, Any]) -> dict[str, list[str]]:
        """Change answers, by the form's own rules. If any is refused none changes, and this says why."""
        self.state.handoff["edited"] = True
        outcome = self._play(Step(values=typed))
        after, words = outcome.state, self.context.words
        unclear = (after.doubts | after.halves | after.checks | after.open_groups).keys() & typed.keys()
        problems = {name: ["That is unclear or incomplete. Write it in full."] for name in unclear}
        problems |= {name: said for name, said in outcome.reply.invalid_slots.items() if name in typed}
        if outcome.faults:
            problems[""] = ["The app’s code failed. Its log has the error."]
        before = {row["slot"]: row for row in stored_answers.rows(self.spec, self.state, self.context)}
        masked = {name: raw for name, raw in self.state.values.items() if MASK in leaves(raw)}
        self.state.values = after.values | masked
        self.state.skipped, self.state.labels, self.state.ending = after.skipped, after.labels, after.ending
        now = {row["slot"]: row for row in stored_answers.rows(self.spec, self.state, self.context)}
        changed = [name for name in before | now if before.get(name) != now.get(name)]
        lines = [f"{(before | now)[name]['label']}: {now.get(name, {}).get('text', '—')}" for name in changed]
        if lines and not problems:
            self._note("Changed the answers.")
            news = "\n".join([words("{name} has changed these answers:", name=self.name), *lines])
            self._tell(news)
            self._save(sent_on=news)
        return problems

    def hand_back(self) -> None:
        words = self.context.words
        outcome = self._play(Step())
        self.state, reply = outcome.state, outcome.reply
        self.state.handoff["back_at"] = self.state.revision
        self._note("Handed it back to the form.")
        self._tell(news := words("{name} has handed you back to the form.", name=self.name))
        self.messages.append(Message("assistant", reply.short_message))
        if not self.context.plain_text:
            question = ""  # it can be answered only in the chat
        elif reply.ready_to_confirm:
            question = words("Reply to this message to check your answers and send them.")
        else:
            question = reply.assistant_message
        self.store.watch_files(self.state)
        self._save(sent_on=f"{news} {question}".strip())

    def close(self) -> None:
        self.state.handoff = self.state.handoff | {"closed": True}
        self.state.move(Move.CLOSE)
        self._note("Closed the thread.")
        self._save()

    def _play(self, step: Step) -> Outcome:
        """The step as the form would take it, once it had the thread back."""
        store, state = self.store, handoffs.handed_back(self.state)
        outcome = Exchange(store.registry, store.listener, step, self.context).advance(state)
        store.session.rollback()  # whatever the validators wrote
        return outcome

    def _note(self, text: str) -> None:
        self.messages.append(Message("staff", text, note=True, name=self.member.id or None))

    def _tell(self, text: str) -> None:
        self.messages.append(Message("system", text))

    def _save(self, request_key: str | None = None, sent_on: str = "", by: str | None = None) -> None:
        """`sent_on` is what reaches a visitor who is not in the chat, and `by` is who wrote it."""
        store, state = self.store, self.state
        saved = store.journal.record(self.thread, state, Entry(self.messages, request_key=request_key))
        if sent_on:
            store.handoffs.send_on(saved, sent_on, by)
        if not (store.settings.store_transcripts or state.phase is Phase.HANDED_OFF):
            store.turns.forget_author(saved.id, "visitor")
        store.session.commit()
        store.outbox.hurry()
