"""The rules of a conversation. A turn takes a reading and returns events, and `render` words them.

There is no I/O and no clock here: the caller brings both.
"""

from .form import Form
from .masking import Masker, forget_secrets
from .phases import Phase, Status
from .privacy import Gate
from .replies.result import StepResult
from .state import Failure, State, Step, close_failure
from .turn import Turn

__all__ = [
    "Failure",
    "Form",
    "Gate",
    "Masker",
    "Phase",
    "State",
    "Status",
    "Step",
    "StepResult",
    "Turn",
    "close_failure",
    "forget_secrets",
]
