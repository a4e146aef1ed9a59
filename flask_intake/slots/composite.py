"""Slots made of other slots."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Self

from ..context import Context, resolve
from ..errors import Invalid, SetupError
from ..wording import Words
from . import items
from .appointment import Appointment
from .base import Slot
from .choices import check_count
from .paths import Path
from .strings import String


def _is_meant_as_slot(value: Any) -> bool:
    """A class that wasn't called counts, so that `require_instance` can say so."""
    return issubclass(value if isinstance(value, type) else type(value), Slot)


def require_instance(slot: Any, where: str) -> None:
    if isinstance(slot, type) and issubclass(slot, Slot):
        raise SetupError(f"{where} is the class slots.{slot.__name__}. Call it: slots.{slot.__name__}().")
    if not isinstance(slot, Slot):
        raise SetupError(f"{where} must be a slot, such as slots.String(), not {slot!r}.")


def object_schema(slots: Mapping[str, Slot]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {name: slot.schema() for name, slot in slots.items()},
        "required": [name for name, s in slots.items() if s.required and s.default is None and not s.when],
        "additionalProperties": False,
    }


class List(Slot):
    """Several values of one type, as a list: `List(slots.Email())`.

    A list of an `Object` is a repeated group. Each item is asked for part by part, and then whether there are
    others. The Object's `label`, if it has one, is what a single item is called.

    Args:
        item: The slot that describes each value.
        min: The fewest items. With 0, "none" is an answer, and gives an empty list.
        max: The most items.
        **options: The options of `Slot`.
    """

    kind = "list"

    def __init__(self, item: Slot | None = None, *, min: int = 1, max: int = 100, **options: Any) -> None:
        super().__init__(**options)
        self.item = String() if item is None else item
        require_instance(self.item, "The item of a List")
        self.min, self.max = min, max
        self.takes_empty, self.free_form = min == 0, self.item.free_form
        self.localized = self.item.kind in ("string", "name")  # so that "English and Dutch" is two
        parts = self.item.parts.values() if isinstance(self.item, Object) else ()
        if any(slot.visitor_only for slot in (self.item, *parts)):
            raise SetupError("A Consent is given once, so it can't be in a List. Declare it beside the List.")
        if any(isinstance(slot, Appointment) for slot in (self.item, *parts)):
            raise SetupError("An Appointment can't be in a List. Declare one slot for each.")
        if self.item.kind == "file":
            raise SetupError("A File is a list already. Write slots.File(max=10) in place of the List.")
        is_group = isinstance(self.item, Object) and self.item.repeats_by_parts
        # A group masks its secret parts one by one. Any other list is secret as a whole.
        has_secret_part = not is_group and any(part.sensitive for part in parts)
        self.sensitive = self.sensitive or self.item.sensitive or has_secret_part
        self.parts: dict[str, Slot] = self._named_parts() if is_group else {}  # of a repeated group's items

    def _named_parts(self) -> dict[str, Slot]:
        """Named as in `medications.dose`, which is what their validators go by."""
        assert isinstance(self.item, Object)
        parts = {key: part.named(key, self.path) for key, part in self.item.parts.items()}
        for part in parts.values():
            part.sensitive = self.sensitive or _holds_a_secret(part)
        return parts

    def named(self, name: str, inside: Path | None = None) -> Self:
        slot = super().named(name, inside)
        slot.parts = slot._named_parts() if self.parts else {}
        return slot

    @property
    def secret_parts(self) -> list[str]:
        return [key for key, part in self.parts.items() if part.sensitive]

    @property
    def is_conditional(self) -> bool:
        return any(part.when for part in self.parts.values())

    @property
    def dynamic(self) -> bool:
        return self.item.dynamic

    def resolved(self, context: Context) -> Self:
        slot = copy.copy(self)
        slot.item = self.item.resolved(context)
        slot.parts = slot._named_parts() if self.parts else {}
        return slot

    def parse(self, raw: Any, context: Context) -> list[Any]:
        if isinstance(raw, str) and not self.parts:
            raw = self._split(raw)
        if not isinstance(raw, list | tuple):
            raise Invalid("That needs to be a list.")
        check_count(len(raw), self.min, self.max)
        return [self.item.clean(item, context) for item in raw]

    def _split(self, text: str) -> list[str]:
        """At commas too, unless they may belong to an item, and never inside "12,000"."""
        has_semicolons = isinstance(self.item, String) and re.search("[;\n]", text)
        keeps_commas = has_semicolons or isinstance(self.item, Object)
        pieces = re.split("[;\n]" if keeps_commas else r"[;\n]|(?<!\d),|,(?!\d{3}\b)", text)
        return [piece.strip() for piece in pieces if piece.strip()]

    def objection(self, message: str, context: Context) -> Invalid | None:
        return None if self.parts else super().objection(message, context)

    def advice(self, context: Context) -> str:
        if self.example or not self.parts:
            return super().advice(context)
        words = context.words
        labels = words.join([words.inline(words.bare(part.label)) for part in self.parts.values()])
        return words(
            'Give one at a time, with its {parts}. You can also say "remove the last".', parts=labels
        )

    def dump(self, value: list[Any]) -> list[Any]:
        return [self.item.dump(item) for item in value]

    def walk(self, raw: Any, path: Path) -> Iterator[tuple[Path, Slot, Any]]:
        for position, item in enumerate(raw if isinstance(raw, list) else [raw]):
            yield from self.item.walk(item, path / position)

    def texts(self) -> list[str | None]:
        return [*super().texts(), *self.item.texts()]

    def could_be(self, text: str, context: Context) -> bool:
        return self.item.could_be(text, context)

    def lookalikes(self, text: str, context: Context) -> list[str]:
        return self.item.lookalikes(text, context)

    def entry(self, value: list[Any], context: Context) -> Any:
        if self.parts:
            return [
                {key: None if key in self.secret_parts else raw for key, raw in item.items()}
                for item in self.dump(value)
            ]
        one = partial(self.item.entry, context=context) if isinstance(self.item, Object) else self.item.dump
        texts = [str(one(item)) for item in value]
        if any(" " in text or "," in text for text in texts):
            return "; ".join(texts) + ";"
        return ", ".join(texts)

    def format(self, value: list[Any], words: Words) -> str:
        if self.parts:
            lines = (items.line(self.parts, item, words) for item in value)
            return "\n".join(lines) or words("None")
        texts = [self.item.format(item, words) for item in value]
        return ("; " if any("," in text for text in texts) else ", ").join(texts) or words("None")

    def constraints(self) -> dict[str, Any]:
        return {"type": "array", "items": self.item.schema(), "minItems": self.min, "maxItems": self.max}


