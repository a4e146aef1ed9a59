"""One step from start to finish. `Conversation` and the blueprint both go through here."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..context import Context
from ..dialogue import Form, Gate, Phase, State, Status, Step, StepResult, Turn, handoffs, pausing
from ..dialogue.answers import flatten, nest
from ..dialogue.events import Answered, Event, Failed, Missed, Note, Noted, Refused, Trouble, trouble_in
from ..dialogue.loading import changed_slots, load
from ..dialogue.phases import Move
from ..dialogue.replies import linking, phrases, stored_answers
from ..dialogue.replies.plain_text import pick, spell_out
from ..dialogue.replies.result import bare_result, closed_result, reasons, render
from ..dialogue.turn import says_yes
from ..errors import Invalid
from ..intake import Intake, Spec, spec_of
from ..links import Link
from ..reading import Act, Awaiting, Situation, read
from ..registry import Registry
from ..text import MASK
from ..wording import words_for
from .editing import open_at_card, reinterpret
from .languages import choose_language
from .results import jsonable
from .routing import Router
from .understanding import Heard, Listener, plain_words


def new_state(intake: type[Intake] | None) -> State:
    return State.begin(spec_of(intake) if intake else None)


@dataclass
class Outcome:
    state: State
    reply: StepResult  # every text in it has passed the privacy gate
    events: Sequence[Event] = ()
    faults: list[Exception] = field(default_factory=list)  # raised by the app's code, and already logged
    greeting: str | None = None  # what a thread's first message was a reply to
    redact: Callable[[Any], Any] | None = None  # masks a new secret in what was stored before
    missed: set[str] = field(default_factory=set)  # the slots whose answers were refused or not understood
    trouble: tuple[Trouble, str | None] | None = None  # with the slot that had been asked for
    link_to: str | None = None  # the address to which the caller must send a link for finishing later


class Exchange:
    """Call `advance` or `retry`. In a running phase, then call `perform`, and `succeeded` or `failed`.

    None of them changes the state that it is given, so `advance` can be repeated on a newer one. The message
    is understood only once, against what the visitor was looking at.
    """

    def __init__(
        self,
        registry: Registry,
        listener: Listener,
        step: Step,
        context: Context,
        may_call: Callable[[], bool] = lambda: True,
        rollback: Callable[[], None] = lambda: None,
        may_mail: pausing.MayMail | None = None,
    ) -> None:
        """`may_call` is asked before each model call. `rollback` follows an exception in the app's code.

        `may_mail` is given by a caller that can email a link for finishing later.
        """
        self.registry, self.listener, self.step, self.context = registry, listener, step, context
        self.may_call, self.rollback, self.may_mail = may_call, rollback, may_mail
        self.state = State()  # the working copy
        self._turn: Turn | None = None
        self._heard: dict[str | None, Heard] = {}  # for each intake
        self._began_at: tuple[Phase, int] | None = None  # the phase and revision that the step first met
        self._overtaken = False  # whether another tab has moved the thread on since
        self._echo: str | None = None
        self._attended = True  # whether a visitor is there to mend an answer that `submit` refuses
        self._unseen = False  # whether a retry has put other answers in place of those on the visitor's card

    @property
    def intake(self) -> type[Intake] | None:
        return self.registry.get(self.state.intake, self.state.version)

    @property
    def spec(self) -> Spec | None:
        return self.registry.spec(self.state.intake, self.state.version)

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
        if mendable := bool(refusal and self._attended):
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

    def _gate(self) -> Gate:
        """In the shared chat, a secret may be for an intake that is not chosen yet, or has been left."""
        state = self.state
        anywhere = state.routed and (state.masked or state.phase in (Phase.CHOOSING, Phase.OPENING))
        return Gate(self.spec, state, self.registry.specs if anywhere else ())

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
        reading = read(step.message, Situation({}, self.context, awaiting=Awaiting.SUMMARY))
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

    def _open(self, prefill: Mapping[str, Any] | None = None) -> Turn:
        assert self.intake
        self._turn = Turn(Form(self.intake(), self.state, self.context), self._gate())
        self._turn.prefill(prefill or {})
        return self._turn

    def _render(self, turn: Turn, events: list[Event]) -> Outcome:
        asked, offered = turn.asked.name if turn.asked else None, self.registry.spec(self.state.offered)
        reply = render(turn.form, turn.gate, events, asked, offered.title if offered else "")
        faults = [event.fault for event in events if isinstance(event, Failed)]
        missed = {event.slot for event in events if isinstance(event, Missed | Refused)}
        if self.state.phase.open and turn.form.answers and pausing.is_offered(turn.form, self.may_mail):
            reply.finish_later = pausing.offer(turn.form, None)
        outcome = Outcome(self.state, reply, events, faults, missed={*turn.form.spec.fields.keys() & missed})
        if self.step.message and (trouble := trouble_in(events, turn.form.began_in.yes_or_no)):
            outcome.trouble = trouble, asked
        return outcome

    def _advance(self) -> Outcome:
        state, step, context, greeting = self.state, self.step, self.context, None
        if not state.phase.open:
            # The secrets may be gone by now, so only a message that staff will read is worth the risk.
            gate, for_staff = self._gate(), state.phase == Phase.HANDED_OFF
            risky = gate.needed and step.message and not for_staff
            self._echo = MASK if risky else gate.echo(step.message, context)
            again = bool(step.message or step.values) and not self._heard
            return Outcome(state, closed_result(self.spec, state, context, again=again))
        if state.phase == Phase.CHOOSING:
            router = Router(self.registry, state, context)
            if step.message:
                greeting = None if state.misses or state.revision else router.ask_which().short_message
                router.choose(step, self.listener, self.may_call)
            return replace(self._after_routing(router), greeting=greeting)
        if state.record is not None and not self._load():
            return self._ended_by_load()
        turn = self._open(step.prefill)
        if state.loaded and not step.prefill:
            open_at_card(turn, step)
        asked_for_address = self._began_at and self._began_at[0] == Phase.PAUSING
        if not step.has_input or (self._overtaken and step.message and asked_for_address):
            return self._render(turn, [] if state.phase == Phase.PAUSING else turn.look())
        if handoffs.was_for_staff(step, state):
            self._echo = turn.gate.echo(step.message, context) or None
            return self._render(turn, turn.look())
        if handoffs.may_be_unseen(step, state):
            state.clear("shown")
        if asked_for_address and pausing.is_reply(turn.form, step.message):
            step = replace(step, message="", finish_later=step.message)
        if state.phase == Phase.OPENING:
            turn.open()
            greeting = phrases.opening(turn.form, turn.asked)
        step, heard = self._understand(turn, step, "\n".join([*step.earlier, step.message]).strip())
        if state.routed and (router := Router(self.registry, state, context)).reconsider(
            turn.form, step.message, heard.reading
        ):
            return self._after_routing(router)
        return replace(self._play(turn, step, heard), greeting=greeting)

    def _load(self) -> bool:
        assert self.intake
        return load(self.intake(), self.state, self.context)

    def _ended_by_load(self) -> Outcome:
        """The reply has none of the record's answers, as the app may have closed it to this visitor."""
        state, context, message = self.state, self.context, self.step.message
        self.rollback()
        self._echo = (MASK if self._gate().needed else message) if message else None
        said = context.words.reason(Invalid(state.ending["message"], **state.ending["params"]))
        reply = bare_result(self.spec, state, context, [said])
        reply.status, reply.slots = Status.ENDED.value, {}
        return Outcome(state, reply)

    def _after_routing(self, router: Router) -> Outcome:
        state, step, context = self.state, self.step, self.context
        self._echo = router.gate.echo(step.message, context) or None
        if state.phase == Phase.CANCELLED:
            return Outcome(state, closed_result(None, state, context))
        if not (spec := self.spec):
            return Outcome(state, router.ask_which())
        if state.phase == Phase.SWITCHING:
            return self._render(self._open(), [])
        turn = self._open({name: raw for name, raw in flatten(spec, step.prefill) if name in spec.fields})
        turn.arrive(router.carried)
        # Those words chose a form. They are no command to it, and no failed answer either.
        step, heard = self._understand(turn, replace(step, message="", revision=None), router.said)
        heard.reading.acts = {act: None for act in heard.reading.acts if act == Act.HANDOFF}
        return self._play(turn, step, heard)

    def _understand(self, turn: Turn, step: Step, message: str) -> tuple[Step, Heard]:
        state = self.state
        if state.intake not in self._heard:
            heard = self.listener.hear(turn.form, turn.gate, message, self.may_call)
            self._heard[state.intake] = heard
            if heard.fault or any(span.kind == "tool" for span in self.context.trace.spans):
                self.rollback()  # a failed statement would fail every validator's after it
            if heard.fault:
                turn.gate.log(heard.fault)
            return step, heard
        heard = self._heard[state.intake]
        turn.gate.screen(message, heard.reading, self.context)
        if not self._overtaken:
            return step, heard
        heard.reading.acts.pop(Act.AGREE, None)  # a yes was to something else
        return replace(step, confirm=None), heard

    def _play(self, turn: Turn, step: Step, heard: Heard) -> Outcome:
        if step.finish_later:
            heard.reading.acts[Act.FINISH_LATER] = None
        elif Act.FINISH_LATER in heard.reading.acts:
            pausing.drop_excuses(turn.form, heard.reading)
        remarks = reinterpret(turn.form, step.message, heard.reading)
        events = turn.play(step, heard.reading, heard.answer) + remarks
        # What has become an ordinary answer is no secret.
        kept = turn.gate.values(self.state.values | self.state.checks)
        explained = [kept, plain_words(turn.form, heard.reading, kept.keys() - turn.changes.refused.keys())]
        echo = partial(turn.gate.echo, context=self.context, explained=explained)
        lines = [echo(self.step.message), *phrases.typed(turn.form, self.step, turn.asked, echo)]
        self._echo = "\n".join(filter(None, lines))
        if Act.FINISH_LATER in heard.reading.acts and self.state.phase.open:
            return self._pause(turn, events, step.finish_later if isinstance(step.finish_later, str) else "")
        return self._render(turn, events)

    def _pause(self, turn: Turn, events: list[Event], said: str) -> Outcome:
        """`said` is the visitor's address, or their reply to the question about it."""
        form, gate = turn.form, turn.gate
        pause = pausing.request(form, said, self.may_mail)
        pause.message = gate.text(pause.message)
        if gate.needed and not pause.understood:  # it may be a late reply to a secret's question
            self._echo = MASK
        elif not self.step.message:
            asked = gate.text(pause.address or self.context.words("Finish later"))
            self._echo = f"{self._echo}\n{asked}".strip()
        outcome = self._render(turn, [each for each in events if each != Noted(Note.NOTHING_CHANGED)])
        reply, outcome.link_to = outcome.reply, pause.address
        reply.short_message = f"{pause.message} {reply.short_message}".strip()
        reply.assistant_message = f"{pause.message} {reply.assistant_message}".strip()
        reply.finish_later = pausing.offer(form, pause) if pausing.is_offered(form, self.may_mail) else None
        return outcome
