"""Staff see what was agreed to and when, and can't agree for anyone."""

from flask_intake import slots
from tests.console.office import MINA, Office


def test_staff_see_the_version_and_have_no_box_for_it(tmp_path):
    office = Office(
        f"sqlite:///{tmp_path}/app.db", terms=slots.Consent("I accept the [terms](/t).", version="7")
    )
    office.broken.add("submit")
    office.step("t", values=MINA | {"terms": True})
    office.step("t", confirm=True)
    page = office.client.get("/llm/console/threads/1").text
    assert "I accept the terms (/t). (version 7, agreed " in page
    assert 'name="slot.name"' in page and 'name="slot.terms"' not in page
    office.engine.dispose()
