"""Emails, as a real SMTP server receives them."""

import datetime as dt
import logging
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from jinja2 import ChoiceLoader, DictLoader

from flask_intake import Intake, SetupError, slots
from tests.smtp import smtp_server, text_of

from .conftest import KEY, LEAD

DESK, MINA = "desk@example.com", LEAD["email"]
BOTH = {"notify": [DESK], "receipt_to": "email"}
PUBLIC = {"INTAKE_PUBLIC_URL": "https://acme.example/app"}


@pytest.fixture
def mailing(make_sqlite_site, smtp):
    def make(config=None, meta=BOTH, templates=None, **body):
        site = make_sqlite_site(smtp.config | PUBLIC | (config or {}), meta=meta, **body)
        site.submit = lambda values: site.add(LEAD)
        site.templates = {f"intake/mail/{name}": text for name, text in (templates or {}).items()}
        site.app.jinja_env.loader = ChoiceLoader([DictLoader(site.templates), site.app.jinja_env.loader])
        return site

    return make


def submit(site, values=LEAD, headers=KEY, **body):
    site.step(headers, values=values, **body)
    assert site.step(headers, confirm=True, **body)["executed"]
    site.store.outbox.close()


def retry(site):
    with site.app.app_context():
        return [error for _, error in site.store.outbox.deliver(site.store.outbox.owed())]


def outcomes(site, kind):
    """Whether each email of that kind is still owed, and its error."""
    rows = [row for row in site.rows("intake_deliveries") if row["target"].startswith(f"mail:{kind}:")]
    return [(row["due"] is not None, row["error"]) for row in rows]


def test_staff_get_a_notice_and_the_visitor_a_copy(make_site, smtp):
    site = make_site(smtp.config | PUBLIC, meta=BOTH)
    submit(site)
    site.step(confirm=True)
    site.store.outbox.close()
    [notice], [receipt] = smtp.to(DESK), smtp.to(MINA)
    assert (notice["Subject"], notice["Reply-To"]) == ("New submission: Lead", MINA)
    assert (receipt["Subject"], receipt["From"]) == ("Your copy: Lead", "Acme <forms@example.com>")
    assert all(f"Name: Mina Park\nEmail: {MINA}\n" in text_of(each) for each in (notice, receipt))
    assert "https://acme.example/app/llm/console/threads/1\n" in text_of(notice)
    assert "console" not in text_of(receipt)
    assert [(row["due"], row["event"]) for row in site.rows("intake_deliveries")] == [(None, None)] * 2


def test_a_failed_submit_mails_nobody(mailing, smtp):
    site = mailing()
    site.submit = lambda values: 1 / 0
    site.step(values=LEAD)
    assert site.step(confirm=True)["status"] == "error"
    assert site.rows("intake_deliveries") == []


def test_the_copy_is_in_the_visitors_language_and_the_notice_in_the_apps(mailing, smtp):
    submit(mailing(day=slots.Date(label="Date")), LEAD | {"day": "2027-06-19"}, locale="de-DE")
    assert smtp.to(MINA)[0]["Subject"] == "Ihre Kopie: Lead"
    assert "19. Juni 2027" in text_of(smtp.to(MINA)[0])
    assert "19 June 2027" in text_of(smtp.to(DESK)[0])


def test_secrets_are_masked_and_a_sensitive_address_still_gets_its_copy(mailing, smtp):
    site = mailing(
        email=slots.Email(sensitive=True),
        pin=slots.String(sensitive=True),
        templates={"receipt.txt": "{{ result }} {{ answers }} {{ visitor_address }} {{ context.values }}"},
    )
    site.submit = lambda values: {"note": f"The PIN is {values['pin']}"}
    submit(site, LEAD | {"pin": "zebra77"})
    [notice], [receipt] = smtp.to(DESK), smtp.to(MINA)
    assert "Pin: ••••" in text_of(notice)
    for text in (text_of(notice), str(notice.items()), text_of(receipt), str(site.everything())):
        assert "zebra77" not in text and MINA not in text


@pytest.mark.parametrize(
    "story",
    [
        "Hi\nBcc: other@example.com\n\nOpen it in the console:\n.\nQUIT",
        "=?utf-8?q?Hi=0ABcc:_other@example.com?=",
        "Hi\u2028Bcc: other@example.com {{ 7 * 7 }} <b>é" + "x" * 2000,
    ],
    ids=["line breaks", "encoded word", "markup"],
)
def test_a_visitors_words_stay_text(mailing, smtp, story):
    own = "{% set subject = answers.story %}{% set reply_to = answers.story %}{{ answers.story }}"
    templates = {"receipt.txt": own, "receipt.html": "<p>{{ answers.story }}</p>"}
    submit(mailing(story=slots.Text(), templates=templates), LEAD | {"story": story})
    [notice], [receipt] = smtp.to(DESK), smtp.to(MINA)
    assert (receipt.recipients, receipt["Bcc"], receipt["Reply-To"]) == ([MINA], None, None)
    assert "Hi" in receipt["Subject"] and len(receipt["Subject"]) <= 150
    assert text_of(receipt).split() == story.split()
    assert "<b>" not in receipt.get_body(["html"]).get_content()
    assert text_of(notice).splitlines().count("Open it in the console:") == 1


