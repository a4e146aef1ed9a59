import functools
import os
from contextlib import ExitStack

import pytest
import sqlalchemy as sa

from tests.servers import DATABASES, NotInstalled, Redis


@pytest.fixture(autouse=True)
def no_provider_keys(monkeypatch):
    """No test may spend a developer's money."""
    for variable in list(os.environ):
        if variable.startswith(("OPENAI_", "ANTHROPIC_", "GEMINI_", "AZURE_OPENAI_")):
            monkeypatch.delenv(variable)


@pytest.fixture(scope="session")
def server():
    """`server(name)` is that server, started on first use and shared by the tests of this process."""
    with ExitStack() as running:

        @functools.cache
        def started(name):
            try:
                return running.enter_context((DATABASES | {"redis": Redis})[name]())
            except NotInstalled as reason:
                (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(reason))

        yield started


@pytest.fixture(params=DATABASES)
def database_url(request, server):
    """An empty database of each kind. Engines that the test connects are closed after it.

    For fewer kinds: `@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)`.
    """
    engines = set()

    def note(connection):
        engines.add(connection.engine)

    with server(request.param).database() as url:
        sa.event.listen(sa.Engine, "engine_connect", note)
        yield url
        sa.event.remove(sa.Engine, "engine_connect", note)
        for engine in engines:
            engine.dispose()


@pytest.fixture
def redis_url(server):
    server("redis").execute("FLUSHALL")
    return server("redis").url
