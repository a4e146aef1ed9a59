"""A visitor's mistake and a developer's mistake are different exceptions."""

from __future__ import annotations

from typing import Any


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


class SetupError(Exception):
    """A mistake in a declaration or in the app's set-up. The message names the fix."""
