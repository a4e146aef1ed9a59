"""The package as users get it, run where the checkout can't be imported."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from benchmarks.hosting import ROOT

PROGRAM = """
import sys
sys.path += sys.argv[1:]

import flask_intake
from flask import Flask, render_template_string
from flask_intake import Intake, IntakeBlueprint, slots
from flask_sqlalchemy import SQLAlchemy
from importlib.metadata import distribution

assert flask_intake.__file__.startswith(sys.argv[1]), flask_intake.__file__
app = Flask("shop", template_folder=None, static_folder=None)
app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite://"
db = SQLAlchemy(app)
intakes = IntakeBlueprint(db)
intakes.staff(lambda: True)

@intakes.add
class Booking(Intake):
    email = slots.Email()
    guests = slots.Integer()

    def submit(self, values, context):
        return values

app.register_blueprint(intakes, url_prefix="/llm")
with app.test_request_context():
    db.create_all()
    assert "<intake-chat" in render_template_string('{{ intake_widget("booking") }}')

client = app.test_client()
assert "customElements" in client.get("/llm/widget.js").text
assert "<intake-chat" in client.get("/llm/intakes/booking").text
for message in ("mina@example.com", "twelve", "yes"):
    reply = client.post("/llm/intakes/booking/step", json={"thread_id": "t", "message": message}).json
assert reply["execution_result"] == {"email": "mina@example.com", "guests": 12}, reply
assert client.get("/llm/console/", follow_redirects=True).status_code == 200
with app.app_context():
    commands = distribution("flask-intake").entry_points["intake"].load()
    assert app.test_cli_runner().invoke(commands, ["deliver"]).exit_code == 0
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A new repository of the working tree as it stands, without what git ignores."""
    folder = tmp_path_factory.mktemp("source")
    ignored = [line.strip("/") for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", *ignored), dirs_exist_ok=True)
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*settings, "commit", "--message=All", "--no-verify"]):
        run("git", *command, cwd=folder)
    return folder


def wheel_from_an_sdist(source, folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=source)
    [wheel] = folder.glob("*.whl")
    return wheel


def git_url(source, folder):
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("release", [wheel_from_an_sdist, git_url])
def test_an_install_serves_the_widget_and_takes_a_booking(source, release, tmp_path):
    target = tmp_path / "installed"
    offline = [
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--no-compile",
        "--disable-pip-version-check",
    ]
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        *offline,
        "--target",
        target,
        release(source, tmp_path),
        cwd=tmp_path,
    )
    assert {path.name for path in target.iterdir() if path.suffix != ".dist-info"} == {"flask_intake"}
    # With -S no .pth file is read, so the dependencies are found but an editable install is not.
    run(sys.executable, "-I", "-S", "-c", PROGRAM, target, sysconfig.get_path("purelib"), cwd=tmp_path)
