"""An intake from a JSON Schema and a handler."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from ..checking import check_intake
from ..context import Context
from ..errors import SetupError
from ..intake import Intake, spec_of, validator_name
from .building import Handler, build, check_handler
from .document import Document
from .properties import Property, read_properties
from .reasons import explain


def from_schema(
    name: str,
    *,
    schema: Mapping[str, Any],
    handler: Handler,
    version: str = "",
    description: str = "",
    **meta: Any,
) -> type[Intake]:
    """Return an intake class that asks for the properties of a JSON Schema.

    Args:
        name: The intake's id.
        schema: The JSON Schema of an object, in draft 4 or later. Unless it says otherwise, it is read as
            2020-12.
        handler: A function of `(values, context)`, which stands for `submit`. It gets JSON that is valid
            against the whole schema.
        version: Its `Meta.version`.
        description: Its `Meta.description`.
        **meta: Any other `Meta` options.
    """
    check_handler(handler, name)
    try:
        document = Document(schema)
        root = read_properties(document, name)
    except SetupError as error:
        raise SetupError(f"{name}: {error}") from None

    registered = copy.deepcopy(dict(schema))

    def arguments(self: Intake, values: dict[str, Any], context: Context) -> Any:
        found = root.to_json(values, context)
        if errors := document.errors(found):
            raise explain(errors, spec_of(self), context)
        return found

    methods = {
        "validate": arguments,
        "submit": lambda self, values, context: handler(arguments(self, values, context), context),
        "json_schema": classmethod(lambda cls: copy.deepcopy(registered)),
    }
    # `a.b` and `a_b` would share a method, so those wait for the check of the whole.
    owners = Counter(validator_name(leaf.name) for leaf in root.leaves())
    for leaf in root.leaves():
        if owners[method := validator_name(leaf.name)] == 1:
            methods[method] = _validator(document, leaf, leaf.name)
        if leaf.item and getattr(leaf.slot, "parts", None):  # a repeated group
            for key, part in leaf.item.parts.items():
                methods.setdefault(
                    validator_name(f"{leaf.name}.{key}"), _validator(document, part, leaf.name)
                )
    about = {"id": name, "version": version, "description": description or schema.get("description", "")}
    if "title" in schema:
        about["title"] = schema["title"]
    slots = {key: part.slot for key, part in root.parts.items()}
    return check_intake(build(name, slots, methods, about | meta))


def _validator(document: Document, leaf: Property, name: str) -> Callable[..., None]:
    """Refuses a value as soon as it is given, for the keywords that a slot has no option for."""

    def validate(self: Intake, value: Any, context: Context) -> None:
        if errors := document.errors(leaf.to_json(value, context), leaf.schema):
            raise explain(errors, spec_of(self), context, name)

    return validate
