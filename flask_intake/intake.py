"""The class that a developer writes, and what is read from it."""

from __future__ import annotations

import difflib
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from .context import Context, is_dynamic, resolve
from .errors import Invalid, SetupError
from .slots import List, Object, Slot
from .slots.base import humanize, start_up_context
from .slots.composite import object_schema, require_instance
from .wording import as_text, parse_locale
from .wording.lazy import part_label

HOOKS = ("submit", "validate", "after_submit", "handoff", "staff_replied")


@dataclass
class Options:
    """What an inner `class Meta` can set."""

    id: str
    title: str
    description: str = ""
    version: str = ""
    language: str | None = None  # that its own words are in, such as "es"; otherwise it is guessed from them
    confirm_before_submit: bool = True
    greeting: str | None = None
    success_message: str | None = None  # `{name}` stands for a slot, or a key of the result
    faq: Mapping[str, str] = field(default_factory=dict)  # question -> answer; needs no model
    facts: str | Sequence[str] = ()  # what a model may answer from
    routable: bool = True  # whether the one chat for everything may choose it
    keywords: Sequence[str] = ()  # other words by which that chat knows it
    allow: Callable[[Context], bool] | None = None  # who may use it, on every route
    notify: str | Sequence[str] | Callable[..., Any] = ()  # the addresses of staff who are told by email
    receipt_to: str | None = None  # the Email slot to which the visitor's copy goes
    receipt_links: Callable[..., Mapping[str, str]] | None = None  # gives that copy's links, by their labels
    finish_later: bool = True  # whether a visitor can have a link to their thread emailed


@dataclass
class Spec(Options):
    """An intake's options and slots. It is kept off the class, so that a slot can have any name."""

    slots: dict[str, Slot] = field(default_factory=dict)
    fields: dict[str, Slot] = field(default_factory=dict)  # with each Object as its parts: `address.city`
    groups: dict[str, Object] = field(default_factory=dict)  # the Objects themselves
    repeated: dict[str, List] = field(default_factory=dict)  # the fields that are repeated groups
    appointments: list[str] = field(default_factory=list)  # the names of its Appointments
    has_sections: bool = False
    # What a turn asks about each field many times over is worked out once.
    around: dict[str, tuple[Object, ...]] = field(default_factory=dict)  # only fields that are in an Object
    conditions: dict[str, list[Callable[..., Any]]] = field(default_factory=dict)  # its Objects' and its own
    computed: set[str] = field(default_factory=set)  # those with a condition, or a function for any option
    secrets: list[Slot] = field(default_factory=list)  # the sensitive fields, and sensitive parts of items
    secret_parts: set[str] = field(default_factory=set)  # the names of those parts

    @property
    def sends_mail(self) -> bool:
        return bool(self.notify or self.receipt_to)

    def groups_of(self, name: str) -> tuple[Object, ...]:
        """The Objects that a field is inside, the outermost first."""
        return self.around.get(name, ())

    def parts_of(self, name: str) -> list[str]:
        """The fields inside an Object."""
        group = self.groups.get(name)
        return [part for part, groups in self.around.items() if group in groups]


class Intake:
    """Subclass this with slots and a `submit(self, values, context)` method.

    Optional methods: `validate_<slot>(self, value, context)`, `validate(self, values, context)`,
    `after_submit(self, values, context)`, `handoff(self, values, context)` and
    `staff_replied(self, text, context)`.
    `load(self, context)` returns the starting answers for `context.record`, or None if it is gone.
    """

    __spec__: ClassVar[Spec]
    __given__: ClassVar[Mapping[str, Slot]] = {}

    def __init_subclass__(cls, slots: Mapping[str, Slot] | None = None) -> None:
        """`slots` serves intakes built from other descriptions, whose names may not suit an attribute."""
        cls.__spec__ = spec = Spec(**_options(cls))
        cls.__given__ = slots or cls.__given__
        for name, slot in _declared_slots(cls).items():
            spec.slots[name] = slot.named(name)
            _add_fields(spec, spec.slots[name])

    def submit(self, values: dict[str, Any], context: Context) -> Any:
        raise NotImplementedError

    def validate(self, values: dict[str, Any], context: Context) -> None:
        """Check across slots, once every required one has a value. Raise Invalid to refuse."""

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        spec = spec_of(cls)
        about = {"title": spec.title, "description": spec.description}
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **about,
            **object_schema(spec.slots),
        }


def spec_of(intake: Intake | type[Intake]) -> Spec:
    return intake.__spec__


def hook(intake: Intake | type[Intake], name: str) -> Callable[..., Any] | None:
    method = getattr(intake, name, None)
    return method if callable(method) else None


def validator_name(slot: str) -> str:
    return "validate_" + slot.replace(".", "_")


