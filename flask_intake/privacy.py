"""Keeping sensitive values out of transcripts, models and logs."""

from __future__ import annotations

import logging
import re
import traceback
from collections.abc import Iterable, Iterator
from typing import Any

from .dialogue import State
from .dialogue.record import is_masked, masked
from .intake import Spec
from .slots import Slot
from .text import MASK, fold

log = logging.getLogger("flask_intake")
_SHORTEST = 3  # anything shorter turns up in ordinary text


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif not isinstance(value, bool | None):
        yield str(value)


def secrets_of(spec: Spec | None, state: State) -> list[str]:
    """Every sensitive value that the thread holds, earlier ones included."""
    held = (item for values in (state.values, *state.undo) for item in values.items())
    return list(_strings([value for name, value in held if is_masked(spec, state, name)]))


def scrub(value: Any, secrets: list[str]) -> Any:
    """A copy of text or JSON with the secrets masked, however they are cased or spaced."""
    usable = sorted((secret for secret in secrets if len(secret) >= _SHORTEST), key=len, reverse=True)
    if not usable:
        return value
    if isinstance(value, dict):
        return {key: scrub(item, usable) for key, item in value.items()}
    if isinstance(value, list):
        return [scrub(item, usable) for item in value]
    if not isinstance(value, str):
        return MASK if str(value) in usable else value
    spaced = (r"[\s-]{0,2}".join(map(re.escape, re.sub(r"[\s-]", "", secret) or secret)) for secret in usable)
    return re.sub("|".join(spaced), MASK, value, flags=re.IGNORECASE)


def scrub_result(result: Any, spec: Spec | None, state: State) -> Any:
    """What `submit` returned goes to a browser, and often repeats the values that it was given."""
    if isinstance(result, dict):
        result = masked(spec, state, result)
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
