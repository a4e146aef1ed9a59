"""Playing one step: whether it chooses an intake, only looks, or is a turn, and the reply to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..context import Context
from ..dialogue import Form, Gate, Phase, State, Status, Step, StepResult, Turn, endings, handoffs, pausing
from ..dialogue.answers import flatten
from ..dialogue.events import Event, Failed, Missed, Note, Noted, Refused, Trouble, trouble_in
from ..dialogue.loading import load
from ..dialogue.replies import phrases
from ..dialogue.replies.rendering import render
from ..dialogue.replies.result import bare_result, closed_result
from ..intake import Intake, Spec
from ..reading import Act
from ..registry import Registry
from ..text import MASK
from .editing import open_at_card, reinterpret
from .routing import Router
from .understanding import Heard, Listener, plain_words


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


class Player:
    """The part of `Exchange` that plays a step on `state`, a working copy. It catches no fault."""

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

    @property
    def intake(self) -> type[Intake] | None:
        return self.registry.get(self.state.intake, self.state.version)

    @property
    def spec(self) -> Spec | None:
        return self.registry.spec(self.state.intake, self.state.version)

    def _advance(self) -> Outcome:
        state, step, context, greeting = self.state, self.step, self.context, None
        if not state.phase.open:
            return self._already_closed()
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
        if state.routed:
            router = Router(self.registry, state, context)
            if router.reconsider(turn.form, step.message, heard.reading):
                return self._after_routing(router)
        return replace(self._play(turn, step, heard), greeting=greeting)

    def _already_closed(self) -> Outcome:
        state, step, gate = self.state, self.step, self._gate()
        # The gate may have forgotten the secrets by now, so a message is hidden unless staff must read it.
        hidden = gate.needed and step.message and state.phase != Phase.HANDED_OFF
        self._echo = MASK if hidden else gate.echo(step.message, self.context)
        again = bool(step.message or step.values) and not self._heard
        return Outcome(state, closed_result(self.spec, state, self.context, again=again))

    def _load(self) -> bool:
        assert self.intake
        return load(self.intake(), self.state, self.context)

    def _ended_by_load(self) -> Outcome:
        """The reply has none of the record's answers, as the app may have closed it to this visitor."""
        state, context, message = self.state, self.context, self.step.message
        self.rollback()
        self._echo = (MASK if self._gate().needed else message) if message else None
        said = endings.reason(state, context.words)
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

    def _gate(self) -> Gate:
        """In the shared chat, a secret may be for an intake that is not chosen yet, or has been left."""
        state = self.state
        anywhere = state.routed and (state.masked or state.phase in (Phase.CHOOSING, Phase.OPENING))
        return Gate(self.spec, state, self.registry.specs if anywhere else ())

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