class Object(Slot):
    """Several named slots whose answers make one dict: `Object(make=slots.String(), year=slots.Integer())`.

    Its parts are asked for one by one, under names such as `car.make`. An optional Object applies once any of
    its parts is given.

    Args:
        parts: The slots by their names, if you don't give them as keywords.
        **options: Further parts, and the options of `Slot`.
    """

    kind = "object"
    repeats_by_parts = True  # in a List, unless it can read a whole item from one line by itself
    prefixes_labels = True  # a part with no label of its own is the "Billing city", not the "City"

    def __init__(self, parts: Mapping[str, Slot] | None = None, /, **options: Any) -> None:
        keywords = {
            name: options.pop(name) for name, slot in list(options.items()) if _is_meant_as_slot(slot)
        }
        super().__init__(**options)
        parts = {**(parts or {}), **keywords}
        if not parts:
            raise SetupError('Give slots.Object its parts, such as {"city": slots.String()}.')
        for name, slot in parts.items():
            require_instance(slot, f"Part {name!r} of an Object")
        self.parts = {name: slot.named(name) for name, slot in parts.items()}

    @property
    def dynamic(self) -> bool:
        return any(part.dynamic for part in self.parts.values())

    def resolved(self, context: Context) -> Self:
        slot = copy.copy(self)
        slot.parts = {name: part.resolved(context) for name, part in self.parts.items()}
        return slot

    def parse(self, raw: Any, context: Context) -> dict[str, Any]:
        if isinstance(raw, str) and raw.count(",") == len(self.parts) - 1:
            raw = dict(zip(self.parts, map(str.strip, raw.split(",")), strict=True))
        if not isinstance(raw, Mapping) or raw.keys() - self.parts.keys():
            raise self.incomplete(context)
        value = {}
        for name, part in self.parts.items():
            given = None if raw.get(name) == "" else raw.get(name)
            if given is None and not part.when:  # only the dialogue knows whether a condition holds
                given = resolve(part.default, context)
            if given is not None:
                value[name] = part.clean(given, context)
            elif part.required and not part.when:
                raise self.incomplete(context)
        return value

    def incomplete(self, context: Context) -> Invalid:
        labels = context.words.join([context.words(part.label) for part in self.parts.values()])
        return Invalid("Each one needs: {parts}.", parts=labels)

    def dump(self, value: dict[str, Any]) -> dict[str, Any]:
        return {name: self.parts[name].dump(item) for name, item in value.items()}

    def walk(self, raw: Any, path: Path) -> Iterator[tuple[Path, Slot, Any]]:
        if not (isinstance(raw, dict) and raw.keys() <= self.parts.keys()):  # stored before a deploy
            yield path, self, raw
            return
        for name, item in raw.items():
            yield from self.parts[name].walk(item, path / name)

    def texts(self) -> list[str | None]:
        return [*super().texts(), *(text for part in self.parts.values() for text in part.texts())]

    def could_be(self, text: str, context: Context) -> bool:
        return any(part.could_be(text, context) for part in self.parts.values())

    def lookalikes(self, text: str, context: Context) -> list[str]:
        return [found for part in self.parts.values() for found in part.lookalikes(text, context)]

    def format(self, value: dict[str, Any], words: Words) -> str:
        texts = {name: self.parts[name].format(item, words) for name, item in value.items()}
        if list(texts) == list(self.parts)[: len(texts)]:
            return ", ".join(texts.values())
        # With a gap, position no longer says which part is which.
        return ", ".join(
            f"{words.inline(words(self.parts[name].label))} {text}" for name, text in texts.items()
        )

    def entry(self, value: dict[str, Any], context: Context) -> str:
        dumped = self.dump(value)
        return ", ".join(str(dumped.get(name, "")) for name in self.parts).rstrip(", ")

    def constraints(self) -> dict[str, Any]:
        schema = object_schema(self.parts)
        if self.sensitive:
            schema["properties"] = _without_defaults(schema["properties"])
        return schema


def _holds_a_secret(slot: Slot) -> bool:
    inner = slot.parts.values() if isinstance(slot, List | Object) else ()
    return slot.sensitive or any(map(_holds_a_secret, inner))


def _without_defaults(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        name: {
            key: _without_defaults(v) if key == "properties" else v
            for key, v in schema.items()
            if key != "default"
        }
        for name, schema in properties.items()
    }
