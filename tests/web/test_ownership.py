import html
import re
from http import HTTPStatus

import pytest
from flask import Response
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import HTTPException, TooManyRequests, Unauthorized
from werkzeug.middleware.proxy_fix import ProxyFix

from .conftest import KEY, LEAD

TOKEN = {"X-Intake-Token": "a" * 32}


def test_another_visitor_is_told_what_to_send(site):
    cookie = site.post(message="Mina").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
    for headers in (None, TOKEN):
        for body in ({}, {"message": "Eve"}, {"confirm": True}):
            refused = site.post(headers, site.app.test_client(), **body)
            assert (refused.status_code, "X-Intake-Token" in refused.json["message"]) == (403, True)
    assert site.post().json["slots"] == {"name": "Mina"}


def test_each_owner_has_their_own_thread_of_one_name(site):
    owners = [
        {"headers": TOKEN},
        {"headers": KEY},
        {"headers": KEY, "context": {"tenant_id": "acme"}},
        {"headers": KEY, "context": {"tenant_id": "Acme"}},
        {"headers": {"X-User": "1"}},
        {"headers": {"X-User": "2"}},
        {"headers": {"X-User": "2", "X-Tenant": "acme"}},
    ]
    for name, owner in zip("ABCDEFG", owners, strict=True):
        assert site.step(**owner)["slots"] == {}
        site.step(values={"name": name}, **owner)
    assert [site.step(**owner)["slots"]["name"] for owner in owners] == list("ABCDEFG")
    assert site.step({"Authorization": "Bearer key-two"})["slots"] == {"name": "B"}


@pytest.mark.parametrize("owner", [KEY, {"X-User": "1"}])
def test_a_visitor_cannot_open_a_name_that_a_key_or_user_holds(site, owner):
    site.step(owner, message="Mina")
    assert site.post(TOKEN).status_code == 403


def test_a_visitor_who_signs_in_keeps_the_thread_and_takes_it_with_them(site):
    site.step(TOKEN, values=LEAD)
    assert site.step(TOKEN | {"X-User": "9", "X-Tenant": "acme"}, confirm=True)["executed"]
    assert (site.contexts[0].actor_id, site.contexts[0].tenant_id) == ("9", "acme")
    assert site.post(TOKEN).status_code == 403


def test_whoever_signs_in_is_asked_before_seeing_a_visitors_answers(site):
    site.step(TOKEN, values=LEAD)
    user = TOKEN | {"X-User": "9"}
    asked = site.post(user)
    assert (asked.status_code, asked.json["error"]) == (409, "begun_signed_out") and "Mina" not in asked.text
    assert site.step(user, resume=True)["slots"] == LEAD
    site.step(user, values={"name": "Tova"})
    assert site.step(user)["slots"]["name"] == "Tova"


def test_the_plain_form_asks_them_too(make_sqlite_site):
    site = make_sqlite_site()
    site.post(values=LEAD)
    page = site.client.get("/llm/intakes/lead?thread=t", headers={"X-User": "9"})
    assert "before you signed in" in page.text and "Mina" not in page.text
    link = html.unescape(re.search(r'href="([^"]*)">Continue', page.text)[1])
    assert "Mina Park" in site.client.get(link, headers={"X-User": "9"}).text


def test_a_page_about_another_record_cannot_take_over_the_thread(site):
    site.step(TOKEN, context={"customer": 1}, prefill=LEAD, values={"name": "Mina P"})
    refused = site.post(TOKEN, context={"customer": 2}, prefill={"name": "Tova"}, confirm=True)
    assert (refused.status_code, refused.json["error"], site.contexts) == (409, "other_context", [])
    first_page = {"context": {"customer": 1}, "prefill": LEAD, "confirm": True}
    assert site.step(TOKEN, **first_page)["executed"]
    with site.app.app_context():
        site.intakes.erase(value=LEAD["email"])
    assert site.step(TOKEN, **first_page)["executed"]


