"""One step from start to finish. `Conversation` and the blueprint both go through here."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ..context import Context
from ..dialogue import Form, State, Status, Step, StepResult, Turn, phrases
from ..dialogue.answers import flatten, nest
from ..dialogue.record import is_masked, secrets_of
from ..dialogue.result import bare_result, closed_result, look, open_result
from ..dialogue.state import CLOSED, FINAL
from ..intake import Intake, Spec, spec_of
from ..reading import Act, Awaiting
from ..registry import Registry
from ..text import MASK, MAX_MESSAGE, scrub
from . import routing
from .privacy import log_fault, names_a_secret, scrub_result
from .results import jsonable
from .understanding import Heard, Listener


def new_state(intake: type[Intake] | None) -> State:
    """The state of a thread that has not begun. With no intake, the person's words will choose one."""
    state = State(key=f"intake-{secrets.token_hex(16)}", routed=intake is None)
    if intake:
        state.intake, state.version = spec_of(intake).id, spec_of(intake).version
    return state


@dataclass
class Exchange:
    """Call `play`. If that leaves the state `submitting`, call `perform`, then `succeeded` or `failed`.

    `play` never changes the state that it is given, so it can be repeated on a newer one. The message
    is read only once, against what the person was looking at.
    """

    registry: Registry
    listener: Listener
    step: Step
    context: Context
    may_call: Callable[[], bool] = lambda: True  # asked before each model call
    state: State = field(default_factory=State)  # after the latest call
    greeting: str | None = None  # what a thread's first message was a reply to
    fault: BaseException | None = None  # the latest that the app's code raised
    _turn: Turn | None = None
    _heard: Heard | None = None
    _heard_at: tuple[str, int] | None = None
    _echo: str | None = None

    @property
    def intake(self) -> type[Intake] | None:
        return self.registry.get(self.state.intake, self.state.version)

    @property
    def spec(self) -> Spec | None:
        return spec_of(intake) if (intake := self.intake) else None

    def play(self, state: State) -> StepResult:
        return self._guarded(state, self._play)

    def resume(self, state: State) -> StepResult:
        """Pick up a submit that was begun elsewhere. It stays `submitting` only if it is still sound."""

        def recheck() -> StepResult:
            turn = self._open()
            turn.resume()
            return self._reply(turn)

        return self._guarded(state, recheck)

    def perform(self) -> Any:
        """Run the app's `submit`, or its `handoff`."""
        assert self._turn
        form = self._turn.form
        name = "handoff" if self.state.ending == Status.HANDED_OFF else "submit"
        with self.context.trace.span("tool", name):
            return getattr(form.intake, name)(nest(form.spec, form.values), self.context)

    def succeeded(self, returned: Any) -> StepResult:
        assert self._turn and self.state.ending
        result = scrub_result(jsonable(returned), self.spec, self.state)
        self.state = state = replace(self.state, status=self.state.ending, result=result)
        return self._finish(closed_result(self.spec, state, self.context, *self._turn.remarks))

    def failed(self, fault: Exception) -> StepResult:
        """Nothing was submitted. Every answer is kept, and confirming again retries."""

        def reopen() -> StepResult:
            turn = self._open()
            turn.reopen(fault)
            return self._reply(turn)

        return self._guarded(replace(self.state, status=Status.ERROR.value, result=None), reopen)

    def log(self, fault: BaseException) -> None:
        self.fault = fault
        log_fault(fault, self.spec, self.state)

    def _guarded(self, state: State, act: Callable[[], StepResult]) -> StepResult:
        """Whatever the app's code raises, the thread stays as it was and the person gets a plain reply."""
        self.state, self._turn = state.copy(), None
        self.context.idempotency_key = state.key
        try:
            return self._finish(act())
        except Exception as fault:
            self.log(fault)
            self.state = state.copy()
            if state.status not in FINAL:
                self.state.status, self.state.ending = Status.ERROR.value, None
            self._echo = self._echo or self._conceal(self.step.message, list(self.registry))
            return self._finish(
                bare_result(self.spec, self.state, self.context, phrases.apology(self.context))
            )

    def _finish(self, result: StepResult) -> StepResult:
        result.echo = self._echo
        self.context.trace.note("answer", result.status)
        return result

    def _open(self) -> Turn:
        assert self.intake
        self._turn = Turn(Form(self.intake(), self.state, self.context))
        return self._turn

    def _reply(self, turn: Turn) -> StepResult:
        for fault in turn.changes.faults:
            self.log(fault)
        if self.state.status in (Status.SUBMITTING, Status.CANCELLED):
            return closed_result(self.spec, self.state, self.context, *turn.remarks)
        return open_result(turn)

    def _play(self) -> StepResult:
        state, step, intake = self.state, self.step, self.intake
        if state.status in CLOSED:
            self._echo = self._conceal(step.message, [intake] if intake else [])
            again = bool(step.message or step.values) and self._heard is None
            return closed_result(self.spec, state, self.context, again=again)
        if intake is None:
            return self._route()
        turn = self._open()
        turn.prefill(step.prefill)
        if not step.has_input:
            return look(turn)
        if state.routed and routing.wants_another(step.message, turn.form, self.registry):
            self._unchoose()
            return self._route()
        if state.awaiting == Awaiting.OPENING:
            self.greeting = turn.opening()
        return self._take(turn, step, "\n".join([*step.earlier, step.message]).strip())

    def _take(self, turn: Turn, step: Step, message: str) -> StepResult:
        position = self.state.awaiting, self.state.revision
        if self._heard is None:
            self._heard, self._heard_at = self.listener.hear(turn.form, message, self.may_call), position
        reading = self._heard.reading
        if position != self._heard_at:  # another tab moved first, so a yes was to something else
            reading.acts.pop(Act.AGREE, None)
            step = replace(step, confirm=None)
        self._echo = self._echo or self._heard.echo
        if Act.RESTART in reading.acts and self.state.routed and not turn.form.answers:
            self._unchoose()
            return routing.ask_which(
                routing.candidates(self.registry, self.context), self.state, self.context
            )
        turn.play(step, reading, self._heard.answer)
        self._echo = "\n".join(filter(None, [self._heard.echo, *phrases.typed(turn.form, step, turn.asked)]))
        return self._reply(turn)

    def _unchoose(self) -> None:
        self.state = State(key=self.state.key, routed=True, revision=self.state.revision + 1)

    def _route(self) -> StepResult:
        state, step, context = self.state, self.step, self.context
        offered = routing.candidates(self.registry, context)
        if not step.message:
            return routing.ask_which(offered, state, context)
        if state.status == Status.COLLECTING and not state.revision:
            self.greeting = routing.ask_which(offered, state, context).short_message
        self._echo = echo = self._conceal(step.message, offered)
        acts = routing.acts_in(step.message, context)
        if Act.CANCEL in acts:
            state.status, state.opening = Status.CANCELLED.value, []
            return closed_result(None, state, context)
        said = [*state.opening, *step.earlier]
        if not (intake := routing.by_title(step.message, offered, context)):
            said += [] if Act.HANDOFF in acts else [step.message]
            guesses = (
                routing.by_description(text, offered, context) for text in (step.message, *step.earlier)
            )
            intake = next(filter(None, guesses), None)
        if not intake and echo != MASK:
            intake = routing.by_model(echo, offered, context, self.listener, self.may_call)
        if not intake:
            state.status, state.opening = Status.NEEDS_CLARIFICATION.value, said[-routing.MAX_CARRIED :]
            state.misses += 1
            remark = context.words("Sorry, I can't bring in a person here.") if Act.HANDOFF in acts else ""
            return routing.ask_which(offered, state, context, remark)

        spec = spec_of(intake)
        state.intake, state.version, state.opening, state.misses = spec.id, spec.version, [], 0
        turn = self._open()
        turn.prefill({name: value for name, value in flatten(spec, step.prefill) if name in spec.fields})
        # The message chose an intake, so it must not also count as a failed answer.
        result = self._take(turn, replace(step, message=""), "\n".join(said)[-MAX_MESSAGE:])
        private = self._heard and self._heard.echo == MASK and step.message in said
        self._echo = MASK if private else echo
        return result

    def _conceal(self, message: str, intakes: list[type[Intake]]) -> str:
        """A message that was not read, as the transcript may keep it."""
        slots = [slot for intake in intakes for slot in spec_of(intake).fields.values()]
        asked = None if self.state.status in FINAL else self.state.asked
        at_secret = asked and is_masked(self.spec, self.state, asked)
        if message and (at_secret or names_a_secret(message, slots)):
            return MASK
        return str(scrub(message, secrets_of(self.spec, self.state)))
