"""A visitor's mistake and a developer's mistake are different exceptions."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Any

LONGEST_OUTCOME = 100


class Invalid(Exception):
    """Raise this to refuse a value. The visitor is given the reason, and is asked again.

    Args:
        message: The reason, which is translated before it is shown.
        slot: In `validate` or `submit`, the name of the slot to ask for again.
        **params: Values for the message's `{placeholders}`.
    """

    def __init__(self, message: str, slot: str | None = None, **params: Any) -> None:
        super().__init__(message)
        self.message = message
        self.slot = slot
        self.params = params


class Stop(Invalid):
    """Raise this in a validator, `load` or `submit` to end the form without submitting it.

    Args:
        message: What the visitor is told. It is translated before it is shown.
        outcome: A short name for the reason, which reports count and the visitor never sees.
        slot: The answer that the visitor is invited to correct. In `validate_<slot>` it is that slot.
        **params: Values for the message's `{placeholders}`.
    """

    def __init__(self, message: str, outcome: str = "ended", slot: str | None = None, **params: Any) -> None:
        if not (isinstance(outcome, str) and 0 < len(outcome) <= LONGEST_OUTCOME):
            raise SetupError(f'Give Stop an outcome of 1 to {LONGEST_OUTCOME} characters, such as "too_far".')
        super().__init__(message, slot, **params)
        self.outcome = outcome


class SetupError(Exception):
    """A mistake in a declaration or in the app's set-up. The message names the fix."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a `SetupError` about a name that is not known."""
    known = list(known)
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."
