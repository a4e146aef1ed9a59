"""The phases of a conversation, and every way from one to another. Only `State.move` follows them."""

from __future__ import annotations

from enum import StrEnum, auto


class Phase(StrEnum):
    CHOOSING = auto()  # the shared chat has yet to choose an intake
    OPENING = auto()  # a first message may answer the first question, or ignore it
    ASKING = auto()
    CHECKING = auto()  # "Is your insurer Cigna?"
    REVIEWING = auto()  # "Shall I send it?"
    CHANGING = auto()  # "What would you like to change?"
    CANCELLING = auto()  # "Do you want to cancel?"
    SWITCHING = auto()  # "Switch to another form?"
    PAUSING = auto()  # "Which email address shall I send your link to?"
    ENDED = auto()  # by the app's `Stop`, until an answer is corrected
    SUBMITTING = auto()
    HANDING_OFF = auto()
    SUBMITTED = auto()
    HANDED_OFF = auto()
    CANCELLED = auto()
    CLOSED = auto()  # by staff, after a handoff or a failed submit

    @property
    def running(self) -> bool:
        """Whether the app's `submit` or `handoff` is due."""
        return self in _RUNNING

    @property
    def final(self) -> bool:
        """Whether the form is over for the visitor. Only one that was handed off can be reopened."""
        return self in _FINAL

    @property
    def open(self) -> bool:
        """Whether the visitor can still change anything."""
        return self not in _RUNNING and self not in _FINAL

    @property
    def yes_or_no(self) -> bool:
        """Whether a yes would answer something other than the summary."""
        return self in _YES_OR_NO


_RUNNING = {Phase.SUBMITTING, Phase.HANDING_OFF}
_FINAL = {Phase.SUBMITTED, Phase.HANDED_OFF, Phase.CANCELLED, Phase.CLOSED}
_YES_OR_NO = {Phase.CHECKING, Phase.CANCELLING, Phase.SWITCHING, Phase.PAUSING}


class Move(StrEnum):
    CHOOSE = auto()
    UNCHOOSE = auto()
    ASK = auto()
    CHECK = auto()
    SHOW_SUMMARY = auto()
    ASK_WHAT_TO_CHANGE = auto()
    ASK_TO_CANCEL = auto()
    ASK_TO_SWITCH = auto()
    ASK_FOR_ADDRESS = auto()  # of a visitor who wants to finish later
    STOP = auto()
    CONFIRM = auto()  # a yes to the summary
    COMPLETE = auto()  # the last answer, where confirmation is off
    RETRY = auto()  # by staff, or after a crash
    HAND_OFF = auto()
    HAND_BACK = auto()  # by staff, or by a visitor who stops waiting
    SUCCEED = auto()
    FAIL = auto()
    CANCEL = auto()
    CLOSE = auto()


# The phases in which a form is being filled in.
FILLING = tuple(phase for phase in Phase if phase.open and phase != Phase.CHOOSING)

TRANSITIONS: list[tuple[tuple[Phase, ...], Move, Phase]] = [
    ((Phase.CHOOSING,), Move.CHOOSE, Phase.OPENING),
    ((Phase.CHOOSING,), Move.CANCEL, Phase.CANCELLED),
    (FILLING, Move.UNCHOOSE, Phase.CHOOSING),
    (FILLING, Move.ASK, Phase.ASKING),
    (FILLING, Move.CHECK, Phase.CHECKING),
    (FILLING, Move.SHOW_SUMMARY, Phase.REVIEWING),
    (FILLING, Move.ASK_WHAT_TO_CHANGE, Phase.CHANGING),
    (FILLING, Move.ASK_TO_CANCEL, Phase.CANCELLING),
    (FILLING, Move.ASK_TO_SWITCH, Phase.SWITCHING),
    (FILLING, Move.ASK_FOR_ADDRESS, Phase.PAUSING),
    (FILLING, Move.STOP, Phase.ENDED),
    # The card's button also works while a question about one of its rows is open.
    ((Phase.REVIEWING, Phase.ASKING, Phase.CHANGING), Move.CONFIRM, Phase.SUBMITTING),
    (FILLING, Move.COMPLETE, Phase.SUBMITTING),
    (FILLING, Move.RETRY, Phase.SUBMITTING),
    (FILLING, Move.HAND_OFF, Phase.HANDING_OFF),
    (FILLING, Move.CANCEL, Phase.CANCELLED),
    (FILLING, Move.CLOSE, Phase.CLOSED),
    ((Phase.SUBMITTING,), Move.RETRY, Phase.SUBMITTING),
    ((Phase.SUBMITTING,), Move.SUCCEED, Phase.SUBMITTED),
    ((Phase.SUBMITTING,), Move.FAIL, Phase.REVIEWING),
    ((Phase.HANDING_OFF,), Move.HAND_OFF, Phase.HANDING_OFF),
    ((Phase.HANDING_OFF,), Move.SUCCEED, Phase.HANDED_OFF),
    ((Phase.HANDING_OFF,), Move.FAIL, Phase.ASKING),
    ((Phase.HANDED_OFF,), Move.HAND_BACK, Phase.ASKING),
    ((Phase.HANDED_OFF,), Move.CLOSE, Phase.CLOSED),
]
NEXT = {(phase, move): to for phases, move, to in TRANSITIONS for phase in phases}


class Status(StrEnum):
    """Where a conversation stands, as a client is told. Each member equals its name in lower case.

    Attributes:
        COLLECTING: Nothing has been said or filled in yet.
        NEEDS_CLARIFICATION: A value is missing or ambiguous, or the summary was refused.
        INVALID: A value that was just given has been refused.
        NEEDS_CONFIRMATION: The summary is showing.
        SUBMITTING: Another request is running `submit`, and has outlasted `INTAKE_SUBMIT_WAIT`. Send the
            request again.
        ERROR: The app's code failed. To retry, confirm again with a new `request_id`.
        ENDED: The app has raised `Stop`. A step that corrects an answer goes on with the form. Any `summary`
            is for editing, and can't be confirmed.
        EXECUTED: The form has been submitted. This is final.
        CANCELLED: The visitor has cancelled, or staff have closed the thread. This is final.
        HANDED_OFF: Messages are kept for staff, until they hand the thread back or close it.
    """

    COLLECTING = auto()
    NEEDS_CLARIFICATION = auto()
    INVALID = auto()
    NEEDS_CONFIRMATION = auto()
    SUBMITTING = auto()
    ERROR = auto()
    ENDED = auto()
    EXECUTED = auto()
    CANCELLED = auto()
    HANDED_OFF = auto()


STATUSES = dict.fromkeys(Phase, Status.NEEDS_CLARIFICATION) | {
    Phase.OPENING: Status.COLLECTING,
    Phase.REVIEWING: Status.NEEDS_CONFIRMATION,
    Phase.ENDED: Status.ENDED,
    Phase.SUBMITTING: Status.SUBMITTING,
    Phase.HANDING_OFF: Status.SUBMITTING,
    Phase.SUBMITTED: Status.EXECUTED,
    Phase.HANDED_OFF: Status.HANDED_OFF,
    Phase.CANCELLED: Status.CANCELLED,
    Phase.CLOSED: Status.CANCELLED,
}