def _suggest(name: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."


def _options(cls: type[Intake]) -> dict[str, Any]:
    stem = cls.__name__.removesuffix("Intake") or cls.__name__
    id = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", stem).lower()
    options: dict[str, Any] = {"id": id, "description": inspect.cleandoc(cls.__doc__ or "")}
    for base in reversed(cls.__mro__):
        meta = vars(base).get("Meta")
        for name in dir(meta) if meta else ():
            if name.startswith("_") or (base is not cls and name in ("id", "title", "description")):
                continue
            if name not in Options.__annotations__:
                hint = _suggest(name, Options.__annotations__)
                raise SetupError(f"{base.__name__}.Meta has no option {name!r}. {hint}")
            options[name] = _with_lazy_strings(getattr(meta, name))
    if not re.fullmatch(r"[\w.-]{1,100}", str(options["id"])):
        raise SetupError(f"{cls.__name__}.Meta.id goes in a URL: use letters, digits, '_', '-' and '.' only.")
    return {"title": humanize(options["id"])} | options | {"version": str(options.get("version", ""))}


def _with_lazy_strings(option: Any) -> Any:
    if type(option) is dict:
        return {as_text(key): as_text(value) for key, value in option.items()}
    return type(option)(map(as_text, option)) if type(option) in (list, tuple) else as_text(option)


def _declared_slots(cls: type[Intake]) -> dict[str, Slot]:
    slots = dict(cls.__given__)
    for base in reversed(cls.__mro__):
        for name, value in vars(base).items():
            where = f"{base.__name__}.{name}"
            if isinstance(value, tuple) and any(isinstance(item, Slot) for item in value):
                raise SetupError(f"{where} is a tuple. Remove the comma at the end of the line.")
            if isinstance(value, Slot) or (isinstance(value, type) and issubclass(value, Slot)):
                require_instance(value, where)
                if name in (*HOOKS, "json_schema", "Meta"):
                    raise SetupError(f"{where} is the name of a method. Rename the slot, and set its label.")
                slots[name] = value  # type: ignore[assignment]
            elif value is None:  # how a subclass drops an inherited slot
                slots.pop(name, None)
    return slots


def _add_field(spec: Spec, slot: Slot, around: tuple[Object, ...]) -> None:
    name = slot.name
    spec.fields[name] = slot
    if around:
        spec.around[name] = around
    spec.conditions[name] = [owner.when for owner in (*around, slot) if owner.when]
    if slot.dynamic or is_dynamic(slot.default) or spec.conditions[name]:
        spec.computed.add(name)
    if slot.sensitive:
        spec.secrets.append(slot)
    if isinstance(slot, List) and slot.parts:
        spec.repeated[name] = slot
        secret = [part for part in slot.parts.values() if part.sensitive]
        spec.secrets += [] if slot.sensitive else secret
        spec.secret_parts |= {part.name for part in secret}
    if slot.kind == "appointment":
        spec.appointments.append(name)
    spec.has_sections |= bool(slot.section)


def _add_fields(spec: Spec, slot: Slot, around: tuple[Object, ...] = ()) -> None:
    if not isinstance(slot, Object):
        _add_field(spec, slot, around)
        return
    spec.groups[slot.name] = slot
    for name, declared in slot.parts.items():
        part = declared.named(name, slot.path)
        if part.label == humanize(name) and slot.prefixes_labels:
            part.label = part_label(slot.label, part.label)
        part.sensitive |= slot.sensitive
        part.section = part.section or slot.section
        if isinstance(slot.default, Mapping):
            part.default = slot.default.get(name, part.default)
        elif is_dynamic(slot.default):
            part.default = lambda context, name=name: (resolve(slot.default, context) or {}).get(name)
        _add_fields(spec, part, (*around, slot))


def check_intake(cls: Any) -> type[Intake]:
    """Refuse a class that isn't fit to run. Not done at definition, since a base class may be partial."""
    if not (isinstance(cls, type) and issubclass(cls, Intake) and cls is not Intake):
        raise SetupError(f"Expected a subclass of Intake (the class, not an instance), got {cls!r}.")
    if problem := next(_problems(cls), None):
        raise SetupError(f"{cls.__name__}: {problem}")
    return cls


def _problems(cls: type[Intake]) -> Iterator[str]:
    spec = spec_of(cls)
    if not spec.slots:
        yield "it has no slots. Add one, such as `name = slots.Name()`."
    if cls.submit is Intake.submit:
        yield "add a method `def submit(self, values, context)`."
    for name in Options.__annotations__:
        misplaced = vars(cls).get(name)
        if not (
            misplaced is None
            or isinstance(misplaced, Slot)
            or (callable(misplaced) and name not in ("allow", "receipt_links"))
        ):
            yield f"{name} has no effect there. Move it into an inner `class Meta`."
    parts = [part.name for group in spec.repeated.values() for part in group.parts.values()]
    validators = [validator_name(name) for name in (*spec.fields, *spec.groups, *parts)]
    for name in dir(cls):
        if not (name in HOOKS or name.startswith("validate_")) or not (method := hook(cls, name)):
            continue
        if name not in (*HOOKS, *validators):
            yield f"{name} matches no slot. {_suggest(name, validators)}"
        if inspect.iscoroutinefunction(method):
            yield f"{name} is async, so it would never run. Remove `async`."
        if inspect.isfunction(inspect.getattr_static(cls, name)):
            try:
                inspect.signature(method).bind("self", "values", "context")
            except TypeError:
                given = "text" if name == "staff_replied" else "values" if name in HOOKS else "value"
                yield f"write `def {name}(self, {given}, context)`."
    if spec.receipt_links is not None and not (callable(spec.receipt_links) and spec.receipt_to):
        yield "Meta.receipt_links must be a function that returns a dict, and needs Meta.receipt_to."
    for name, slot in spec.fields.items():
        if slot.default is not None and not (is_dynamic(slot.default) or slot.dynamic):
            try:
                slot.clean(slot.default, context := start_up_context())
            except Invalid as error:
                yield f"change the default of {name}. {context.words.reason(error)}"
    if spec.allow is not None and not callable(spec.allow):
        yield 'Meta.allow must be a function, such as `lambda context: context.caller == "key"`.'
    emails = [name for name, slot in spec.fields.items() if slot.kind == "email"]
    if spec.receipt_to is not None and spec.receipt_to not in emails:
        hint = _suggest(str(spec.receipt_to), emails) if emails else "Add one."
        yield f"Meta.receipt_to must be the name of an Email slot. {hint}"
    if spec.language is not None and not (isinstance(spec.language, str) and parse_locale(spec.language)):
        yield 'Meta.language must be a language tag, such as "es".'
    if not isinstance(spec.faq, Mapping):
        yield "Meta.faq must be a dict of question to answer."
