"""Making sense of a message: the reader first, and a model only for what the reader leaves."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

from ..context import Context
from ..dialogue import Form, phrases
from ..dialogue.answers import flatten, nest
from ..dialogue.record import secrets_of
from ..errors import SetupError
from ..intake import Intake
from ..reading import Act, Proposal, Reading, read
from ..text import MASK, scrub
from .matching import best_match
from .privacy import log_fault, names_a_secret

DEFAULT_TIMEOUT = 8.0


class Adapter(Protocol):
    """Proposes values for a message. `slots` holds the answers so far, without sensitive ones."""

    def extract(
        self, *, intake: Intake, message: str, slots: Mapping[str, Any], context: Context
    ) -> Mapping[str, Any] | Reading | None: ...


@dataclass
class Heard:
    reading: Reading
    echo: str = ""  # the message as it may be kept and shown
    answer: str | None = None  # to a question that it asked


class Listener:
    """`model` extracts values unless an `adapter` does, and answers questions along the way."""

    def __init__(
        self,
        adapter: Adapter | None = None,
        model: Any = None,
        *,
        always: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        if adapter is not None and (isinstance(adapter, type) or not hasattr(adapter, "extract")):
            raise SetupError("An adapter is an object with extract(*, intake, message, slots, context).")
        if model is not None:
            from ..llm import as_model
            from ..llm.extraction import ModelAdapter

            model = as_model(model)
            adapter = adapter or ModelAdapter(model, timeout=timeout)
        self.adapter, self.model, self.always, self.timeout = adapter, model, always, timeout

    @property
    def paused(self) -> bool:
        """Whether the model is being left alone after failing. No call is made then, so none is counted."""
        return self.model is not None and bool(self.model.breaker.paused)

    def seconds_left(self, context: Context) -> float:
        """All of a turn's model calls share one deadline."""
        return self.timeout - context.trace.elapsed

    def hear(self, form: Form, message: str, may_call: Callable[[], bool]) -> Heard:
        """`may_call` is asked before each model call, and can refuse it."""
        if not message:
            return Heard(Reading(complete=True))
        situation = form.situation()
        with form.context.trace.span("input", situation.awaiting.value) as span:
            reading = read(message, situation)
            span.output = {"complete": reading.complete, "acts": [act.value for act in reading.acts]}

        for act in reading.acts.keys() & {Act.SKIP, Act.CLEAR}:
            reading.acts[act] = reading.acts[act] or form.context.asked

        touched = {*reading.answered, form.context.asked}
        if not reading.complete:
            touched.update(situation.recent)  # it may be a correction that the reader missed
        private = names_a_secret(message, form.spec.fields.values()) or any(
            slot.sensitive for name, slot in form.slots.items() if name in touched
        )
        secrets = secrets_of(form.spec, form.state)
        heard = Heard(reading, MASK if private else scrub(message, secrets))
        for proposal in reading.values.values():
            proposal.words = "" if private else scrub(proposal.words, secrets)

        def allowed() -> bool:
            return not (private or self.paused) and self.seconds_left(form.context) > 0 and may_call()

        only_a_command = reading.complete and reading.acts and not reading.values
        if self.adapter and (not reading.complete or (self.always and not only_a_command)) and allowed():
            self._consult(self.adapter, form, heard)
        if reading.question:
            heard.answer = self._answer(form, scrub(reading.question, secrets), allowed)
        return heard

    def _public_context(self, form: Form) -> Context:
        context = form.context
        slots = {slot.name: slot for slot in form.slots.values() if not slot.sensitive}
        asked = slots.get(context.asked or "")
        question = phrases.question(form, asked) if asked else None
        values = nest(form.spec, {name: value for name, value in form.values.items() if name in slots})
        return replace(context, slots=slots, values=values, question=question)

    def _consult(self, adapter: Adapter, form: Form, heard: Heard) -> None:
        context, reading = self._public_context(form), heard.reading
        known = nest(
            form.spec, {name: value for name, value in form.dumped().items() if name in context.slots}
        )
        try:
            found = adapter.extract(
                intake=form.intake, message=heard.echo, slots=dict(known), context=context
            )
            if not isinstance(found, Reading):
                pairs = flatten(form.spec, found or {})
                found = Reading({name: Proposal(value, why="adapter") for name, value in pairs})
        except Exception as fault:
            return log_fault(fault, form.spec, form.state)

        return reading.merge(found, context.slots)

    def _answer(self, form: Form, question: str, may_call: Callable[[], bool]) -> str | None:
        context, faq = form.context, form.spec.faq
        asks = {known: f"{known} {context.words(known)}" for known in faq}
        if known := best_match(question, asks, context):
            context.trace.note("answer", "faq", output=known)
            return context.words(faq[known])
        if self.model is None:
            return None
        from ..agents.answering import answer_question

        timeout, public = self.seconds_left(context), self._public_context(form)
        return answer_question(self.model, form.intake, question, public, timeout=timeout, may_call=may_call)