@pytest.mark.parametrize(
    ("address", "arrives_at"),
    [
        ("o'brien+x@example.com", "o'brien+x@example.com"),
        ("mina@bücher.example.com", "mina@xn--bcher-kva.example.com"),
        ("=?utf-8?q?other=40example.org=2c?=@example.com", None),
        ("josé@example.com", None),  # this server takes no such address
    ],
)
def test_an_unusual_address_gets_its_copy_or_nobody_does(mailing, smtp, address, arrives_at):
    submit(site := mailing(), LEAD | {"email": address})
    reached = {each for message in smtp.messages for each in message.recipients}
    assert reached == {DESK, arrives_at} - {None}
    assert not any(owed for owed, _ in outcomes(site, "receipt"))


@pytest.mark.parametrize(
    ("config", "link"),
    [
        ({}, "https://acme.example/app/llm/console/threads/1"),
        ({"INTAKE_PUBLIC_URL": None, "SERVER_NAME": "acme.test"}, "http://acme.test/llm/console/threads/1"),
        ({"INTAKE_PUBLIC_URL": None}, "None"),
    ],
)
def test_no_link_comes_from_the_host_header(mailing, smtp, config, link):
    """With an in-memory database, the email is written while the request is still under way."""
    own = "{{ links.console }} {{ url_for('intake.console.thread', id=1, _external=True) }}"
    site = mailing(config | {"SQLALCHEMY_DATABASE_URI": "sqlite://"}, templates={"notice.txt": own})
    submit(site, headers=KEY | {"Host": "forged.example", "X-Forwarded-Host": "forged.example"})
    assert text_of(smtp.to(DESK)[0]).split() == [link, link]


def test_one_intakes_template_wins_and_a_broken_one_costs_no_submit(mailing, smtp):
    site = mailing(templates={"receipt.txt": "For all", "lead/receipt.txt": "{{ 1 / 0 }}"})
    submit(site)
    assert (outcomes(site, "receipt"), len(site.rows("lead"))) == ([(True, "ZeroDivisionError")], 1)
    site.templates["intake/mail/lead/receipt.txt"] = "{{ answers.name }} is number {{ result.id }}"
    site.app.jinja_env.cache.clear()
    assert retry(site) == [None]
    assert text_of(smtp.to(MINA)[0]) == "Mina Park is number 1\n"


def test_what_was_agreed_to_can_be_opened_from_the_copy(mailing, smtp):
    site = mailing(terms=slots.Consent("I accept the [terms](/terms)."))
    submit(site, LEAD | {"terms": True})
    assert "I accept the terms (https://acme.example/terms)." in text_of(smtp.to(MINA)[0])


def test_staff_are_told_the_zone_of_a_time(mailing, smtp):
    submit(mailing(call=slots.Time()), LEAD | {"call": "15:00"}, timezone="Asia/Tokyo")
    assert "Call: 3 pm (Asia/Tokyo)" in text_of(smtp.to(DESK)[0])


def test_a_function_can_choose_who_is_told(mailing, smtp):
    site = mailing(
        meta={"notify": lambda values, context: f"{context.tenant_id}.{values['name'][0]}@example.com"}
    )
    submit(site, context={"tenant_id": "oslo"})
    assert [message.recipients for message in smtp.messages] == [["oslo.M@example.com"]]


def test_an_inbox_is_capped_across_its_spellings_and_workers(make_site, smtp):
    site = make_site(smtp.config | {"INTAKE_MAIL_PER_RECIPIENT": 2}, meta=BOTH)
    site.store.outbox.hurry = lambda: None  # so that the workers below meet them all at once
    for number in range(6):
        submit(site, LEAD | {"email": f"m.ina+{number}@example.com"}, thread_id=f"t{number}")

    def work(_):
        with site.app.app_context():
            list(site.store.outbox.deliver_due())

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert (len(smtp.to(DESK)), len(smtp.messages)) == (6, 8)
    assert sum("INTAKE_MAIL_PER_RECIPIENT" in (error or "") for _, error in outcomes(site, "receipt")) == 4
    assert "ina" not in str(site.rows("intake_counters"))


