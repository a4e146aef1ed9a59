"""The one chat for everything: working out which intake a visitor wants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..context import Context
from ..dialogue import Gate, Phase, State, Step, StepResult, Turn
from ..dialogue.controls import quick_replies
from ..dialogue.phases import Move
from ..dialogue.result import bare_result, closed_result
from ..intake import Spec, spec_of
from ..reading import Act, Awaiting, Reading, Situation, keywords, read
from ..registry import Registry, allows
from ..text import MAX_MESSAGE, fold
from .matching import scores
from .understanding import Listener

MAX_CARRIED = 5  # messages that are kept to carry into the chosen intake


class Router:
    """Moves a thread's state into an intake, or out of one."""

    def __init__(
        self,
        registry: Registry,
        listener: Listener,
        state: State,
        context: Context,
        may_call: Callable[[], bool],
    ) -> None:
        self.listener, self.state, self.context, self.may_call = listener, state, context, may_call
        offered = (intake for intake in registry if spec_of(intake).routable and allows(intake, context))
        self.specs = {spec.id: spec for spec in map(spec_of, offered)}

    def choose(self, step: Step, gate: Gate) -> tuple[str, StepResult | None]:
        """Enter an intake and give what has been said for it, or else give the reply."""
        state, context, message = self.state, self.context, step.message
        said = [*state.opening, *step.earlier]
        if spec := self.specs.get(state.offered or "") or self._by_title(message):
            return self._enter(spec, said), None
        if not message:
            return "", self.ask_which()
        acts = read(message, Situation({}, context, awaiting=Awaiting.OPENING)).acts
        cancel, topics = keywords(f"cancel {context.words('Cancel')}", context), keywords(message, context)
        if Act.CANCEL in acts and topics <= cancel:
            state.clear_answers()
            state.move(Move.CANCEL)
            return "", closed_result(None, state, context)
        said += [] if Act.HANDOFF in acts else [message]
        guesses = (self._by_description(text) for text in (message, *step.earlier))
        spec = next(filter(None, guesses), None) or self._by_model(gate.for_model(message, context))
        # Someone who wants to cancel a booking is not helped by the form that makes one.
        undoes = topics & cancel and not (spec and cancel & keywords(self._about(spec), context))
        if spec and not undoes:
            return self._enter(spec, said), None
        state.opening = [
            gate.echo(text, context) for text in said[-MAX_CARRIED:] if not (undoes and text is message)
        ]
        state.misses += 1
        if Act.HANDOFF in acts:
            return "", self.ask_which(context.words("Sorry, I can't bring in a person here."))
        return "", self.ask_which(context.words("I can't cancel anything from here.") if undoes else "")

    def _enter(self, spec: Spec, said: list[str]) -> str:
        self.state.intake, self.state.version = spec.id, spec.version
        self.state.clear("opening", "offered", "misses")
        self.state.move(Move.CHOOSE)
        return "\n".join(said)[-MAX_MESSAGE:]

    def reconsider(self, turn: Turn, message: str, reading: Reading) -> dict[str, Any] | None:
        """Offer another intake, or leave this one and give the answers to carry. None: the form goes on."""
        state, form = self.state, turn.form
        if state.failure:  # what was confirmed belongs to this intake
            return None
        if state.phase == Phase.SWITCHING and Act.AGREE in reading.acts:
            return self._leave(turn, state.offered, state.opening)
        if Act.RESTART in reading.acts and not form.answers:
            return self._leave(turn, None, [])
        if not (other := self._another(turn, message, reading)):
            return None
        if not form.answers:
            return self._leave(turn, other.id, [] if self._by_title(message) else [message])
        state.clear("asked", "checking")
        state.offered, state.opening = other.id, [turn.gate.echo(message, self.context)]
        state.move(Move.ASK_TO_SWITCH)
        return {}

    def _another(self, turn: Turn, message: str, reading: Reading) -> Spec | None:
        state, context = self.state, self.context
        if not message or reading.acts.keys() - {Act.CHAT, Act.REFUSE, Act.CHANGE, Act.HELP}:
            return None
        fields, taken = turn.form.spec.fields, reading.values.keys() | reading.checks.keys()
        # Any words would do for free text, so those may yet be a request. Said twice, they are the answer.
        if (reading.question and turn.form.answers) or (
            taken and (state.misses or not all(fields[n].free_form for n in taken))
        ):
            return None
        other = self._by_title(message) or self._by_description(message)
        if not other or other.id == state.intake:
            return None
        return (
            other
            if not taken or keywords(message, context) <= keywords(self._about(other), context)
            else None
        )

    def _leave(self, turn: Turn, to: str | None, said: list[str]) -> dict[str, Any]:
        """An answer fits if the other intake has a slot of the same type and label."""
        state, spec = self.state, self.specs.get(to or "")
        theirs = {(type(slot), slot.label): slot.name for slot in spec.fields.values()} if spec else {}
        own = (slot for slot in turn.form.active if slot.name in turn.form.answers and not slot.sensitive)
        carried = {
            theirs[key]: state.values[slot.name]
            for slot in own
            if (key := (type(slot), slot.label)) in theirs
        }
        state.clear_answers()
        state.intake, state.offered, state.opening, state.revision = None, to, said, state.revision + 1
        state.move(Move.UNCHOOSE)
        return carried

    def _by_title(self, message: str) -> Spec | None:
        """The intake whose chip was pressed."""
        for spec in self.specs.values():
            if fold(message) in map(fold, (spec.id, spec.title, self.context.words(spec.title))):
                return spec
        return None

    def _about(self, spec: Spec) -> str:
        return " ".join(
            [spec.id, spec.title, self.context.words(spec.title), spec.description, *spec.keywords]
        )

    def _by_description(self, message: str) -> Spec | None:
        """The one that is well ahead of the rest. What an intake is for counts for more than its details."""
        specs, context = self.specs, self.context
        details = {
            id: " ".join(
                [
                    *spec.faq,
                    *(o for slot in spec.fields.values() for o in slot.option_labels(context.words)[:50]),
                ]
            )
            for id, spec in specs.items()
        }
        purposes = scores(message, {id: self._about(spec) for id, spec in specs.items()}, context)
        offers = scores(message, details, context)
        ranked = sorted(((purposes.get(id, 0) + offers.get(id, 0) / 2, id) for id in specs), reverse=True)
        (best, id), (second, _) = [*ranked, (0, ""), (0, "")][:2]
        return specs[id] if len(specs) == 1 or (best >= 1 and best >= 2 * second) else None

    def _by_model(self, message: str | None) -> Spec | None:
        listener, context = self.listener, self.context
        if not message or listener.model is None or listener.paused or not self.may_call():
            return None
        from ..llm.choosing import choose

        purposes = {id: f"{spec.title}. {spec.description}" for id, spec in self.specs.items()}
        chosen = choose(listener.model, message, purposes, context, timeout=listener.seconds_left(context))
        return self.specs.get(chosen or "")

    def ask_which(self, remark: str = "") -> StepResult:
        state, words = self.state, self.context.words
        titles = [words(spec.title) for spec in self.specs.values()]
        if not titles:
            return bare_result(
                None, state, self.context, [words("Sorry, there's nothing I can help with here.")]
            )
        if not state.misses:
            question = words("Hello! What can I help you with?")
        elif state.misses % 2:
            question = words("Which of these do you need?")
        else:
            question = words("Sorry, I can only help with these. Which is closest?")
        result = bare_result(None, state, self.context, [remark, question])
        result.assistant_message += "".join(f"\n- {title}" for title in titles)
        result.prompt = quick_replies(question, titles)
        return result
