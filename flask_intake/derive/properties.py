"""A schema's properties as slots, and the slots' values as that schema's JSON."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision, is_currency

from .. import slots
from ..context import Context
from ..errors import SetupError
from ..patterns import Pattern
from ..slots.base import humanize
from ..text import MAX_MESSAGE
from . import names
from .document import MAX_DEPTH, Document, Schema
from .ecma import to_python

_FORMATS: dict[str, type[slots.Slot]] = {
    "date": slots.Date,
    "time": slots.Time,
    "date-time": slots.DateTime,
    "email": slots.Email,
    "idn-email": slots.Email,
    "uri": slots.Url,
    "url": slots.Url,
}
_LONGEST_PHONE = 16  # in E.164
_UNBOUNDED = 10**12  # a limit such as 2**63 says nothing to a person, and is too long for a slot
_ABSENT: Any = object()


class _NothingToAsk(SetupError):
    """An object that may hold anything."""


@dataclass
class Property:
    path: tuple[str, ...]  # from the tool's name down
    schema: Any
    slot: slots.Slot = field(init=False)
    unanswered: Any = _ABSENT  # what the handler gets if the schema requires it and the person need not
    parts: dict[str, Property] = field(default_factory=dict)
    item: Property | None = None
    pattern: str = ""
    keeps_record: bool = False  # of a consent, where other schemas have room only for `true`

    @property
    def name(self) -> str:
        return ".".join(self.path[1:])

    def leaves(self) -> Iterator[Property]:
        for part in self.parts.values():
            yield from part.leaves() if part.parts else [part]

    def to_json(self, value: Any, context: Context) -> Any:
        if self.parts:
            found = {
                name: part.to_json(value[name], context) if name in value else part._blank(context)
                for name, part in self.parts.items()
            }
            return {name: each for name, each in found.items() if each is not _ABSENT}
        if self.item:
            return [self.item.to_json(each, context) for each in value]
        if isinstance(self.slot, slots.Consent) and not self.keeps_record:
            return True
        if isinstance(value, dt.time):
            return _clock(value, context.now.utcoffset(), self.pattern)
        return self.slot.dump(value)

    def _blank(self, context: Context) -> Any:
        if self.parts and self.slot.required:
            return self.to_json({}, context)
        return [] if self.unanswered == [] else self.unanswered


def _clock(time: dt.time, offset: dt.timedelta | None, pattern: str) -> str:
    """As the format "time" has it, with seconds and an offset, unless `pattern` wants it shorter."""
    whole = time.replace(tzinfo=dt.timezone(offset or dt.timedelta())).isoformat()
    return next((text for text in (whole, whole[:8], whole[:5]) if _allows(pattern, text)), whole)


def _allows(pattern: str, text: str) -> bool:
    return bool(Pattern(to_python(pattern)).search(text))


def read_properties(document: Document, name: str) -> Property:
    """The whole schema, as one property whose parts are the intake's slots."""
    outline = document.outline(document.root)
    if outline.get("type", "object") != "object":
        raise SetupError('make the schema\'s "type" "object", with a property for each answer.')
    root = Property((name,), document.root)
    _add_parts(document, root, outline)
    return root


def _add_parts(document: Document, parent: Property, outline: Schema) -> None:
    where = repr(parent.name) if parent.name else "the schema"
    properties, required = outline.get("properties", {}), outline["required"]
    if strays := [name for name in outline["wanted"] if name not in properties]:
        raise SetupError(
            f'{where} requires {strays[0]!r}. Add it to "properties", so that it can be asked for.'
        )
    for name, schema in properties.items():
        if name in outline["wanted"]:
            parent.parts[name] = _read(document, (*parent.path, name), schema, name in required, outline)
        elif not document.outline(schema).get("readOnly"):
            with suppress(_NothingToAsk):
                parent.parts[name] = _read(document, (*parent.path, name), schema, False, outline)
    if not parent.parts:
        raise _NothingToAsk(f'{where} has nothing to ask for. List its fields in "properties".')
    if not required and parent.name == "":
        for part in parent.parts.values():  # or the conversation would open on an empty summary
            part.slot.ask = part.slot.default is None and part.path[-1] not in outline["wanted"]


