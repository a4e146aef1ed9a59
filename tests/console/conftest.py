import functools

import pytest

from tests.console.office import Office


@pytest.fixture
def make_office(database_url):
    """Several of these share one database, as one app does before and after a deploy."""
    return functools.partial(Office, database_url)


@pytest.fixture
def office(make_office):
    return make_office()
