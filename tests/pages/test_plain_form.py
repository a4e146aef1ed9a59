"""The hosted page as a browser with no JavaScript uses it."""

import datetime as dt
import html
import re

import pytest

from flask_intake import Invalid, slots
from tests.pages.apps import contact, count_threads, intake, intake_app

MINA = {"name": "Mina Park", "email": "mina@example.com"}


class Visitor:
    def __init__(self, app, id):
        self.app, self.client = app, app.test_client()
        self.open(f"/llm/intakes/{id}")

    def open(self, url):
        self.response = self.client.get(url)

    @property
    def text(self):
        return html.unescape(self.response.text)

    @property
    def fields(self):
        return list(dict.fromkeys(re.findall(r'name="slot\.(.*?)"', self.text)))

    def post(self, values=None, headers=None):
        """Submit the page's form, with `values` in its fields and the rest of them blank."""
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.text))
        fields = {f"slot.{name}": (values or {}).get(name, "") for name in self.fields}
        action = re.search('action="(.*?)"', self.text)[1]
        self.response = self.client.post(action, data=hidden | fields, headers=headers, follow_redirects=True)

    def edit(self):
        self.open(re.search('href="([^"]*edit=1)"', self.text)[1])


@pytest.fixture
def visit(tmp_path):
    return lambda form, **config: Visitor(intake_app(tmp_path, form, **config), form.__spec__.id)


def test_loading_the_page_stores_nothing(visit):
    visitor = visit(contact())
    assert "<intake-chat" in visitor.text
    assert visitor.fields == ["name", "email"]
    assert "Set-Cookie" not in visitor.response.headers
    assert count_threads(visitor.app) == 0


def test_form_then_summary_then_one_submit(visit):
    visitor = visit(form := contact())
    visitor.post(MINA)
    assert visitor.response.history[0].status_code == 303
    assert "mina@example.com" in visitor.text
    assert form.submitted == []
    summary = visitor.response
    for _ in range(2):
        visitor.response = summary
        visitor.post()
        assert "Start another" in visitor.text
    assert form.submitted == [MINA]


def test_a_refused_value_stays_in_its_box_beside_the_reason(visit):
    visitor = visit(contact())
    visitor.post({"name": "", "email": '"><b>'})
    assert "doesn't look like an email address" in visitor.text
    assert "I need this one" in visitor.text
    assert 'value="&#34;&gt;&lt;b&gt;"' in visitor.response.text


def test_an_old_summary_submits_nothing(visit):
    visitor = visit(form := contact())
    visitor.post(MINA)
    old = visitor.response
    visitor.edit()
    visitor.post(MINA | {"name": "Mina Lee"})
    visitor.response = old
    visitor.post()
    assert "out of date" in visitor.text
    assert "Mina Lee" in visitor.text
    assert form.submitted == []


def test_fields_appear_as_they_come_to_apply(visit):
    form = intake(
        country=slots.Choice(["Norway", "Peru"]),
        city=slots.Choice(lambda values, context: {"Norway": ["Oslo"], "Peru": ["Lima"]}[values["country"]]),
        post=slots.Boolean(),
        address=slots.Object(street=slots.String(), code=slots.Integer(), when=lambda values: values["post"]),
    )
    visitor = visit(form)
    assert visitor.fields == ["country", "post"]
    visitor.post(given := {"country": "Peru", "post": "True"})
    assert visitor.fields == ["country", "city", "post", "address.street", "address.code"]
    assert 'class="problem"' not in visitor.text
    visitor.post(given | {"city": "Lima", "address.street": "1 High St", "address.code": "42"})
    visitor.post()
    address = {"street": "1 High St", "code": 42}
    assert form.submitted == [{"country": "Peru", "city": "Lima", "post": True, "address": address}]


def test_a_required_field_that_stops_applying_may_be_left_blank(visit):
    form = intake(post=slots.Boolean(), street=slots.String(when=lambda values: values["post"]))
    visitor = visit(form)
    visitor.post({"post": "True"})
    visitor.post({"post": "True", "street": "1 High St"})
    visitor.edit()
    visitor.post({"post": "False"})
    visitor.post()
    assert form.submitted == [{"post": False}]


def test_an_ambiguous_value_becomes_a_choice(visit):
    visitor = visit(form := intake(start=slots.Time()))
    visitor.post({"start": "7"})
    assert re.findall('type="radio" value="(.*?)"', visitor.text) == ["07:00", "19:00"]
    visitor.post({"start": "19:00"})
    visitor.post()
    assert form.submitted == [{"start": dt.time(19)}]


