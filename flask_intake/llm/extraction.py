"""The adapter that asks a model for values. The model proposes; `grounding` decides what is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ..context import Context
from ..dialogue.answers import flatten
from ..intake import Intake, spec_of
from ..reading import Proposal, Reading
from ..slots import List, Slot
from ..text import clean, fold
from .grounding import AGREED, BELIEVED, Dropped, Evidence, Finding, Invented
from .models import as_model, record
from .prompt import messages_for, schema_for
from .quotes import occurrences

MAX_ENTRIES = 200


class ModelAdapter:
    """`model` is a name, an `LLM` or an app's own class. `timeout` runs from the start of the step."""

    def __init__(self, model: Any, timeout: float = 8.0) -> None:
        self.model, self.timeout = as_model(model), timeout

    def extract(
        self, *, intake: Intake, message: str, slots: Mapping[str, Any], context: Context
    ) -> Reading | None:
        """None if the model failed."""
        if not context.slots:
            return None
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
        if not isinstance(entries, list):
            return None
        if not entries:
            return Reading(complete=True)
        return _decide(entries[:MAX_ENTRIES], Evidence(message, context, known))


def _decide(entries: list[Any], evidence: Evidence) -> Reading:
    """It is `complete` if the model has invented nothing, so that its silence on a slot counts too."""
    context, reading = evidence.context, Reading(complete=True)
    findings: dict[str, list[Finding]] = defaultdict(list)
    for slot, raw, quote in _claims(entries, context):
        try:
            if isinstance(slot, List) and slot.parts:
                from .items import weigh_item

                finding = weigh_item(slot, raw, quote, evidence.text, context, evidence.known[slot.name])
            else:
                finding = evidence.weigh(slot.name, raw, quote)
            findings[slot.name].append(finding)
        except Dropped as reason:
            reading.complete &= not isinstance(reason, Invented)
            _note_dropped(context, slot.name, str(reason))

    # A model that the reader agrees with elsewhere is given more credit for what the reader can't see.
    agreed = sum(each.support >= AGREED for found in findings.values() for each in found if each.words)
    bar = BELIEVED / 10 ** min(agreed, 2)
    for name, found in findings.items():
        new, many = [each for each in found if each.words], evidence.fields[name].many
        if not new and not many:
            continue
        supports = [each.support for each in new]
        support = max(supports, default=1) if all(supports) else 0  # one doubtful item has a list checked
        if not many and any(each.value != new[0].value for each in new):
            _note_dropped(context, name, "the model gave it several values")
        elif not many and _has_better_claim(name, findings):
            _note_dropped(context, name, "the same words were given to another slot")
        elif not reading.complete and support < AGREED:
            _note_dropped(context, name, "the reply invents values, and the reader doesn't see this one")
        elif new and new[0].doubt and not many:
            reading.doubts[name] = new[0].doubt
        elif new:
            values = [each.value for each in found]
            items = [value for at, value in enumerate(values) if value not in values[:at]]
            words = " … ".join(dict.fromkeys(each.words for each in new))
            proposal = Proposal(items if many else new[0].value, words, why="model")
            (reading.values if support >= bar else reading.checks)[name] = proposal
    return reading


def _has_better_claim(name: str, findings: Mapping[str, list[Finding]]) -> bool:
    """Whether another slot was given the same value from the same words, and is the likelier owner."""
    own = findings[name][0]
    rivals = (found[0] for other, found in findings.items() if other != name and found[0].words)
    return any(
        not isinstance(own.value, bool) and own.value == rival.value and rival.support >= own.support
        for rival in rivals
        if occurrences(own.words, rival.words) or occurrences(rival.words, own.words)
    )


def _claims(entries: list[Any], context: Context) -> Iterator[tuple[Slot, str, str]]:
    """Each well-formed entry for a declared slot. A null is no entry, so it cannot erase."""
    # Anthropic may change an enum's case.
    by_key = {fold(name): slot for name, slot in context.slots.items()}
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
