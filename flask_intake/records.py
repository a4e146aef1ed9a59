"""The id of one of the app's records, as it is kept in JSON. It comes back with the type that it had."""

from __future__ import annotations

from typing import Any
from uuid import UUID

from .errors import SetupError

RecordId = int | str | UUID
LONGEST = 200


def dump_record(record: Any) -> Any:
    if record is None or (type(record) in (int, str) and 0 < len(str(record)) <= LONGEST):
        return record
    if isinstance(record, UUID):
        return {"uuid": str(record)}
    raise SetupError(
        f"`record` must be an id, such as booking.id: a whole number, a UUID, or 1 to {LONGEST} characters."
    )


def parse_record(kept: Any) -> Any:
    return UUID(kept["uuid"]) if isinstance(kept, dict) else kept