@pytest.mark.parametrize(
    ("headers", "ids"),
    [(KEY, (7, "ana")), ({"X-User": "9"}, (None, "9")), (TOKEN | {"X-Tenant": "a"}, ("a", None))],
)
def test_only_a_key_is_believed_about_tenant_and_actor(site, headers, ids):
    claim = {"tenant_id": 7, "actor_id": "ana"}
    site.step(headers, values=LEAD, context=claim)
    site.step(headers, confirm=True, context=claim)
    [context] = site.contexts
    assert ((context.tenant_id, context.actor_id), context.client) == (ids, claim)


def test_a_wrong_key_is_refused_not_taken_for_a_visitor(make_sqlite_site):
    assert make_sqlite_site().post({"Authorization": "Bearer wröng"}, message="Mina").status_code == 401


def test_looking_stores_nothing_and_sets_no_cookie(site):
    response = site.post(prefill={"name": "Mina"})
    assert (response.json["prompt"]["slot"], response.headers.get("Set-Cookie")) == ("email", None)
    assert not any(site.everything())


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://localhost:81"},
    ],
)
def test_an_unlisted_site_is_refused(make_sqlite_site, headers):
    response = make_sqlite_site().post(headers | {"X-User": "1"}, message="Mina")
    assert (response.status_code, "INTAKE_ALLOWED_ORIGINS" in response.json["message"]) == (403, True)
    assert "Access-Control-Allow-Origin" not in response.headers


def test_a_listed_site_is_let_in_but_never_as_the_signed_in_user(make_sqlite_site):
    site = make_sqlite_site({"INTAKE_ALLOWED_ORIGINS": ["https://Shop.example/"]})
    shop = {"Origin": "https://shop.example", "X-User": "1"} | TOKEN
    site.step({"X-User": "1", "Origin": "http://localhost"}, values=LEAD)
    assert site.post(shop, confirm=True).status_code == 403
    preflight = site.client.options("/llm/intakes/lead/step", headers=shop)
    for response in (preflight, site.post(shop, thread_id="own", message="Tova")):
        assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (
            200,
            shop["Origin"],
        )
        assert "Access-Control-Allow-Credentials" not in response.headers


def test_a_restricted_intake_is_closed_on_every_route(make_sqlite_site):
    site = make_sqlite_site(meta={"allow": lambda context: context.caller == "key"})
    assert [site.client.get(f"/llm/intakes/lead{path}").status_code for path in ("", "/schema")] == [403, 403]
    assert site.post(message="Mina").status_code == 403
    assert site.post(path="/llm/step", message="lead").json["intake"] is None
    assert site.step(path="/llm/step", message="lead")["intake"] == "lead"


@pytest.mark.parametrize("path", ["/llm/intakes/lead/step", "/llm/intakes/lead"])
def test_a_proxy_that_changes_the_host_is_named_and_its_fix_works(make_sqlite_site, path):
    site = make_sqlite_site()
    proxied = {"Origin": "http://shop.example", "X-Forwarded-Host": "shop.example"}
    assert "ProxyFix" in site.post(proxied, path=path).text
    assert "ProxyFix" not in site.post(proxied | {"Sec-Fetch-Site": "cross-site"}, path=path).text
    site.app.wsgi_app = ProxyFix(site.app.wsgi_app, x_host=1)
    assert site.post(proxied, path=path).status_code == 200


CHALLENGES = [WWWAuthenticate("basic", {"realm": "shop"}), WWWAuthenticate("bearer")]


@pytest.mark.parametrize(
    ("error", "status", "header", "values"),
    [
        (Unauthorized(www_authenticate=CHALLENGES), 401, "WWW-Authenticate", list(map(str, CHALLENGES))),
        (TooManyRequests(retry_after=30), 429, "Retry-After", ["30"]),
        (HTTPException(response=Response("Wait", 503, {"Retry-After": "9"})), 503, "Retry-After", ["9"]),
    ],
)
def test_the_apps_own_refusal_keeps_its_headers(make_sqlite_site, error, status, header, values):
    site = make_sqlite_site()

    @site.intakes.identify
    def refuse():
        raise error

    step, page = site.post(message="Mina"), site.client.get("/llm/intakes/lead?plain")
    assert step.json["error"] == HTTPStatus(status).name.lower()
    for response in (step, page):
        assert (response.status_code, response.headers.getlist(header)) == (status, values)
