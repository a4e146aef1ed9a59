"""What `submit` returned, as JSON that is fit to send to a browser."""

from __future__ import annotations

import dataclasses
import datetime as dt
import logging
import math
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from ..text import clean

log = logging.getLogger("flask_intake")


def jsonable(returned: Any) -> Any:
    """Never raises: by now the submission has happened, whatever became of its receipt."""
    try:
        return _convert(returned)
    except Exception as error:
        log.warning(
            "submit returned something that JSON cannot hold (%s), so it is left out", type(error).__name__
        )
        return None


def _convert(value: Any) -> Any:
    # A model, recognised without importing SQLAlchemy. Only its key leaves the server.
    if (row := getattr(value, "_sa_instance_state", None)) is not None:
        names = [row.mapper.get_property_by_column(column).key for column in row.mapper.primary_key]
        key = row.identity or row.mapper.primary_key_from_instance(value)
        return _convert(dict(zip(names, key, strict=True)))
    match value:
        case Enum():
            return _convert(value.value)
        case None | bool() | int():
            return value
        case str():
            return clean(value)
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dt.date() | dt.time():
            return value.isoformat()
        case UUID():
            return str(value)
        case Mapping():
            return {str(_convert(key)): _convert(item) for key, item in value.items()}
        case list() | tuple() | set() | frozenset():
            return [_convert(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {field.name: _convert(getattr(value, field.name)) for field in dataclasses.fields(value)}
    log.warning("submit returned a %s, which JSON cannot hold, so it is left out", type(value).__name__)
    return None
