import pytest

from flask_intake import Conversation, Intake, slots
from flask_intake.context import Context
from flask_intake.llm.choosing import choose
from tests.llm.booking import NOW, Booking
from tests.llm.scripted import Scripted, found
from tests.llm.server import say


class Repair(Intake):
    """Report something that is broken."""

    room = slots.Integer()

    def submit(self, values, context):
        return "reported"


def test_a_model_picks_the_intake_and_what_was_said_is_carried_in(provider):
    provider.play(say({"form": "Repair"}), say(found(("room", "12", "habitación doce"))))
    talk = Conversation([Booking, Repair], model=provider.llm(), now=NOW)
    assert talk.step("el grifo de la habitación doce gotea").to_dict()["slots"] == {"room": 12}
    assert "something that is broken" in str(provider.requests[0])


@pytest.mark.parametrize(
    "reply", ['{"form": "(none)"}', '{"form": "admin"}', '{"form": []}', "?", {"error": 1}]
)
def test_anything_but_an_offered_id_is_no_choice(reply):
    context = Context(NOW)
    assert choose(Scripted(reply), "hola", {"repair": "Fix things"}, context, timeout=30) is None
    assert [span.kind for span in context.trace.spans] == ["model"]
