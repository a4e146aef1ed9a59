"""The app's own tables: one for each intake."""

import datetime as dt
from decimal import Decimal

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import JSON, DateTime, Double, Numeric, String, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, registry, validates


class Base(DeclarativeBase):
    registry = registry(
        type_annotation_map={str: String(500), Decimal: Numeric(12, 2), list[str]: JSON, dict[str, str]: JSON}
    )


db = SQLAlchemy(model_class=Base)


class Submitted(db.Model):
    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    # The thread's idempotency key. Only its visitor is told it, so the showcase finds their row by it.
    key: Mapped[str] = mapped_column(String(100), index=True)


class BookingLead(Submitted):
    name: Mapped[str]
    email: Mapped[str]
    event_date: Mapped[dt.date]
    start_time: Mapped[dt.time]
    end_time: Mapped[dt.time]
    location: Mapped[str]
    guest_count: Mapped[int | None]
    package: Mapped[str | None]


class QuoteRequest(Submitted):
    services: Mapped[list[str]]
    budget: Mapped[Decimal]
    deadline: Mapped[dt.date | None]
    website: Mapped[str | None] = mapped_column(Text)
    name: Mapped[str]
    email: Mapped[str]


class SupportTicket(Submitted):
    topic: Mapped[str]
    order_number: Mapped[str | None]
    description: Mapped[str] = mapped_column(Text)
    email: Mapped[str]
    call_back: Mapped[bool]
    phone: Mapped[str | None]
    call_at: Mapped[dt.datetime | None] = mapped_column(DateTime(timezone=True))

    @validates("call_at")
    def _in_utc(self, name: str, value: dt.datetime) -> dt.datetime:
        return value.astimezone(dt.UTC)  # SQLite would drop the visitor's offset


class Employee(Submitted):
    name: Mapped[str]
    start_date: Mapped[dt.date]
    remote: Mapped[bool]
    address: Mapped[dict[str, str] | None]
    languages: Mapped[list[str] | None]
    pin_hash: Mapped[str]


class Claim(Submitted):
    policy_number: Mapped[str]
    name: Mapped[str]
    date: Mapped[dt.date]
    cause: Mapped[str]
    other_drivers: Mapped[list[dict[str, str]]] = mapped_column(JSON)
    photos: Mapped[list[str]]
    declared_at: Mapped[dt.datetime] = mapped_column(DateTime(timezone=True))
    answers: Mapped[dict[str, str]]  # all of them, as the card showed them


class Patient(Submitted):
    name: Mapped[str]
    born: Mapped[dt.date]
    address: Mapped[dict[str, str]]
    weight_kg: Mapped[float] = mapped_column(Double)
    medications: Mapped[list[dict[str, str]]] = mapped_column(JSON)
    card: Mapped[list[str]]
    agreed_at: Mapped[dt.datetime] = mapped_column(DateTime(timezone=True))
    answers: Mapped[dict[str, str]]


class Visit(Submitted):
    # SQLite would give a cancelled visit's id to the next one, which the old links would then open.
    __table_args__ = (UniqueConstraint("starts_at", "dentist"), {"sqlite_autoincrement": True})

    starts_at: Mapped[dt.datetime]  # in UTC
    dentist: Mapped[str] = mapped_column(String(100))
    name: Mapped[str]
    email: Mapped[str]

    @staticmethod
    def utc(moment: dt.datetime) -> dt.datetime:
        return moment.astimezone(dt.UTC).replace(tzinfo=None)

    @validates("starts_at")
    def _in_utc(self, name: str, value: dt.datetime) -> dt.datetime:
        return self.utc(value)

    def opening(self, zone: dt.tzinfo) -> tuple[dt.datetime, str]:
        return self.starts_at.replace(tzinfo=dt.UTC).astimezone(zone), self.dentist


class Toy(Submitted):
    name: Mapped[str]
    category: Mapped[str]
    price_cents: Mapped[int]
    color: Mapped[str]
