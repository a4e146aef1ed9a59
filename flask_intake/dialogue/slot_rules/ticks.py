"""Boxes that were ticked, and a message that names more."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...reading import Reading
from ...slots import MultiChoice, Slot


def with_those_named(values: Mapping[str, Any], reading: Reading, asked: Slot | None) -> Mapping[str, Any]:
    """Typed input otherwise overrules the message that comes with it, which would lose "and flowers"."""
    if not (isinstance(asked, MultiChoice) and asked.name in reading.values):
        return values
    ticked, named = values.get(asked.name), reading.values[asked.name].value
    if not (isinstance(ticked, list) and isinstance(named, list)):
        return values
    return {**values, asked.name: [*ticked, *named]}
