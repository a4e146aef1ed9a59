"""A JSON Schema as a document: checked, with its references and combinators worked out."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from jsonschema import (
    Draft3Validator,
    Draft7Validator,
    Draft202012Validator,
    FormatChecker,
    SchemaError,
    ValidationError,
    validators,
)
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012, specification_with

from ..errors import SetupError
from ..patterns import Pattern
from .ecma import to_python

Schema = dict[str, Any]
MAX_DEPTH = 20
_NEVER: Schema = {"not": {}}


def _multiple_of(validator: Any, step: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    """In binary floating point, 19.99 is no multiple of 0.01."""
    if validator.is_type(instance, "number") and Fraction(str(instance)) % Fraction(str(step)):
        yield ValidationError("not a multiple")


def _pattern(validator: Any, pattern: str, instance: Any, schema: Any) -> Iterator[ValidationError]:
    if validator.is_type(instance, "string") and not Pattern(to_python(pattern)).search(instance):
        yield ValidationError("does not match")


_SCHEMA_FORMATS = FormatChecker(())


@_SCHEMA_FORMATS.checks("regex", raises=SetupError)
def _is_pattern(source: object) -> bool:
    return not isinstance(source, str) or bool(Pattern(to_python(source)))


# A keyword from another draft would be ignored, and a schema with no `$schema` may be in any.
_KEYWORDS = {
    "multipleOf": _multiple_of,
    "pattern": _pattern,
    "dependencies": Draft7Validator.VALIDATORS["dependencies"],
    **{name: Draft202012Validator.VALIDATORS[name] for name in ("dependentRequired", "dependentSchemas")},
}


class Document:
    def __init__(self, schema: Mapping[str, Any]) -> None:
        if not isinstance(schema, Mapping):
            raise SetupError('give the schema as a dict, such as {"type": "object", "properties": {...}}.')
        try:
            self.root: Schema = json.loads(json.dumps(dict(schema), allow_nan=False))
        except (TypeError, ValueError) as error:
            raise SetupError(f"write the schema with JSON values only ({error}).") from None
        dialect = validators.validator_for(self.root, default=Draft202012Validator)
        if dialect is Draft3Validator:
            raise SetupError("draft 3 is not supported. Write the schema in draft 4 or later.")
        try:
            dialect.check_schema(self.root, format_checker=_SCHEMA_FORMATS)  # type: ignore[call-arg]
        except SchemaError as error:
            raise SetupError(f"fix the schema at {error.json_path}: {error.message}.") from None
        resource = Resource.from_contents(self.root, default_specification=DRAFT202012)
        registry: Registry[Any] = Registry()  # an empty one retrieves nothing; the default would fetch URLs
        self._draft = specification_with(self.root.get("$schema", ""), default=DRAFT202012)
        self._targets: dict[str, Any] = {}
        prepared: dict[int, Schema] = {}
        self._prepare(resource, registry.resolver_with_root(resource), prepared)
        for each in prepared.values():
            each.pop("$schema", None)  # or jsonschema would go back to that draft's own keywords
        registry = registry.with_resources((uri, Resource.opaque(to)) for uri, to in self._targets.items())
        exact = validators.extend(dialect, _KEYWORDS)  # type: ignore[no-untyped-call]
        formats = FormatChecker(())  # but for "time": a pattern beside it may ask for a shorter form
        formats.checkers = {
            name: each for name, each in dialect.FORMAT_CHECKER.checkers.items() if name != "time"
        }
        self._validator = exact(self.root, registry=registry, format_checker=formats)

    def errors(self, value: Any, schema: Any = None) -> list[ValidationError]:
        """Against the whole document, or one of its subschemas."""
        validator = self._validator if schema is None else self._validator.evolve(schema=schema)
        return list(validator.iter_errors(value))

    def _prepare(self, resource: Resource[Any], resolver: Any, prepared: dict[int, Schema]) -> None:
        """Make each subschema usable alone.

        A reference, whose meaning depends on the `$id`s above it, becomes an absolute one. Each `false`,
        whose errors would not say where they are, is spelt out.
        """
        if not isinstance(schema := resource.contents, dict) or id(schema) in prepared:
            return
        prepared[id(schema)] = schema
        for keyword in schema.keys() & {"$ref", "$dynamicRef"}:
            found = _look_up(resolver, schema[keyword])
            schema[keyword] = f"urn:subschema:{len(self._targets)}"
            self._targets[schema[keyword]] = found.contents
            self._prepare(self._draft.create_resource(found.contents), found.resolver, prepared)
        for pattern in schema.get("patternProperties", ()):
            _check_name_pattern(pattern)
        for keyword in schema.keys() & {"anyOf", "oneOf"}:
            schema[keyword] = [_NEVER if each is False else each for each in schema[keyword]]
        for name, each in schema.get("properties", {}).items():
            schema["properties"][name] = _NEVER if each is False else each
        for inner in resource.subresources():
            self._prepare(inner, resolver.in_subresource(inner), prepared)

    def outline(self, schema: Any, depth: int = 0) -> Schema:
        """One plain schema to choose a slot by. It may allow more than `schema`, which has the last word.

        Its `type` is a single name, `enum` comes with `labels`, and `nullable` says whether null will do.
        """
        if depth > MAX_DEPTH:
            raise SetupError("a $ref leads back to itself, so the form would never end. Unroll or remove it.")
        if schema in (False, _NEVER):
            return {"type": "null", "readOnly": True, "required": [], "wanted": []}
        schema = {} if schema is True else schema

        def outlines(schemas: Any) -> list[Schema]:
            return [self.outline(each, depth + 1) for each in schemas]

        inherited = outlines([self._targets[schema["$ref"]]] if "$ref" in schema else [])
        for each in inherited:
            each.pop("title", None)  # it names a type, which several properties may share
        unions = [_either(outlines(schema[key])) for key in ("anyOf", "oneOf") if key in schema]
        merged = _both([*inherited, *outlines(schema.get("allOf", ())), *unions, _own(schema)])

        # What applies only in some cases adds optional properties; validation asks for them in those cases.
        dependents = {**schema.get("dependencies", {}), **schema.get("dependentSchemas", {})}
        dependents |= schema.get("dependentRequired", {})
        cases = [{"required": case} if isinstance(case, list) else case for case in dependents.values()]
        if cases := outlines([*cases, *(schema[key] for key in ("then", "else") if key in schema)]):
            sometimes = _properties_of(cases, "anyOf")
            own = merged.get("properties", {})
            if added := {name: each for name, each in sometimes.items() if name not in own}:
                merged["properties"] = own | added
            merged["wanted"] = _gather([merged, *cases], "wanted")
        return merged


def _look_up(resolver: Any, reference: str) -> Any:
    try:
        return resolver.lookup(reference)
    except Unresolvable:
        raise SetupError(
            f"$ref {reference!r} is not in this schema, and nothing is fetched. "
            'Copy it into "$defs", and refer to it as "#/$defs/<name>".'
        ) from None


def _check_name_pattern(pattern: str) -> None:
    """jsonschema matches the names of properties itself, with `re`."""
    try:
        re.compile(pattern)
    except re.error as error:
        raise SetupError(f"simplify {pattern!r} in patternProperties ({error}).") from None


def _own(schema: Schema) -> Schema:
    own = {key: value for key, value in schema.items() if key not in ("type", "nullable", "labels")}
    own["wanted"] = schema.get("required", [])  # required, if only in some case
    if "const" in schema:
        own["enum"] = [schema["const"]]
    if "type" in schema:
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        own |= {"type": next((t for t in types if t != "null"), "null"), "nullable": "null" in types}
    if "enum" in own:
        own["nullable"] = None in own["enum"] and own.get("nullable", True)
        own["enum"] = [value for value in own["enum"] if value is not None]
        if own["nullable"] and not own["enum"]:
            own["type"] = "null"
    return own


def _gather(schemas: list[Schema], key: str) -> list[Any]:
    return [item for schema in schemas for item in schema.get(key, ())]


def _properties_of(schemas: list[Schema], combinator: str) -> Schema:
    found: dict[str, list[Any]] = {}
    for schema in schemas:
        for name, each in schema.get("properties", {}).items():
            found.setdefault(name, []).append(each)
    return {name: each[0] if len(each) == 1 else {combinator: each} for name, each in found.items()}


def _both(schemas: list[Schema]) -> Schema:
    merged = {key: value for schema in schemas for key, value in schema.items()}
    if "properties" in merged:
        merged["properties"] = _properties_of([schemas[-1], *schemas[:-1]], "allOf")
    if "nullable" in merged:
        merged["nullable"] = all(schema.get("nullable", True) for schema in schemas)
    return merged | {key: _gather(schemas, key) for key in ("required", "wanted")}


def _either(schemas: list[Schema]) -> Schema:
    """What the alternatives have in common. Of several types, the first is the one that is asked for."""
    nullable = {"nullable": True} if any(schema.get("nullable") for schema in schemas) else {}
    schemas = [schema for schema in schemas if schema.get("type") != "null"] or schemas
    if len(schemas) > 1 and all("enum" in schema for schema in schemas):
        labels: dict[str, str] = {}
        for schema in schemas:
            if "title" in schema and len(schema["enum"]) == 1:
                labels[str(schema["enum"][0])] = schema["title"]
            else:
                labels |= schema.get("labels", {})
        distinct = len(set(labels.values())) == len(labels)  # if not, they title the property
        return {"enum": _gather(schemas, "enum"), "labels": labels if distinct else {}} | nullable
    secret = {"writeOnly": True} if any(schema.get("writeOnly") for schema in schemas) else {}
    first, *rest = [s for s in schemas if s.get("type") in (schemas[0].get("type"), None)]
    common = {key: value for key, value in first.items() if all(other.get(key) == value for other in rest)}
    required = first.get("required", ())
    common["required"] = [
        name for name in required if all(name in other.get("required", ()) for other in rest)
    ]
    if properties := _properties_of([first, *rest], "anyOf"):
        common["properties"] = properties
    return common | nullable | secret | {"wanted": _gather([first, *rest], "wanted")}
