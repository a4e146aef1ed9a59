"""The developer's links are links. Nobody else's are."""

import pytest

from flask_intake import Intake, Invalid, Stop, slots
from flask_intake.testing import Chat

EVIL = "[click](https://evil.example)"


class Order(Intake):
    code = slots.String(question="Which code? See [the list](https://example.com/a_(b)).")
    note = slots.String(description="Or call [020 7946 0000](tel:+442079460000).")

    class Meta:
        greeting = (
            "Write to [us](mailto:desk@example.com), not [here](javascript:alert(1)) or [there](//x.example)."
        )
        success_message = "Thanks for {code}. [Track it](/orders/{code})."

    def validate_code(self, value, context):
        if value == "closed":
            raise Stop("Try [another shop](https://example.org).")
        if "bad" in value:
            raise Invalid(f"{value} is not on [our list](/codes).")

    def submit(self, values, context): ...


def urls(chat):
    return {link["url"] for link in chat.reply.links}


DECLARED = {"mailto:desk@example.com", "https://example.com/a_(b)", "tel:+442079460000"}


def test_a_message_has_them_written_out_and_listed():
    chat = Chat(Order).expect(
        says="Write to us (desk@example.com), not [here](javascript:alert(1)) or [there]"
    )
    assert chat.reply.prompt["question"] == "Which code? See the list (https://example.com/a_(b))."
    assert urls(chat) == DECLARED
    assert chat.fill(code="A1").reply.prompt["description"] == "Or call 020 7946 0000."


def test_a_refusal_and_an_ending_can_have_one():
    chat = Chat(Order).fill(code="bad").expect(says="bad is not on our list (/codes).")
    assert "/codes" in urls(chat)
    assert "https://example.org" in urls(chat.fill(code="closed").expect("ended", says="another shop (https"))


@pytest.mark.parametrize("code", [EVIL, f"bad {EVIL}"])
def test_a_visitors_link_stays_text_even_where_the_app_quotes_it(code):
    assert urls(Chat(Order).fill(code=code).expect(says=EVIL)) == DECLARED


@pytest.mark.parametrize(
    ("code", "tracked"), [("A-1", {"/orders/A-1"}), ("../../x", set()), (f"x){EVIL}", set())]
)
def test_a_placeholder_fills_a_link_only_with_a_plain_word(code, tracked):
    found = urls(Chat(Order).fill(code=code, note="none").confirm()) - DECLARED
    assert found - {"/orders/x"} == tracked
