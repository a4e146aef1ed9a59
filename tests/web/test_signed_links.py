"""Records, over HTTP and in the plain form, and the links that open them."""

import datetime as dt
import html
import re

import pytest
import sqlalchemy as sa
from flask import render_template_string

from flask_intake import Refusal, SetupError, slots
from flask_intake.derive import from_model
from tests.smtp import text_of

from .conftest import KEY, LEAD

CONFIG = {"SECRET_KEY": "test", "INTAKE_PUBLIC_URL": "http://localhost"}
EDIT = "/llm/intakes/edit/step"


def editable(make, config=CONFIG, **meta):
    site = make(config, meta=meta)
    site.intakes.add(from_model(site.Lead, ["name", "email"], id="edit"))
    with site.app.app_context():
        site.db.session.add_all([site.Lead(id=7, **LEAD), site.Lead(id=8, name="Jo Bell")])
        site.db.session.commit()
    return site


@pytest.fixture
def site(make_sqlite_site):
    return editable(make_sqlite_site)


def call(site, method, *args, **options):
    with site.app.app_context():
        return getattr(site.intakes, method)(*args, **options)


def by(link, **headers):
    return {"X-Intake-Link": link.partition("#")[2], **headers}


def link_to(site, record=7, **options):
    return call(site, "link", "edit", record=record, **options)


def open_link(client, link):
    address = link.partition("#")[0]
    assert "Mina" not in client.get(address).text
    return client.post(f"{address}?plain=1", data={"link": link}, follow_redirects=True)


def action(page):
    return html.unescape(re.search(r'<form[^>]* action="([^"]+)"', page.text)[1])


def test_a_link_edits_its_row_until_it_is_revoked(make_site):
    site = editable(make_site)
    headers = by(link_to(site))
    assert site.post(headers, path=EDIT).json["slots"] == LEAD
    card = site.post(headers, path=EDIT, message="my email is now park@example.com").json
    assert card["summary"][1]["was"] == "mina@example.com"
    assert site.post(headers, path=EDIT, confirm=True).json["execution_result"] == {"id": 7}
    assert {row["id"]: row["email"] for row in site.rows("lead")} == {7: "park@example.com", 8: None}

    call(site, "revoke_links", record=7)
    assert site.post(headers, path=EDIT).json["error"] == "link_revoked"
    assert site.post(path=EDIT).json["error"] == "other_context"  # the thread's own cookie isn't enough
    assert site.post(by(link_to(site)), path=EDIT).json["executed"]


def test_the_same_intake_still_creates(site):
    site.post(path=EDIT, values={"name": "Al Ray", "email": None})
    assert site.post(path=EDIT, confirm=True).json["execution_result"] == {"id": 9}


def test_the_first_card_is_confirmed_with_one_press(site):
    headers = by(link_to(site))
    revision = site.post(headers, path=EDIT).json["revision"]
    assert not site.rows("intake_threads")
    assert not site.post(
        by(link_to(site, 8)), path=EDIT, thread_id="u", confirm=True, revision=revision
    ).json["executed"]
    assert site.post(headers, path=EDIT, confirm=True, revision=revision).json["executed"]


def test_a_thread_keeps_to_its_record_and_to_its_visitor(site):
    link = link_to(site)
    site.post(by(link), path=EDIT, values={"name": "Mina Lee"})
    assert site.post(by(link_to(site, 8)), path=EDIT).json["error"] == "other_context"
    assert site.post(by(link), site.app.test_client(), path=EDIT).json["error"] == "not_your_thread"


def test_only_the_backend_names_a_record(site):
    assert site.post(path=EDIT, record=7).json["error"] == "not_allowed"
    assert site.post(path=EDIT, context={"record": 7}).json["slots"] == {}
    assert site.post(KEY, path=EDIT, record=7, values={"name": "Mina Lee"}).json["ready_to_confirm"]
    with pytest.raises(Refusal, match="another record"):
        call(site, "step", "edit", thread_id="t", record=8)
    assert call(site, "step", "edit", thread_id="t", confirm=True).execution_result == {"id": 7}


def test_allow_sees_the_record(make_sqlite_site):
    site = make_sqlite_site(CONFIG, meta={"allow": lambda context: context.record is not None})
    assert site.post().status_code == site.post(KEY).status_code == 403
    assert site.post(by(call(site, "link", "lead", record="a")), thread_id="u").status_code == 200
    site.step(record="b", values=LEAD)
    assert site.step(confirm=True)["executed"] and site.contexts[0].record == "b"


def test_staff_see_the_record_and_what_changed(site):
    site.intakes.staff(lambda: True)
    call(site, "step", "edit", thread_id="t", record=7, values={"name": "Mina Lee"})
    with site.app.app_context():
        page = site.client.get(site.store.links.url_for(".console.thread", id=1)).text
    assert "Was: Mina Park" in page and "<dt>Record</dt><dd><code>7<" in page


def test_every_altered_token_is_refused(site):
    token = link_to(site).partition("#")[2]
    altered = [token[:at] + "AB"[token[at] == "A"] + token[at + 1 :] for at in range(0, len(token), 5)]
    for each in (*altered, token[:-1], token + "0", "", "é", "a.b.c"):
        assert site.post({"X-Intake-Link": each}, path=EDIT).json["error"] == "link_invalid"
    assert site.post({"X-Intake-Link": token}).json["error"] == "link_invalid"  # at another intake


