"""Replies for a channel with no buttons, such as SMS: options are numbered, and a number picks one.

The state keeps the list as it was sent, since computed choices may have changed by the time of the answer.
"""

from __future__ import annotations

import re
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from ...slots.choices import MAX_LISTED
from ...text import fold
from ...wording import Words
from ..phases import Status
from ..state import State, Step
from .guidance import AT_SUMMARY
from .result import StepResult

# What may stand beside a number, in each language that has a catalogue.
_FILLERS = frozenset({"and", "y", "et", "und", "option", "opcion", "number", "numero", "nummer", "nr"})


def spell_out(reply: StepResult, state: State, words: Words) -> None:
    """Add to the reply what its buttons would have said, and note in the state what was listed."""
    if reply.status == Status.ERROR and not (reply.prompt or reply.ready_to_confirm):
        return  # nothing has moved, so the last list stands
    prompt, lines, hints = reply.prompt or {}, [], []
    options, several = prompt.get("options") or [], prompt.get("control") == "multichoice"
    labels = [option["label"] for option in options]
    state.clear("listed")
    if 0 < len(labels) <= MAX_LISTED and labels != [words("Yes"), words("No")]:
        marks = _marks(labels)
        lines = [
            f"{mark}. {label}" if mark else f"- {label}" for mark, label in zip(marks, labels, strict=True)
        ]
        if not state.intake:  # the shared chat has a list of its own
            reply.assistant_message = reply.short_message
        if marks[0]:
            values = {mark.lower(): option["value"] for mark, option in zip(marks, options, strict=True)}
            state.listed = {"at": _place(state), "slot": prompt["slot"], "several": several, "values": values}
            if several and len(marks) > 1:
                hints.append(words("You can pick several, as in {example}.", example=", ".join(marks[:2])))
    if prompt.get("skippable") and not state.misses:  # after a miss, the reply already says so
        hints.append(words('You can say "skip".'))
    if reply.ready_to_confirm and not state.misses:
        hints.append(words(AT_SUMMARY))
    reply.assistant_message = "\n".join(filter(None, [reply.assistant_message, *lines, " ".join(hints)]))


def _marks(labels: list[str]) -> list[str]:
    """Numbers, or letters if "2" could also mean "2 pm", or nothing if "B" could also mean "Plan B"."""
    named = [{word.lstrip("0") for word in re.findall(r"\d+|[^\W\d]+", fold(label))} for label in labels]
    for marks in ([str(n + 1) for n in range(len(labels))], list(ascii_uppercase[: len(labels)])):
        others = [{other.lower() for other in marks if other != mark} for mark in marks]
        if all(map(set.isdisjoint, named, others)):
            return marks
    return [""] * len(labels)


def _place(state: State) -> list[Any]:
    return [state.phase.value, state.asked, state.revision]


def pick(step: Step, state: State) -> Step:
    """A message that is only numbers from the latest list, as the press of those buttons."""
    listed = state.listed
    if not listed or listed["at"] != _place(state) or step.values:
        return step
    parts = (part.strip("#().:!") for part in re.split(r"[\s,;&+]+", fold(step.message)))
    marks = list(dict.fromkeys(part for part in parts if part and part not in _FILLERS))
    if not (marks and set(marks) <= listed["values"].keys() and (listed["several"] or len(marks) == 1)):
        return step
    picked = [listed["values"][mark] for mark in marks]
    if listed["slot"] is None:
        return replace(step, message=picked[0])
    return replace(step, message="", values={listed["slot"]: picked if listed["several"] else picked[0]})
