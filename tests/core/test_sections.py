"""`section=`: headings on the card, and progress through them."""

from flask_intake import Intake, slots
from flask_intake.testing import Chat


class Claim(Intake):
    name = slots.Name(section="You")
    hurt = slots.Boolean(section="The crash")
    injury = slots.String(section="Injuries", when=lambda values: values["hurt"])
    car = slots.Object(make=slots.String(), year=slots.Integer(), section="The car")
    email = slots.Email(section="You")
    notes = slots.Text(required=False)

    def submit(self, values, context): ...


def counts(chat):
    return [tuple(each.values()) for each in chat.reply.progress["sections"]]


def test_progress_counts_only_the_sections_that_apply():
    chat = Chat(Claim).fill(name="Mina Park")
    assert chat.expect(says="Part 2 of 3: The crash.").reply.progress["section"] == "The crash"
    assert counts(chat) == [("You", 1, 2), ("The crash", 0, 1), ("The car", 0, 2)]
    chat.fill(hurt=True).expect(says="Part 3 of 4: Injuries.")
    assert counts(chat)[1:3] == [("The crash", 1, 1), ("Injuries", 0, 1)]


def test_a_section_is_announced_once():
    chat = Chat(Claim).fill(name="Mina Park", hurt=False).expect(says="The car.")
    assert "Part" not in chat.fill(car={"make": "Ford"}).reply.assistant_message
    assert "Part" not in chat.say("change my name").reply.assistant_message


def test_a_sections_rows_stand_together_on_the_card_and_the_receipt():
    car = {"make": "Ford", "year": 2020}
    chat = Chat(Claim).fill(name="Mina Park", hurt=False, car=car, email="m@example.com", notes="None")
    chat.expect(says="You\n- Name: Mina Park\n- Email: m@example.com\n\nThe crash\n- Hurt: No")
    expected = ["You", "You", "The crash", "The car", "The car", None]
    assert [row.get("section") for row in chat.reply.summary] == expected
    assert [row.get("section") for row in chat.confirm().reply.summary] == expected


def test_the_schema_names_the_section():
    assert Claim.json_schema()["properties"]["car"]["x-section"] == "The car"
