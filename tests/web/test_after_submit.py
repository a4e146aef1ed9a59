import datetime as dt
import threading
import time
import uuid
from http import HTTPStatus

import pytest
from standardwebhooks import Webhook
from werkzeug.http import http_date

from flask_intake import slots
from tests.servers import http_server

from .conftest import LEAD

SECRET = "whsec_YSBzZWNyZXQgdGhhdCBpcyBmb3IgdGVzdHM="


@pytest.fixture
def receiver():
    def receive(handler, body):
        server.signed = body, dict(handler.headers)
        server.received.append((handler.headers["webhook-id"], Webhook(SECRET).verify(*server.signed)))
        handler.send_response(server.statuses.pop(0))
        handler.send_header("Location", "/elsewhere")
        handler.send_header("Retry-After", server.retry_after)
        handler.end_headers()

    with http_server(receive) as server:
        server.received, server.statuses, server.retry_after = [], [], ""
        yield server


def test_after_submit_runs_after_the_commit_without_delaying_the_visitor(make_site):
    replied, seen = threading.Event(), []

    def after_submit(self, values, context):
        seen.append((replied.wait(10), values["day"], context.result, len(site.rows("lead"))))

    site = make_site(after_submit=after_submit, day=slots.Date())
    site.submit = lambda values: site.add(LEAD)
    site.step(values=LEAD | {"day": "2027-06-19"})
    assert site.step(confirm=True)["executed"]
    replied.set()
    site.store.outbox.close()
    assert seen == [(True, dt.date(2027, 6, 19), {"id": 1}, 1)]
    assert site.rows("intake_deliveries")[0]["due"] is None


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_webhook_is_signed_and_retried_with_the_same_id_and_no_cron(make_site, receiver, monkeypatch):
    monkeypatch.setattr("flask_intake.storage.delivery.outbox.BACKOFF", [0.01])
    to = {"url": f"http://127.0.0.1:{receiver.server_port}/", "secret": SECRET}
    hooks = {"crm": to, "other": to | {"intakes": ["another"]}}
    site = make_site({"INTAKE_WEBHOOKS": hooks}, pin=slots.String(sensitive=True))
    site.submit, receiver.statuses = lambda values: site.add(LEAD), [500, 302, 204]
    site.step(values=LEAD | {"pin": "zebra"})
    site.step(confirm=True)
    wait_for(lambda: site.rows("intake_deliveries")[0]["due"] is None)
    assert receiver.received == [receiver.received[0]] * 3
    assert receiver.received[0][1]["data"]["values"] == LEAD | {"pin": "••••"}


@pytest.fixture
def post_once(make_sqlite_site, receiver):
    """Submit, with a receiver that answers like this. Returns the delivery's row."""

    def post(status, retry_after="", secret=SECRET):
        receiver.statuses, receiver.retry_after = [status], retry_after
        to = {"url": f"http://127.0.0.1:{receiver.server_port}/", "secret": secret}
        site = make_sqlite_site({"INTAKE_WEBHOOKS": {"crm": to}, "SQLALCHEMY_DATABASE_URI": "sqlite://"})
        site.step(values=LEAD)
        site.step(confirm=True)
        return site.rows("intake_deliveries")[0]

    return post


def test_either_secret_verifies_a_webhook_while_they_are_rotated(post_once, receiver):
    new = "whsec_" + "n" * 43  # 32 bytes, with no padding
    assert post_once(204, secret=[new, SECRET])["error"] is None
    assert Webhook(new).verify(*receiver.signed) == Webhook(SECRET).verify(*receiver.signed)


def test_a_receiver_that_is_gone_is_not_tried_again(post_once):
    row = post_once(410)
    assert (row["due"], "HTTP 410" in row["error"]) == (None, True)


@pytest.mark.parametrize(("asked", "wait"), [("600", 600), ("0", 5), ("soon", 5), ("9" * 30, 86400)])
def test_a_receiver_can_ask_for_a_longer_wait_of_up_to_a_day(post_once, asked, wait):
    before, row, after = time.time(), post_once(429, asked), time.time()
    assert (row["error"], before <= row["due"] - wait <= after) == ("HTTP 429", True)


def test_a_receiver_can_name_the_time_to_try_again(post_once):
    then = int(time.time()) + 3600
    assert post_once(503, http_date(then))["due"] == then


def test_any_request_takes_up_what_an_earlier_process_left(make_site):
    earlier = make_site(after_submit=lambda *_: 1 / 0)
    earlier.step(values=LEAD)
    earlier.step(confirm=True)
    earlier.store.outbox.close()
    with earlier.app.app_context():
        assert list(earlier.store.outbox.deliver_due()) == []  # not for five seconds
    with earlier.engine.begin() as connection:
        connection.execute(earlier.store.tables.deliveries.update().values(due=1))

    seen = []
    later = make_site(after_submit=lambda _, values, context: seen.append(values))
    later.client.get("/any/page/of/the/app")
    later.store.outbox.close()
    assert seen == [LEAD]


def test_an_in_memory_database_delivers_before_the_reply(make_sqlite_site):
    seen = []
    site = make_sqlite_site({"SQLALCHEMY_DATABASE_URI": "sqlite://"}, after_submit=lambda *_: seen.append(1))
    site.step(values=LEAD)
    assert (site.step(confirm=True)["executed"], seen, len(site.rows("lead"))) == (True, [1], 1)


def test_a_failed_submit_queues_nothing(make_site):
    site = make_site(after_submit=lambda *_: None)
    site.submit = lambda values: (site.add({"name": None}), site.db.session.commit())
    site.step(values=LEAD)
    assert site.step(confirm=True)["status"] == "error"
    assert site.rows("intake_deliveries") == []


def test_after_submit_gets_computed_choices_and_ids_as_submit_did(make_sqlite_site):
    seen, tenant = [], uuid.uuid4()
    plan = slots.Choice(lambda: list(HTTPStatus)[:2])
    site = make_sqlite_site(plan=plan, after_submit=lambda _, values, context: seen.append((values, context)))
    site.intakes.identify(lambda: {"tenant_id": tenant, "actor_id": 5})
    site.submit = lambda values: None
    site.step({}, values=LEAD | {"plan": 100})
    site.step({}, confirm=True)
    site.store.outbox.close()
    [(values, context)] = seen
    assert (values["plan"].name, context.tenant_id, context.actor_id) == ("CONTINUE", tenant, 5)
