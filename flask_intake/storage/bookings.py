"""What a submit with an Appointment adds: a lock on its day, and calendar files for the receipt."""

from __future__ import annotations

import datetime as dt
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy.exc import IntegrityError

from ..context import Context, resolve
from ..dialogue import Phase, State
from ..intake import Intake, hook, spec_of
from ..runtime.exchange import Exchange
from ..slots import Appointment
from .counters import Counters
from .owners import digest

_LOCKS = 64  # rows, shared out among days and tenants, so that none ever needs deleting


def locks_for(exchange: Exchange) -> list[str]:
    """One for each day that is being booked, since openings that start at different times may overlap."""
    spec, state = exchange.spec, exchange.state
    names = spec.appointments if spec and state.phase is Phase.SUBMITTING else ()
    days = (
        f"{exchange.context.tenant_id} {state.values[name][:10]}" for name in names if name in state.values
    )
    return sorted({f"booking:{zlib.crc32(day.encode()) % _LOCKS}" for day in days})


def claim_times(exchange: Exchange, counters: Counters, locks: list[str]) -> None:
    """Wait for any rival's submit, and raise Invalid if it took the time.

    It comes first in the transaction, so that the app's openings reflect every booking before this one.
    """
    for lock in locks:
        counters.lock(lock)
    if locks and (refusal := exchange.lost_time()):
        raise refusal


def as_lost_time(fault: Exception, exchange: Exchange) -> Exception:
    """A booking from outside any intake takes no lock, so only the app's unique constraint can stop it."""
    if isinstance(fault, IntegrityError):
        with suppress(Exception):  # the first fault is the one to report
            return exchange.lost_time() or fault
    return fault


def calendar_files(
    intake: type[Intake], state: State, context: Context, written_at: float, *, sender: str, to: str
) -> Iterator[tuple[str, str, str]]:
    """The name, content type and text of each. `context` has the submitted values and the result."""
    from ..mail.calendar import invitation

    spec, words = spec_of(intake), context.words
    for name in spec.appointments:
        slot = spec.fields[name]
        value: Any = context.values
        assert isinstance(slot, Appointment)
        for part in slot.path:
            value = (value or {}).get(str(part))
        if not (opening := slot.unpack(value, context)):
            continue
        title, location = (resolve(option, context) for option in (slot.title, slot.location))
        event = resolve(slot.event_id, context) if slot.event_id else _event_id(intake, name, state, context)
        content_type, text = invitation(
            uid=f"{digest(context.tenant_id, name, event)}@{sender.rpartition('@')[2]}",
            start=opening.start,
            minutes=resolve(slot.minutes, context),
            title=words(title or spec.booked_as or spec.title)
            + (f" ({words(str(opening.label))})" if opening.label else ""),
            location=location and words(location),
            organizer=sender,
            attendee=to,
            written_at=dt.datetime.fromtimestamp(written_at, dt.UTC),
            cancelled=slot.cancels,
        )
        yield f"{name}.ics", content_type, text


def _event_id(intake: type[Intake], name: str, state: State, context: Context) -> str:
    """A record that came without this appointment, such as a patient's, is not the booking."""
    record = context.record if state.loaded.get("values", {}).get(name) else None
    returned = context.result.get("id") if isinstance(context.result, Mapping) else None
    booking = next(each for each in (record, returned, context.idempotency_key) if each is not None)
    return f"{spec_of(_booked_by(intake)).id} {booking}"  # another intake's table has the same ids


def _booked_by(intake: type[Intake]) -> type[Intake]:
    """A subclass shares its parent's bookings if it loads a record, or has no `submit` of its own."""
    parent = next(base for base in intake.__bases__ if issubclass(base, Intake))
    parent_books = parent.submit is not Intake.submit and spec_of(parent).appointments
    shares = parent_books and (hook(intake, "load") or intake.submit is parent.submit)
    return _booked_by(parent) if shares else intake
