import io
import json

import pytest

from .conftest import KEY, LEAD

STEP = "/llm/intakes/lead/step"


def body(**fields):
    return json.dumps({"thread_id": "t"} | fields)


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        ("{oops", 400, "not valid JSON"),
        (b"\xff\xfe\xfd", 400, "not valid JSON"),
        ("[]", 400, "JSON object"),
        pytest.param("[" * 100_000, 400, "nested", id="deep"),
        pytest.param('{"context":' + '{"a":' * 30 + "1" + "}" * 31, 400, "nested", id="deep context"),
        pytest.param('{"revision":' + "9" * 5000 + "}", 400, "not valid JSON", id="huge number"),
        ('{"values": {"name": NaN}}', 400, "finite"),
        (body(confirm="no"), 400, "confirm must be true or false"),
        (body(confirm=1), 400, "confirm must be true or false"),
        (body(revision=True), 400, "revision must be"),
        (body(message=5), 400, "message must be a string"),
        (body(values=[]), 400, "values must be an object"),
        (body(messages=["hi"]), 400, "messages"),
        (body(messages=[{"role": "user", "content": 1}]), 400, "must be a string"),
        (body(thread_id="x" * 201), 400, "at most 200"),
        (body(context={"tenant_id": []}), 400, "context.tenant_id"),
        (body(timezone="../etc/passwd"), 400, "timezone"),
        (body(timezone="America"), 400, "timezone"),
        pytest.param(body(message="x" * 10_001), 413, "10,000", id="long message"),
        pytest.param(body(context={"a": "x" * 270_000}), 413, "256 KB", id="large body"),
    ],
)
def test_a_bad_request_is_refused_and_leaves_the_thread_as_it_was(make_sqlite_site, data, status, cause):
    site = make_sqlite_site()
    site.step(values=LEAD)
    before = site.everything()
    response = site.client.post(STEP, data=data, content_type="application/json", headers=KEY)
    assert (response.status_code, response.json.keys()) == (status, {"error", "message"})
    assert cause in response.json["message"]
    assert site.everything() == before


def test_a_large_body_with_no_length_is_refused(make_sqlite_site):
    stream = {
        "wsgi.input": io.BytesIO(b"{}" + b" " * 300_000),
        "wsgi.input_terminated": True,
        "CONTENT_LENGTH": "",
    }
    response = make_sqlite_site().client.post(STEP, content_type="application/json", environ_overrides=stream)
    assert (response.status_code, response.json["error"]) == (413, "body_too_large")


def test_what_is_not_json_or_not_an_intake(make_sqlite_site):
    site = make_sqlite_site()
    assert site.client.post(STEP, data=body(message="Mina"), content_type="text/plain").status_code == 415
    assert site.post(path="/llm/intakes/nope/step").json["error"] == "unknown_intake"


def test_odd_text_is_cleaned_and_any_script_is_stored(site):
    reply = site.step(
        thread_id="a\0😀", values={"name": "Mi\0na \ud800😀李"}, context={"\0": "\udfff"}, locale="../\0x"
    )
    assert reply["slots"] == {"name": "Mina 😀李"}
    longest = "😀" * 10_000
    site.step(thread_id=reply["thread_id"], message=longest, request_id="\ud800r")
    assert site.step(thread_id=reply["thread_id"])["transcript"][-2]["text"] == longest


def test_the_rate_limit_spares_the_backend(make_sqlite_site):
    site = make_sqlite_site({"INTAKE_RATE_LIMIT": "2/hour"})
    responses = [site.post(message="Mina") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 3600
    assert site.post(KEY).status_code == 200


def test_a_thread_at_its_cap_of_turns_can_still_be_confirmed(make_site):
    site = make_site({"INTAKE_MAX_TURNS": 1})
    site.step(thread_id="open", message="Mina")
    assert site.post(KEY, thread_id="open", message="help").json["error"] == "too_many_turns"
    site.step(values=LEAD)
    assert site.step(message="yes")["executed"]
