"""Sections: the headings under which a long form is asked, counted and shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ...intake import Spec
from ...slots import Slot
from ..form import Form


def in_order(spec: Spec, names: Iterable[str]) -> list[str]:
    """Slot names with each section's together, where its first one stands."""
    if not spec.has_sections:
        return list(names)
    runs: dict[tuple[str, str], list[str]] = {}
    for name in names:
        section = spec.fields[name].section if name in spec.fields else None
        runs.setdefault(("section", str(section)) if section else ("slot", name), []).append(name)
    return [name for run in runs.values() for name in run]


def _titles(form: Form, to_ask: list[Slot]) -> list[str]:
    """Those that have something to ask or to show, so a section that doesn't apply is not counted."""
    counted = {slot.name for slot in to_ask} | form.answers.keys() | {*form.state.skipped}
    return list(dict.fromkeys(str(s.section) for s in form.active if s.section and s.name in counted))


def progress(form: Form, asked: Slot | None) -> dict[str, Any]:
    """What a reply's `progress` says of sections: how far each has got, and which is being asked."""
    if not form.spec.has_sections:
        return {}
    words, to_ask = form.context.words, form.to_ask()
    done = Counter(str(form.slots[name].section) for name in form.done)
    left = Counter(str(slot.section) for slot in to_ask)
    return {
        "section": words(asked.section) if asked and asked.section else None,
        "sections": [
            {"title": words(title), "done": done[title], "total": done[title] + left[title]}
            for title in _titles(form, to_ask)
        ],
    }


def announcement(form: Form, slot: Slot | None, previous: str | None) -> str:
    """Names a section as the questions move on to it. Going back to mend an answer is no news."""
    if not (slot and slot.section) or slot.name in form.state.revisit:
        return ""
    if (before := form.slots.get(previous or "")) and before.section == slot.section:
        return ""
    words, titles = form.context.words, _titles(form, form.to_ask())
    if len(titles) < 2 or str(slot.section) not in titles:
        return ""
    number = titles.index(str(slot.section)) + 1
    return words(
        "Part {number} of {count}: {title}.", number=number, count=len(titles), title=words(slot.section)
    )
