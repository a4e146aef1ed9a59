"""Keeping sensitive values out of transcripts, models and logs."""

from __future__ import annotations

import logging
import re
import traceback
from collections.abc import Iterable
from typing import Any

from ..dialogue import State
from ..dialogue.record import masked, secrets_of
from ..intake import Spec
from ..slots import Slot
from ..text import fold, scrub

log = logging.getLogger("flask_intake")


def scrub_result(result: Any, spec: Spec | None, state: State) -> Any:
    """What `submit` returned goes to a browser, and often repeats the values that it was given."""
    if isinstance(result, list):
        return [scrub_result(item, spec, state) for item in result]
    if isinstance(result, dict):
        return masked(spec, state, {key: scrub_result(item, spec, state) for key, item in result.items()})
    return scrub(result, secrets_of(spec, state))


def names_a_secret(message: str, slots: Iterable[Slot]) -> bool:
    """Whether a message mentions a sensitive slot, and so may hold a value that the reader missed."""
    names = [fold(name) for slot in slots if slot.sensitive for name in (slot.label, slot.name)]
    return bool(names) and bool(re.search(rf"\b(?:{'|'.join(map(re.escape, names))})\b", fold(message)))


def log_fault(fault: BaseException, spec: Spec | None, state: State) -> None:
    """Log an exception from the app's code. Its text may quote any value, a refused one too."""
    if state.masked or (spec and any(slot.sensitive for slot in spec.fields.values())):
        frames = "".join(traceback.format_tb(fault.__traceback__))
        note = "(its message is withheld, as this intake has sensitive slots)"
        log.error("The code of intake %r failed\n%s%s %s", state.intake, frames, type(fault).__name__, note)
    else:
        log.error("The code of intake %r failed", state.intake, exc_info=fault)
