import csv
import io
import json

import pytest

from flask_intake import slots
from flask_intake.storage.staff.export import cell
from tests.console.office import read_csv

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "\t=1", "\r=1", "\n=1", "＝1+1", "-cmd|' /C calc'!A0"]
MANGLED = ["+14155550132", "00501", "4111111111111111", "1E5", "3-4", "1/2", "1.10", "020 7946 0958", 10**14]
PLAIN = ["Mina", "mina@example.com", "94110", "0", "2026-06-20", "18:00", "a, b", "To do:\n- one", -5, 12.5]


@pytest.mark.parametrize("value", FORMULAS + MANGLED)
def test_what_a_spreadsheet_would_run_or_alter_is_marked_as_text(value):
    assert cell(value).startswith("'") and cell(value).replace("'", "") == str(value).replace("'", "")


@pytest.mark.parametrize("value", PLAIN)
def test_everything_else_is_left_alone(value):
    assert cell(value) == str(value)


def test_no_cell_is_a_formula_whichever_separator_excel_expects(make_office):
    office = make_office(**{"=2+2": slots.String(required=False)}, tags=slots.List())
    office.submit("=thread", "@tenant", "-actor", notes="a;=1+1;@SUM(A1)\n=2+2", tags=["=A1", "b"])
    text = office.get("export.csv")
    for separator in ",;":
        cells = [
            cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row
        ]
        assert not any(cell.lstrip('" ').startswith(("=", "+", "-", "@")) for cell in cells)
    assert read_csv(text)[0]["tags"] == "'=A1, b"


def test_both_formats_hold_the_values(make_office):
    office = make_office(status=slots.Boolean(), address=slots.Object(city=slots.String()))
    values = {"name": "Søren 李", "notes": 'A, "b"\nc', "status": True, "address": {"city": "Tromsø"}}
    office.submit("a", "acme", 7, pin="zebra42", **values)

    [row] = office.exported()
    assert {name: text for name, text in row.items() if text and not name.endswith("_at")} == {
        "thread_id": "a",
        "intake": "lead",
        "status": "submitted",
        "name": "Søren 李",
        "email": "mina@example.com",
        "notes": 'A, "b"\nc',
        "pin": "••••",
        "values.status": "TRUE",
        "address.city": "Tromsø",
        "result": '{"id": 1}',
        "tenant_id": "acme",
        "actor_id": "7",
    }
    line = json.loads(office.get("export.jsonl"))
    assert line["values"] == values | {"email": "mina@example.com", "pin": "••••"}
    assert line["result"] == {"id": 1} and line["started_at"].endswith("+00:00")


def test_a_download_is_streamed_and_holds_no_connection(office, monkeypatch):
    monkeypatch.setattr("flask_intake.storage.staff.inbox.BATCH", 2)
    for thread in "abcde":
        office.submit(thread)
    office.step("left out", values={"name": "Mina Park"})
    with office.client.get("/llm/console/export.jsonl?status=submitted&intake=lead") as response:
        assert 'attachment; filename="lead-submitted-' in response.headers["Content-Disposition"]
        chunks = [(chunk.count(b"\n"), office.engine.pool.checkedout()) for chunk in response.iter_encoded()]
    assert chunks == [(2, 0), (2, 0), (1, 0)]


def test_the_command_writes_the_same_files(office, tmp_path):
    office.one_of_each()
    office.submit("b", "acme")
    result = office.run("export")
    assert result.stdout_bytes.decode() == office.get("export.csv") and result.stderr == "8 of 8 threads\n"

    office.run("export", "--tenant", "acme", "--status", "Submitted", "-o", str(tmp_path / "a.jsonl"))
    assert json.loads((tmp_path / "a.jsonl").read_bytes())["thread_id"] == "b"
    assert read_csv(office.run("export", "--to", "2020-01-01").stdout) == []
    assert "no intake 'laed'" in office.run("export", "--intake", "laed").stderr

    # An export of nothing must not leave an earlier one standing in its place.
    office.run("export", "--to", "2020-01-01", "-o", str(tmp_path / "a.jsonl"))
    assert (tmp_path / "a.jsonl").read_bytes() == b""
