"""What visitors said that got nowhere, for an intake's owner to learn from."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import sqlalchemy as sa

from ...dialogue import Form, Masker
from ...dialogue.answers import nest
from ...text import MASK, MAX_MESSAGE, leaves
from ..threads import Thread
from ..turns import messages_of
from .inbox import Inbox


@dataclass
class Miss:
    thread: Thread
    kind: str  # a `Trouble`
    asked: str | None  # the slot whose question it replied to, or None at the summary
    text: str  # with secrets masked
    at: dt.datetime


def latest(inbox: Inbox, count: int) -> tuple[list[Miss], bool]:
    """The misses in that many of the newest threads, and whether there are older threads.

    No index leads to a miss, so looking on until there were enough could mean reading every turn.
    """
    c, turns = inbox.table.c, inbox.store.tables.turns.c
    newest = sa.select(c.id).where(inbox.where).order_by(c.id.desc()).limit(count + 1)
    ids = list(inbox.execute(newest).scalars())
    troubled = sa.select(turns.thread_id).where(turns.thread_id.in_(ids[:count]), turns.trouble.is_not(None))
    batches = inbox.batches(c.id.in_(set(inbox.execute(troubled).scalars())))
    return [miss for batch in batches for miss in misses_in(inbox, batch)], len(ids) > count


def misses_in(inbox: Inbox, threads: list[Thread]) -> Iterator[Miss]:
    store = inbox.store
    troubled = store.turns.of_each(
        [thread.id for thread in threads], store.tables.turns.c.trouble.is_not(None)
    )
    for thread in threads:
        # Again, since a slot may have been made sensitive after these were stored.
        masker = Masker(store.spec(thread.state), thread.state)
        for turn in troubled[thread.id]:
            for said in (each.text for each in messages_of(turn) if each.author == "visitor"):
                text = MASK if masker.may_hold_secret(turn.asked or "") else masker.text(said)
                yield Miss(thread, turn.trouble, turn.asked, text, turn.created_at)


def eval_turns(inbox: Inbox, batches: Iterable[list[Thread]]) -> Iterator[bytes]:
    """JSON Lines for `flask intake eval`. Only a person knows what was meant, so `values` is left empty."""
    for batch in batches:
        turns = (_as_turn(inbox, miss) for miss in misses_in(inbox, batch))
        yield "".join(json.dumps(turn, ensure_ascii=False) + "\n" for turn in turns if turn).encode()


def _as_turn(inbox: Inbox, miss: Miss) -> dict[str, Any] | None:
    """None if it couldn't be played: nothing of it may be shown, or its question is no longer there."""
    registry, state = inbox.store.registry, miss.thread.state
    intake, spec = registry.get(state.intake), registry.spec(state.intake)
    if not (intake and spec) or miss.text == MASK or miss.asked not in (None, *spec.fields):
        return None
    context = miss.thread.context(inbox.store.settings)
    context.now = miss.at.replace(tzinfo=dt.UTC).astimezone(context.now.tzinfo)

    # The answers to earlier questions stand in for what was known then, as far as they are still valid.
    known, masker = {}, Masker(spec, state)
    with suppress(Exception):  # the app's conditions and choices may need a request
        form, shown = Form(intake(), state.copy(), context), masker.values(state.values)
        for name in takewhile(lambda name: name != miss.asked, spec.fields):
            plain = name in form.answers and not any(
                MASK in text for text in leaves(masker.json(shown[name]))
            )
            if plain and form.applies(name) and spec.fields[name].kind != "file":
                known[name] = shown[name]
    turn: dict[str, Any] = {
        "intake": spec.id,
        "asked": miss.asked,
        "text": miss.text[:MAX_MESSAGE],
        "values": {},
        "known": nest(spec, known),
        "today": context.now.date().isoformat(),
        "locale": context.locale and context.languages,
        "stage": miss.kind,
    }
    return {key: value for key, value in turn.items() if value is not None}
