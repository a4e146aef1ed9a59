"""Going on with a thread on another device."""

import datetime as dt
import re

import pytest

from tests.smtp import text_of

from .conftest import KEY, LEAD
from .test_signed_links import CONFIG, EDIT, action, by, call, editable, link_to, open_link

ANN = {"X-User": "ann"}
NAME = {"name": "Mina Park"}


def mailing(make, **config):
    sent = []
    site = editable(
        make, CONFIG | {"INTAKE_MAILER": sent.append, "MAIL_DEFAULT_SENDER": "a@example.com"} | config
    )
    site.sent = sent
    return site


@pytest.fixture
def site(make_sqlite_site):
    return mailing(make_sqlite_site)


def mailed_link(site):
    site.store.outbox.close()
    return re.search(r"http\S+#\S+", text_of(site.sent[-1]))[0]


def elsewhere(site, headers, **body):
    """A request from a browser that has nothing but the link or the sign-in."""
    return site.post(headers, site.app.test_client(), **{"thread_id": None, "resume": True} | body).json


def test_a_mailed_link_takes_the_thread_to_another_device(make_site):
    site = mailing(make_site)
    assert site.post(values=NAME).json["finish_later"]["label"] == "Finish later"
    for _ in range(2):
        site.post(finish_later="home@example.com", request_id="once")
    link = mailed_link(site)
    assert [message["To"] for message in site.sent] == ["home@example.com"]
    assert "Mina" not in site.sent[0].as_string() and link[-32:] not in str(site.everything())

    assert elsewhere(site, by(link))["slots"] == NAME  # a scanner
    assert site.post().json["slots"] == NAME
    name = elsewhere(site, by(link), message=LEAD["email"])["thread_id"]
    assert site.post().json["error"] == "not_your_thread"
    assert elsewhere(site, by(link), thread_id=name, confirm=True)["executed"]
    assert site.contexts[0].thread_id == "t" and len(site.rows("intake_threads")) == 1


def test_answering_by_a_link_stops_the_earlier_ones(site):
    site.post(values=NAME)
    first, second = (call(site, "resume_link", "t") for _ in range(2))
    elsewhere(site, by(first), finish_later="victim@example.com")
    assert elsewhere(site, by(second))["error"] == "link_revoked"
    assert elsewhere(site, by(mailed_link(site)), message=LEAD["email"])["slots"] == LEAD
    assert elsewhere(site, by(first))["error"] == "link_revoked"


def test_a_link_expires_and_is_revoked_and_goes_with_its_thread(site):
    site.post(values=NAME)
    assert (
        elsewhere(site, by(call(site, "resume_link", "t", expires=dt.timedelta())))["error"] == "link_expired"
    )
    link = call(site, "resume_link", "t")
    call(site, "revoke_links", thread_id="t")
    assert elsewhere(site, by(link))["error"] == "link_revoked"
    assert elsewhere(site, by(link := call(site, "resume_link", "t")))["slots"] == NAME
    call(site, "erase", value=NAME["name"])
    assert open_link(site.client, link).status_code == 410


def test_a_link_for_later_ends_with_the_records_link(site):
    link = link_to(site, expires=dt.timedelta(hours=1))
    site.post(by(link), path=EDIT, values={"name": "Mina Lee"}, finish_later="home@example.com")
    later = mailed_link(site)
    assert elsewhere(site, by(later), path=EDIT)["slots"]["name"] == "Mina Lee"
    with site.app.app_context():
        assert (
            len({site.store.signed_links.read(each.partition("#")[2]).until for each in (link, later)}) == 1
        )
    call(site, "revoke_link", link)
    assert elsewhere(site, by(later), path=EDIT)["error"] == "link_revoked"


def test_a_link_is_no_sign_in(site):
    site.post(values=NAME)
    link = call(site, "resume_link", "t")
    site.post(ANN, values={"email": LEAD["email"]})  # the visitor signs in
    for each in (link, call(site, "resume_link", "t")):
        assert elsewhere(site, by(each))["error"] == "link_sign_in"
        assert elsewhere(site, by(each) | {"X-User": "bob"})["error"] == "link_sign_in"
        assert elsewhere(site, by(each) | ANN)["slots"] == LEAD


