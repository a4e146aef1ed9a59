"""A number with a unit is converted, and never taken as if it were in the slot's own."""

import pytest

from demo_app.intakes.car_claim import CarClaimIntake
from flask_intake import Intake, SetupError, slots
from flask_intake.testing import Chat


def asking_for(slot, **options):
    class Measure(Intake):
        amount = slot

        def submit(self, values, context): ...

    return Chat(Measure, **options)


class Checkup(Intake):
    name = slots.Name()
    height = slots.Integer(unit="cm", min=40, max=250)
    weight = slots.Number(unit="kg", question="How much do you weigh?")

    def submit(self, values, context): ...


@pytest.mark.parametrize(
    ("unit", "locale", "said", "value"),
    [
        *[
            ("cm", "en-US", said, 177.8)
            for said in (
                *("5 ft 10", "5'10\"", "5’10", "5ft10", "5 ft 10 in", "5 feet, 10 inches", "5 FT. 10 IN."),
                *("five foot ten", "70 inches", "70 in", "5' 10\"", "177.8", "about 5 foot 10"),
            )
        ],
        *[("cm", "en-US", said, 180) for said in ("1,80 m", "1.80m", "1m80", "one metre eighty", "180 cm")],
        ("cm", "es-ES", "un metro ochenta", 180),
        ("cm", "fr-FR", "1,80 mètre", 180),
        ("cm", "en-GB", "six and a half feet", 198.1),
        ("m", "de-DE", "182 Zentimeter", 1.82),
        *[("kg", "en-GB", said, 71.67) for said in ("11 stone 4", "11st 4lb", "11 stone and 4 pounds")],
        *[("kg", "en-US", said, 68.04) for said in ("150 lbs", "150LBS", "150 pounds", "I weigh 150 lb.")],
        ("kg", "es-MX", "150 libras", 68.04),
        ("kg", "en-US", "not 150 lbs, 160 lbs", 72.57),
        ("g", "en-US", "7 lb 8 oz", 3402),
        ("lb", "en-US", "seventy kilos", 154.3),
        ("km", "en-US", "60k miles", 96561),
        ("km", "en-US", "1 1/2 miles", 2.414),
        ("mi", "de-DE", "1.800 km", 1118),
        ("m2", "en-US", "1,200 sq. ft.", 111.5),
        ("l", "en-US", "10 gallons", 37.85),
        ("l", "en-GB", "10 gallons", 45.46),
        ("°C", "en-US", "98.6F", 37),
        ("°C", "en-US", "38 degrees", 38),
        ("°F", "en-US", "-5 C", 23),
        ("mph", "en-US", "50 km/h", 31.07),
        ("min", "en-US", "2h30", 150),
        ("min", "en-US", "an hour and a half", 90),
        ("min", "en-US", "1 hour and 15 minutes", 75),
    ],
)
def test_it_is_converted_whether_said_or_typed(unit, locale, said, value):
    asking_for(slots.Number(unit=unit), locale=locale).say(said).expect(values={"amount": value})
    asking_for(slots.Number(unit=unit), locale=locale).fill(amount=said).expect(values={"amount": value})


@pytest.mark.parametrize(
    ("unit", "said"),
    [
        *[("kg", said) for said in ("5 feet", "3 tons", "150 punds", "$150", "150-160 lbs", "11 stone 40")],
        *[("cm", said) for said in ("1 m 8", "5 ft 14", "70 kg", "12 furlongs")],
    ],
)
def test_what_cannot_be_converted_is_not_stored(unit, said):
    asking_for(slots.Number(unit=unit)).say(said).expect(asks="amount", values={"amount": None})
    asking_for(slots.Number(unit=unit)).fill(amount=said).expect(asks="amount", values={"amount": None})


def test_each_amount_in_a_sentence_goes_to_the_slot_of_its_kind():
    chat = Chat(Checkup).say("I'm Mina Park, 5 ft 10 and 150 lbs")
    chat.expect(values={"height": 178, "weight": 68.04}, says="68.04 kg")
    chat.expect(says="I've converted 5 ft 10 to cm. I've converted 150 lbs to kg.")
    assert "converted" not in chat.say("weight: 70 kg").reply.assistant_message


def test_the_question_and_the_limits_name_the_unit():
    chat = Chat(Checkup).say("Mina Park").expect(says="What is the height? (in cm)")
    chat.say("1.8").expect(asks="height", values={"height": None})
    chat.say("9 ft").expect(asks="height", says="between 40 cm and 250 cm")
    named = asking_for(slots.Number(unit="kg", question="How many kilos?"))
    assert named.reply.prompt["question"] == "How many kilos?"


def test_a_whole_number_is_not_rounded_far():
    asking_for(slots.Integer(unit="hours")).say("90 minutes").expect("invalid", says="whole number")


def test_the_schema_has_the_unit():
    assert Checkup.json_schema()["properties"]["weight"]["x-unit"] == "kg"


def test_an_unknown_unit_lists_the_known_ones():
    with pytest.raises(SetupError, match="Use one of: mg, g, kg"):
        slots.Number(unit="smoots")


@pytest.mark.parametrize(
    ("slot", "said", "offered"),
    [
        (slots.Number(unit="cm"), "1.8", "1.8 cm or 180 cm"),
        (slots.Integer(unit="cm", min=40), "1.8", "180 cm?"),
        (slots.Number(unit="cm"), "5.10 ft", "155.4 cm or 177.8 cm"),
        (slots.Integer(unit="cm"), "5.9 feet", "180 cm or 175 cm"),
        (slots.Number(unit="kg"), "11.4 stone", "72.39 kg or 71.67 kg"),
    ],
)
def test_a_decimal_that_may_mean_something_else_is_asked_about(slot, said, offered):
    asking_for(slot).say(said).expect(says=offered, values={"amount": None})


def test_the_unit_may_come_as_an_afterthought():
    chat = asking_for(slots.Number(unit="kg")).say("160", "no i meant pounds")
    chat.expect(says="from 160 kg to 72.57 kg?").say("yes").expect(values={"amount": 72.57})


def test_a_bare_correction_that_is_far_off_is_checked():
    chat = asking_for(slots.Number(unit="kg")).say("160 lbs", "sorry 165")
    chat.expect(says="to 165 kg?", values={"amount": 72.57}).say("no", "make it 74").expect(
        values={"amount": 74}
    )


def test_nobody_is_no_distance():
    story = "so somebody backed into my civic in the safeway parking lot yesterday, nobody got hurt"
    reply = Chat(CarClaimIntake).say(story).reply
    assert "mileage" not in reply.slots and "Mileage" not in reply.assistant_message
