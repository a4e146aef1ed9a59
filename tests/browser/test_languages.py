"""Visitors who speak Spanish, French or German."""

import pytest
from playwright.sync_api import expect

from tests.pages.apps import contact


@pytest.mark.parametrize("answer", ["abort", "refuse"])
def test_an_error_before_the_first_reply_is_in_the_pages_language(host, page, answer):
    source = "/llm/intakes/contact" if answer == "abort" else "/llm/intakes/gone"
    body = f'<div lang="de"><script src="/llm/widget.js"></script><intake-chat src="{source}"></intake-chat></div>'
    site = host(contact(), body=body)
    if answer == "abort":
        page.add_init_script("const wait = setTimeout; window.setTimeout = (then) => wait(then)")  # no pauses
        page.route("**/step", lambda route: route.abort())
    page.goto(site.url)
    expect(page.get_by_role("status")).to_contain_text("Dieser Chat ist gerade nicht verfügbar.")
    expect(page.get_by_role("button", name="Senden")).to_be_visible()