def test_a_secret_is_never_on_the_page_and_blank_keeps_it(visit):
    visitor = visit(form := intake(name=slots.Name(), pin=slots.String(pattern=r"z\d+", sensitive=True)))
    visitor.post({"name": "Mina", "pin": "z4821"})
    pages = [visitor.text]
    visitor.edit()
    pages.append(visitor.text)
    visitor.post({"name": "Mina", "pin": "z4821x"})
    pages.append(visitor.text)
    visitor.post({"name": "Mina Park"})
    visitor.post()
    assert "z4821" not in "".join([*pages, visitor.text])
    assert form.submitted == [{"name": "Mina Park", "pin": "z4821"}]


def test_blank_optional_fields_are_skipped_or_cleared_and_defaults_follow(visit):
    form = intake(
        nights=slots.Integer(),
        towels=slots.Integer(default=lambda values, context: values["nights"] or 1),
        extras=slots.MultiChoice(["Tea", "Jam"], required=False, ask=True),
        note=slots.Text(required=False),
    )
    visitor = visit(form)
    visitor.post({"nights": "3", "towels": "1", "extras": ["", "Tea", "Jam"], "note": "a\r\nb"})
    assert "Tea and Jam" in visitor.text
    visitor.edit()
    visitor.post({"nights": "4", "towels": "3", "note": "a\r\nb"})
    visitor.post()
    assert form.submitted == [{"nights": 4, "towels": 4, "note": "a\nb"}]


def test_with_confirmation_off_a_double_click_submits_once(visit):
    visitor = visit(form := contact(meta={"confirm_before_submit": False}))
    page = visitor.response
    for _ in range(2):  # the browser drops the first reply, and with it the cookie
        visitor.client, visitor.response = visitor.app.test_client(), page
        visitor.post(MINA)
        assert "Start another" in visitor.text
    assert form.submitted == [MINA]


def test_a_refusal_of_the_whole_form_is_shown(visit):
    def validate(self, values, context):
        raise Invalid("We are full.")

    visitor = visit(contact(validate=validate))
    visitor.post(MINA)
    assert "We are full." in visitor.text
    assert visitor.fields == ["name", "email"]


@pytest.mark.parametrize("confirms", [True, False])
def test_a_failed_submit_says_so_and_can_be_tried_again(visit, confirms):
    attempts = []

    def submit(self, values, context):
        attempts.append(values)
        if len(attempts) == 1:
            raise RuntimeError("secret detail")

    visitor = visit(contact(submit=submit, meta={"confirm_before_submit": confirms}))
    visitor.post(MINA)
    if confirms:
        visitor.post()
    assert "Your answers are safe" in visitor.text
    assert "secret detail" not in visitor.text
    visitor.post(MINA)
    assert "Start another" in visitor.text
    assert len(attempts) == 2


def test_another_site_cannot_post_and_another_visitor_cannot_read(visit):
    visitor = visit(contact())
    page = visitor.response
    visitor.post(MINA, headers={"Sec-Fetch-Site": "cross-site"})
    assert (visitor.response.status_code, count_threads(visitor.app)) == (403, 0)
    visitor.response = page
    visitor.post(MINA)
    stranger = visitor.app.test_client().get(visitor.response.request.url)
    assert (stranger.status_code, stranger.mimetype) == (403, "text/html")
    assert "Mina" not in stranger.text


@pytest.mark.parametrize(("id", "status"), [("missing", 404), ("contact", 403)])
def test_a_refusal_is_a_page(tmp_path, id, status):
    app = intake_app(tmp_path, contact(meta={"allow": lambda context: False}))
    response = app.test_client().get(f"/llm/intakes/{id}")
    assert (response.status_code, response.mimetype) == (status, "text/html")


def test_only_listed_sites_may_frame_the_page(visit):
    visitor = visit(contact(), INTAKE_ALLOWED_ORIGINS=["https://example.com"])
    assert visitor.response.headers["Content-Security-Policy"] == "frame-ancestors 'self' https://example.com"


@pytest.mark.parametrize("locale", ["en", "de", "fr"])
def test_values_posted_back_as_they_were_shown_mean_the_same(visit, locale):
    form = intake(price=slots.Money(), weight=slots.Number(), count=slots.Integer(), tags=slots.List())
    visitor = visit(form)
    values = {"price": 12500.5, "weight": 1.234, "count": 12000, "tags": ["a", "b"]}
    visitor.client.post("/llm/intakes/sample/step", json={"thread_id": "t", "values": values})
    visitor.open(f"/llm/intakes/sample?thread=t&edit=1&locale={locale}")
    visitor.post(dict(re.findall(r'<input name="slot\.(\w+)"[^>]* value="(.*?)"', visitor.text)))
    visitor.post()
    assert form.submitted == [values]
