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
from .base import Slot
from .choices import check_count
from .paths import Path
from .strings import String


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
    """Between `min` and `max` values of one slot type: `List(slots.Email())`."""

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
        self.sensitive = any(slot.sensitive for slot in (self, self.item, *parts))
        if parts and not self.example:
            self.example = ", ".join(part.label.lower() for part in parts) + "; …"

    @property
    def dynamic(self) -> bool:
        return self.item.dynamic

    def resolved(self, context: Context) -> Self:
        slot = copy.copy(self)
        slot.item = self.item.resolved(context)
        return slot

    def parse(self, raw: Any, context: Context) -> list[Any]:
        if isinstance(raw, str):
            # Commas part pieces of text only if nothing stronger does, and never inside "12,000".
            strong = isinstance(self.item, Object) or (
                isinstance(self.item, String) and re.search("[;\n]", raw)
            )
            items = re.split("[;\n]" if strong else r"[;\n]|(?<!\d),|,(?!\d{3}\b)", raw)
            raw = [item.strip() for item in items if item.strip()]
        if not isinstance(raw, list | tuple):
            raise Invalid("That needs to be a list.")
        check_count(len(raw), self.min, self.max)
        return [self.item.clean(item, context) for item in raw]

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

    def entry(self, value: list[Any], context: Context) -> str:
        one = partial(self.item.entry, context=context) if isinstance(self.item, Object) else self.item.dump
        items = [str(one(item)) for item in value]
        return (
            "; ".join(items) + ";" if any(" " in item or "," in item for item in items) else ", ".join(items)
        )

    def format(self, value: list[Any], words: Words) -> str:
        items = [self.item.format(item, words) for item in value]
        return ("; " if any("," in item for item in items) else ", ").join(items) or words("None")

    def constraints(self) -> dict[str, Any]:
        return {"type": "array", "items": self.item.schema(), "minItems": self.min, "maxItems": self.max}


class Object(Slot):
    """A dict of named slots: `Object({"street": slots.String(), ...})`, or the same as keywords.

    The dialogue asks for its parts one by one. As an item of a List it is given whole.
    """

    kind = "object"
    prefixes_labels = True  # a part with no label of its own is the "Billing city", not the "City"

    def __init__(self, parts: Mapping[str, Slot] | None = None, /, **options: Any) -> None:
        keywords = {name: options.pop(name) for name, slot in list(options.items()) if isinstance(slot, Slot)}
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
        if isinstance(raw, str):
            raw = dict(zip(self.parts, map(str.strip, raw.split(",", len(self.parts) - 1)), strict=False))
        labels = context.words.join([context.words(part.label) for part in self.parts.values()])
        refusal = Invalid("Each one needs: {parts}.", parts=labels)
        if not isinstance(raw, Mapping) or raw.keys() - self.parts.keys():
            raise refusal
        value = {}
        for name, part in self.parts.items():
            given = resolve(part.default, context) if raw.get(name) in (None, "") else raw[name]
            if given is not None:
                value[name] = part.clean(given, context)
            elif part.required:
                raise refusal
        return value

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


def _without_defaults(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        name: {
            key: _without_defaults(v) if key == "properties" else v
            for key, v in schema.items()
            if key != "default"
        }
        for name, schema in properties.items()
    }
