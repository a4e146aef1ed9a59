from urllib.parse import quote

import pytest

from flask_intake import slots
from tests.files.samples import RED
from tests.web.conftest import LEAD, Site, site_maker

MINA = {"X-Intake-Token": "the-token-of-mina"}
OTHER = {"X-Intake-Token": "the-token-of-another"}
URL = "/llm/intakes/lead"


class Claims(Site):
    """A site whose intake takes photos. `received` has the names and content that `submit` was given."""

    def __init__(self, url, folder, config=None, **body):
        photos = slots.File(accept=["image/*", ".pdf"], max=2, max_size=1_000_000)
        super().__init__(url, {"INTAKE_UPLOADS": folder} | (config or {}), **{"photos": photos} | body)
        self.folder, self.received, self.submit = folder, [], self.receive
        self.intakes.staff(lambda: True)
        self.store.outbox._next_look = float("inf")  # tests sweep when they mean to

    def receive(self, values):
        for upload in values.get("photos", ()):
            with upload.open() as file:
                self.received.append((upload.name, file.read()))

    def upload(self, content=RED, name="front.png", headers=MINA, thread_id="t", **options):
        query = {"thread_id": thread_id, "slot": "photos"}
        headers = headers | {"X-File-Name": quote(name)}
        return self.client.post(f"{URL}/files", query_string=query, data=content, headers=headers, **options)

    def attach(self, *given, thread_id="t", **options):
        """Upload a file and give it as the answer. Returns its id."""
        id = self.upload(*given, thread_id=thread_id, **options).json["file"]["id"]
        assert self.step(MINA, thread_id=thread_id, values=LEAD | {"photos": [id]})["ready_to_confirm"]
        return id

    def fetch(self, id, headers=MINA, thread_id="t"):
        return self.client.get(f"{URL}/files/{id}?thread_id={thread_id}", headers=headers, buffered=True)

    def stored(self):
        return {path.name for path in self.folder.glob("*")}

    def sweep_a_day_later(self):
        self.store.outbox.close()
        files = self.store.tables.files
        with self.app.app_context():
            self.db.session.execute(files.update().values(due=files.c.due - 24 * 3600))
            self.db.session.commit()
            return self.store.sweeper.sweep()


@pytest.fixture
def make_site(tmp_path):
    yield from site_maker(Claims, f"sqlite:///{tmp_path}/site.db", tmp_path / "uploads")


@pytest.fixture
def make_site_on_each_database(database_url, tmp_path):
    yield from site_maker(Claims, database_url, tmp_path / "uploads")


@pytest.fixture
def site(make_site):
    return make_site()