def _read(document: Document, path: tuple[str, ...], schema: Any, required: bool, owner: Schema) -> Property:
    found, outline = Property(path, schema), document.outline(schema)
    if len(path) > MAX_DEPTH:
        raise SetupError(f"{path[1]!r} contains itself, so the form would never end. Unroll or remove it.")
    if len(path) > 2 and "." in "".join(path[1:]):
        raise SetupError(f"rename {found.name!r}: a nested property's name can't have a dot in it.")
    kind = outline.get("type") or ("object" if "properties" in outline else "items" in outline and "array")
    default, title = outline.get("default"), outline.get("title", "")
    found.pattern = outline.get("pattern", "")
    if required and outline.get("nullable"):
        found.unanswered = None
    elif required and kind == "array" and not outline.get("minItems"):
        found.unanswered = []
    elif required and default == "":
        found.unanswered = ""
    optional = found.unanswered is not _ABSENT
    example = next(iter(outline.get("examples", ())), None)
    options = {
        "required": required and not optional,
        "ask": optional and default is None,
        "label": None if title.lower() == humanize(path[-1]).lower() else title,  # generated, in title case
        "description": outline.get("description"),
        "section": outline.get("x-section"),
        "default": None if default in ("", [], {}) else default,
        "sensitive": bool(outline.get("writeOnly") or outline.get("format") == "password"),
        "example": example if isinstance(example, str) else None,
    }
    if consent := outline.get("x-consent") or _implied_consent(outline):
        found.keeps_record = "x-consent" in outline
        repeats = {name: None for name in ("label", "description") if options[name] == consent["wording"]}
        options |= repeats | {"default": None}
        found.slot = slots.Consent(consent["wording"], version=consent.get("version"), **options)
    elif "x-file" in outline:
        found.slot = _files(outline, options)
    elif "x-address" in outline:
        found.slot = address = slots.Address(country=outline["x-address"].get("country"), **options)
        for name, part in address.parts.items():
            found.parts[name] = Property((*path, name), outline.get("properties", {}).get(name, {}))
            found.parts[name].slot = part
    elif kind == "object":
        _add_parts(document, found, outline)
        found.slot = slots.Object({name: part.slot for name, part in found.parts.items()}, **options)
    elif kind == "array":
        found.slot = _array(document, found, outline, options)
    else:
        try:
            found.slot = _scalar(document, path, outline, owner, options)
        except SetupError as error:
            raise SetupError(f"fix the property {found.name!r}. {error}") from None
    return found


def _implied_consent(outline: Schema) -> Schema | None:
    """A property that can only be true, and that is described as "I agree to..."."""
    only_true = [choice is True for choice in outline.get("enum", ())] == [True]
    wording = next(filter(names.is_consent, (outline.get("description", ""), outline.get("title", ""))), None)
    return {"wording": wording} if only_true and wording else None


def _files(outline: Schema, options: Schema) -> slots.File:
    low = outline.get("minItems", 1)
    options |= {"ask": True, "min": low, "max": outline.get("maxItems", max(low, 10))}
    return slots.File(**outline["x-file"], **options)


def _array(document: Document, found: Property, outline: Schema, options: Schema) -> slots.Slot:
    if "prefixItems" in outline or isinstance(outline.get("items"), list):
        raise SetupError(f"{found.name!r} is a tuple. Make it an object, so that each part has a name.")
    item = _read(document, (*found.path, "item"), outline.get("items", {}), True, {})
    low, high = max(outline.get("minItems", 1), 1), outline.get("maxItems")
    if isinstance(item.slot, slots.Choice):
        options["sensitive"] |= item.slot.sensitive
        return slots.MultiChoice(item.slot.choices, min=low, max=high, **options)
    found.item = item
    return slots.List(item.slot, min=low, max=high or max(low, 100), **options)


