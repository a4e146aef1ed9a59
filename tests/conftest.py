import functools
import os
from contextlib import ExitStack

import pytest

from tests.servers import DATABASES, S3, NotInstalled, Redis, empty_database
from tests.smtp import smtp_server


def pytest_addoption(parser):
    parser.addoption("--no-servers", action="store_true", help="use plain SQLite, and skip what needs more")


@pytest.fixture(autouse=True)
def no_provider_keys(monkeypatch):
    """No test may spend a developer's money."""
    for variable in list(os.environ):
        if variable.startswith(("OPENAI_", "ANTHROPIC_", "GEMINI_", "AZURE_OPENAI_")):
            monkeypatch.delenv(variable)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")  # or boto3 may look for keys on the network


@pytest.fixture(scope="session")
def server(pytestconfig):
    """`server(name)` is that server, started on first use and shared by the tests of this process."""
    with ExitStack() as running:

        @functools.cache
        def started(name):
            if name != "sqlite" and pytestconfig.getoption("no_servers"):
                pytest.skip("--no-servers")
            try:
                return running.enter_context((DATABASES | {"redis": Redis, "s3": S3})[name]())
            except NotInstalled as reason:
                (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(reason))

        yield started


@pytest.fixture(params=DATABASES)
def database_url(request, server):
    """An empty database of each kind.

    For fewer kinds: `@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)`.
    """
    yield from empty_database(server(request.param))


@pytest.fixture
def redis_url(server):
    server("redis").execute("FLUSHALL")
    return server("redis").url


@pytest.fixture
def smtp():
    with smtp_server() as inboxes:
        yield inboxes