def test_an_ip_address_is_capped_across_recipients(mailing, smtp):
    site = mailing({"INTAKE_MAIL_PER_ADDRESS": 2}, meta={"receipt_to": "email"})
    for number, address in enumerate(["2001:db8::1", "2001:db8::2", "2001:db8::3", "192.0.2.7"]):
        client = site.app.test_client()
        client.environ_base["REMOTE_ADDR"] = address
        site.post(client=client, thread_id=f"t{number}", values=LEAD | {"email": f"p{number}@example.com"})
        assert site.post(client=client, thread_id=f"t{number}", confirm=True).json["executed"]
        site.store.outbox.close()
    assert [message["To"] for message in smtp.messages] == [f"p{n}@example.com" for n in (0, 1, 3)]
    assert "192.0.2" not in str(site.everything())


@pytest.mark.parametrize(("peer", "sent"), [("10.0.0.2", [0, 1]), ("", [0, 1]), ("93.184.216.34", [0])])
def test_visitors_behind_the_apps_own_proxy_each_have_their_cap(mailing, smtp, peer, sent):
    site = mailing({"INTAKE_MAIL_PER_ADDRESS": 1}, meta={"receipt_to": "email"})
    for number, forwarded in enumerate(["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.2"]):
        client = site.app.test_client()
        client.environ_base |= {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded}
        site.post(client=client, thread_id=f"t{number}", values=LEAD | {"email": f"p{number}@example.com"})
        assert site.post(client=client, thread_id=f"t{number}", confirm=True).json["executed"]
        site.store.outbox.close()
    assert [message["To"] for message in smtp.messages] == [f"p{n}@example.com" for n in sent]


def test_the_caps_start_anew_each_day(mailing, smtp, monkeypatch):
    site = mailing({"INTAKE_MAIL_PER_RECIPIENT": 1})
    for day in (1, 2):
        monkeypatch.setattr(
            "flask_intake.storage.delivery.mail_caps.utcnow", lambda day=day: dt.datetime(2027, 3, day)
        )
        submit(site, thread_id=f"t{day}")
    assert (len(smtp.to(MINA)), len(site.rows("intake_counters"))) == (2, 1)


@pytest.mark.parametrize(
    ("refusal", "owed"),
    [("450 4.2.0 Later", True), ("554 5.7.1 No relay", True), ("550 5.1.1 Unknown", False)],
)
def test_only_a_visitors_address_that_does_not_exist_is_given_up(mailing, smtp, refusal, owed):
    smtp.refusals = {MINA: refusal, DESK: refusal}
    submit(site := mailing({"INTAKE_MAIL_PER_RECIPIENT": 1}))
    reason = f"SMTP {refusal[:3]} for the recipient"
    assert outcomes(site, "notice") == [(True, reason)]
    assert outcomes(site, "receipt") == [(owed, reason if owed else f"Not sent: {reason}")]
    site.intakes.staff(lambda: True)
    page = site.client.get("/llm/console/threads/1").text
    assert "Email: receipt" in page and page.count(reason) == 2
    smtp.refusals = {}
    retry(site)
    assert (len(smtp.to(DESK)), len(smtp.to(MINA))) == (1, owed)


def test_one_bad_address_does_not_make_the_others_get_it_twice(mailing, smtp):
    smtp.refusals = {"gone@example.com": "550 5.1.1 Unknown"}
    submit(site := mailing(meta={"notify": [DESK, "Gone <gone@example.com>"]}))
    assert (retry(site), len(smtp.to(DESK))) == ([], 1)
    assert "refused 1" in outcomes(site, "notice")[0][1]


def test_a_server_that_never_answers_times_out(mailing):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        submit(site := mailing({"MAIL_PORT": silent.getsockname()[1], "MAIL_TIMEOUT": 0.05}))
    assert outcomes(site, "notice") == [(True, "SMTPServerDisconnected")]


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize("setting", ["MAIL_USE_TLS", "MAIL_USE_SSL"])
def test_the_password_goes_only_to_a_server_with_a_trusted_certificate(
    mailing, setting, tmp_path, monkeypatch
):
    authority, logins = trustme.CA(), []
    authority.issue_cert("127.0.0.1").configure_cert(
        tls := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    )

    def authenticator(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=True)

    secure = {"tls_context": tls} if setting == "MAIL_USE_TLS" else {"ssl": tls, "auth_require_tls": False}
    with smtp_server(authenticator=authenticator, **secure) as smtp:
        login = {setting: "true", "MAIL_USERNAME": "acme", "MAIL_PASSWORD": "hunter2"}
        submit(site := mailing(smtp.config | login, meta={"notify": DESK}))
        assert (outcomes(site, "notice"), logins) == ([(True, "SSLCertVerificationError")], [])
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert (retry(site), logins, len(smtp.to(DESK))) == ([None], [b"hunter2"], 1)


