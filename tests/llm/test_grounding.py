"""What is kept of a model's claims. The adapter is called directly, so the reader fills nothing itself."""

import pytest
from babel import Locale

from flask_intake import Intake, slots
from flask_intake.context import Context
from flask_intake.intake import spec_of
from flask_intake.llm.extraction import ModelAdapter
from flask_intake.reading.detection import language_for
from flask_intake.reading.foreign import is_foreign
from flask_intake.reading.message import Message
from flask_intake.slots.numbers import Cents
from tests.llm.booking import NOW, Booking, dropped
from tests.llm.scripted import Scripted, found


class Party(Booking):
    adults = slots.Integer()
    phone = slots.Phone(required=False)
    budget = Cents(required=False)
    newsletter = slots.Boolean(required=False)
    extras = slots.MultiChoice(["Cake", "Band", "Flowers"], required=False)
    invitees = slots.List(slots.Email(), required=False)
    speakers = slots.List(slots.Object(name=slots.Name(), minutes=slots.Integer()), required=False)
    billing = slots.Object(city=slots.String(), required=False)


def extract(message, *claims, asked=None, locale=None, known=None, intake: type[Intake] = Party):
    fields = spec_of(intake).fields
    context = Context(NOW, asked=asked, slots=fields, locale=locale and Locale.parse(locale))
    adapter = ModelAdapter(Scripted(found(*claims)))
    reading = adapter.extract(intake=intake(), message=message, slots=known or {}, context=context)
    assert not reading.acts and all(proposal.why == "model" for proposal in reading.values.values())

    def dump(name, value):
        return fields[name].dump(fields[name].parse(value, context))

    values = {name: dump(name, proposal.value) for name, proposal in reading.values.items()}
    doubts = {name: [dump(name, value) for value in each] for name, each in reading.doubts.items()}
    doubts |= {name: [dump(name, proposal.value)] for name, proposal in reading.checks.items()}
    return values, doubts, dropped(context.trace)


@pytest.mark.parametrize(
    ("message", "slot", "value", "quote", "stored"),
    [
        ("we were thinking June 20", "event_date", "2027-06-20", "june  20", "2027-06-20"),
        ("we were thinking June 20", "EVENT_DATE", "June 20", "June 20", "2027-06-20"),
        ("it runs from 6 to 10pm", "end_time", "22:00", "from 6 to 10pm", "22:00"),
        ("it runs from 6 to 10pm", "start_time", "18:00", "from 6 to 10pm", "18:00"),
        ("it runs from 6 to 10pm", "start_time", "18:00", "6", "18:00"),
        ("let's say 7 in the evening", "start_time", "19:00", "7", "19:00"),
        ("we are twelve or so", "guest_count", 12, "twelve or so", 12),
        ("we have 3 kids and 4 adults", "adults", "4", "3 kids and 4 adults", 4),
        ("we can spend $12", "budget", "12", "$12", 1200),
        ("at the old mill, I think", "location", "Old Mill", "the old mill", "Old Mill"),
        ("it's mina at example dot com", "email", "mina@example.com", "mina at example dot com", None),
        ("ring (202) 555-0143", "phone", "2025550143", "(202) 555-0143", "2025550143"),
        ("the green gem package", "package", "emerald", "green gem package", "Emerald"),
        ("sign me up for the newsletter", "newsletter", True, "sign me up", True),
        ("bill it to our Oslo office", "billing.city", "Oslo", "Oslo office", "Oslo"),
        ("será el veinte de junio", "event_date", "2027-06-20", "veinte de junio", "2027-06-20"),
        ("pasado mañana", "event_date", "2027-03-12", "pasado mañana", "2027-03-12"),
        ("a las 7 de la tarde", "start_time", "19:00", "7 de la tarde", "19:00"),
        ("doce", "guest_count", "12", "doce", 12),
        ("tenemos unos 3 mil", "budget", "3000", "3 mil", 300000),
        ("我们有十二个人", "guest_count", "12", "十二个人", 12),
        ("impreza będzie w Krakowie", "location", "Kraków", "w Krakowie", "Kraków"),
        (
            "es mina arroba example punto com",
            "email",
            "mina@example.com",
            "mina arroba example punto com",
            None,
        ),
    ],
)
def test_a_value_that_the_words_bear_out_is_kept(message, slot, value, quote, stored):
    assert extract(message, (slot, value, quote)) == ({slot.lower(): stored or value}, {}, {})


