"""What is kept of a turn, with secrets left out, and what is read back from it."""

from __future__ import annotations

import re
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..dialogue import Form, Masker, Phase, State, StepResult, forget_secrets
from ..dialogue.replies import controls
from ..intake import Spec
from ..registry import Registry
from ..settings import Settings
from ..text import leaves
from ..tracing import Span
from . import replies
from .mentions import contact_digests, salts
from .owners import digest
from .threads import Thread, Threads
from .turns import Mask, Message, Turns, messages_of


@dataclass
class Entry:
    """A turn that is about to be stored."""

    messages: list[Message]
    trace: Sequence[Span] = ()
    request_key: str | None = None
    reply: dict[str, Any] = field(default_factory=dict)  # to give again
    trouble: tuple[str, str | None] | None = None  # why its message got nowhere, and at which question

    def tell(self, reply: StepResult, keep: bool) -> None:
        if reply.short_message:  # the form says nothing while a person has the thread
            self.messages.append(Message("assistant", reply.short_message))
        self.reply = reply.to_dict() if keep else {}

    def without_words(self, for_staff: bool) -> Entry:
        """For an app that keeps no transcripts. `for_staff`: a person has the thread, and must read it."""
        trace = [replace(span, input=None, output=None) for span in self.trace]
        reply = self.reply and self.reply | {"echo": None}
        authors = ("staff", "system", "visitor") if for_staff else ("staff", "system")
        messages = [each for each in self.messages if each.author in authors]
        return Entry(messages, trace, self.request_key, reply)


@dataclass
class Journal:
    registry: Registry
    settings: Settings
    threads: Threads
    turns: Turns

    def record(
        self, thread: Thread, state: State, entry: Entry, redact: Mask | None = None, **columns: Any
    ) -> Thread:
        """Write the thread and append a turn. A state that is to be submitted takes the claim."""
        spec, outline = self.registry.spec(state.intake, state.version), thread.row["outline"]
        masker, wordless = Masker(spec, state), not self.settings.store_transcripts
        if masker.needed:
            for span in entry.trace:
                span.input, span.output = masker.json([span.input, span.output])
        masks = [mask for mask in (redact, self._overdue_mask(thread, spec, state)) if mask]
        if masker.needed and state.phase.final:
            columns["about"] = _with_contacts(thread, spec, thread.state.values | state.values)
            state = forget_secrets(spec, state)  # what is still owed holds a copy of its own
        if wordless:
            state, entry = replace(state, opening=[]), entry.without_words(for_staff=_is_taken(state))

        # The visitor is told that nothing was sent, so staff keep only what has reached them.
        withdrawn = state.phase is Phase.CANCELLED and not (state.failure or state.handoff)
        # An outline describes earlier replies, so it is no use if they are about to change.
        reply, outline = replies.pack(entry.reply, {} if masks or wordless or withdrawn else outline or {})
        more_to_come = not state.phase.final or state.phase is Phase.HANDED_OFF
        claim = secrets.token_hex(16) if state.phase.running else None
        if claim or thread.row["claim"]:
            columns |= {"claim": claim, "lease_until": claim and time.time() + self.settings.submit_lease}
        saved = self.threads.write(thread, state, outline=outline if more_to_come else {}, **columns)

        for mask in masks if thread.id else ():
            self.turns.redact(thread.id, mask)
        if thread.id and withdrawn:
            self.turns.forget_words(thread.id)
        if thread.id and wordless and not thread.state.phase.running:
            self.turns.forget_replies(thread.id)
        trace = [span.to_dict() for span in entry.trace]
        trouble = dict(zip(("trouble", "asked"), entry.trouble, strict=True)) if entry.trouble else {}
        self.turns.add(saved.row, entry.request_key, entry.messages, reply=reply, trace=trace, **trouble)
        return saved

    def _overdue_mask(self, thread: Thread, spec: Spec | None, after: State) -> Mask | None:
        """Turns of format 1, or from before a slot was made sensitive, may hold a secret."""
        if not (after.phase.final or (thread.id and thread.row["outline"] is None)):
            return None
        state = thread.state
        masker = Masker(spec, state)
        if thread.row["outline"] is None or set(filter(masker.hides, state.values)).difference(state.masked):
            return masker.redactor(State(), thread.context(self.settings))
        return None

    def transcript(self, thread: Thread) -> list[dict[str, str]]:
        """What the visitor said and was told."""
        turns = (turn for turn in self.turns.of(thread.id) if turn.number <= thread.row["version"])
        return [as_shown(each) for turn in turns for each in messages_of(turn) if not each.note]

    def replay(self, thread: Thread) -> replies.Reply | None:
        """The reply that this same request was given before, if there was one and it has been kept."""

        def options_of(name: str) -> list[Any]:
            intake = self.registry.get(thread.state.intake, thread.state.version)
            assert intake
            form = Form(intake(), thread.state.copy(), thread.context(self.settings))
            return controls.describe(form, form.slots[name]).get("options", []) if name in form.slots else []

        kept = []
        for turn in self.turns.of(thread.id):
            kept.append(turn.reply)
            if turn.number >= (thread.repeats or 0) and not replies.is_pending(turn.reply):
                return replies.unpack(kept, options_of)
        return None


def as_shown(message: Message) -> dict[str, str]:
    return {"role": message.author, "text": message.text} | ({"name": message.name} if message.name else {})


def _is_taken(state: State) -> bool:
    return state.phase is Phase.HANDED_OFF and "staff" in state.handoff


def _with_contacts(thread: Thread, spec: Spec | None, values: dict[str, Any]) -> dict[str, Any]:
    """The thread's `about`, with digests of the sensitive contact details, so that `erase` still finds it."""
    about, fields = thread.row["about"], spec.fields if spec else {}
    found, salt = set(about.get("contacts", ())), salts(thread.state.key)[0]
    held = [(slot, values.get(name)) for name, slot in fields.items()]
    for name, group in spec.repeated.items() if spec else ():
        items = [item for item in values.get(name) or () if isinstance(item, dict)]
        held += [(part, [item.get(key) for item in items]) for key, part in group.parts.items()]
    for slot, raw in held:
        for text in leaves(raw) if slot.sensitive else ():
            # Not of a PIN or a password, which a digest would give away.
            if slot.kind == "phone" or re.fullmatch(r"\S+@\S+\.\w\w+", text):
                found |= contact_digests(text, salt)
    # The salt's own digest lets `erase` tell a thread that isn't theirs from one that it can't check.
    return {**about, "contacts": sorted(found), "salt": digest(salt)} if found else dict(about)
