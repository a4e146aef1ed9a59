import datetime as dt
import enum
from decimal import Decimal

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, mapped_column

from flask_intake import IntakeBlueprint, SetupError, slots
from flask_intake.derive import from_model
from flask_intake.intake import spec_of
from flask_intake.testing import Chat

TENANT = {"tenant_id": lambda context: context.tenant_id or "acme"}
MINA = {"name": "Mina Park", "email": "mina@example.com"}


class Package(enum.Enum):
    GOLD = "g"
    PLATINUM = "p"


@pytest.fixture
def lead(db):
    class BookingLead(db.Model):
        id = sa.Column(sa.Integer, primary_key=True)
        tenant_id = sa.Column(sa.String(20), nullable=False)
        name = sa.Column("lead_name", sa.String(12), nullable=False)
        email = sa.Column(sa.String(100), nullable=False, unique=True)
        starts = sa.Column(sa.DateTime)
        package = sa.Column(sa.Enum(Package))
        guests = sa.Column(sa.SmallInteger, nullable=False, default=2)
        budget = sa.Column(sa.Numeric(8, 2))
        hours = sa.Column(sa.Numeric(3, 1))
        deposit_cents = sa.Column(sa.Integer)
        story = sa.Column(sa.Text)
        extras = sa.Column(sa.JSON)
        referrer_id = sa.Column(sa.ForeignKey("booking_lead.id"))
        created = sa.Column(sa.DateTime, nullable=False, server_default=sa.func.now())

    db.create_all()
    return BookingLead


def test_columns_become_slots(lead):
    fields = ["name", "email", "starts", "package", "guests", "budget", "hours", "deposit_cents", "story"]
    spec = spec_of(from_model(lead, fields, supply=TENANT))
    kinds = " ".join(type(slot).__name__ for slot in spec.slots.values())
    assert kinds == "Name Email DateTime Choice Integer Money Number Cents Text"
    assert [name for name, slot in spec.slots.items() if slot.required] == ["name", "email"]
    assert spec.id == "booking_lead"


def test_a_conversation_over_http_adds_one_row(app, db, lead):
    intakes = IntakeBlueprint(db)
    fields = ["name", "email", "starts", "package", "guests", "hours", "deposit_cents"]
    intakes.add(from_model(lead, fields, supply=TENANT))
    app.register_blueprint(intakes)
    db.create_all()
    client = app.test_client()

    def step(**body):
        return client.post("/intakes/booking_lead/step", json={"thread_id": "t", **body}).json

    more = {"starts": "2027-06-20T18:00", "package": "gold", "hours": 2.5, "deposit_cents": "$12"}
    assert step(values=MINA | more, timezone="Europe/Oslo")["prompt"]["slot"] == "guests"
    step(message="skip")
    assert step(confirm=True)["execution_result"] == {"id": 1}
    row = db.session.scalars(sa.select(lead)).one()
    assert (row.name, row.tenant_id, row.package, row.guests) == ("Mina Park", "acme", Package.GOLD, 2)
    assert (row.starts, row.hours, row.deposit_cents) == (dt.datetime(2027, 6, 20, 16), Decimal("2.5"), 1200)


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("name", "Wolfeschlegelstein", "12 characters"),
        ("guests", 40_000, "too many digits"),
        ("hours", 100, "too many digits"),
        ("hours", 1.25, "decimal places"),
    ],
)
def test_what_a_column_cannot_hold_is_refused(lead, name, value, reason):
    intake = from_model(lead, ["name", "email", "guests", "hours"], supply=TENANT)
    Chat(intake).fill(**{name: value}).expect("invalid", says=reason)


def test_a_taken_unique_value_is_asked_for_again(lead):
    intake = from_model(lead, ["name", "email"], supply=TENANT)
    Chat(intake).fill(**MINA).confirm()
    Chat(intake).fill(**MINA).say("yes").expect("invalid", asks="email", says="already in use")


def test_a_subclass_overrides_slots_and_submit(db, lead):
    referrers = {"referrer_id": slots.Choice(lambda: [(7, "Odile")])}

    class Vip(from_model(lead, ["name", "email", "referrer_id"], supply=TENANT, slots=referrers)):
        email = slots.Email(question="Where do we write?")
        consent = slots.Boolean()

        def submit(self, values, context):
            row = super().submit(values, context)
            row.guests = 9
            return row

    chat = Chat(Vip).say("Mina Park").expect(says="Where do we write?")
    chat.fill(email="mina@example.com", referrer_id="Odile", consent=True).confirm()
    assert db.session.execute(sa.select(lead.referrer_id, lead.guests)).all() == [(7, 9)]
    assert chat.reply.intake == "vip"


@pytest.mark.parametrize(
    ("fields", "options", "fix"),
    [
        (["name", "email"], {}, "tenant_id can't be null.*supply="),
        (["name"], {"supply": TENANT}, "email can't be null"),
        (["nmae"], {}, "no field 'nmae'"),
        ("name", {}, "list of names"),
        (["name", "email"], {"supply": {"tenant": 1}}, "no column 'tenant'"),
        (["name", "email", "extras"], {"supply": TENANT}, "a JSON.*slots="),
        (["name", "email", "referrer_id"], {"supply": TENANT}, "foreign key.*slots.Choice"),
    ],
)
def test_mistakes_fail_at_start_up(lead, fields, options, fix):
    with pytest.raises(SetupError, match=fix):
        from_model(lead, fields, **options)


def test_a_dataclass_model(db):
    class Base(MappedAsDataclass, DeclarativeBase):
        pass

    class Note(Base):
        __tablename__ = "note"
        id: Mapped[int] = mapped_column(primary_key=True, init=False)
        title: Mapped[str]
        due: Mapped[dt.date | None]
        token: Mapped[str] = mapped_column(default_factory=lambda: "abc")

    Base.metadata.create_all(db.engine)
    Chat(from_model(Note, ["title", "due"])).fill(title="Milk", due=None).confirm()
    assert db.session.execute(sa.select(Note.title, Note.due, Note.token)).all() == [("Milk", None, "abc")]


def test_a_record_is_edited_only_where_it_changed(app, db, lead):
    app.config["INTAKE_TIMEZONE"] = "Europe/Oslo"
    starts = dt.datetime(2027, 6, 20, 18, 0, 30)
    kept = {"tenant_id": "other", "email": "Mina@Example.com", "starts": starts, "package": Package.GOLD}
    db.session.add(row := lead(name="Mina Park", budget=Decimal("1200.50"), **kept))
    db.session.add(lead(tenant_id="other", name="Jo", email="jo@example.com"))
    db.session.flush()

    class Edit(from_model(lead, ["name", "email", "starts", "package", "guests", "budget"], supply=TENANT)):
        reason = slots.String(required=False)

    chat = Chat(Edit, record=row.id).expect("needs_confirmation", says="4 pm")  # in the visitor's zone
    assert "in use" in chat.fill(email="jo@example.com").step(confirm=True).assistant_message
    assert (
        "I need this one" in Chat(Edit, record=row.id).fill(guests=None).step(confirm=True).assistant_message
    )
    Chat(Edit, record=row.id).fill(guests=5, budget=None, reason="More friends").confirm()
    assert (row.guests, row.budget) == (5, None) and {key: getattr(row, key) for key in kept} == kept
    Chat(Edit, record=99).expect("ended")
