"""A validation error in words that a visitor can act on. jsonschema's own quote the value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from jsonschema import ValidationError

from ..context import Context
from ..errors import Invalid
from ..intake import Spec
from ..slots import Money, Slot
from ..slots.choices import MAX_LISTED
from ..wording import N_

_MISSING = ("required", "dependentRequired", "dependencies")
_LIMITS = {
    "minimum": N_("It needs to be at least {min}."),
    "maximum": N_("It can be at most {max}."),
    "exclusiveMinimum": N_("It needs to be more than {min}."),
    "exclusiveMaximum": N_("It needs to be less than {max}."),
    "multipleOf": N_("It needs to be a multiple of {min}."),
}
_COUNTS = {
    "minLength": N_("That's too short. It needs at least {min} characters."),
    "maxLength": N_("That's too long. The limit is {max} characters."),
    "minItems": N_("I need at least {min}."),
    "maxItems": N_("I can take at most {max}."),
    "minProperties": N_("I need at least {min} of the answers."),
    "maxProperties": N_("I can take at most {max} of the answers."),
    "uniqueItems": N_("Please list each one only once."),
}


def explain(errors: Sequence[ValidationError], spec: Spec, context: Context, name: str = "") -> Invalid:
    """Why the first of `errors` happened. `name` is the slot that was validated, if not the whole form."""
    error, words = errors[0], context.words
    path = [name] if name else [str(part) for part in error.absolute_path]
    within = (".".join(path[:end]) for end in range(len(path), 0, -1))
    slot = next((spec.fields[each] for each in within if each in spec.fields), None)

    def slots_named(keys: Iterable[str]) -> list[Slot]:
        found = (_first_field(spec, ".".join([*path, key])) for key in dict.fromkeys(keys))
        return [each for each in found if each]

    def listing(slots: list[Slot]) -> str:
        return words.join([words.inline(words(each.label)) for each in slots], "or")

    if error.context:
        closest = _closest(error.context)
        lacking = (
            _lacking(branch[0]) for branch in closest if branch[0].absolute_path == error.absolute_path
        )
        either = slots_named(keys[0] for keys in lacking if keys)
        if len(either) < 2:
            return explain(closest[0], spec, context, name)
        # Someone who passes over one of them is asked for the next.
        order = [each.name for each in either]
        turn = (order.index(context.asked) + 1) % len(order) if context.asked in order else 0
        return Invalid("I need one of these: {labels}.", order[turn], labels=listing(either))
    if slot:
        refusal = _about_value(error, slot, context)
        refusal.slot = slot.name
        return refusal
    if missing := slots_named(_lacking(error)):
        return Invalid("I need this one to go on.", missing[0].name)
    if error.validator in _COUNTS:
        return Invalid(_COUNTS[str(error.validator)], min=error.validator_value, max=error.validator_value)
    if clashing := slots_named(_unwanted(error)):
        return Invalid("These don't go together. Please clear one: {labels}.", labels=listing(clashing))
    return Invalid("Those answers don't go together.")


def _first_field(spec: Spec, name: str) -> Slot | None:
    parts = [slot for path, slot in spec.fields.items() if path == name or path.startswith(f"{name}.")]
    return next((slot for slot in parts if slot.required), parts[0]) if parts else None


def _closest(errors: Iterable[ValidationError]) -> list[list[ValidationError]]:
    """The errors of the alternatives that the answers come closest to. A wrong constant rules one out."""
    branches: dict[Any, list[ValidationError]] = {}
    for error in errors:
        branches.setdefault(error.relative_schema_path[0], []).append(error)

    def distance(branch: list[ValidationError]) -> list[int]:
        keywords = [error.validator for error in branch]
        wrong = sum(keyword not in _MISSING for keyword in keywords)
        return [keywords.count("type"), keywords.count("const") + keywords.count("enum"), wrong, len(branch)]

    least = min(map(distance, branches.values()))
    return [branch for branch in branches.values() if distance(branch) == least]


def _lacking(error: ValidationError) -> list[str]:
    if error.validator not in _MISSING:
        return []
    rule: Any = error.validator_value
    given: Any = error.instance
    if isinstance(rule, dict):
        rule = [
            key for cause, keys in rule.items() if cause in given and isinstance(keys, list) for key in keys
        ]
    return [key for key in rule if key not in given]


def _unwanted(error: ValidationError) -> list[str]:
    """The given properties that a rule such as `not` or `oneOf` objects to."""
    rule: Any = error.validator_value
    given: Any = error.instance
    if not isinstance(given, dict):
        return []
    if error.validator in ("additionalProperties", "unevaluatedProperties"):
        return [key for key in given if repr(key) in error.message]
    cases = [case for case in (rule if isinstance(rule, list) else [rule]) if isinstance(case, dict)]
    named = (key for case in cases for key in (*case.get("required", ()), *case.get("properties", ())))
    return [key for key in named if key in given]


def _about_value(error: ValidationError, slot: Slot, context: Context) -> Invalid:
    keyword, words = str(error.validator), context.words
    rule: Any = error.validator_value
    schema: Any = error.schema
    if keyword in ("minimum", "maximum") and schema.get(f"exclusive{keyword.title()}") is True:  # draft 4
        keyword = f"exclusive{keyword.title()}"
    if keyword in _LIMITS:
        limit = slot.format(rule, words) if isinstance(slot, Money) else words.number(rule)
        return Invalid(_LIMITS[keyword], min=limit, max=limit)
    if keyword in _COUNTS:
        return Invalid(_COUNTS[keyword], min=rule, max=rule)
    if keyword == "type" and "integer" in rule:
        return Invalid("That needs to be a whole number.")
    allowed = {"const": [rule], "enum": rule}.get(keyword, ())
    if 0 < len(allowed) <= MAX_LISTED and not slot.sensitive:
        labels = {str(o["value"]): o["label"] for o in slot.control_details(context).get("options", ())}
        labels |= {"True": words("Yes"), "False": words("No")}
        options = [labels.get(str(value), str(value)) for value in allowed if value is not None]
        return Invalid("It needs to be {options}.", options=words.join(options, "or"))
    if keyword in ("pattern", "format"):
        if slot.example:
            return Invalid("It should look like this: {example}.", example=slot.example)
        return Invalid("That isn't in the format I need.")
    return Invalid("I can't take that answer here.")
