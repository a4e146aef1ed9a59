"""The one chat for everything: working out which intake a person wants."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..context import Context
from ..dialogue import Form, State, StepResult
from ..dialogue.controls import quick_replies
from ..dialogue.result import bare_result
from ..intake import Intake, Spec, spec_of
from ..reading import Act, Awaiting, Situation, read
from ..registry import Registry, allows
from ..slots import Choice
from ..text import fold
from .matching import scores
from .understanding import Listener

MAX_CARRIED = 5  # messages that are kept to carry into the chosen intake


def candidates(registry: Registry, context: Context) -> list[type[Intake]]:
    return [intake for intake in registry if spec_of(intake).routable and allows(intake, context)]


def acts_in(message: str, context: Context) -> set[Act]:
    return set(read(message, Situation({}, context, awaiting=Awaiting.OPENING)).acts)


def by_title(message: str, intakes: Sequence[type[Intake]], context: Context) -> type[Intake] | None:
    """The intake whose chip was pressed."""
    for intake in intakes:
        spec = spec_of(intake)
        if fold(message) in map(fold, (spec.id, spec.title, context.words(spec.title))):
            return intake
    return None


def _about(spec: Spec, context: Context) -> str:
    return " ".join(
        [spec.id, spec.title, context.words(spec.title), spec.description, *spec.keywords, *spec.faq]
    )


def _offers(spec: Spec) -> str:
    choices = (slot for slot in spec.fields.values() if isinstance(slot, Choice))
    return " ".join(option.label for slot in choices for option in slot.options[:50])


def by_description(message: str, intakes: Sequence[type[Intake]], context: Context) -> type[Intake] | None:
    """The one that is well ahead of the rest. What an intake is for counts for more than its choices."""
    specs = {spec_of(intake).id: spec_of(intake) for intake in intakes}
    purposes = scores(message, {id: _about(spec, context) for id, spec in specs.items()}, context)
    offers = scores(message, {id: _offers(spec) for id, spec in specs.items()}, context)
    ranked = sorted(
        ((purposes.get(id, 0) + offers.get(id, 0) / 2, i) for i, id in enumerate(specs)), reverse=True
    )
    (best, index), (second, _) = [*ranked, (0, 0), (0, 0)][:2]
    return intakes[index] if len(intakes) == 1 or (best >= 1 and best >= 2 * second) else None


def wants_another(message: str, form: Form, registry: Registry) -> bool:
    """Whether someone with no answers to lose is asking for another intake than this one."""
    if form.answers or not message:
        return False
    context, intakes = form.context, candidates(registry, form.context)
    other = by_title(message, intakes, context)
    if not other and not read(message, form.situation()).values:
        other = by_description(message, intakes, context)
    return other is not None and spec_of(other).id != form.spec.id


def by_model(
    message: str,
    intakes: Sequence[type[Intake]],
    context: Context,
    listener: Listener,
    may_call: Callable[[], bool],
) -> type[Intake] | None:
    if listener.model is None or listener.paused or not may_call():
        return None
    from ..llm.choosing import choose

    purposes = {spec.id: f"{spec.title}. {spec.description}" for spec in map(spec_of, intakes)}
    chosen = choose(listener.model, message, purposes, context, timeout=listener.seconds_left(context))
    return next((intake for intake in intakes if spec_of(intake).id == chosen), None)


def ask_which(
    intakes: Sequence[type[Intake]], state: State, context: Context, remark: str = ""
) -> StepResult:
    words = context.words
    titles = [words(spec_of(intake).title) for intake in intakes]
    if not titles:
        return bare_result(None, state, context, words("Sorry, there's nothing I can help with here."))
    if not state.misses:
        question = words("Hello! What can I help you with?")
    elif state.misses % 2:
        question = words("Which of these do you need?")
    else:
        question = words("Sorry, I can only help with these. Which is closest?")
    result = bare_result(None, state, context, remark, question)
    result.assistant_message += "".join(f"\n- {title}" for title in titles)
    result.prompt = quick_replies(question, titles)
    return result