@pytest.mark.parametrize(("config", "logins"), [({}, []), ({"MAIL_USE_TLS": False}, [b"hunter2"])])
def test_the_password_is_sent_in_the_clear_only_if_the_app_says_so(mailing, config, logins):
    seen = []

    def authenticator(server, session, envelope, mechanism, login):
        seen.append(login.password)
        return AuthResult(success=True)

    with smtp_server(authenticator=authenticator, auth_require_tls=False) as smtp:
        login = {"MAIL_USERNAME": "acme", "MAIL_PASSWORD": "hunter2"}
        submit(mailing(smtp.config | login | config, meta={"notify": DESK}))
    assert (seen, len(smtp.messages)) == (logins, len(logins))


@pytest.mark.parametrize(
    ("config", "sent"),
    [
        ({"TESTING": True}, 0),
        ({"MAIL_SUPPRESS_SEND": "true"}, 0),
        ({"TESTING": True, "MAIL_SUPPRESS_SEND": False}, 1),
    ],
)
def test_an_app_under_test_emails_nobody(mailing, smtp, config, sent):
    submit(site := mailing(config, meta={"notify": DESK}))
    assert (outcomes(site, "notice"), len(smtp.messages)) == ([(False, None)], sent)


def test_a_thread_can_have_many_of_a_kind_and_withdraw_those_that_wait(mailing, smtp):
    site = mailing(meta={}, templates={"reply.txt": "{{ said }}"}, pin=slots.String(sensitive=True))
    site.step(values=LEAD | {"pin": "zebra77"})
    with site.app.app_context():
        mail, thread = site.store.mail, site.store.threads.get(1)
        mail.to_staff(thread, "reply")  # there is no `notify`
        mail.to_visitor(thread, "reply", said="Seen", delay=60)
        mail.withdraw(thread, "reply")
        for said in ("One", "It is zebra77"):
            mail.to_visitor(thread, "reply", said=said)
        site.db.session.commit()
        site.store.outbox.hurry()
    site.store.outbox.close()
    assert sorted(map(text_of, smtp.to(MINA))) == ["It is ••••\n", "One\n"]
    assert len({message["Message-ID"] for message in smtp.messages}) == 2


def test_with_no_server_the_app_says_so_and_owes_nothing(make_sqlite_site, caplog):
    with caplog.at_level(logging.WARNING):
        make_sqlite_site({"MAIL_SERVER": "the app's own", "MAIL_PORT": "?"})
        assert caplog.messages == []
        site = make_sqlite_site(meta=BOTH)
    assert caplog.messages == ["No email will be sent for lead, as no mail server is set. Set MAIL_SERVER."]
    submit(site)
    assert site.rows("intake_deliveries") == []
    late = {"email": slots.Email(), "submit": lambda *_: None, "Meta": type("Meta", (), BOTH)}
    site.intakes.add(type("LateIntake", (Intake,), late))
    assert caplog.messages[-1].startswith("No email will be sent for lead, late,")
    assert "Set MAIL_SERVER" in site.app.test_cli_runner().invoke(args=["intake", "doctor"]).output


@pytest.mark.parametrize(
    ("config", "meta", "named"),
    [
        ({}, {"receipt_to": "emial"}, "Did you mean 'email'"),
        ({}, {"receipt_to": "name"}, "an Email slot"),
        ({}, {"notify": ["desk"]}, "Meta.notify"),
        ({}, {"notify": "a@example.com, b@example.com"}, "Meta.notify"),
        ({"MAIL_DEFAULT_SENDER": None}, BOTH, "MAIL_DEFAULT_SENDER"),
        ({"MAIL_PORT": "smtp"}, BOTH, "MAIL_PORT"),
        ({"MAIL_USE_TLS": True, "MAIL_USE_SSL": True}, BOTH, "not both"),
        ({"INTAKE_PUBLIC_URL": "example.com"}, BOTH, "INTAKE_PUBLIC_URL"),
    ],
)
def test_a_slip_is_named_at_start_up(mailing, config, meta, named):
    with pytest.raises(SetupError, match=named):
        mailing(config, meta)


def test_hooks_get_the_summary_as_the_visitor_saw_it(make_sqlite_site):
    later = []
    site = make_sqlite_site(
        day=slots.Date(),
        size=slots.Integer(default=2),
        room=slots.Choice(lambda: {"r1": "The loft"}),
        pin=slots.String(sensitive=True),
        after_submit=lambda _, values, context: later.append(context),
    )
    site.submit = lambda values: None
    card = site.step(values=LEAD | {"day": "2027-06-19", "room": "r1", "pin": "zebra"}, locale="fr")[
        "summary"
    ]
    site.step(confirm=True)
    site.store.outbox.close()
    seen = [(row["slot"], row["label"], row["text"]) for row in card]
    assert [text for _, _, text in seen[3:]] == ["2", "The loft", "••••"]
    for context in (site.contexts[0], later[0]):
        assert [(row["slot"], row["label"], row["text"]) for row in context.summary] == seen