def _scalar(
    document: Document, path: tuple[str, ...], outline: Schema, owner: Schema, options: Schema
) -> slots.Slot:
    kind, choices = outline.get("type", "string"), outline.get("enum")
    name = path[-2] if not owner else path[-1]  # an item goes by its list's name
    if kind == "boolean" or (choices and all(isinstance(value, bool) for value in choices)):
        return slots.Boolean(**options)
    if kind == "null":
        raise SetupError("It can only be null: give it another type, or remove it.")
    if choices is not None and not (options["sensitive"] and len(choices) == 1):  # chips would give it away
        if len(choices) == 1 and options["required"]:
            options["default"] = choices[0]
        labels = outline.get("labels", {})
        pairs = {str(v): (v, labels.get(str(v), str(v).replace("_", " "))) for v in choices if v != ""}
        return slots.Choice(list(pairs.values()), **options)
    if kind in ("integer", "number"):
        return _number(name, outline, _currency(document, owner), options)
    options["sensitive"] |= names.is_secret(name)
    if humanize(name).lower().endswith("time") and _is_clock_pattern(outline.get("pattern", "")):
        return slots.Time(**options)
    guess = names.text_type(name, path[-2], owner.get("properties", ()))
    return _string(outline, guess, options)


def _is_clock_pattern(pattern: str) -> bool:
    return [_allows(pattern, text) for text in ("18:30", "1830", "noon")] == [True, False, False]


def _currency(document: Document, owner: Schema) -> str | None:
    """What a `currency` property beside a price fixes: "" if there is none, None if the person chooses."""
    if "currency" not in owner.get("properties", ()):
        return ""
    codes = document.outline(owner["properties"]["currency"]).get("enum", ())
    return code if len(codes) == 1 and is_currency(code := str(codes[0]).upper()) else None


def _number(name: str, outline: Schema, currency: str | None, options: Schema) -> slots.Slot:
    if unit := outline.get("x-unit"):
        options = options | {"unit": unit}
    about = ". ".join(filter(None, [options["label"], options["description"]]))
    code = currency or names.currency_in(f"{name} {about}")
    cent = Decimal(1).scaleb(-get_currency_precision(code))
    whole = outline["type"] == "integer" or names.is_in_cents(name, about)
    may_be_price = currency is not None and outline.get("multipleOf", 1) >= float(cent)
    smallest = cent if may_be_price and names.is_price(name) else None
    bounds = _bounds(outline, step=1 if whole else smallest)
    return names.number_slot(name, about, whole, options | bounds, code, may_be_price)


def _bounds(outline: Schema, step: int | Decimal | None) -> Schema:
    """Inclusive ones. With no `step` there is no next value, so validation refuses an exclusive bound."""
    bounds: Schema = {}
    for end, sign in (("min", 1), ("max", -1)):
        limit, beyond = outline.get(f"{end}imum"), outline.get(f"exclusive{end.title()}imum", False)
        if not isinstance(beyond, bool) and (limit is None or sign * beyond >= sign * limit):
            limit, beyond = beyond, True
        if limit is not None and step:
            steps = sign * Decimal(str(limit)) / step
            limit = sign * step * (math.floor(steps) + 1 if beyond is True else math.ceil(steps))
        ordinary = not limit or 1 / _UNBOUNDED < abs(limit) < _UNBOUNDED
        bounds[end] = limit if ordinary else None
    return bounds


def _string(outline: Schema, guess: type[slots.String], options: Schema) -> slots.Slot:
    low, high, pattern = outline.get("minLength", 1), outline.get("maxLength"), outline.get("pattern")
    if guess is slots.Phone and (pattern or (high or _LONGEST_PHONE) < _LONGEST_PHONE):
        guess = slots.String  # a Phone is rewritten as E.164, which the schema may refuse
    if guess is slots.String and max(low, high or 0) > slots.String.max_length:
        guess = slots.Text
    kind = _FORMATS.get(outline["format"], slots.String) if "format" in outline else guess
    if not issubclass(kind, slots.String):
        return kind(**options)
    high = min(high or max(low, kind.max_length), MAX_MESSAGE)
    return kind(min_length=low, max_length=high, pattern=_if_anchored(pattern), **options)


def _if_anchored(pattern: str | None) -> str | None:
    """A slot's pattern matches the whole value. Any other is left to validation, which searches."""
    outer, removed = re.sub(r"\\.|\[(\\.|[^]\\])*]", "_", pattern or ""), 1
    while removed:
        outer, removed = re.subn(r"\([^()]*\)", "_", outer)
    return to_python(pattern) if pattern and re.fullmatch(r"\^[^|]*\$", outer) else None
