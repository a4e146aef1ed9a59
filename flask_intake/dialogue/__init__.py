"""(state, reading) -> (state, reply). No I/O and no clock: the caller brings both."""

from .form import Form
from .result import StepResult
from .state import State, Status, Step
from .turn import Turn

__all__ = ["Form", "State", "Status", "Step", "StepResult", "Turn"]
