"""Slips in the declaration of an intake, each reported at start-up with its fix."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from .context import is_dynamic
from .errors import Invalid, SetupError, suggest
from .intake import HOOKS, Intake, Options, Spec, hook, spec_of, validator_name
from .slots import Slot
from .slots.base import start_up_context
from .wording import parse_locale


def check_intake(cls: Any) -> type[Intake]:
    """Refuse a class that isn't fit to run. Not done at definition, since a base class may be partial."""
    if not (isinstance(cls, type) and issubclass(cls, Intake) and cls is not Intake):
        raise SetupError(f"Expected a subclass of Intake (the class, not an instance), got {cls!r}.")
    spec = spec_of(cls)
    problems = chain(_in_the_body(cls), _in_methods(cls), _in_defaults(spec), _in_options(spec))
    if problem := next(problems, None):
        raise SetupError(f"{cls.__name__}: {problem}")
    return cls


def _in_the_body(cls: type[Intake]) -> Iterator[str]:
    if not spec_of(cls).slots:
        yield "it has no slots. Add one, such as `name = slots.Name()`."
    if cls.submit is Intake.submit:
        yield "add a method `def submit(self, values, context)`."
    if isinstance(vars(cls).get("meta"), type):
        yield "`class meta` has no effect. Write `class Meta`."
    for name in Options.__annotations__:
        value = vars(cls).get(name)
        # A slot or a method may share an option's name, unless that option is a function too.
        is_method = callable(value) and name not in ("allow", "receipt_links")
        if not (value is None or isinstance(value, Slot) or is_method):
            yield f"{name} has no effect there. Move it into an inner `class Meta`."


def _in_methods(cls: type[Intake]) -> Iterator[str]:
    spec = spec_of(cls)
    parts = [part.name for group in spec.repeated.values() for part in group.parts.values()]
    validators = [validator_name(name) for name in (*spec.fields, *spec.objects, *parts)]
    arguments = dict.fromkeys(HOOKS, "values") | {"staff_replied": "text"}
    for name in dir(cls):
        if not (name in HOOKS or name.startswith("validate_")) or not (method := hook(cls, name)):
            continue
        if name not in (*HOOKS, *validators):
            yield f"{name} matches no slot. {suggest(name, validators)}"
        if inspect.iscoroutinefunction(method):
            yield f"{name} is async, so it would never run. Remove `async`."
        if inspect.isfunction(inspect.getattr_static(cls, name)):
            try:
                inspect.signature(method).bind("self", "values", "context")
            except TypeError:
                yield f"write `def {name}(self, {arguments.get(name, 'value')}, context)`."


def _in_defaults(spec: Spec) -> Iterator[str]:
    for name, slot in spec.fields.items():
        if slot.default is not None and not (is_dynamic(slot.default) or slot.dynamic):
            context = start_up_context()
            try:
                slot.clean(slot.default, context)
            except Invalid as error:
                yield f"change the default of {name}. {context.words.reason(error)}"


def _in_options(spec: Spec) -> Iterator[str]:
    if spec.receipt_links is not None and not (callable(spec.receipt_links) and spec.receipt_to):
        yield "Meta.receipt_links must be a function that returns a dict, and needs Meta.receipt_to."
    if spec.allow is not None and not callable(spec.allow):
        yield 'Meta.allow must be a function, such as `lambda context: context.caller == "key"`.'
    emails = [name for name, slot in spec.fields.items() if slot.kind == "email"]
    if spec.receipt_to is not None and spec.receipt_to not in emails:
        hint = suggest(str(spec.receipt_to), emails) if emails else "Add one."
        yield f"Meta.receipt_to must be the name of an Email slot. {hint}"
    if spec.language is not None and not (isinstance(spec.language, str) and parse_locale(spec.language)):
        yield 'Meta.language must be a language tag, such as "es".'
    if not isinstance(spec.faq, Mapping):
        yield "Meta.faq must be a dict of question to answer."
