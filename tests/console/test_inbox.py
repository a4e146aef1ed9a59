import datetime as dt
import html
import re

import pytest
import sqlalchemy as sa

from flask_intake import slots
from tests.console.office import MINA, words


def test_threads_are_sorted_into_stages(office):
    office.one_of_each()
    for stage in ("open", "abandoned", "handed_off", "cancelled"):
        assert office.listed(status=stage) == [stage]
    assert set(office.listed(status="submitted")) == {"submitted", "undelivered"}
    assert set(office.listed(status="failed")) == {"failed", "undelivered"}
    assert office.listed()[-1] == "abandoned"
    page = words(office.get())
    assert "All 7 Submitted 2 Failed 2 Handed off 1 In progress 1 Abandoned 1 Cancelled 1" in page
    assert "Abandoned at Email 2 hours ago" in page and "Delivery failed" in page


def test_search_finds_answers_however_they_are_typed(office):
    office.submit("a", name="Дарья Núñez", email="d@example.org", notes="Große Straße, 李明")
    office.submit("b", phone="+44 20 7946 0958", notes='100% sure_ly C:\\temp "quoted" a/b')
    office.submit("ticket-9", actor="user-5", notes="100 surely")
    expected = {
        "a": ["ДАРЬЯ", " nunez   дарья ", "STRASSE", "李明", "D@Example.ORG", "Дарья\x00"],
        "b": ["%", "100%", "e_l", "\\", '"quoted"', "a/b", "020 7946 0958", "+44 (20) 7946-0958"],
        "ticket-9": ["ticket-9", "user-5", "surely"],
        None: ["email", "values", "format", "u0414", "дарья park", "m_na", "m%a", "' OR 1=1 --"],
    }
    for thread, queries in expected.items():
        for query in queries:
            assert office.listed(q=query) == [thread] * bool(thread), query


def test_a_short_answer_is_found_beside_very_long_ones(make_office):
    office = make_office(more=slots.Text(), most=slots.Text())
    essays = {name: " ".join(f"😀😀😀{name}{n}" for n in range(350)) for name in ("notes", "more", "most")}
    assert office.submit("a", **essays)["executed"]
    assert office.listed(q="mina notes349 most349") == ["a"]


def test_a_sensitive_or_replaced_value_never_matches(make_office):
    before = make_office()
    before.step("a", values=MINA | {"pin": "zebra42", "notes": "first"})
    before.step("a", values={"notes": "asthma"})
    assert before.listed(q="asthma") == ["a"]
    assert before.listed(q="zebra") == before.listed(q="first") == []

    after = make_office(notes=slots.Text(required=False, sensitive=True))
    assert after.get(q="asthma").replace("asthma", "eczema") == after.get(q="eczema")
    assert after.exported(q="asthma") == []
    for path in ("", after.url("a"), "export.csv", "export.jsonl"):
        assert not re.search("zebra|asthma", after.get(path)), path


