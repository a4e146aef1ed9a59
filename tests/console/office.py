"""An app with threads at every stage, for the console's tests."""

import csv
import datetime as dt
import io
import re

import pytest
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots
from flask_intake.cli.operations import COMMANDS
from flask_intake.storage.threads import utcnow

MINA = {"name": "Mina Park", "email": "mina@example.com"}


class Killed(BaseException):
    """Not an Exception, so nothing gets to tidy up."""


class Office:
    """`staff` is what the staff hook answers. Hooks named in `broken` raise."""

    def __init__(self, url, config=None, confirm=True, adapter=None, **extra_slots):
        self.app = app = Flask(__name__, template_folder=None)
        app.config.update(SQLALCHEMY_DATABASE_URI=url, INTAKE_API_KEYS=["key"], **(config or {}))
        self.db = SQLAlchemy(app)
        self.staff, self.broken, self.calls, self.given = True, set(), [], {}

        def hook(name):
            def run(_, values, context):
                if "process" in self.broken:
                    raise Killed
                if name in self.broken:
                    raise LookupError
                self.calls.append(name)
                self.given[name] = dict(values)
                return {"id": self.calls.count(name)}

            return run

        declared = {
            "name": slots.Name(),
            "email": slots.Email(),
            "phone": slots.Phone(required=False),
            "notes": slots.Text(required=False),
            "pin": slots.String(required=False, sensitive=True),
            "Meta": type("Meta", (), {"confirm_before_submit": confirm}),
        }
        declared |= {name: hook(name) for name in ("submit", "after_submit", "handoff")}
        self.intakes = IntakeBlueprint(self.db, adapter=adapter)
        self.intakes.add(type("LeadIntake", (Intake,), declared | extra_slots))
        self.intakes.staff(lambda: self.staff() if callable(self.staff) else self.staff)
        app.register_blueprint(self.intakes, url_prefix="/llm")
        self.client = app.test_client()
        with app.app_context():
            self.db.create_all()
            self.store, self.engine = self.intakes.store, self.db.engine
        # Deliver before the reply, so that no test has to wait for a background thread.
        self.store.outbox._next_look = float("inf")
        self.store.outbox.hurry = lambda: list(self.store.outbox.deliver_due())

    def step(self, thread, tenant=None, actor=None, **body):
        body |= {"thread_id": thread, "context": {"tenant_id": tenant, "actor_id": actor}}
        response = self.app.test_client().post(
            "/llm/intakes/lead/step", json=body, headers={"Authorization": "Bearer key"}
        )
        assert response.status_code == 200, response.json
        return response.json

    def submit(self, thread, tenant=None, actor=None, **values):
        self.step(thread, tenant, actor, values=MINA | values)
        return self.step(thread, tenant, actor, confirm=True)

    def fail(self, hook, thread, tenant=None, **values):
        self.broken.add(hook)
        self.submit(thread, tenant, **values)
        self.broken.remove(hook)

    def one_of_each(self):
        """Each thread is named for its stage."""
        self.submit("submitted")
        self.fail("submit", "failed")
        self.fail("after_submit", "undelivered")
        for thread in ("open", "abandoned", "handed_off"):
            self.step(thread, values={"name": "Mina Park"})
        self.step("handed_off", message="get me a person")
        self.step("cancelled", message="cancel")
        self.age("abandoned", hours=2)

    def change(self, thread, **columns):
        threads = self.store.tables.threads
        with self.engine.begin() as connection:
            connection.execute(threads.update().where(threads.c.name == thread).values(columns))

    def age(self, thread, **age):
        then = utcnow() - dt.timedelta(**age)
        self.change(thread, created_at=then, updated_at=then)

    def rows(self, table="threads"):
        with self.engine.connect() as connection:
            return connection.execute(getattr(self.store.tables, table).select()).mappings().all()

    def names(self):
        return {row["name"] for row in self.rows()} - {None}

    def url(self, thread):
        return f"/llm/console/threads/{next(row['id'] for row in self.rows() if row['name'] == thread)}"

    def get(self, path="", **query):
        response = self.client.get(
            path if path.startswith("/") else f"/llm/console/{path}", query_string=query or None
        )
        assert response.status_code == 200, response.text
        return response.text

    def listed(self, path="", **query):
        """The names of the threads on a page of the inbox, in order."""
        names = {row["id"]: row["name"] for row in self.rows()}
        return [names[int(id)] for id in re.findall(r'/threads/(\d+)["?]', self.get(path, **query))]

    def press(self, thread, action, **form):
        response = self.client.post(f"{self.url(thread)}/{action}", data=form, follow_redirects=True)
        assert response.status_code == 200
        return words(response.text)

    def crash_while_submitting(self, thread, **values):
        self.broken.add("process")
        with pytest.raises(Killed):
            self.submit(thread, **values)
        self.broken.remove("process")
        self.change(thread, lease_until=0)

    def exported(self, **query):
        return read_csv(self.get("export.csv", **query))

    def run(self, name, *args):
        command = next(command for command in COMMANDS if command.name == name)
        return self.app.test_cli_runner().invoke(command, args, catch_exceptions=False)


def read_csv(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def words(html):
    """A page's text, with single spaces."""
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())
