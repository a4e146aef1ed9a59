"""Which files stay, which go, and what staff see of them."""

import datetime as dt
import json

import pytest

from flask_intake import slots
from tests.files.conftest import MINA, URL
from tests.files.samples import BLUE, RED
from tests.web.conftest import LEAD


def idle_for(site, days):
    threads = site.store.tables.threads
    with site.engine.begin() as connection:
        then = dt.datetime.now(dt.UTC).replace(tzinfo=None) - dt.timedelta(days=days)
        connection.execute(threads.update().values(updated_at=then))


def test_files_that_no_answer_holds_go_after_a_day(site):
    site.upload(thread_id="never begun")
    site.attach(RED)
    kept = site.attach(BLUE)
    site.attach(thread_id="cancelled")
    for message in ("cancel", "yes"):
        site.step(MINA, thread_id="cancelled", message=message)
    with site.app.app_context():
        assert site.store.sweeper.sweep() == 0
    assert (site.sweep_a_day_later(), site.stored()) == (3, {kept})


def test_an_abandoned_threads_files_go_after_a_month_and_are_then_asked_for_again(site):
    site.attach()
    idle_for(site, 29)
    assert site.sweep_a_day_later() == 0
    idle_for(site, 31)
    assert site.sweep_a_day_later() == 1
    assert "no longer stored" in site.client.get("/llm/console/threads/1").text
    reply = site.step(MINA, confirm=True)
    assert (reply["executed"], reply["prompt"]["slot"], reply["slots"]) == (False, "photos", LEAD)


def test_the_files_of_a_failed_submit_wait_for_staff(site):
    site.attach()
    site.submit = lambda values: 1 / 0
    site.step(MINA, confirm=True)
    site.attach(BLUE)
    idle_for(site, 100)
    assert site.sweep_a_day_later() == 1
    site.submit = site.receive
    site.client.post("/llm/console/threads/1/retry")
    assert site.received == [("front.png", RED)]


def test_the_sweep_needs_no_cron_job(site):
    site.upload()
    with site.engine.begin() as connection:
        connection.execute(site.store.tables.files.update().values(due=1))
    site.store.outbox._next_look = 0
    site.client.get(f"{URL}/schema")
    site.store.outbox.close()
    assert site.stored() == set()


def test_a_purge_removes_the_files_and_leaves_the_apps_copy(site, tmp_path):
    site.submit = lambda values: values["photos"][0].save(tmp_path / "claims").name
    id = site.attach(name="../front.exe")
    assert site.step(MINA, confirm=True)["execution_result"] == f"{id}.png"
    with site.app.app_context():
        assert site.intakes.file(id).name == "front.exe"
        site.intakes.purge(dt.timedelta(), dry_run=True)
        assert site.stored() == {id}
        site.intakes.purge(dt.timedelta())
        assert (site.stored(), site.intakes.file(id)) == (set(), None)
    assert (tmp_path / "claims" / f"{id}.png").read_bytes() == RED


def test_staff_see_and_fetch_their_own_tenants_files(site):
    id = site.attach(name="=<b>.png")
    other = site.attach(BLUE, thread_id="u")
    address = f"/llm/console/threads/1/files/{id}"
    page = site.client.get("/llm/console/threads/1").text
    assert f'<img src="{address}"' in page and "=&lt;b&gt;.png" in page
    assert site.client.get(address, buffered=True).data == RED
    assert site.client.get(address.replace(id, other)).status_code == 404
    for answer, status in ((False, 403), ({"tenant_id": "another"}, 404)):
        site.intakes.staff(lambda answer=answer: answer)
        assert site.client.get(address).status_code == status


def test_exports_and_webhooks_describe_the_files(make_site):
    site = make_site(
        {"INTAKE_WEBHOOKS": {"crm": {"url": "http://127.0.0.1/", "secret": "whsec_" + "a" * 32}}}
    )
    site.store.outbox.hurry = lambda: None  # the event is looked at, and never sent
    id = site.attach(name="=front.png")
    site.step(MINA, confirm=True)
    described = [{"id": id, "name": "=front.png", "type": "image/png", "size": len(RED)}]
    assert site.rows("intake_deliveries")[0]["event"]["data"]["values"]["photos"] == described
    run = site.app.test_cli_runner().invoke
    assert json.loads(run(args="intake export --format jsonl").stdout)["values"]["photos"] == described
    assert ",'=front.png," in run(args="intake export").stdout


def test_a_sensitive_file_reaches_the_hooks_and_nobody_else(make_site):
    site = make_site(
        photos=slots.File(sensitive=True), after_submit=lambda self, values, context: site.receive(values)
    )
    site.store.outbox.hurry = lambda: None
    id = site.attach(name="passport.png")
    assert site.client.get(f"/llm/console/threads/1/files/{id}").status_code == 404
    assert (
        "passport" not in str(site.step(MINA, confirm=True)) + site.client.get("/llm/console/threads/1").text
    )
    assert site.sweep_a_day_later() == 0  # `after_submit` is still owed it
    site.app.test_cli_runner().invoke(args="intake deliver")
    assert site.received == [("passport.png", RED)] * 2
    assert site.sweep_a_day_later() == 1
    assert "passport" not in str(site.everything())


def test_the_terminal_takes_paths(site, tmp_path):
    (path := tmp_path / "my car.png").write_bytes(RED)
    typed = f"Mina Park\nmina@example.com\n'{path}'\nyes\n"
    site.app.test_cli_runner().invoke(args="intake chat lead --submit", input=typed)
    assert site.received == [("my car.png", RED)]


@pytest.mark.parametrize("order", [("photos", "pin"), ("pin", "photos")])
def test_a_secret_in_a_files_name_is_masked(make_site, order):
    site = make_site(pin=slots.String(sensitive=True))
    answers = {"photos": site.upload(name="door 4821.png").json["file"]["id"], "pin": "4821"}
    for name in order:
        site.step(MINA, values=LEAD | {name: answers[name]})
    assert site.step(MINA, confirm=True)["executed"]
    assert site.received == [("door ••••.png", RED)]
    assert "door 4821" not in str(site.everything())
