from uuid import UUID

import pytest
from flask import abort, redirect
from flask_wtf import CSRFProtect
from werkzeug.datastructures import WWWAuthenticate

from flask_intake import Intake, IntakeBlueprint, slots
from tests.console.office import words


def every_request(office):
    """A response from each of the console's routes, with thread 1 as its subject."""
    for rule in office.app.url_map.iter_rules():
        if ".console." in rule.endpoint and not rule.endpoint.endswith(("stylesheet", "script")):
            _, path = rule.build({"id": 1, "format": "csv", "file_id": "a"}, append_unknown=False)
            yield office.client.open(path, method="POST" if "POST" in rule.methods else "GET", buffered=True)


def test_it_is_closed_until_there_is_a_hook_and_says_how_to_open_it(office):
    office.submit("a")
    office.intakes.hooks.staff = None
    responses = list(every_request(office))
    assert len(responses) == 19
    assert all(r.status_code == 403 and "@intakes.staff" in r.text for r in responses)
    with office.client.get("/llm/console/console.css") as stylesheet:
        assert stylesheet.mimetype == "text/css"


def test_anything_but_a_clear_yes_is_a_no(office):
    office.submit("a", "acme")
    tenants = [{"tenant_id": id} for id in (None, "", True, ["acme"], object())]
    others = [False, None, 1, "yes", object(), ("Go away", 401), {}, {"tenant": "acme"}]
    for office.staff in [
        *tenants,
        *others,
        {"tenant_id": "acme", "actor_id": 7},
        {"staff": None},
        {"staff": "ana", "tenant_id": None},
    ]:
        assert {response.status_code for response in every_request(office)} == {403}, office.staff
    assert office.names() == {"a"}


def test_a_hook_may_redirect_abort_or_fail(office):
    for office.staff in (lambda: redirect("/login"), lambda: abort(redirect("/login"))):
        assert {response.location for response in every_request(office)} == {"/login"}

    office.staff = lambda: abort(401, www_authenticate=WWWAuthenticate("basic", {"realm": "staff"}))
    response = office.client.get("/llm/console/")
    assert (response.status_code, response.www_authenticate.type) == (401, "basic")

    office.staff = lambda: {}["hunter2"]
    response = office.client.get("/llm/console/")
    assert (response.status_code, response.mimetype) == (500, "text/html")
    assert "hunter2" not in response.text


def test_another_tenants_threads_are_out_of_reach(office):
    office.fail("submit", "theirs", "globex", name="Odile Marsh")
    for tenant in ("acme", "Acme", "acme ", None):
        office.submit(f"of {tenant}.")
        office.change(f"of {tenant}.", tenant_id=tenant)
    office.staff = {"tenant_id": "acme"}

    assert office.listed() == office.listed(q="example.com") == ["of acme."]
    assert office.listed(q="odile") == office.listed(q="theirs") == office.listed(status="failed") == []
    assert [row["thread_id"] for row in office.exported()] == ["of acme."]
    assert "All 1 Submitted 1 Failed 0" in words(office.get())
    assert "Started 1 " in words(office.get("reports"))
    responses = list(every_request(office))
    assert sorted(response.status_code for response in responses) == [200] * 6 + [404] * 13
    assert not any("Odile" in response.text for response in responses)
    assert office.calls.count("submit") == 4 and "theirs" in office.names()


@pytest.mark.parametrize("tenant", [0, 7, UUID(int=7)])
def test_a_tenant_id_need_not_be_text(office, tenant):
    office.submit("ours", str(tenant))
    office.submit("theirs", "other")
    office.staff = {"tenant_id": tenant}
    assert office.listed() == ["ours"]


def test_each_blueprint_shows_only_its_own_intakes(office):
    class GrievanceIntake(Intake):
        what = slots.Text()

        def submit(self, values, context):
            pass

    personnel = IntakeBlueprint(office.db, name="personnel")
    personnel.add(GrievanceIntake)
    office.app.register_blueprint(personnel, url_prefix="/hr")
    assert office.client.post("/hr/intakes/grievance/step", json={"message": "Noise"}).status_code == 200
    office.submit("lead")

    assert office.listed() == ["lead"]
    assert office.client.get("/llm/console/threads/1").status_code == 404
    assert office.client.get("/hr/console/").status_code == 403
    assert "--intake" in office.run("export").stderr
    assert "Noise" in office.run("export", "--intake", "grievance").stdout


def test_only_its_own_pages_can_post_and_they_need_no_token(make_office):
    office = make_office({"INTAKE_ALLOWED_ORIGINS": ["https://partner.example"], "SECRET_KEY": "s"})
    CSRFProtect(office.app)
    office.submit("a")
    path = f"{office.url('a')}/delete"
    for headers in ({"Origin": "https://partner.example"}, {"Sec-Fetch-Site": "same-site"}):
        assert office.client.post(path, headers=headers).status_code == 403
    office.get(path)
    assert office.names() == {"a"}
    assert office.client.post(path, headers={"Sec-Fetch-Site": "same-origin"}).status_code == 303
    assert office.names() == set()


def test_no_response_may_be_cached_framed_or_scripted(office):
    office.submit("a")
    for office.staff in (False, True):
        for response in every_request(office):
            policy = response.headers["Content-Security-Policy"]
            assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
            assert response.cache_control.no_store


def test_missing_tables_are_explained(office):
    office.db.metadata.drop_all(office.engine)
    for path in ("", "export.csv", "reports"):
        response = office.client.get(f"/llm/console/{path}")
        assert response.status_code == 503 and "flask db migrate" in response.text
    assert "flask db migrate" in office.run("deliver").stderr
