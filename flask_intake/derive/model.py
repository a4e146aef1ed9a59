"""An intake from a SQLAlchemy model."""

from __future__ import annotations

import dataclasses
import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from flask import current_app
from sqlalchemy.orm import Mapper

from .. import slots as kinds
from ..context import Context, resolve
from ..errors import Invalid, SetupError, Stop
from ..intake import Intake, validator_name
from ..slots import Slot
from . import names
from .building import build, check_fields

_PLAIN: dict[type[Any], type[Slot]] = {
    sa.Boolean: kinds.Boolean,
    sa.DateTime: kinds.DateTime,
    sa.Date: kinds.Date,
    sa.Time: kinds.Time,
}
_INTEGER_BITS = {sa.SmallInteger: 15, sa.BigInteger: 63, sa.Integer: 31}


def from_model(
    model: type[Any],
    fields: Sequence[str],
    *,
    supply: Mapping[str, Any] | None = None,
    slots: Mapping[str, Slot] | None = None,
    **meta: Any,
) -> type[Intake]:
    """Return an intake class that adds a row of a SQLAlchemy model, through the app's `db.session`.

    Opened for a record, it edits the row that has that primary key, and `supply` is not used.

    Args:
        model: The model class.
        fields: The names of the columns to ask for. No others are exposed.
        supply: Values for columns that are not asked for, by name. Each may be a function of `(context)` or
            `(values, context)`.
        slots: Slots of your own to use in place of derived ones, by name.
        **meta: Any `Meta` options.
    """
    mapper = sa.inspect(model, raiseerr=False)
    if not isinstance(mapper, Mapper):
        raise SetupError(f"Give from_model a SQLAlchemy model class, not {model!r}.")
    name, supplied, own = model.__name__, dict(supply or {}), slots or {}
    # Not `column_attrs`, which would configure relationships to models that may not be imported yet.
    columns = {key: column for key, column in mapper.columns.items() if isinstance(column, sa.Column)}
    check_fields(name, fields, columns, own)
    if strays := [key for key in supplied if key not in columns]:
        raise SetupError(f"{name} has no column {strays[0]!r} to supply. Use one of: {', '.join(columns)}.")
    for key, column in columns.items():
        if key not in (*fields, *supplied) and _needs_a_value(mapper, key, column):
            raise SetupError(
                f"{name}.{key} can't be null, and has no default. Add it to `fields`, "
                f"or set it with supply={{{key!r}: lambda context: ...}}."
            )

    def load(self: Intake, context: Context) -> dict[str, Any] | None:
        row = current_app.extensions["sqlalchemy"].session.get(model, context.record)
        kept = [key for key in fields if not isinstance(derived[key], kinds.File)]  # a file is sent anew
        return None if row is None else {key: _from_column(columns[key], getattr(row, key)) for key in kept}

    def submit(self: Intake, values: dict[str, Any], context: Context) -> Any:
        session = current_app.extensions["sqlalchemy"].session
        given = dict.fromkeys(key for key in fields if not _has_default(mapper, key, columns[key]))
        given |= {key: _for_column(columns[key], value) for key, value in values.items() if key in columns}
        if context.record is not None:
            given = {key: given.get(key) for key in context.changed if key in columns}
            _require_values(columns, given)
        session.flush()  # before 2.1, SQLAlchemy doesn't do so for a query of plain columns
        for key in given:  # or the database's refusal would be an error that no retry gets past
            taken = sa.select(columns[key]).where(columns[key] == given.get(key)).limit(1)
            if context.record is not None:  # a row doesn't clash with itself, where case is ignored
                taken = taken.where(mapper.primary_key[0] != context.record)
            if key in values and _is_unique(columns[key]) and session.execute(taken).first():
                raise Invalid("That one is already in use.", key)
        if context.record is not None:
            return _edit(session.get(model, context.record), given)
        session.add(row := model(**given | {key: resolve(how, context) for key, how in supplied.items()}))
        return row

    derived = {key: own.get(key) or _slot(mapper, key, fields) for key in fields}
    checks = {validator_name(key): _fits(columns[key]) for key in fields if key not in own}
    return build(name, derived, {"submit": submit, "load": load} | checks, meta)


def _require_values(columns: Mapping[str, sa.Column[Any]], given: Mapping[str, Any]) -> None:
    """A column's default makes its answer optional in a new row, but a row that has one can't lose it."""
    for key, value in given.items():
        if value is None and not columns[key].nullable:
            raise Invalid("I need this one to go on.", key)


def _edit(row: Any, changes: Mapping[str, Any]) -> Any:
    if row is None:
        raise Stop("I can't find that any more, so it can't be changed here.", outcome="record_gone")
    for key, value in changes.items():
        setattr(row, key, value)
    return row


def _has_default(mapper: Mapper[Any], key: str, column: sa.Column[Any]) -> bool:
    declared = getattr(mapper.class_, "__dataclass_fields__", {}).get(key)
    if declared and (declared.default, declared.default_factory) != (dataclasses.MISSING,) * 2:
        return declared.default is not None
    return column.default is not None or column.server_default is not None


