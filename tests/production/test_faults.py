"""The short form of `python -m benchmarks.faults`."""

import functools
from contextlib import ExitStack

import pytest

from benchmarks.faults.scenarios import (
    SHORT,
    deliveries_in_the_background,
    scenarios_for,
    submit_commits_early,
)
from benchmarks.faults.trial import FAULTS, audit, running
from tests.servers import DATABASES


@pytest.fixture(scope="module")
def site_on(server):
    with ExitStack() as sites:
        yield functools.cache(
            lambda name, gevent: sites.enter_context(running(server(name), SHORT.lease, gevent))
        )


@pytest.mark.parametrize(
    ("database", "gevent", "scenario"),
    [(name, False, scenario) for name in DATABASES for scenario in scenarios_for(name, gevent=False)]
    + [("postgresql", True, scenario) for scenario in (deliveries_in_the_background, submit_commits_early)],
)
def test_no_harm_is_done(site_on, database, gevent, scenario):
    site = site_on(database, gevent)
    tally = audit(site, scenario(site, SHORT))
    print(site.host.log.read_text()[-5000:])
    assert {fault: tally[fault] for fault in FAULTS if tally[fault]} == {}
