import pytest
import sqlalchemy as sa
from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots

KEY = {"Authorization": "Bearer key-one"}
LEAD = {"name": "Mina Park", "email": "mina@example.com"}


class Site:
    """An app with one intake, whose `submit` a test can replace. The X-User header signs a user in."""

    def __init__(self, url, config=None, adapter=None, meta=None, **body):
        self.app = Flask(__name__, template_folder=None)
        self.app.config.update(SQLALCHEMY_DATABASE_URI=url, INTAKE_API_KEYS=["key-one", "key-two"])
        self.app.config.update(config or {})
        self.db = db = SQLAlchemy(self.app)
        self.contexts = []

        class Lead(db.Model):
            id = sa.Column(sa.Integer, primary_key=True)
            name = sa.Column(sa.String(200), nullable=False)
            email = sa.Column(sa.String(254))

        def submit(_, values, context):
            self.contexts.append(context)
            return self.submit(values)

        self.Lead, self.submit = Lead, self.add
        self.intakes = IntakeBlueprint(db, adapter=adapter)
        declared = {
            "name": slots.Name(),
            "email": slots.Email(),
            "submit": submit,
            "Meta": type("Meta", (), meta or {}),
        }
        self.intakes.add(type("LeadIntake", (Intake,), declared | body))
        self.intakes.identify(
            lambda: {"tenant_id": request.headers.get("X-Tenant"), "actor_id": request.headers.get("X-User")}
        )
        self.app.register_blueprint(self.intakes, url_prefix="/llm")
        self.store = self.app.extensions["intake"]["intake"].store
        self.client = self.app.test_client()
        with self.app.app_context():
            db.create_all()
            self.engine = db.engine

    def add(self, values):
        self.db.session.add(lead := self.Lead(**values))
        return lead

    def post(self, headers=None, client=None, path="/llm/intakes/lead/step", **body):
        return (client or self.client).post(path, json={"thread_id": "t"} | body, headers=headers)

    def step(self, headers=KEY, **body):
        """As the app's backend, on a client of its own, so that it can be called from any thread."""
        response = self.post(headers, self.app.test_client(), **body)
        assert response.status_code == 200, response.json
        return response.json

    def rows(self, table):
        with self.engine.connect() as connection:
            return connection.execute(self.db.metadata.tables[table].select()).mappings().all()

    def everything(self):
        return [self.rows(table) for table in self.db.metadata.tables]


def site_maker(kind, *given):
    """For a fixture: a function that makes sites, which are all closed afterwards."""
    made = []

    def make(*args, **options):
        made.append(kind(*given, *args, **options))
        return made[-1]

    yield make
    for site in made:
        site.store.outbox.close()
        site.engine.dispose()


@pytest.fixture
def make_site(database_url):
    """On each kind of database."""
    yield from site_maker(Site, database_url)


@pytest.fixture
def make_sqlite_site(tmp_path):
    """For what is settled before the database is reached."""
    yield from site_maker(Site, f"sqlite:///{tmp_path}/site.db")


@pytest.fixture
def site(make_site):
    return make_site()