def _needs_a_value(mapper: Mapper[Any], key: str, column: sa.Column[Any]) -> bool:
    automatic = (column.table.autoincrement_column, mapper.polymorphic_on, mapper.version_id_col)
    inherited = mapper.inherits is not None and column.primary_key
    filled = inherited or any(column is each for each in automatic) or _has_default(mapper, key, column)
    return not (column.nullable or filled)


def _is_unique(column: sa.Column[Any]) -> bool:
    rules = [rule for rule in column.table.constraints if isinstance(rule, sa.UniqueConstraint)]
    groups = [list(rule.columns) for rule in (*rules, column.table.primary_key)]
    return bool(column.unique) or any(len(group) == 1 and group[0] is column for group in groups)


def _type_of(column: sa.Column[Any]) -> Any:
    return getattr(column.type, "impl_instance", column.type)  # what a TypeDecorator wraps


def _slot(mapper: Mapper[Any], key: str, fields: Sequence[str]) -> Slot:
    column: Any = mapper.columns[key]
    kind, owner = _type_of(column), mapper.class_.__name__
    required = not (column.nullable or _has_default(mapper, key, column))
    options = {"required": required, "ask": not required, "description": column.doc}
    options["section"] = column.info.get("section")
    if column.foreign_keys:  # as a number, it would let a visitor point at any row
        raise SetupError(
            f"{owner}.{key} is a foreign key. Say which rows may be picked, with "
            f"slots={{{key!r}: slots.Choice(lambda context: [(row.id, row.name) for row in ...])}}."
        )
    if isinstance(kind, sa.Enum):
        return kinds.Choice(kind.enum_class or kind.enums, **options)
    if isinstance(kind, sa.String):
        guess = names.text_type(key, owner, fields)
        guess = kinds.Text if guess is kinds.String and isinstance(kind, sa.Text) else guess
        return guess(max_length=kind.length, sensitive=names.is_secret(key), **options)
    if isinstance(kind, sa.Integer | sa.Numeric | sa.Float):
        about = f"{column.doc or ''}. {column.comment or ''}"
        return names.number_slot(key, about, isinstance(kind, sa.Integer), options)
    if isinstance(kind, sa.LargeBinary):
        return kinds.File(max_size=kind.length, **options) if kind.length else kinds.File(**options)
    if plain := next((slot for sql, slot in _PLAIN.items() if isinstance(kind, sql)), None):
        return plain(**options)
    raise SetupError(
        f"No slot is known for {owner}.{key}, a {type(kind).__name__}. Give one with slots={{{key!r}: ...}}."
    )


def _fits(column: sa.Column[Any]) -> Callable[..., None]:
    """Refuses what the database would refuse or round. As a slot's bounds, these would be read out."""
    kind = _type_of(column)
    limit = next((2**bits for sql, bits in _INTEGER_BITS.items() if isinstance(kind, sql)), None)
    places = 0
    if isinstance(kind, sa.Numeric) and not isinstance(kind, sa.Float) and kind.precision:
        places = kind.scale or 0
        limit = 10 ** (kind.precision - places)

    def validate(self: Intake, value: Any, context: Context) -> None:
        if limit and isinstance(value, int | float | Decimal):
            if abs(value) >= limit:
                raise Invalid("That number has too many digits.")
            if Decimal(str(value)).scaleb(places) % 1:
                raise Invalid("That amount has too many decimal places.")

    return validate


def _takes_a_zone(column: sa.Column[Any]) -> bool:
    return isinstance(column.type, sa.TypeDecorator) or getattr(_type_of(column), "timezone", False)


def _zone_of(column: sa.Column[Any]) -> dt.tzinfo:
    """UTC for a column that takes a zone, as SQLite and MySQL drop the offset."""
    return dt.UTC if _takes_a_zone(column) else ZoneInfo(current_app.config.get("INTAKE_TIMEZONE") or "UTC")


def _from_column(column: sa.Column[Any], value: Any) -> Any:
    """A time that has lost its zone gets back the one in which `_for_column` wrote it."""
    if isinstance(value, dt.datetime) and not value.tzinfo:
        return value.replace(tzinfo=_zone_of(column))
    return value


def _for_column(column: sa.Column[Any], value: Any) -> Any:
    kind = _type_of(column)
    if isinstance(kind, sa.LargeBinary) and isinstance(value, list):
        with value[0].open() as file:
            return file.read()
    if isinstance(value, dt.datetime) and value.tzinfo:
        value = value.astimezone(_zone_of(column))
        return value if _takes_a_zone(column) else value.replace(tzinfo=None)
    if isinstance(value, float | Decimal) and isinstance(kind, sa.Integer | sa.Numeric | sa.Float):
        return kind.python_type(Decimal(str(value)))
    return value