@pytest.mark.parametrize(
    ("message", "slot", "value", "quote"),
    [
        ("I'd like to book a party", "event_date", "2027-06-20", "June 20"),
        ("I'd like to book a party", "event_date", "2027-03-10", "book a party"),
        ("I'd like to book a party", "event_date", "2027-03-10", ""),
        ("I'd like to book a party", "guest_count", "10", "party"),
        ("I'd like to book a party", "location", "I'd like to book a party", "I'd like to book a party"),
        ("I'd like to book a party", "name", "John Doe", "I'd like"),
        ("I'd like to book a party", "email", "party", "party"),
        ("birthday party", "start_time", "18:00", "birthday party"),
        ("José Núñez", "event_date", "2027-03-10", "José Núñez"),
        ("we want the café by the river", "guest_count", "2", "café"),
        ("we were thinking June 20", "event_date", "2027-07-20", "June 20"),
        ("we were thinking June 20", "guest_count", "20", "20"),
        ("we were thinking June 20", "location", "June 20", "June 20"),
        ("we were thinking February 30", "event_date", "2028-02-29", "February 30"),
        ("there are 120 of us", "guest_count", "12", "12"),
        ("there are 1,200 of us", "guest_count", "200", "200"),
        ("I'm Joanna", "name", "Anna", "anna"),
        ("write to mina@example.com", "email", "mina@example.org", "mina@example.com"),
        ("write to mina@example.com", "email", "mina@example.co", "mina@example.com"),
        ("write to mina.park@example.com", "email", "park@example.com", "park@example.com"),
        ("write to mina_park@example.com", "email", "mina.park@example.com", "mina_park@example.com"),
        ("ring (202) 555-0143", "phone", "2025550134", "(202) 555-0143"),
        ("we would like platinum", "package", "Gold", "platinum"),
        ("anything but not gold", "package", "Gold", "gold"),
        ("how much is Gold?", "package", "Gold", "Gold"),
        ("use •••• for that", "location", "••••", "••••"),
        ("we would like diamond", "package", "Diamond", "diamond"),
        ("yes that is the place", "newsletter", "true", "yes"),
        ("seremos 15 personas", "guest_count", "50", "15 personas"),
        ("mi correo es ana@example.com", "event_date", "2027-06-20", "ana@example.com"),
        ("quiero una fiesta", "email", "ana@example.com", "una fiesta"),
        ("quiero una fiesta", "event_date", "2027-06-20", "20 de junio"),
    ],
)
def test_an_invented_value_is_dropped_and_the_trace_says_why(message, slot, value, quote):
    values, doubts, reasons = extract(message, (slot, value, quote))
    assert (values, doubts, list(reasons)) == ({}, {}, [slot])


@pytest.mark.parametrize(
    ("message", "slot", "value", "quote", "candidates"),
    [
        ("we could start at 7", "start_time", "19:00", "at 7", ["07:00", "19:00"]),
        ("it is on 03/04", "event_date", "2027-04-03", "03/04", ["2027-04-03", "2028-03-04"]),
        ("both sets of parents", "adults", "4", "both sets of parents", [4]),
        ("sometime next week", "event_date", "2027-03-17", "sometime next week", ["2027-03-17"]),
        ("the weekend after Easter", "event_date", "2027-04-03", "weekend after Easter", ["2027-04-03"]),
    ],
)
def test_what_code_cannot_confirm_is_put_to_the_visitor(message, slot, value, quote, candidates):
    values, doubts, _ = extract(message, (slot, value, quote), asked=slot)
    assert (values, sorted(doubts[slot])) == ({}, candidates)


