import datetime as dt
import gzip
import html
import json
import re
from decimal import Decimal

import pytest
from flask import render_template_string

from flask_intake import SetupError
from flask_intake.web.assets import STATIC
from tests.pages.apps import contact, intake_app


@pytest.fixture
def app(tmp_path):
    return intake_app(tmp_path, contact())


def render(app, source, base_url="http://localhost", **variables):
    with app.test_request_context(base_url=base_url):
        return render_template_string(source, **variables)


def test_the_script_and_its_styles_fit_the_budget(app):
    client = app.test_client()
    sent = [
        client.get(f"/llm/{name}", headers={"Accept-Encoding": "gzip"})
        for name in ("widget.js", "placeholder.css")
    ]
    assert sum(len(each.data) for each in sent) <= 15_000
    assert gzip.decompress(sent[0].data) == client.get("/llm/widget.js").data


def test_the_script_is_revalidated_unless_its_address_has_its_version(app):
    client = app.test_client()
    first = client.get("/llm/widget.js")
    assert first.content_type == "text/javascript; charset=utf-8"
    assert first.cache_control.max_age == 300
    assert "Set-Cookie" not in first.headers
    assert client.get("/llm/widget.js", headers={"If-None-Match": first.headers["ETag"]}).status_code == 304

    versioned = re.search(r'<script src="(.*?)"', render(app, "{{ intake_widget('contact') }}"))[1]
    assert client.get(versioned).cache_control.max_age > 10**7
    assert client.get("/llm/widget.js?v=old").cache_control.max_age == 300


@pytest.mark.parametrize(("prefix", "chat"), [("/a/b", "/shop/a/b"), (None, "/shop")])
def test_the_tag_follows_the_prefix_the_name_and_the_mount_point(tmp_path, prefix, chat):
    app = intake_app(tmp_path, contact(), prefix=prefix, name="forms")
    page = render(app, "{{ intake_widget('contact') }}{{ intake_widget() }}", "http://localhost/shop")
    assert re.findall(r'<intake-chat src="(.*?)"', page) == [f"{chat}/intakes/contact", chat]
    assert f'<script src="{chat}/widget.js?v=' in page


def test_attributes_are_escaped_and_prefill_takes_python_values(app):
    prefill = {"name": '"><b>', "day": dt.date(2030, 6, 20), "price": Decimal("1.200")}
    page = render(app, "{{ intake_widget('contact', title=prefill.name, prefill=prefill) }}", prefill=prefill)
    assert "<b>" not in page
    sent = json.loads(html.unescape(re.search('prefill="(.*?)"', page)[1]))
    assert sent == {"name": '"><b>', "day": "2030-06-20", "price": 1.2}


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [("'contcat'", "use one of: contact"), ("mode='modal'", '"popup"'), ("blueprint='x'", "one of: intake")],
)
def test_a_mistake_in_a_template_names_the_fix(app, arguments, fix):
    with pytest.raises(SetupError, match=fix):
        render(app, "{{ intake_widget(" + arguments + ") }}")


def test_every_word_that_the_script_uses_is_sent_and_none_is_spare(app):
    client = app.test_client()
    scripts = "".join(path.read_text() for path in (STATIC / "widget").rglob("*.js"))
    used = set(re.findall(r"\bwords\.(\w+)", scripts)) | {"add", "edit"}
    assert used == client.post("/llm/step", json={}).json["words"].keys()
