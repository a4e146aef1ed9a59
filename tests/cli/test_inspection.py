import subprocess
import sys

import click
import pytest
from flask import Flask

from flask_intake.cli import intake
from tests.llm.scripted import Scripted


def test_list_shows_addresses_and_slots(site):
    assert click.unstyle(site.run("list").output).splitlines() == [
        "visit  Visit  POST /llm/intakes/visit/step",
        "  day     Date",
        "  guests  Integer",
        "  note    String, optional",
    ]


def test_a_healthy_app_passes(site):
    result = site.run("doctor")
    assert result.exit_code == 0
    assert "tables are up to date" in result.output


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("drop table intake_counters", "intake_counters is missing"),
        ("alter table intake_turns drop column trace", "intake_turns lacks columns: trace"),
    ],
)
def test_tables_that_are_behind_fail(site, damage, finding):
    site.sql(damage)
    for result in (site.run("doctor"), site.run("chat", "--submit")):
        assert result.exit_code == 1
        assert f"{finding}. Run `flask db migrate`" in result.output


@pytest.mark.parametrize("command", ["doctor", "deliver", "export"])
def test_a_database_that_cannot_be_read_fails(site, tmp_path, command):
    site.close()
    (tmp_path / "app.db").write_text("not a database" * 100)
    result = site.run(command)
    assert (result.exit_code, "Check SQLALCHEMY_DATABASE_URI" in result.output) == (1, True)


def test_a_missing_key_fails_and_a_present_one_is_not_shown(make_site, monkeypatch):
    site = make_site(INTAKE_MODEL="gpt-test", INTAKE_API_KEYS=["hunter2"], INTAKE_COLOUR="red")
    result = site.run("doctor")
    assert (result.exit_code, "Set OPENAI_API_KEY" in result.output) == (1, True)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hunter2")
    result = site.run("doctor")
    assert (result.exit_code, "hunter2" in result.output) == (0, False)
    assert "short enough to guess" in result.output
    assert "INTAKE_COLOUR is not a setting" in result.output


@pytest.mark.parametrize(("reply", "code", "finding"), [("OK", 0, "model answered"), ("", 1, "call failed")])
def test_the_model_is_called_only_when_asked(make_site, reply, code, finding):
    site = make_site(INTAKE_MODEL=(model := Scripted(reply)))
    assert (site.run("doctor").exit_code, len(model.prompts)) == (0, 0)
    result = site.run("doctor", "--call-model")
    assert (result.exit_code, len(model.prompts)) == (code, 1)
    assert finding in result.output


def test_an_app_with_no_blueprint_is_told_what_to_do():
    result = Flask(__name__).test_cli_runner().invoke(intake, ["doctor"])
    assert result.exit_code == 1
    assert "register_blueprint" in result.output


def test_help_lists_every_command(site):
    lines = site.run("--help").output.partition("Commands:\n")[2].splitlines()
    commands = " ".join(line.split()[0] for line in lines)
    assert commands == "install new list doctor translate chat eval export purge erase deliver"


def test_the_entry_point_imports_nothing_heavy():
    code = (
        "import sys, flask_intake.cli; assert not {'sqlalchemy', 'openai', 'jsonschema'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