def test_a_choice_in_other_words_counts_when_it_answers_the_question():
    claim = ("package", "Emerald", "green thing")
    assert extract("the green thing", claim, asked="package")[0] == {"package": "Emerald"}
    assert extract("the green thing", claim, asked="name")[0] == {}
    assert extract("can I ask about the green thing?", claim, asked="package")[:2] == ({}, {})


def test_an_option_that_nothing_in_the_message_points_at_is_not_stored():
    assert extract("I'd like to book a party", ("package", "Gold", "a party"))[0] == {}


def test_a_reply_that_invents_one_value_is_believed_only_where_the_reader_agrees():
    message, day = "the green thing, on June 20", ("event_date", "2027-06-20", "June 20")
    claims = [("package", "Emerald", "green thing"), day]
    assert extract(message, *claims, asked="package")[0].keys() == {"package", "event_date"}
    assert extract(message, *claims, ("name", "John Doe", "John Doe"), asked="package")[0].keys() == {
        "event_date"
    }


def test_stray_words_do_not_replace_a_good_answer():
    def rename(message, name):
        return extract(message, ("name", name, name), asked="event_date", known={"name": "Mina"})[:2]

    assert rename("My cousins fly over on June 20", "My cousins")[0] == {}
    assert rename("Tova flies over on June 20", "Tova") == ({}, {"name": ["Tova"]})
    assert rename("sorry, put it under Tova", "Tova") == ({"name": "Tova"}, {})


def test_one_mention_fills_one_slot():
    claims = [("start_time", "18:00", "6pm"), ("end_time", "18:00", "at 6pm")]
    assert extract("we meet at 6pm", *claims, asked="start_time")[0] == {"start_time": "18:00"}
    claims = [("adults", "2", "two adults"), ("guest_count", "2", "two guests")]
    assert extract("we are two adults, and two guests", *claims)[0] == {"adults": 2, "guest_count": 2}
    claims = [("adults", "2", "2"), ("adults", "3", "3")]
    assert extract("we are 2 or 3", *claims)[0] == {}


def test_each_item_of_a_list_is_weighed():
    claims = [("extras", "Band", "a band"), ("extras", "Cake", ""), ("extras", "Flowers", "roses")]
    values, _, reasons = extract("and we want a band too", *claims, known={"extras": ["Cake"]})
    assert (values, list(reasons)) == ({"extras": ["Cake", "Band"]}, ["extras"])

    claims = [("invitees", f"{name}@example.com", "al@example.com, bo@example.com") for name in ("al", "cy")]
    assert extract("invite al@example.com, bo@example.com", *claims)[0] == {"invitees": ["al@example.com"]}

    claims = [("speakers", "Al Roy, 10", "Al Roy gets 10"), ("speakers", "Bo Lin, 99", "Bo Lin gets 5")]
    values = extract("Al Roy gets 10 and Bo Lin gets 5", *claims)[0]
    assert values == {"speakers": [{"name": "Al Roy", "minutes": 10}]}


@pytest.mark.parametrize("value", [None, "", "null", [], {"a": 1}])
def test_a_null_is_no_proposal(value):
    assert extract("forget it all", ("name", value, "forget it"), known={"name": "Mina"}) == ({}, {}, {})


@pytest.mark.parametrize(
    ("message", "locale", "foreign"),
    [
        ("somos cuatro", "en_US", False),
        ("Wir kommen übermorgen", None, False),
        ("vendredi", None, False),
        ("am zwanzigsten Juni", None, True),
        ("Ana Domingo", None, False),
        ("six", None, False),
        ("tutakuwa watu kumi na wawili", None, True),
        ("завтра", "en", True),
        ("huomenna", "fi", True),
        ("I'd like to book a party", "fi", False),
        ("we want the room at Casa de Abuelos", None, False),
        ("no idea", None, False),
        ("a shared ride is lovely", None, False),
        ("mina@example.com", None, False),
        ("李明 is my name", None, False),
    ],
)
def test_the_message_tells_its_language_and_the_locale_breaks_ties(message, locale, foreign):
    language = language_for(message, Context(NOW, locale=locale and Locale.parse(locale)))
    assert is_foreign(Message(message, language)) is foreign
