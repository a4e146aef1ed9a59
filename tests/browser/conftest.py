"""Real Chromium and real servers, for every browser test.

chromium   the browser, shared by the whole run
visit      visit(**context_options) -> a page with cookies and storage of its own
page       one such page
serve      serve(app) -> the address of that WSGI app on a loopback port
demo       demo(**config) -> the demo app, served, on an empty database; has .url and .app
host       host(*intakes, body=..., **config) -> the same for a small app whose home page has the widget
"""

import os
import shutil
import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright
from werkzeug.serving import WSGIRequestHandler, make_server

from demo_app import create_app
from demo_app.models import db
from tests.pages.apps import intake_app


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        stop = pytest.fail if os.getenv("CI") == "true" else pytest.skip
        stop("Browser tests need Chromium on the PATH.")
    # Closed with this package: while Playwright runs, no other test could start an event loop.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, serve):  # `serve` is named so that pages close before their servers do
    """An uncaught JavaScript error fails the test."""
    errors = []
    with ExitStack() as contexts:

        def open_page(**options):
            options = {"locale": "en-US", "timezone_id": "UTC", "reduced_motion": "reduce"} | options
            context = contexts.enter_context(chromium.new_context(**options))
            context.set_default_timeout(15_000)
            context.on("weberror", lambda event: errors.append(str(event.error)))
            return context.new_page()

        yield open_page
    assert errors == []


@pytest.fixture
def page(visit):
    return visit()


class QuietHandler(WSGIRequestHandler):
    def log(self, *args):
        pass


@pytest.fixture
def serve():
    with ExitStack() as servers:

        def start(app):
            server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=QuietHandler)
            thread = threading.Thread(target=server.serve_forever, args=(0.02,))
            thread.start()
            servers.callback(thread.join)
            servers.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}"

        yield start


class Site:
    def __init__(self, app, url):
        self.app, self.url = app, url

    def rows(self, model):
        with self.app.app_context():
            return db.session.scalars(db.select(model)).all()


@pytest.fixture
def demo(serve, tmp_path):
    with ExitStack() as engines:

        def start(**config):
            app = create_app({"SQLALCHEMY_DATABASE_URI": f"sqlite:///{tmp_path}/demo.db"} | config)
            with app.app_context():
                db.create_all()
                engines.callback(db.engine.dispose)
            return Site(app, serve(app))

        yield start


@pytest.fixture
def host(serve, tmp_path):
    def start(*intakes, body=None, **options):
        body = "{{ intake_widget('" + intakes[0].__spec__.id + "') }}" if body is None else body
        app = intake_app(tmp_path, *intakes, body=body, **options)
        return Site(app, serve(app))

    return start