def test_paging_shows_each_thread_once_even_when_times_are_equal(office, monkeypatch):
    monkeypatch.setattr("flask_intake.console.inbox.PAGE", 3)
    for number in range(8):
        office.step(f"t{number}", values={"name": "Mina Park" if number else "Odile Marsh"})
        office.change(f"t{number}", updated_at=dt.datetime(2026, 1, 1 + number // 4))
    seen, path = [], "?q=mina"
    while path:
        seen += office.listed(path)
        older = re.search(r'rel="next" href="([^"]+)"', office.get(path))
        path = older and html.unescape(older[1])
    assert seen == [f"t{number}" for number in range(7, 0, -1)]


def test_dates_are_days_in_the_apps_zone(make_office):
    office = make_office({"INTAKE_TIMEZONE": "America/Los_Angeles"})
    for thread, hour in (("late on the 1st", 7), ("early on the 2nd", 8)):
        office.submit(thread)
        office.change(thread, created_at=dt.datetime(2026, 1, 2, hour))
    assert office.listed(to="2026-01-01") == ["late on the 1st"]
    assert office.listed(**{"from": "2026-01-02", "to": "2026-01-02"}) == ["early on the 2nd"]
    assert len(office.listed(**{"from": "0001-01-01", "to": "9999-12-31"})) == 2
    assert office.listed(intake="other") == []
    assert "1 Jan 2026, 23:00 PST" in office.get(office.url("late on the 1st"))
    assert office.exported()[0]["started_at"] == "2026-01-01 23:00:00"


def test_a_bad_address_gets_a_reason(office):
    reasons = {
        "?status=lost": "must be one of",
        "?from=03/04": "year-month-day",
        "?after=x": "incomplete",
        "?q=" + "x" * 201: "at most 200",
        "reports?range=1y": "must be one of",
    }
    for path, reason in reasons.items():
        response = office.client.get(f"/llm/console/{path}")
        assert response.status_code == 400 and reason in response.text, path
    for path in ("threads/1", f"threads/{10**30}", "reports?intake=other", "export.xlsx"):
        assert office.client.get(f"/llm/console/{path}").status_code == 404
    assert office.listed(after=f"2026-01-01T00:00:00_{10**30}") == office.listed(intake="\x00é") == []


def test_an_empty_console_says_so(office):
    assert "No threads yet" in office.get()
    assert "Nothing to report" in office.get("reports")


def test_no_query_sorts_rows_that_hold_json(office):
    """MySQL 8 runs out of sort memory on one large row, and then no page opens."""
    office.one_of_each()
    sorted_json = []

    @sa.event.listens_for(office.engine, "before_execute")
    def note(connection, statement, *details):
        if isinstance(statement, sa.Select) and re.search(
            r"(?s)FROM intake_.*(ORDER|GROUP) BY", str(statement)
        ):
            sorted_json.extend(c.name for c in statement.selected_columns if isinstance(c.type, sa.JSON))

    for path in ("", "?q=mina", "reports", "export.csv", office.url("undelivered")):
        office.get(path)
    office.step("open")
    for command in (["deliver"], ["erase", "--value", "a@example.com"], ["purge", "--older-than", "0d"]):
        office.run(*command)
    assert sorted_json == []


@pytest.mark.parametrize("database_url", ["mariadb"], indirect=True)
def test_mariadb_scans_backwards_for_the_list(office):
    """With the counts' forward scan, that brings the table into the buffer pool."""
    office.one_of_each()
    sent = []
    sa.event.listen(office.engine, "before_cursor_execute", lambda *given: sent.append(given[2:4]))
    office.get()
    [(listing, parameters)] = [each for each in sent if "updated_at DESC" in each[0]]
    with office.engine.connect() as connection:
        plan = connection.exec_driver_sql(f"EXPLAIN {listing}", parameters).all()
    assert [(row.type, row.key) for row in plan if row.table == "intake_threads"] == [("index", "PRIMARY")]


def test_search_finds_names_and_numbers_as_staff_write_them(make_office):
    office = make_office(fax=slots.String(required=False))
    office.submit("a", name="Ava O’Brien-Smith", phone="4155550132")
    office.submit("b", name="Søren Łukasz D'Arcy", phone="+44 20 7946 0958")
    office.submit("c", phone="+49 30 901820", notes="Or try (212) 555-0188.", fax="089 / 123 4567")
    expected = {
        "a": [
            "O'Brien",
            "obrien",
            "O´Brien",
            "Smith, Ava",
            "smith-o'brien",
            "+1 415 555 0132",
            "1-415-555-0132",
        ],
        "b": ["Soren", "SØREN lukasz", "D’Arcy", "+44 (0)20 7946 0958", "0044 20 7946 0958"],
        "c": ["030/901820", "tel:+4930901820", "+1 212 555 0188", "2125550188", "+49 89 1234567"],
        None: ["'", ", ,", "+1 415 555 0133", "Smith, Eve"],
    }
    for thread, queries in expected.items():
        for query in queries:
            assert office.listed(q=query) == [thread] * bool(thread), query
    office.change("a", search="ava o’brien-smith")  # as stored format 1 has it
    assert office.listed(q="O'Brien") == ["a"]


def test_a_search_counts_its_results_on_every_page(make_office, monkeypatch):
    monkeypatch.setattr("flask_intake.console.inbox.PAGE", 2)
    office = make_office()
    for name in "abc":
        office.step(name, values={"name": f"Mina Park{name}"})
    assert " 1 result " in words(office.get(q="parka"))
    assert " 3 results " in words(first := office.get(q="mina"))
    assert " 3 results " in words(office.get(link(first, "Older")))
    monkeypatch.setattr("flask_intake.console.inbox.MOST_COUNTED", 2)
    assert "More than 2 results" in words(office.get(q="mina"))


def link(page, text):
    return html.unescape(re.search(rf'href="([^"]+)">(?:<bdi>)?{text}', page)[1])


def test_back_to_the_inbox_keeps_the_page(make_office, monkeypatch):
    monkeypatch.setattr("flask_intake.console.inbox.PAGE", 1)
    office = make_office()
    for name in "abc":
        office.step(name, values={"name": "Mina Park"})
    second = office.get(link(office.get(q="mina"), "Older"))
    thread = office.get(link(second, "Mina Park"))
    assert office.listed(link(thread, "Back to the inbox")) == ["b"]
    assert office.listed(link(second, "Newest")) == ["c"]


def test_a_double_click_on_delete_ends_in_the_inbox(office):
    office.submit("finished")
    office.step("open", values={"name": "Mina Park"})
    for row in office.rows():
        url, form = f"{office.url(row['name'])}/delete", {"version": row["version"]}
        for _ in range(2):
            assert "has been deleted" in office.client.post(url, data=form, follow_redirects=True).text


def test_a_time_in_another_zone_names_it(make_office):
    office = make_office(call=slots.DateTime(), wake=slots.Time())
    answers = {"call": "2040-06-20T21:00", "wake": "07:00"}
    office.step("far", values=answers, timezone="America/New_York")
    office.step("near", values=answers)
    far = words(office.get(office.url("far")))
    assert "9 pm (America/New_York; 21 Jun, 01:00 UTC)" in far and "7 am (America/New_York)" in far
    assert "pm (" not in words(office.get(office.url("near")))
