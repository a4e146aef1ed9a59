import datetime as dt
import re
from decimal import Decimal

import pytest
import wtforms
from flask_wtf import FlaskForm, RecaptchaField
from wtforms import validators as v

from flask_intake import Conversation, SetupError
from flask_intake.derive import from_form
from flask_intake.intake import spec_of
from flask_intake.testing import Chat


class StayForm(FlaskForm):
    username = wtforms.StringField(validators=[v.DataRequired(), v.Length(max=8)], filters=[str.lower])
    contact = wtforms.StringField("How can we reach you?", [v.Email()])
    arrive = wtforms.DateField(validators=[v.InputRequired()], format="%d/%m/%Y")
    leave = wtforms.DateField(validators=[v.InputRequired()])
    guests = wtforms.IntegerField(validators=[v.NumberRange(1, 6)])
    room = wtforms.SelectField(choices=["1", "2"], coerce=int)
    extras = wtforms.SelectMultipleField(choices=lambda: ["cot", "parking"])
    budget = wtforms.DecimalField(validators=[v.Optional()])
    terms = wtforms.BooleanField(validators=[v.DataRequired("Please accept the terms.")])
    password = wtforms.PasswordField(validators=[v.EqualTo("again")])
    again = wtforms.PasswordField()
    photo = wtforms.FieldList(wtforms.StringField(validators=[v.DataRequired()]), min_entries=1)
    captcha = RecaptchaField()

    def validate_username(self, field):
        if field.data == "admin":
            raise v.ValidationError("That name is taken.")

    def validate_leave(self, field):
        if field.data <= self.arrive.data:
            raise v.ValidationError("You can't leave before you arrive.")

    def validate(self, extra_validators=None):
        if not super().validate(extra_validators):
            return False
        if self.room.data == 1 and self.guests.data > 2:
            self.form_errors.append("Room 1 sleeps two.")
        return not self.form_errors


FIELDS = ["username", "contact", "arrive", "leave", "guests", "room", "extras", "budget", "terms"]
Stay = from_form(StayForm, FIELDS, handler=lambda values, context: values)  # with no app, as at import
GOOD = {
    "username": "Mina",
    "contact": "mina@example.com",
    "arrive": "2027-06-03",
    "leave": "2027-06-05",
    "guests": 3,
    "room": 2,
    "extras": ["cot"],
    "budget": None,
    "terms": True,
}


@pytest.fixture(autouse=True)
def in_app(app):
    with app.app_context():
        yield


def test_fields_become_slots():
    spec = spec_of(Stay)
    kinds = " ".join(type(slot).__name__ for slot in spec.slots.values())
    assert kinds == "String Email Date Date Integer Choice MultiChoice Money Boolean"
    assert [name for name, slot in spec.slots.items() if not slot.required] == ["extras", "budget"]
    assert (spec.id, spec.slots["contact"].question) == ("stay", "How can we reach you?")


def test_the_handler_gets_the_forms_data():
    assert Chat(Stay).fill(**GOOD).confirm().reply.execution_result == GOOD | {"username": "mina"}


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("username", "ADMIN", "That name is taken."),
        ("username", "much too long", "8 characters"),
        ("guests", 7, "between 1 and 6"),
        ("extras", ["pony"], "cot or parking"),
        ("terms", False, "Please accept the terms."),
    ],
)
def test_a_fields_own_rules_refuse_at_once(name, value, reason):
    Chat(Stay).fill(**{name: value}).expect("invalid", asks=name, says=reason)


def test_rules_across_fields_wait_for_the_other_answers():
    chat = Chat(Stay).fill(leave="2027-06-01").expect("needs_clarification")
    chat.fill(**GOOD | {"leave": "2027-06-01"}).expect("invalid", asks="leave", says="before you arrive")
    chat.fill(leave="2027-06-09", room=1).expect("invalid", says="Room 1 sleeps two.")
    chat.fill(guests=2).confirm()


def test_a_subclass_submits():
    class Short(from_form(StayForm, ["arrive", "budget", "password", "again"])):
        def submit(self, values, context):
            seen.update(self.form_data(values, context))

    seen = {}
    chat = Chat(Short).fill(arrive="2027-06-03", budget=12.5, password="hunter22", again="hunter23")
    chat.expect("invalid", asks="password").fill(password="hunter23").confirm()
    assert (seen["arrive"], seen["budget"]) == (dt.date(2027, 6, 3), Decimal("12.50"))
    assert "hunter" not in chat.reply.assistant_message + str(chat.reply.summary)


def test_choices_set_by_the_forms_constructor():
    class Pick(wtforms.Form):
        venue = wtforms.SelectField()

        def __init__(self, **options):
            super().__init__(**options)
            self.venue.choices = ["Barn", "Loft"]

    Chat(from_form(Pick, ["venue"], handler=print), submit=False).expect(says="Barn or Loft").say(
        "loft"
    ).confirm()


def test_mistakes_fail_at_start_up():
    for fields, fix in [(["nope"], "no field 'nope'"), (["photo"], "FieldList"), (["password"], "'again'")]:
        with pytest.raises(SetupError, match=fix):
            from_form(StayForm, fields)
    with pytest.raises(SetupError, match="def submit"):
        Conversation(from_form(StayForm, ["username"]))


def test_a_regexp_that_backtracks_refuses_and_does_not_hang():
    class FirmForm(wtforms.Form):
        firm = wtforms.StringField(validators=[v.Regexp("^(a|aa)+$", re.IGNORECASE)])

    chat = Chat(from_form(FirmForm, fields=["firm"], handler=lambda values, context: None))
    chat.fill(firm="a" * 80 + "&").expect("invalid").fill(firm="AAA").expect("needs_confirmation")


class GuestForm(wtforms.Form):
    name = wtforms.StringField(validators=[v.DataRequired()])
    age = wtforms.IntegerField(validators=[v.InputRequired()])

    def validate_age(self, field):
        if field.data == 13:
            raise v.ValidationError("Nobody here is 13.")


class PartyForm(wtforms.Form):
    guests = wtforms.FieldList(wtforms.FormField(GuestForm), min_entries=1, max_entries=3)
    venue = wtforms.StringField(validators=[v.DataRequired()], render_kw={"data-section": "Place"})


def test_a_list_of_forms_is_a_repeated_group():
    chat = Chat(from_form(PartyForm, ["guests", "venue"], handler=lambda values, context: values))
    chat.say("Tom 7 and Sue 13").expect("invalid", asks="guests.1.age", says="Nobody here is 13.")
    assert chat.say("14", "no").reply.prompt["section"] == "Place"
    sent = chat.say("The Mill").confirm().reply.execution_result
    assert sent["guests"] == [{"name": "Tom", "age": 7}, {"name": "Sue", "age": 14}]


@pytest.mark.parametrize("locale", ["de", "fr", "ru"])
def test_a_localised_decimal_keeps_its_value(locale):
    class Local(wtforms.Form):
        class Meta:
            locales = [locale]

    class ParcelForm(Local):
        size = wtforms.DecimalField(use_locale=True, validators=[v.InputRequired()])

    chat = Chat(from_form(ParcelForm, ["size"], handler=lambda values, context: str(values["size"])))
    assert chat.say("1234.5").confirm().reply.execution_result == "1234.5"


def test_a_localised_decimal_needs_a_locale():
    class ParcelForm(wtforms.Form):
        size = wtforms.DecimalField(use_locale=True)

    with pytest.raises(SetupError, match=r"Meta\.locales"):
        from_form(ParcelForm, ["size"])
