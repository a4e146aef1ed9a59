"""A visitor's mistake and a developer's mistake are different exceptions."""

from __future__ import annotations

from typing import Any

LONGEST_OUTCOME = 100


class Invalid(Exception):
    """A value is refused. The message is shown to the visitor, after translation.

    `slot` names the answer to ask for again when this is raised by `validate` or `submit`.
    `params` fill the message's `{placeholders}`.
    """

    def __init__(self, message: str, slot: str | None = None, **params: Any) -> None:
        super().__init__(message)
        self.message = message
        self.slot = slot
        self.params = params


class Stop(Invalid):
    """Ends the form without submitting it. Raise it in a validator or in `submit`.

    `message` is shown to the visitor, after translation, and `params` fill its `{placeholders}`.
    `outcome` is a short name for the reason, which reports count and the visitor never sees.
    `slot` names the answer that the visitor is invited to correct. In `validate_<slot>` it is that slot.
    """

    def __init__(self, message: str, outcome: str = "ended", slot: str | None = None, **params: Any) -> None:
        if not (isinstance(outcome, str) and 0 < len(outcome) <= LONGEST_OUTCOME):
            raise SetupError(f'Give Stop an outcome of 1 to {LONGEST_OUTCOME} characters, such as "too_far".')
        super().__init__(message, slot, **params)
        self.outcome = outcome


class SetupError(Exception):
    """A mistake in a declaration or in the app's set-up. The message names the fix."""