def test_a_bad_link_gets_a_clear_page_and_no_data(site):
    revoked, other = link_to(site), link_to(site)
    call(site, "revoke_link", revoked)
    for link, status, said in (
        (other[:-1], 403, "isn&#39;t valid"),
        (link_to(site, expires=dt.timedelta(seconds=-1)), 410, "has expired"),
        (revoked, 410, "no longer works"),
    ):
        page = open_link(site.client, link)
        assert page.status_code == status and said in page.text and "Mina" not in page.text
    assert "Mina" in open_link(site.client, other).text
    assert "abgelaufen" in site.post(by(link_to(site, expires=dt.timedelta())), path=EDIT, locale="de").text


def test_the_plain_form_edits_with_no_token_in_any_address(site):
    link = link_to(site)
    open_link(site.app.test_client(), link)  # as a mail scanner might
    card = open_link(site.client, link)
    form = site.client.get(f"{action(card)}&edit=1")
    assert 'value="Mina Park"' in form.text
    posted = {"slot.name": "Mina Lee", "slot.email": LEAD["email"]}
    card = site.client.post(action(form), data=posted, follow_redirects=True)
    revision = re.search(r'name="revision" value="(\d+)"', card.text)[1]
    done = site.client.post(action(card), data={"revision": revision}, follow_redirects=True)
    assert "been sent" in done.text and site.rows("lead")[0]["name"] == "Mina Lee"
    assert not any(link[-32:] in each.request.url + each.text for each in (form, card, done))
    assert site.app.test_client().get(done.request.url).status_code == 403


def test_a_widgets_token_works_only_for_its_user_and_tenant(site):
    ann = {"X-User": "ann", "X-Tenant": "acme"}
    with site.app.test_request_context(headers=ann):
        page = render_template_string('{{ intake_widget("edit", record=7) }}')
        link = site.intakes.link("edit", record=7)
    token = {"X-Intake-Link": re.search(r' link="([^"]+)"', page)[1]}
    assert site.post(token | ann, path=EDIT).json["slots"] == LEAD
    for other in ({}, ann | {"X-User": "bob"}):
        assert site.post(token | other, path=EDIT).json["error"] == "link_sign_in"
    assert site.post(by(link), path=EDIT).json["slots"] == LEAD
    assert site.post(by(link) | {"X-Tenant": "other"}, path=EDIT).status_code == 403


def test_keys_can_be_rotated_and_are_needed(site):
    link = link_to(site)
    site.app.config.update(SECRET_KEY="new", SECRET_KEY_FALLBACKS=["test"])
    assert site.post(by(link), path=EDIT).json["slots"] == LEAD
    site.app.config.update(SECRET_KEY=None, SECRET_KEY_FALLBACKS=None)
    assert site.post(by(link), path=EDIT).status_code == 403
    with pytest.raises(SetupError, match="SECRET_KEY"):
        link_to(site)


def test_a_link_never_takes_its_host_from_a_request(make_sqlite_site):
    site = editable(make_sqlite_site, {"SECRET_KEY": "test"})
    with site.app.test_request_context(base_url="http://forged.example"):
        assert site.intakes.link("edit", record=7).startswith("/llm/intakes/edit/link#")
    assert link_to(site).startswith("/llm/intakes/edit/link#")


def test_the_receipt_carries_a_link_to_the_new_row(make_sqlite_site):
    sent = []
    site = editable(
        make_sqlite_site,
        CONFIG | {"INTAKE_MAILER": sent.append, "MAIL_DEFAULT_SENDER": "desk@example.com"},
        receipt_to="email",
        receipt_links=lambda context: {"Change it": site.intakes.link("edit", record=context.result["id"])},
    )
    site.step(values={"name": "Al Ray", "email": "al@example.com"})
    site.step(confirm=True)
    site.store.outbox.close()
    link = re.search(r"Change it:\s+(\S+)", text_of(sent[0]))[1]
    assert "Al Ray" in open_link(site.client, link).text
    assert link[-32:] not in str(site.everything())


def test_a_threads_files_need_its_link(make_sqlite_site, tmp_path):
    site = make_sqlite_site(
        CONFIG | {"INTAKE_UPLOADS": tmp_path / "files"}, notes=slots.File(accept=[".txt"])
    )
    headers, files = by(call(site, "link", "lead", record=7)), "/llm/intakes/lead/files"
    site.post(headers, values=LEAD)
    named = headers | {"X-File-Name": "notes.txt"}
    sent = site.client.post(f"{files}?thread_id=t&slot=notes", data=b"Hello", headers=named)
    address = f"{files}/{sent.json['file']['id']}?thread_id=t"
    assert site.client.get(address, headers=headers, buffered=True).data == b"Hello"
    assert site.client.get(address).status_code == 409


def test_a_link_costs_a_step_one_statement(make_sqlite_site):
    site, statements = make_sqlite_site(CONFIG), []
    headers = by(call(site, "link", "lead", record=7))
    site.post(headers, values={"name": "Mina Park"})
    sa.event.listen(site.engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    site.post(headers, values=LEAD)
    assert len(statements) == 4
