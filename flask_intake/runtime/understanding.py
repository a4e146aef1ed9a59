"""Making sense of a message: the reader first, and a model only for what the reader leaves."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from ..context import Context
from ..dialogue import Form, Gate
from ..dialogue.answers import nest
from ..dialogue.replies import phrases
from ..dialogue.slot_rules.addresses import by_part
from ..errors import SetupError
from ..intake import Intake, Spec
from ..reading import Act, Proposal, Reading
from ..slots import Appointment, List
from ..slots.files import file_slots
from ..text import MASK, leaves
from .faq import best_match, is_a_question
from .readers import read_message

DEFAULT_TIMEOUT = 8.0
_ALSO_QUESTIONS = (Act.CANCEL, Act.HELP, Act.OPTIONS)


class Adapter(Protocol):
    """Any object with this method can take the place of a model's extraction."""

    def extract(
        self, *, intake: Intake, message: str, slots: Mapping[str, Any], context: Context
    ) -> Mapping[str, Any] | Reading | None:
        """Propose values for a message that the built-in reader could not fully account for.

        Return a dict of values by slot name, a `Reading`, or None. The values are validated like typed input,
        but they are not checked against the message.

        Args:
            intake: The intake that is being filled in.
            message: What the person said.
            slots: The answers so far, without sensitive ones.
            context: The `Context` of this turn. Its `slots` are those that may be filled.
        """


@dataclass
class Heard:
    reading: Reading = field(default_factory=lambda: Reading(complete=True))
    answer: str | None = None  # to a question that the message asked
    fault: Exception | None = None  # the adapter's


def plain_words(form: Form, reading: Reading, names: Collection[str]) -> list[str]:
    """What was read as these slots' dates, amounts and the like. Free text could hold anything."""
    proposed = (reading.values | reading.checks).items()
    return [each.words for name, each in proposed if name in names and not form.spec.fields[name].free_form]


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

    def hear(self, form: Form, gate: Gate, message: str, may_call: Callable[[], bool]) -> Heard:
        """`may_call` is asked before each model call, and can refuse it."""
        if not message:
            return Heard()
        context, reading = form.context, read_message(form, message)
        heard = Heard(reading)
        gate.screen(message, reading, context)
        if _asks_the_faq(form, message, reading):
            reading.acts, reading.question = {}, message
        only_a_command = reading.complete and reading.acts and not reading.values
        consults = self.adapter and (not reading.complete or (self.always and not only_a_command))
        explained = plain_words(form, reading, form.slots)
        asks = reading.question or Act.WHY in reading.acts
        sent = gate.for_model(message, context, explained) if consults or asks else None

        def allowed() -> bool:
            return bool(sent) and not self.paused and self.seconds_left(context) > 0 and may_call()

        if consults and sent and allowed():
            try:
                self._consult(form, sent, reading)
            except Exception as fault:
                heard.fault = fault
        if reading.question:
            heard.answer = self._answer(form, gate.text(reading.question), allowed)
            if not (heard.answer or reading.answered.isdisjoint(form.spec.appointments)):
                reading.question = None  # the times on offer are its answer
        elif Act.WHY in reading.acts and not _has_help(form, reading.acts[Act.WHY]):
            # The app may have given its reason among its questions and answers instead.
            heard.answer = self._answer(form, gate.text(message), allowed)
            if heard.answer:
                del reading.acts[Act.WHY]
                reading.question = message
        return heard

    def choose(
        self, message: str | None, specs: Mapping[str, Spec], context: Context, may_call: Callable[[], bool]
    ) -> str | None:
        """The id of the intake that the model takes a message to be for."""
        if not message or self.model is None or self.paused or not may_call():
            return None
        from ..llm.choosing import choose

        purposes = {id: f"{spec.title}. {spec.description}" for id, spec in specs.items()}
        return choose(self.model, message, purposes, context, timeout=self.seconds_left(context))

    def _public_context(self, form: Form) -> Context:
        context = form.context
        public = (slot for slot in form.slots.values() if not (slot.sensitive or slot.visitor_only))
        public = (slot for slot in public if not (isinstance(slot, List) and slot.secret_parts))
        slots = {slot.name: slot for slot in public if not any(file_slots([slot]))}
        asked = slots.get(context.asked or "")
        question = phrases.check(form) if form.state.checking else asked and phrases.question(form, asked)
        values = nest(form.spec, {name: value for name, value in form.values.items() if name in slots})
        slots |= {name: slot.as_datetime() for name, slot in slots.items() if isinstance(slot, Appointment)}
        return replace(context, slots=slots, values=values, question=question or None)

    def _consult(self, form: Form, message: str, reading: Reading) -> None:
        assert self.adapter
        context = self._public_context(form)
        known = nest(form.spec, {name: raw for name, raw in form.dumped().items() if name in context.slots})
        found = self.adapter.extract(intake=form.intake, message=message, slots=dict(known), context=context)
        if found is None:
            return
        if not isinstance(found, Reading):
            found = Reading(
                {name: Proposal(value, why="adapter") for name, value in by_part(form, found).items()}
            )
        # Where the model saw a mask, the reader saw the words themselves.
        blind = {
            name
            for name, each in (found.values | found.checks).items()
            if MASK in "".join(leaves(each.value))
        }
        reading.merge(found, [name for name in context.slots if name not in blind])

    def _answer(self, form: Form, question: str, may_call: Callable[[], bool]) -> str | None:
        context, faq = form.context, form.spec.faq
        if known := best_match(question, faq, context):
            context.trace.note("answer", "faq", output=known)
            return context.words(faq[known])
        if self.model is None:
            return None
        from ..agents.answering import answer_question

        timeout, public = self.seconds_left(context), self._public_context(form)
        return answer_question(self.model, form.intake, question, public, timeout=timeout, may_call=may_call)


def _has_help(form: Form, name: str | None) -> bool:
    slot = form.slots.get(name or form.context.asked or "")
    return bool(slot and slot.help)


def _asks_the_faq(form: Form, message: str, reading: Reading) -> bool:
    """Whether what sounds like a command, such as "Can I cancel?", is one of the form's own questions."""
    if not form.spec.faq or reading.has_answers or reading.acts.keys().isdisjoint(_ALSO_QUESTIONS):
        return False
    return is_a_question(message, form.context) and bool(best_match(message, form.spec.faq, form.context))
