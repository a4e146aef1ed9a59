import json

from flask_intake import slots
from tests.console.office import MINA, words

NAME = {"name": "Mina Park"}


def turns(office):
    return [json.loads(line) for line in office.get("reports/turns.jsonl").splitlines()]


def test_what_got_nowhere_is_listed_under_its_question(office):
    for thread, said in (("a", "mina@"), ("b", "MINA@"), ("c", "<b>purple</b> monkeys")):
        office.step(thread, values=NAME)
        office.step(thread, message=said)
    office.step("a", message="Do you sell gift cards?")
    office.step("a", message="mina@example.com")
    office.step("a", message="Are you open on Sundays?")
    office.step("b", values={"email": "typed in a box"})
    assert "/reports/misses" in office.get("reports")
    page = office.get("reports/misses")
    assert "<b>purple" not in page
    assert words(page).endswith(
        "Email Not understood or refused Times MINA@ 2 &lt;b&gt;purple&lt;/b&gt; monkeys 1 "
        "Questions with no answer Times Do you sell gift cards? 1 "
        "At the summary, or between questions Questions with no answer Times Are you open on Sundays? 1"
    )


def test_the_export_plays_in_eval(make_office, tmp_path):
    office = make_office(
        pet=slots.Choice(["Cat", "Dog"]),
        weight=slots.Integer(when=lambda values: values.get("pet") == "Dog"),
    )
    office.step("a", values=MINA | {"pet": "Dog"}, locale="en-GB")
    office.step("a", message="heavier than he looks")
    office.step("a", values={"weight": 30})
    office.step("a", message="Do you sell gift cards?")
    first, second = turns(office)
    assert first | {"today": ""} == {
        "intake": "lead",
        "asked": "weight",
        "text": "heavier than he looks",
        "values": {},
        "known": MINA | {"pet": "Dog"},
        "today": "",
        "locale": "en-GB",
        "stage": "misunderstood",
    }
    assert (second["known"]["weight"], second["stage"], "asked" in second) == (30, "unanswered", False)
    office.run("export", "--format", "turns", "-o", file := str(tmp_path / "turns.jsonl"))
    run = office.app.test_cli_runner().invoke(args=["intake", "eval", file, "--fail-under", "100"])
    assert run.exit_code == 0 and "lead/misunderstood      1" in run.output, run.output


def test_no_secret_is_listed_or_exported(make_office):
    office = make_office(pin=slots.String(sensitive=True, pattern=r"\d{4}"))
    office.step("a", values=NAME)
    office.step("a", message="purple 4821 monkeys")
    office.step("a", values=MINA)
    office.step("a", message="59370")
    office.step("a", message="4821")
    shown = office.get("reports/misses") + office.get("reports/turns.jsonl")
    assert "purple •••• monkeys" in shown and "4821" not in shown and "59370" not in shown
    assert not any("pin" in turn["known"] or turn.get("asked") == "pin" for turn in turns(office))


def test_they_are_kept_apart_by_tenant_and_go_with_their_thread(office):
    for tenant in ("acme", "other"):
        office.step(tenant, tenant, tenant, values=NAME)
        office.step(tenant, tenant, tenant, message=f"{tenant}@")
    office.staff = {"tenant_id": "acme"}
    assert [turn["text"] for turn in turns(office)] == ["acme@"]
    assert "other@" not in office.get("reports/misses")
    office.run("erase", "--actor", "acme")
    assert turns(office) == [] and "Nothing to show" in office.get("reports/misses")


def test_the_page_says_when_it_leaves_older_threads_out(make_office, monkeypatch):
    monkeypatch.setattr("flask_intake.console.reports.MOST_LISTED", 1)
    office = make_office()
    for thread in ("old", "new"):
        office.step(thread, values=NAME)
        office.step(thread, message=f"{thread}@")
    page = office.get("reports/misses")
    assert ("new@" in page, "old@" in page, "the newest 1 such" in page) == (True, False, True)
    assert len(turns(office)) == 2
