"""Staff's corrections to answers, before a retry or during a handoff."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..dialogue import Masker, State
from ..intake import Spec
from ..slots import Slot
from ..storage.store import Store
from ..storage.threads import Thread
from ..text import MAX_MESSAGE, clean
from ..web.refusals import Refusal
from .display import answers

_NONE = "no answer"


def changes(store: Store, thread: Thread, after: State) -> list[dict[str, str]]:
    """`label`, `was` and `now` for each answer in which `after` differs from what was confirmed."""
    before = thread.state.confirmed()
    was, now = ({row["slot"]: row for row in answers(store, thread, state)} for state in (before, after))
    return [
        {
            "label": row["label"],
            "was": was.get(name, {}).get("text", _NONE),
            "now": now.get(name, {}).get("text", _NONE),
        }
        for name, row in (was | now).items()
        if before.values.get(name) != after.values.get(name)
    ]


def retry_note(store: Store, thread: Thread, after: State) -> str:
    corrected = changes(store, thread, after if after.phase.running else after.confirmed())
    lines = [f"Changed {each['label']} from {each['was']} to {each['now']}." for each in corrected]
    # Through the masker of the later state, since a correction can make a secret of an earlier answer.
    return Masker(store.spec(after), after).text("\n".join([*lines, "Retried."]))


def open_to_staff(spec: Spec) -> dict[str, Slot]:
    """What staff can fill in for a visitor who is with them. A thread that is handed off keeps no secrets."""
    masker = Masker(spec, State())
    return {
        name: slot
        for name, slot in spec.fields.items()
        if not (slot.visitor_only or slot.kind == "file" or masker.may_hold_secret(name))
    }


def typed(spec: Spec, posted: Mapping[str, str]) -> dict[str, Any]:
    """What staff have typed, by slot. None removes an answer, and an empty box leaves it as it is."""
    texts = {name: clean(posted.get(f"slot.{name}", "")) for name in spec.fields}
    if any(len(text) > MAX_MESSAGE for text in texts.values()):
        raise Refusal(413, "answer_too_long", f"An answer can have at most {MAX_MESSAGE:,} characters.")
    removed = [name for name in spec.fields if f"remove.{name}" in posted]
    return dict.fromkeys(removed) | {name: text for name, text in texts.items() if text}
