"""Threads in the words that staff read."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from typing import Any

from babel.dates import format_timedelta
from flask import render_template

from ..dialogue import Phase, State, Status, contacts
from ..intake import Spec
from ..slots.base import humanize
from ..storage.staff.inbox import Stage
from ..storage.staff.rows import staff_rows
from ..storage.store import Store
from ..storage.threads import Thread, utcnow
from ..text import MASK
from . import filters
from .access import permitted

STAGES = {stage.value: humanize(stage) for stage in Stage} | {Stage.OPEN.value: "In progress"}


@dataclass
class Card:
    thread: Thread
    spec: Spec | None  # None if the intake is gone, or not yet chosen
    answers: list[dict[str, Any]]

    @classmethod
    def of(cls, store: Store, thread: Thread) -> Card:
        return cls(thread, store.spec(thread.state), answers(store, thread, thread.state.confirmed()))

    @property
    def intake(self) -> str:
        return self.spec.title if self.spec else humanize(self.thread.state.intake or "No intake chosen")

    @property
    def stage(self) -> str:
        return "Submitting" if self.thread.running else STAGES[self.thread.row["stage"]]

    @property
    def gist(self) -> list[str]:
        """The answers that can be shown, led by whichever best says who this is."""
        fields, values = self.spec.fields if self.spec else {}, self.thread.state.confirmed().values

        def rank(answer: dict[str, Any]) -> int:
            slot = fields.get(answer["slot"])
            return {"name": 0, "email": 1, "phone": 2}.get(slot.kind if slot else "", 3)

        def text(answer: dict[str, Any]) -> str:
            bare = isinstance(values.get(answer["slot"]), int | float)  # "Yes" or "4" says little
            return f"{answer['label']}: {answer['text']}" if bare else answer["text"]

        shown = [text(answer) for answer in sorted(self.answers, key=rank) if answer["text"] != MASK]
        shown += [each for each in contacts.left(self.thread.state).values() if each not in shown]
        nothing = "Asked for a person" if self.is_with_staff else "No answers"
        return shown or ["Private answers only" if self.answers else nothing]

    @property
    def is_with_staff(self) -> bool:
        return self.thread.state.phase is Phase.HANDED_OFF

    @property
    def holder(self) -> dict[str, Any] | None:
        """The `id` and `name` of the member of staff who has it."""
        return self.thread.state.handoff.get("staff") if self.is_with_staff else None

    @property
    def waiting_at(self) -> str | None:
        """The question that an unfinished thread has got to."""
        if self.thread.row["stage"] not in (Stage.OPEN, Stage.ABANDONED):
            return None
        state = self.thread.state
        if state.asked:
            return label(self.spec, state.asked)
        return "Summary" if state.status == Status.NEEDS_CONFIRMATION else None


def answers(store: Store, thread: Thread, state: State) -> list[dict[str, Any]]:
    return staff_rows(store.spec(state), thread, state, store.settings)


def label(spec: Spec | None, name: str) -> str:
    slot = spec.fields.get(name) if spec else None
    return slot.label if slot else humanize(name)


def _local(moment: dt.datetime) -> dt.datetime:
    return moment.replace(tzinfo=moment.tzinfo or dt.UTC).astimezone(filters.zone())


def _ago(moment: dt.datetime) -> str:
    age = utcnow() - moment
    if age < dt.timedelta(minutes=1):
        return "Just now"
    if age < dt.timedelta(days=6):
        return format_timedelta(-age, add_direction=True, threshold=1, locale="en")
    return f"{_local(moment).day} {_local(moment):%b %Y}"


def page(name: str, **values: Any) -> str:
    return render_template(
        f"intake/console/{name}.html",
        section=name,
        tenant=permitted().tenant_id,
        filters=filters.given() if name == "inbox" else filters.place(),
        place=filters.place(),
        local=_local,
        ago=_ago,
        **values,
    )
