"""One step from start to finish. `Conversation` and the blueprint both go through here."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..dialogue import Form, Phase, State, Status
from ..dialogue.answers import nest
from ..dialogue.events import Answered, Event, Failed, Refused
from ..dialogue.loading import changed_slots
from ..dialogue.phases import Move
from ..dialogue.replies import linking, phrases, stored_answers
from ..dialogue.replies.plain_text import pick, spell_out
from ..dialogue.replies.result import bare_result, closed_result, reasons
from ..dialogue.turn import says_yes
from ..errors import Invalid
from ..intake import Intake, spec_of
from ..links import Link
from ..reading import Awaiting, Situation, read
from ..text import MASK
from ..wording import words_for
from .languages import choose_language
from .playing import Outcome, Player
from .results import jsonable


def new_state(intake: type[Intake] | None) -> State:
    return State.begin(spec_of(intake) if intake else None)


class Exchange(Player):
    """Call `advance` or `retry`. In a running phase, then call `perform`, and `succeeded` or `failed`.

    None of them changes the state that it is given, so `advance` can be repeated on a newer one. The message
    is understood only once, against what the visitor was looking at.
    """

    _attended = True  # whether a visitor is there to mend an answer that `submit` refuses
    _unseen = False  # whether a retry has put other answers in place of those on the visitor's card

    def advance(self, state: State) -> Outcome:
        """Play the step. With no input, this is the prompt as things stand."""
        if state.listed and not self._began_at:
            self.step = pick(self.step, state)
        self._began_at = self._began_at or (state.phase, state.revision)
        self._overtaken = self._began_at != (state.phase, state.revision)
        outcome = self._guarded(state, self._advance)
        if self._turn and self.step.has_input and self._turn.state is outcome.state:
            outcome.redact = self._turn.gate.redactor(state, self.context)
        return outcome

    def prefilled(self, state: State) -> State:
        """The state with the step's prefill, before anything has been shown."""
        if not state.intake:
            return state

        def fill() -> Outcome:
            self._load()
            return self._render(self._open(self.step.prefill), [])

        return self._guarded(state, fill).state

    def retry(self, state: State, corrections: Mapping[str, Any] | None = None) -> Outcome:
        """Pick up what was confirmed, after a failure or a crash. If it can't be sent, it is kept whole."""

        def attempt() -> Outcome:
            turn = self._open()
            events = turn.retry(corrections or {})
            faults = [event.fault for event in events if isinstance(event, Failed)]
            invalid = reasons(events, turn.gate, self.context)
            if not (faults or invalid):
                self._unseen = self.state.values != state.values
                self.state.revision += self._unseen
                return self._render(turn, events)
            refusals = (phrases.labelled(turn.form, name, said[0]) for name, said in invalid.items())
            outcome = self._give_up(state, faults, events, invalid, " ".join(refusals))
            if state.failure and not faults and invalid.keys() & (corrections or {}).keys():
                outcome.state.failure = state.failure  # a bad correction says nothing of what was confirmed
            return outcome

        if not (state.can_retry or state.phase.running):
            raise ValueError("Nothing that was confirmed is waiting in this thread.")
        self._attended = False
        return self._guarded(state.confirmed(), attempt, state)

    def perform(self) -> Any:
        """Run the app's `submit`, or its `handoff`."""
        assert self._turn
        form, name = self._turn.form, "submit" if self._turn.state.phase == Phase.SUBMITTING else "handoff"
        self.context.summary = stored_answers.rows(form.spec, self._turn.state, self.context)
        self.context.changed = changed_slots(form)
        with self.context.trace.span("tool", name):
            return getattr(form.intake, name)(nest(form.spec, form.values), self.context)

    def lost_time(self) -> Invalid | None:
        """Ask the app for its openings once more. The refusal, if an Appointment's time has gone."""
        assert self._turn
        form = Form(self._turn.form.intake, self._turn.state.copy(), replace(self.context))
        lost = (name for name in form.spec.appointments if name in form.lapsed)
        return next((Invalid(form.lapsed[name].message, name) for name in lost), None)

    def succeeded(self, returned: Any) -> Outcome:
        assert self._turn
        self.state = state = self._turn.state.copy()
        if state.phase == Phase.SUBMITTING or (state.failure and state.failure.action == "handoff"):
            state.failure = None
        state.move(Move.SUCCEED)
        state.result = self._gate().json(jsonable(returned))
        answers = [event.text or "" for event in self._turn.events() if isinstance(event, Answered)]
        return self._finish(
            Outcome(state, closed_result(self.spec, state, self.context, self._gate().json(answers)))
        )

    def failed(self, fault: Exception) -> Outcome:
        """Nothing was submitted. Every answer is kept, and confirming again retries."""
        assert self._turn
        state, refusal = self._turn.state.copy(), fault if isinstance(fault, Invalid) else None
        mendable = refusal is not None and self._attended
        if mendable:
            state.move(Move.FAIL)
        else:
            state.fail(fault, self._gate().text(self.context.words.reason(refusal)) if refusal else "")

        def reopen() -> Outcome:
            turn = self._open()
            return self._render(turn, turn.reopen(fault, mendable))

        outcome = self._guarded(state, reopen)
        if self._unseen:
            outcome.state.clear("shown")
        return outcome

    def log(self, fault: BaseException) -> None:
        self._gate().log(fault)

    def _guarded(self, state: State, act: Callable[[], Outcome], fallback: State | None = None) -> Outcome:
        """Whatever the app's code raises, the thread stays as it was and the visitor gets a plain reply."""
        self.state, self._turn = state.copy(), None
        self.context.idempotency_key = state.key
        try:
            self._choose_language()
            outcome = act()
        except Exception as fault:
            outcome = self._give_up(fallback or state, [fault])
        if outcome.faults or (self._turn and self._turn.changes.app_raised):
            self.rollback()
        for each in outcome.faults:
            self.log(each)
        return self._finish(outcome)

    def _choose_language(self) -> None:
        context, translations = self.context, self.context.words.translations
        spec = None if self.state.routed else self.spec
        chosen = choose_language(self.registry, spec, context.languages, translations)
        context.words = words_for(chosen, translations)
        self.state.language = None if chosen == context.locale else str(chosen or "")

    def _give_up(
        self,
        state: State,
        faults: list[Exception],
        events: Sequence[Event] = (),
        invalid: dict[str, list[str]] | None = None,
        reason: str = "",
    ) -> Outcome:
        self.state = state = state.copy()
        step, fault = self.step, faults[0] if faults else Invalid(reason)
        if state.phase.running or (not state.failure and self._only_confirms(state)):
            state.fail(fault, reason)
        elif state.failure and not self._attended:
            state.failure = replace(state.failure, error=type(fault).__name__, reason=reason)
        if step.message and self._echo is None:  # the gate may itself have run the code that failed
            self._echo = MASK if self._gate().needed else step.message
        reply = bare_result(self.spec, state, self.context, [reason or self.context.words(phrases.APOLOGY)])
        reply.status, reply.invalid_slots = Status.ERROR.value, invalid or {}
        return Outcome(state, reply, events, faults)

    def _only_confirms(self, state: State) -> bool:
        """Whether the step is a plain yes to the summary. No slot is used, as their code may fail."""
        step = self.step
        at_card = state.phase == Phase.REVIEWING and not self._overtaken
        if not at_card or step.revision not in (None, state.revision) or step.values:
            return False
        if not step.message:
            return step.confirm is True
        situation = Situation({}, self.context, awaiting=Awaiting.SUMMARY, remarked=state.remarked)
        reading = read(step.message, situation)
        return says_yes(step, reading) and reading.complete and not reading.question

    def _finish(self, outcome: Outcome) -> Outcome:
        if self.context.plain_text:
            spell_out(outcome.reply, outcome.state, self.context.words)
        outcome.reply.echo = self._echo
        outcome.reply.has_sensitive = (self._turn.gate if self._turn else self._gate()).needed
        if links := self._links(outcome):
            linking.write_links(outcome.reply, links)
        self.context.trace.note("answer", outcome.reply.status)
        return outcome

    def _links(self, outcome: Outcome) -> list[Link]:
        """The developer's own: those in the form's wording, and those in what its code has just raised."""
        state, words = outcome.state, self.context.words
        intake: Any = self.intake  # mypy doesn't see that a class is hashable
        links = list(linking.declared_links(intake, words)) if intake else []
        raised = [event.error.message for event in outcome.events if isinstance(event, Refused)]
        if raised or state.ending:
            said = [self.step.message, self.step.values, self.step.prefill, state.values, state.checks]
            links += linking.raised_links([*raised, state.ending.get("message", "")], said, words)
        return links
