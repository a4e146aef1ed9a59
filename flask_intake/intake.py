"""The class that a developer writes, and what is read from it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from .context import Context, is_dynamic, resolve
from .errors import SetupError, suggest
from .slots import List, Object, Slot
from .slots.base import humanize
from .slots.composite import object_schema, require_instance
from .wording import as_text
from .wording.lazy import part_label

HOOKS = ("submit", "validate", "after_submit", "handoff", "staff_replied")


@dataclass
class Options:
    """What the inner `class Meta` of an intake can set.

    Options:
        id: The name in its address. It is made from the class name: `BookingLeadIntake` gives `booking_lead`.
        title: The heading that visitors and staff see. It is made from the id.
        description: What the intake is for. It is the class's docstring unless you set it.
        version: Lets you serve several versions under one id. New threads get the highest, and a thread stays
            with the version that it began on.
        language: The language that its own words are written in, such as `"es"`. Otherwise that is guessed.
        confirm_before_submit: If false, no summary is shown, and the answer that completes the form submits
            it.
        greeting: What is said before the first question.
        success_message: What is said after the submit. `{name}` stands for a slot, or for a key of what
            `submit` returned.
        faq: Answers by their questions. A visitor's question is matched by shared words, with no model.
        facts: Text from which a model may answer a visitor's questions.
        routable: Whether the shared chat, which serves all intakes, may choose this one.
        keywords: Further words by which the shared chat recognises it.
        allow: A function of `context` that says whether the caller may use the intake. It is asked on every
            route. Without one, everyone may.
        notify: The addresses of staff who get an email about each submission, or a function of `(values,
            context)` that returns them.
        receipt_to: The name of the `Email` slot to which the visitor's copy is sent.
        receipt_links: A function of `(context)` or `(values, context)` that returns the links for that copy,
            as a dict of label to address. It runs when the email is sent, so a fault in it costs no
            submission.
        finish_later: Whether a visitor can have a link to their unfinished thread emailed to them.
    """

    id: str
    title: str
    description: str = ""
    version: str = ""
    language: str | None = None
    confirm_before_submit: bool = True
    greeting: str | None = None
    success_message: str | None = None
    faq: Mapping[str, str] = field(default_factory=dict)
    facts: str | Sequence[str] = ()
    routable: bool = True
    keywords: Sequence[str] = ()
    allow: Callable[[Context], bool] | None = None
    notify: str | Sequence[str] | Callable[..., Any] = ()
    receipt_to: str | None = None
    receipt_links: Callable[..., Mapping[str, str]] | None = None
    finish_later: bool = True


@dataclass
class Spec(Options):
    """An intake's options and slots. It is kept off the class, so that a slot can have any name."""

    slots: dict[str, Slot] = field(default_factory=dict)
    fields: dict[str, Slot] = field(default_factory=dict)  # with each Object as its parts: `address.city`
    objects: dict[str, Object] = field(default_factory=dict)
    repeated: dict[str, List] = field(default_factory=dict)  # the fields that are repeated groups
    appointments: list[str] = field(default_factory=list)  # the names of its Appointments
    booked_as: str = ""  # the title of the intake that makes the bookings which this one changes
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

    @property
    def cancels(self) -> bool:
        """Whether it is declared to cancel an appointment."""
        return any(getattr(self.fields[name], "cancels", False) for name in self.appointments)

    def objects_around(self, name: str) -> tuple[Object, ...]:
        """The Objects that a field is inside, the outermost first."""
        return self.around.get(name, ())

    def parts_of(self, name: str) -> list[str]:
        """The fields inside an Object."""
        whole = self.objects.get(name)
        return [part for part, around in self.around.items() if whole in around]


class Intake:
    """A form. Subclass it, declare slots in the order in which to ask for them, and write `submit`.

    A subclass inherits slots and options, and drops a slot by setting its name to None. Besides `submit` and
    `validate`, it may define any of the methods below.

    Methods:
        validate_<slot>(self, value, context): Checks one answer when it is given, and again just before
            `submit`. Raise `Invalid` to refuse it, or `Stop` to end the form. What it returns is ignored.
        load(self, context): Returns the starting answers for `context.record` as a dict, or None if the
            record is gone. It runs on each step of a thread that is about a record.
        after_submit(self, values, context): Runs in the background after the commit, and is tried again until
            it returns. Put email and HTTP calls here.
        handoff(self, values, context): Lets visitors ask for a person. It runs once when they do, with the
            answers so far, and the form then stops. If staff hand the thread back, the visitor may ask again.
        staff_replied(self, text, context): Gets each reply that staff write after a handoff, so that you can
            send it on to another channel.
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
        if hook(cls, "load") and (parent := getattr(cls.__base__, "__spec__", None)) and parent.appointments:
            spec.booked_as = parent.booked_as or parent.title

    def submit(self, values: dict[str, Any], context: Context) -> Any:
        """Save the answers. What it writes through `db.session` is committed for you, exactly once.

        What it returns goes to the browser as `execution_result`. A SQLAlchemy row is reported by its primary
        key alone, as `{"id": 7}`, and anything that JSON can't hold is left out and logged. It may raise
        `Invalid` or `Stop`.

        Args:
            values: The answers and defaults, by slot name. A slot with neither is absent from the dict,
                though `values["name"]` gives None for it.
            context: The `Context` of this turn.
        """
        raise NotImplementedError

    def validate(self, values: dict[str, Any], context: Context) -> None:
        """Check the answers against each other, before each summary and again before `submit`.

        To refuse them, raise `Invalid`, with the `slot` to ask for again.

        Args:
            values: The answers and defaults. Every required slot has a value.
            context: The `Context` of this turn.
        """

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        """Return the JSON Schema of the intake's answers."""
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


def _options(cls: type[Intake]) -> dict[str, Any]:
    stem = cls.__name__.removesuffix("Intake") or cls.__name__
    id = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", stem).lower()
    options: dict[str, Any] = {"id": id, "description": inspect.cleandoc(cls.__doc__ or "")}
    for base in reversed(cls.__mro__):
        meta = vars(base).get("Meta")
        if not meta:
            continue
        for name in dir(meta):
            if name.startswith("_") or (base is not cls and name in ("id", "title", "description")):
                continue
            if name not in Options.__annotations__:
                hint = suggest(name, Options.__annotations__)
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
        for name, annotation in vars(base).get("__annotations__", {}).items():
            if isinstance(annotation, Slot):
                raise SetupError(f"{base.__name__}.{name} has a colon before its slot. Write `{name} = ...`.")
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
        if not slot.sensitive:
            spec.secrets += secret
        spec.secret_parts |= {part.name for part in secret}
    if slot.kind == "appointment":
        spec.appointments.append(name)
    spec.has_sections |= bool(slot.section)


def _add_fields(spec: Spec, slot: Slot, around: tuple[Object, ...] = ()) -> None:
    if not isinstance(slot, Object):
        _add_field(spec, slot, around)
        return
    spec.objects[slot.name] = slot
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
