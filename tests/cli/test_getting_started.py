"""From an empty folder or app to a finished conversation, doing only what the commands print."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import textwrap

import pytest
from click.testing import CliRunner
from flask.cli import ScriptInfo

from flask_intake.cli import intake

SINGLE = """\
from flask import Flask

app = Flask(__name__)
# HERE
"""
FACTORY = """\
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

db = SQLAlchemy()

def create_app():
    app = Flask(__name__)
    app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite:///shop.db"
    db.init_app(app)
    # HERE
    return app
"""
ANSWERS = "Mina Park\nmina@example.com\n2099-06-20\nGold\nyes\n"


def run(folder, command, input=None):
    program, *arguments = shlex.split(command)
    prefix = [sys.executable] if program == "python" else [sys.executable, "-m", program]
    env = {key: value for key, value in os.environ.items() if not key.startswith(("FLASK_", "PYTEST_"))}
    done = subprocess.run(
        [*prefix, *arguments], cwd=folder, input=input, env=env, text=True, capture_output=True
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def blocks(output):
    """The indented parts of what a command printed."""
    return [textwrap.dedent(block).strip() for block in re.findall(r"(?m)(?:^    .*\n+)+", output)]


def paste(file, lines):
    source = file.read_text() if file.exists() else "# HERE"
    file.write_text(re.sub(r"( *)# HERE", lambda match: textwrap.indent(lines, match[1]), source))


@pytest.mark.parametrize(
    ("flask", "file", "source"),
    [("flask", "app.py", SINGLE), ("flask --app shop", "shop/__init__.py", FACTORY)],
)
def test_the_printed_steps_lead_to_a_submission(tmp_path, flask, file, source):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(source)
    lines, migrations, new = blocks(run(tmp_path, f"{flask} intake install"))
    paste(tmp_path / file, lines)
    for command in migrations.splitlines():
        run(tmp_path, command)
    test, chat = blocks(run(tmp_path, new))[0].splitlines()

    # As a real intake will, it imports from the module that imports it.
    [module] = tmp_path.rglob("booking_lead.py")
    module.write_text(f"from {re.split('[./]', file)[0]} import db\n{module.read_text()}")
    assert "1 passed" in run(tmp_path, test)
    assert "Submitted and committed" in run(tmp_path, f"{chat} --submit", ANSWERS)


def test_with_no_app_it_starts_one_that_runs_as_a_script(tmp_path):
    output = run(tmp_path, "flask intake new Visit guests:int")
    paste(tmp_path / "app.py", blocks(output)[0])
    module = tmp_path / "intakes/visit.py"
    source = module.read_text().replace("return {", "db.session.connection()\n        return {")
    module.write_text(f"from app import db\n{source}")
    with (tmp_path / "app.py").open("a") as file:
        file.write("""
if __name__ == "__main__":
    with app.app_context():
        db.create_all()
    client = app.test_client()
    for message in ("4", "yes"):
        reply = client.post("/llm/intakes/visit/step", json={"thread_id": "t", "message": message})
    print(reply.text)
""")
    assert json.loads(run(tmp_path, "python app.py"))["executed"]


@pytest.fixture
def command(tmp_path, monkeypatch):
    """`flask intake` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda *arguments, app=None: CliRunner().invoke(intake, arguments, obj=ScriptInfo(app))
    for name in [name for name in sys.modules if name.partition(".")[0] == "intakes"]:
        del sys.modules[name]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.py")}


def test_nothing_is_overwritten(command, tmp_path):
    command("new", "Visit")
    for path in files(tmp_path):
        path.write_text(path.read_text() + "# mine\n")
    before = files(tmp_path)
    assert "kept" in command("install").output
    assert "visit.py exists" in command("new", "VisitIntake", "day:date").output
    assert files(tmp_path) == before


def test_it_stops_at_a_module_of_the_same_name_or_an_app_that_is_not_there(command, tmp_path):
    assert "Could not import 'shop'" in command("install", app="shop").output
    (tmp_path / "intakes.py").touch()
    assert "in the way" in command("install").output
    assert len(files(tmp_path)) == 1


EVERY_TYPE = "string text name email phone url integer number money boolean date time datetime list"


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        (
            "Everything",
            [f"my_{kind}:{kind}" for kind in EVERY_TYPE.split()] + ["x:Multi-Choice:a,b:optional"],
        ),
        ("class", ["from:date", "slots:int", "submit", "validate_x", "2nd guest:name", "self", "Meta"]),
        ("Test drive", ["Straße", "名前:name", "ﬁle", "e-mail:email", "values:bool"]),
        ("settings", ["""size:choice:5" nail,it's,back\\slash,{x},6:30,  it's ,\"\"\",a\nb"""]),
        ("../HTTPRequest", ["answer:choice:yes,cancel"]),
    ],
)
def test_odd_names_and_choices_make_an_intake_whose_test_passes(command, tmp_path, name, fields):
    assert command("new", name, *fields).exit_code == 0
    [test] = tmp_path.glob("tests/test_*.py")
    [function] = [each for key, each in runpy.run_path(test).items() if key.startswith("test_")]
    function()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["Visit", "day:daet"], "unknown type"),
        (["Visit", "size:choice"], "take a list"),
        (["Visit", "day:date:soon"], "take a list"),
        (["Visit", "eventDate", "event_date"], "Two fields"),
        (["!!!"], "Use some letters"),
        (["3D"], "with a letter"),
    ],
)
def test_a_bad_argument_writes_nothing(command, tmp_path, arguments, problem):
    result = command("new", *arguments)
    assert (result.exit_code, files(tmp_path)) == (2, {})
    assert problem in result.output


def test_the_mail_settings_that_install_suggests_take_effect(tmp_path):
    (tmp_path / "app.py").write_text(FACTORY)
    paste(tmp_path / "app.py", blocks(run(tmp_path, "flask intake install"))[0])
    settings = tmp_path / "intakes/settings.py"
    settings.write_text(re.sub(r"(?m)^# (?=[A-Z_]+ = )", "", settings.read_text()))
    shown = run(tmp_path, """python -c 'import app; print(app.create_app().config["MAIL_SERVER"])'""")
    assert shown == "smtp.example.com\n"
