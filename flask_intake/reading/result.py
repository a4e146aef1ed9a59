"""What the reader is given, and what it gives back. It proposes; the dialogue decides."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..context import Context
from ..errors import Invalid
from ..slots import Slot


class Act(StrEnum):
    """Something a person does to the conversation, as opposed to a value they give."""

    AGREE = "agree"  # a clear yes to the summary, a check or "are you sure?": no doubt, condition or change
    ACKNOWLEDGE = "acknowledge"  # an "ok" that may be to our last remark, and not to the summary
    REFUSE = "refuse"  # a no to the same
    UNSURE = "unsure"  # a doubt or a condition: "not sure", "ok, as long as..."
    WAIT = "wait"  # "hang on, let me find it"
    WHY = "why"  # "why do you ask?"
    LATER = "later"  # "ask me later": this question is put off
    FINISH_LATER = "finish_later"  # "can I finish this tomorrow?"
    CHANGE = "change"  # "change the email", with no new value
    CLEAR = "clear"
    SKIP = "skip"
    UNDO = "undo"
    RESTART = "restart"
    CANCEL = "cancel"
    HELP = "help"
    REPEAT = "repeat"
    REVIEW = "review"  # "what do you have so far?"
    OPTIONS = "options"
    HANDOFF = "handoff"
    CHAT = "chat"  # a greeting, thanks or "I'd like to book": no answer, but no failed answer either


class Awaiting(StrEnum):
    """The kind of prompt that the person is replying to."""

    OPENING = "opening"  # the first message: it may answer the first question, or ignore it
    ANSWER = "answer"  # a question about the slot `context.asked`
    CHECK = "check"  # "Is your insurer Cigna?", about the values in `Situation.checking`
    SUMMARY = "summary"  # "Shall I send it?"
    CHANGE = "change"  # "What would you like to change?"
    CANCEL = "cancel"  # "Cancel and lose your answers?": "yes" agrees; "cancel" again is CANCEL


@dataclass
class Situation:
    """Where the conversation stands. An Object's parts are slots of their own, such as `address.city`."""

    slots: Mapping[str, Slot]  # in order, with callable choices and bounds resolved
    context: Context
    values: Mapping[str, Any] = field(default_factory=dict)  # the answers so far, without defaults
    awaiting: Awaiting = Awaiting.ANSWER
    dormant: frozenset[str] = frozenset()  # slots whose `when` is false for now: filled only when named
    offered: Sequence[Any] = ()  # the candidates of the open doubt about `context.asked`
    checking: Mapping[str, Any] = field(default_factory=dict)  # slot -> the value that awaits a yes
    misses: int = 0  # replies in a row that got nowhere, so that a second try is given more credit
    remarked: bool = False  # the summary came with an answer, an apology or a promise to wait
    halves: Mapping[str, dt.date | dt.time] = field(default_factory=dict)  # from an earlier Reading
    recent: Sequence[str] = ()  # the slots that changed last: what "no, make it 6" refers to
    purpose: str = ""  # the intake's title and description


@dataclass
class Proposal:
    """A value that a message seems to give for one slot.

    Attributes:
        value: The value, in its Python or JSON form. It is validated before it is stored.
        words: The part of the message that it was taken from.
        why: A word for traces, such as `"label"`, `"answer"` or `"model"`.
        sure: False for a best guess, which a model's proposal replaces.
    """

    value: Any
    words: str = ""
    why: str = ""
    sure: bool = True


@dataclass
class Reading:
    """All that a message proposes. An adapter may return one, to say more than a dict can.

    Attributes:
        values: A `Proposal` to store, by slot name.
        checks: A `Proposal` that is only likely, by slot name. It is stored only after a yes.
        doubts: Values for the visitor to choose between, such as 7 am and 7 pm, by slot name.
        halves: A day that lacks its time, or the reverse, by the name of a `DateTime` slot.
            For a date of birth, a day that lacks its year.
        refused: An `Invalid` for words that were meant for a slot but are no value, such as "February 30".
        acts: Commands such as "undo", each with the slot that it names, if any. An adapter's are ignored.
        question: Something that the person asked along the way.
        complete: Whether nothing is left that a model could turn into a value. An adapter that sets this also
            withdraws the reader's guesses for the slots that it leaves out.
    """

    values: dict[str, Proposal] = field(default_factory=dict)
    checks: dict[str, Proposal] = field(default_factory=dict)
    doubts: dict[str, list[Any]] = field(default_factory=dict)
    halves: dict[str, dt.date | dt.time] = field(default_factory=dict)
    refused: dict[str, Invalid] = field(default_factory=dict)
    acts: dict[Act, str | None] = field(default_factory=dict)
    question: str | None = None
    complete: bool = False

    @property
    def answered(self) -> set[str]:
        """The slots that it says something about."""
        return {*self.values, *self.checks, *self.doubts, *self.halves, *self.refused}

    @property
    def has_answers(self) -> bool:
        return bool(self.answered)

    def drop(self, names: Iterable[str]) -> None:
        """Say nothing about these slots."""
        for name in list(names):
            for found in self._by_slot:
                found.pop(name, None)

    def update(self, other: Reading, names: Sequence[str]) -> None:
        """Take over what another reading says about these slots."""
        for own, theirs in zip(self._by_slot, other._by_slot, strict=True):
            own.update({name: theirs[name] for name in names if name in theirs})

    @property
    def _by_slot(self) -> tuple[dict[str, Any], ...]:
        return self.values, self.checks, self.doubts, self.halves, self.refused

    def merge(self, found: Reading, slots: Iterable[str]) -> None:
        """Take in what a model or an adapter found for these slots. It never confirms, cancels or erases.

        Its values replace those that the reader wasn't sure of. If it is `complete`, so does its silence.
        """
        for name in slots:
            own, theirs = self.values.get(name), found.values.get(name)
            given = name in found.answered and not (theirs and theirs.value in (None, "", []))
            if (own and own.sure) or (not found.complete and (name in self.doubts or name in self.halves)):
                continue
            if given or (found.complete and (own or name in self.checks)):
                own = own or self.checks.get(name)
                self.drop([name])
                if given:
                    self.update(found, [name])
                elif own and own.why == "answer":  # a check takes the place of asking again
                    self.checks[name] = own
        if found.has_answers:
            self.acts = {act: name for act, name in self.acts.items() if act not in (Act.CHAT, Act.WAIT)}
