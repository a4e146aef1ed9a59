import functools

import pytest

from tests.console.office import Office
from tests.servers import empty_database


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def database_url(request, server):
    yield from empty_database(server(request.param))


@pytest.fixture
def make_office(database_url):
    """Several of these share one database, as one app does before and after a deploy."""
    return functools.partial(Office, database_url)


@pytest.fixture
def office(make_office):
    return make_office()