def test_the_backends_thread_goes_on_in_a_browser_and_comes_back(site):
    call(site, "step", "lead", thread_id="+15550100", values=NAME, actor_id=4, plain_text=True)
    reply = elsewhere(site, by(call(site, "resume_link", "+15550100")) | ANN, message=LEAD["email"])
    assert reply["slots"] == LEAD and "5550100" not in reply["thread_id"]
    assert site.step(thread_id="+15550100", confirm=True)["executed"] and site.contexts[0].actor_id == 4


def test_a_name_that_two_owners_have_is_not_guessed_at(site):
    site.post(ANN, values=NAME)
    site.post(KEY, values=NAME)
    for name in ("t", "unknown"):
        with pytest.raises(LookupError):
            call(site, "resume_link", name)
    link = call(site, "resume_link", "t", actor_id="ann")
    assert elsewhere(site, by(link))["error"] == "link_sign_in"
    assert elsewhere(site, by(link) | ANN)["slots"] == NAME


def test_the_visitor_is_told_when_the_cap_is_reached(make_sqlite_site):
    site = mailing(make_sqlite_site, INTAKE_MAIL_PER_RECIPIENT=1)
    site.post(finish_later="home@example.com")
    site.store.outbox.close()
    assert "another email today" in site.post(finish_later="home@example.com").json["assistant_message"]


def test_with_no_mail_server_nothing_is_offered(make_sqlite_site):
    site = editable(make_sqlite_site)
    assert site.post(values=NAME).json["finish_later"] is None
    assert "Finish later" not in site.client.get("/llm/intakes/lead?plain=1").text


def test_the_plain_form_keeps_what_was_typed_and_mails_a_link(site):
    form = site.client.get("/llm/intakes/lead?plain=1")
    asking = site.client.post(
        action(form), data={"slot.name": "Mina Park", "slot.email": "", "finish_later": ""}
    )
    assert "I need an email" in site.client.post(action(asking), data={"link_to": "home"}).text
    assert "emailing a link" in site.client.post(action(asking), data={"link_to": "home@example.com"}).text

    phone = site.app.test_client()
    form = open_link(phone, mailed_link(site))
    assert 'value="Mina Park"' in form.text
    posted = {"slot.name": "Mina Park", "slot.email": LEAD["email"]}
    assert "Confirm" in phone.post(action(form), data=posted, follow_redirects=True).text
    assert len(site.rows("intake_threads")) == 1


def test_a_user_finds_their_open_thread_and_nobody_elses(make_site):
    site = editable(make_site)
    site.post(ANN, values=NAME)
    site.post(ANN, thread_id="u", context={"order": 2}, values={"name": "Jo Bell"})
    found = elsewhere(site, ANN)
    assert (found["thread_id"], found["slots"], found["resumed"]) == ("t", NAME, True)
    assert elsewhere(site, ANN, context={"order": 2})["thread_id"] == "u"
    assert 'value="Mina Park"' in site.app.test_client().get("/llm/intakes/lead?plain=1", headers=ANN).text
    for headers, body in (({"X-User": "bob"}, {}), ({}, {}), (ANN, {"resume": None}), (ANN, {"path": EDIT})):
        assert elsewhere(site, headers, **body)["slots"] == {}

    site.post(ANN, thread_id="again", values=LEAD)
    site.post(ANN, thread_id="again", confirm=True)
    assert not elsewhere(site, ANN)["resumed"]  # nor does the one that they gave up come back


def test_a_user_has_one_thread_for_each_record(site):
    site.post(by(link_to(site)) | ANN, path=EDIT, values={"name": "Mina Lee"})
    assert elsewhere(site, by(link_to(site)) | ANN, path=EDIT)["slots"]["name"] == "Mina Lee"
    assert elsewhere(site, by(link_to(site, 8)) | ANN, path=EDIT)["slots"] == {"name": "Jo Bell"}
