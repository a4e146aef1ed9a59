import pytest
import sqlalchemy as sa
from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots
from flask_intake.cli import intake


class Site:
    """An app with one intake that adds a row, and a way to run `flask intake` in it."""

    def __init__(self, url, adapter=None, **config):
        self.app = Flask(__name__, template_folder=None)
        self.app.config.update(SQLALCHEMY_DATABASE_URI=url, **config)
        self.db = db = SQLAlchemy(self.app)
        self.intakes = IntakeBlueprint(db, adapter=adapter)
        self.effects = effects = []

        class Visit(db.Model):
            id = sa.Column(sa.Integer, primary_key=True)
            guests = sa.Column(sa.Integer)
            tenant = sa.Column(sa.String(20))

        @self.intakes.add
        class VisitIntake(Intake):
            """Book a visit."""

            day = slots.Date()
            guests = slots.Integer(min=1, max=20)
            note = slots.String(required=False)

            def validate_guests(self, value, context):
                assert request.path

            def submit(self, values, context):
                effects.append("submit")
                db.session.add(visit := Visit(guests=values["guests"], tenant=context.tenant_id))
                return visit

            def after_submit(self, values, context):
                effects.append("after_submit")

        self.app.register_blueprint(self.intakes, url_prefix="/llm")
        with self.app.app_context():
            db.create_all()

    def run(self, *arguments, input=None):
        # With `color`, click leaves escape sequences in, as it does on a terminal.
        runner = self.app.test_cli_runner()
        return runner.invoke(intake, arguments, input=input, color=True, catch_exceptions=False)

    def sql(self, statement):
        with self.app.app_context(), self.db.engine.begin() as connection:
            result = connection.execute(sa.text(statement))
            return result.all() if result.returns_rows else None

    def close(self):
        with self.app.app_context():
            self.intakes.store.outbox.close()
            self.db.engine.dispose()


@pytest.fixture
def make_site(tmp_path):
    sites = []

    def make(**options):
        sites.append(Site(f"sqlite:///{tmp_path}/app.db", **options))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def site(make_site):
    return make_site()
