"""The adapter that asks a model for values. The model proposes; `grounding` decides what is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ..context import Context
from ..dialogue.answers import flatten
from ..intake import Intake, spec_of
from ..reading import Proposal, Reading
from ..slots import List, MultiChoice, Slot
from ..text import clean, fold
from .grounding import Dropped, Evidence, Finding
from .models import as_model, record
from .prompt import messages_for, schema_for

MAX_ENTRIES = 200


class ModelAdapter:
    """`model` is a name, an `LLM` or an app's own class. `timeout` runs from the start of the step."""

    def __init__(self, model: Any, timeout: float = 8.0) -> None:
        self.model, self.timeout = as_model(model), timeout

    def extract(self, *, intake: Intake, message: str, slots: Mapping[str, Any], context: Context) -> Reading:
        if not context.slots:
            return Reading()
        given = dict(flatten(spec_of(intake), slots))
        known = {name: given.get(name) for name in context.slots}
        with context.trace.span("model", self.model.name) as span:
            result = self.model.invoke(
                messages_for(message, known, context),
                schema=schema_for(context.slots),
                timeout=self.timeout - context.trace.elapsed,
                validate=False,  # Each entry is checked by itself, so that a bad one costs no others.
            )
            record(span, result)
        entries = result.data.get("values") if result.data else None
        if not isinstance(entries, list) or not entries:
            return Reading()
        return _decide(entries[:MAX_ENTRIES], Evidence(message, context), known)


def _decide(entries: list[Any], evidence: Evidence, known: Mapping[str, Any]) -> Reading:
    context = evidence.context
    findings: dict[str, list[Finding]] = defaultdict(list)
    for slot, raw, quote in _claims(entries, context):
        try:
            findings[slot.name] += [evidence.weigh(slot, raw, quote, known[slot.name])]
        except Dropped as reason:
            _note_dropped(context, slot.name, str(reason))
    findings = {name: found for name, found in findings.items() if found}
    for name in evidence.contested(findings):
        del findings[name]
        _note_dropped(context, name, "the same words were given to another slot")

    reading = Reading()
    for name, found in findings.items():
        first = found[0]
        if isinstance(context.slots[name], List | MultiChoice):
            items = [each.value for each in found if not each.doubt]
            items = [item for index, item in enumerate(items) if item not in items[:index]]
            if any(each.words and not each.doubt for each in found):
                words = " … ".join(dict.fromkeys(each.words for each in found if each.words))
                reading.values[name] = Proposal(items, words, why="model")
        elif any(each.value != first.value for each in found):
            _note_dropped(context, name, "the model gave it several values")
        elif first.doubt:
            reading.doubts[name] = first.doubt
        elif first.words:
            reading.values[name] = Proposal(first.value, first.words, why="model")
    return reading


def _claims(entries: list[Any], context: Context) -> Iterator[tuple[Slot, str, str]]:
    """Each well-formed entry for a declared slot. A null is no entry, so it cannot erase."""
    by_key = {
        fold(name): slot for name, slot in context.slots.items()
    }  # Anthropic may change an enum's case.
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(entry.get("value"), str | int | float):
            continue
        name, raw = str(entry.get("slot")), clean(str(entry["value"]))
        if not (slot := context.slots.get(name) or by_key.get(fold(name))):
            _note_dropped(context, "", "the form has no such slot")
        elif raw and raw.lower() != "null":
            yield slot, raw, clean(str(entry.get("quote") or ""))


def _note_dropped(context: Context, name: str, reason: str) -> None:
    # The value is left out: it is the model's own text, and could be anything.
    context.trace.note("value", name, status="error", output=f"dropped: {reason}")
