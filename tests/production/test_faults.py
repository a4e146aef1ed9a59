"""The short form of `python -m benchmarks.faults`."""

import functools
from contextlib import ExitStack

import pytest

from benchmarks.faults.scenarios import SHORT, scenarios_for
from benchmarks.faults.trial import FAULTS, audit, running
from tests.servers import DATABASES


@pytest.fixture(scope="module")
def site_on(server):
    with ExitStack() as sites:
        yield functools.cache(lambda database: sites.enter_context(running(server(database), SHORT.lease)))


@pytest.mark.parametrize(("database", "scenario"), [(d, s) for d in DATABASES for s in scenarios_for(d)])
def test_no_harm_is_done(site_on, database, scenario):
    site = site_on(database)
    tally = audit(site, scenario(site, SHORT))
    print(site.host.log.read_text()[-5000:])
    assert {fault: tally[fault] for fault in FAULTS if tally[fault]} == {}
