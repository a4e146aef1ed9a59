"""The shared chat: working out which intake a visitor wants."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..context import Context
from ..dialogue import Form, Gate, Phase, State, Step, StepResult
from ..dialogue.phases import Move
from ..dialogue.replies.controls import quick_replies
from ..dialogue.replies.result import bare_result
from ..intake import Spec, spec_of
from ..reading import Act, Awaiting, Reading, Situation, keywords, language_for, read
from ..registry import Registry, allows
from ..text import MAX_MESSAGE, fold
from .matching import best_intake, purpose
from .understanding import Listener

MAX_CARRIED = 5  # messages that are kept to carry into the chosen intake


@dataclass
class Router:
    """Moves a thread's state into an intake, or out of one."""

    registry: Registry
    state: State
    context: Context
    said: str = ""  # for the chosen intake to read
    carried: dict[str, Any] = field(default_factory=dict)  # answers that it can use, from the one before
    remark: str = ""  # why nothing was chosen

    def __post_init__(self) -> None:
        allowed = (each for each in self.registry if spec_of(each).routable and allows(each, self.context))
        self.specs = {spec.id: spec for spec in map(spec_of, allowed)}
        self.gate = Gate(None, self.state, self.specs.values())

    def choose(self, step: Step, listener: Listener, may_call: Callable[[], bool]) -> None:
        state, context, message, words = self.state, self.context, step.message, self.context.words
        said = [*state.opening, *step.earlier]
        if spec := self._by_title(message):
            return self._enter(spec, said)
        acts = read(message, Situation({}, context, awaiting=Awaiting.OPENING)).acts
        language = language_for(message, context)
        cancel, topics = keywords(f"cancel {words('Cancel')}", language), keywords(message, language)
        if Act.CANCEL in acts and topics <= cancel:
            state.clear_answers()
            return state.move(Move.CANCEL)
        guesses = (best_intake(text, self.specs.values(), context) for text in (message, *step.earlier))
        id = next(filter(None, guesses), None) or listener.choose(
            self.gate.for_model(message, context), self.specs, context, may_call
        )
        spec = self.specs.get(id or "")
        if topics & cancel and not (spec and cancel & keywords(purpose(spec, context), language)):
            # Someone who wants to cancel a booking is not helped by the form that makes one.
            spec, self.remark = None, words("I can't cancel anything from here.")
        elif Act.HANDOFF in acts:
            self.remark = words("Sorry, I can't bring in a person here.")
        else:
            said.append(message)
        if spec:
            return self._enter(spec, said)
        state.opening = [self.gate.echo(text, context) for text in said[-MAX_CARRIED:]]
        state.misses += 1
        return None

    def reconsider(self, form: Form, message: str, reading: Reading) -> bool:
        """Switch to another intake, offer to, or go back to the choice. False if the form simply goes on."""
        state, offered = self.state, self.specs.get(self.state.offered or "")
        if state.failure:  # what was confirmed belongs to this intake
            return False
        if offered and state.phase == Phase.SWITCHING and Act.AGREE in reading.acts:
            self._switch(form, offered, state.opening)
        elif Act.RESTART in reading.acts and not form.answers:
            self._leave()
        elif not (other := self._another(form, message, reading)):
            return False
        elif form.answers:
            state.clear("asked", "checking")
            state.offered, state.opening = other.id, [self.gate.echo(message, self.context)]
            state.move(Move.ASK_TO_SWITCH)
        else:
            self._switch(form, other, [] if self._by_title(message) else [message])
        return True

    def _another(self, form: Form, message: str, reading: Reading) -> Spec | None:
        context, taken = self.context, [form.spec.fields[name] for name in reading.values | reading.checks]
        aside = reading.acts.keys() - {Act.CHAT, Act.REFUSE, Act.CHANGE, Act.HELP} or (
            reading.question and form.answers
        )
        # Any words would do for free text, so those may yet be a request. Said twice, they are the answer.
        answers = taken and (self.state.misses or not all(slot.free_form for slot in taken))
        if aside or answers or not message:
            return None
        id = best_intake(message, self.specs.values(), context)
        other = self._by_title(message) or self.specs.get(id or "")
        if not other or other.id == form.spec.id:
            return None
        language = language_for(message, context)
        only_that = keywords(message, language) <= keywords(purpose(other, context), language)
        return other if only_that or not taken else None

    def _switch(self, form: Form, spec: Spec, said: list[str]) -> None:
        """An answer fits a slot of the same type, with the same name or label."""
        for own in form.active:
            if own.name not in form.answers or self.gate.may_hold_secret(own.name):
                continue
            for slot in spec.fields.values():
                if type(slot) is type(own) and (slot.name == own.name or slot.label == own.label):
                    self.carried[slot.name] = self.state.values[own.name]
        self._leave()
        self._enter(spec, said)

    def _leave(self) -> None:
        self.state.clear_answers()
        self.state.intake, self.state.revision = None, self.state.revision + 1
        self.state.move(Move.UNCHOOSE)

    def _enter(self, spec: Spec, said: list[str]) -> None:
        self.said = "\n".join(said)[-MAX_MESSAGE:]
        self.state.intake, self.state.version = spec.id, spec.version
        self.state.clear("opening", "misses")
        self.state.move(Move.CHOOSE)

    def _by_title(self, message: str) -> Spec | None:
        """The intake whose chip was pressed."""
        for spec in self.specs.values():
            if fold(message) in map(fold, (spec.id, spec.title, self.context.words(spec.title))):
                return spec
        return None

    def ask_which(self) -> StepResult:
        state, words = self.state, self.context.words
        titles = [words(spec.title) for spec in self.specs.values()]
        if not titles:
            question = words("Sorry, there's nothing I can help with here.")
        elif not state.misses:
            question = words("Hello! What can I help you with?")
        elif state.misses % 2:
            question = words("Which of these do you need?")
        else:
            question = words("Sorry, I can only help with these. Which is closest?")
        result = bare_result(None, state, self.context, [self.remark, question])
        result.assistant_message += "".join(f"\n- {title}" for title in titles)
        result.prompt = quick_replies(question, titles) if titles else None
        return result
