"""Workers that share a Redis share one count."""

from contextlib import closing

import pytest

from benchmarks.booking import INTAKE
from benchmarks.faults.trial import at_once
from benchmarks.hosting import Host, Visitor


@pytest.mark.parametrize("database_url", ["sqlite-wal"], indirect=True)
def test_two_hosts_share_a_limit_and_outlast_redis(database_url, redis_url, server):
    config = {"SQLALCHEMY_DATABASE_URI": database_url, "INTAKE_RATE_LIMIT_STORAGE": redis_url}
    one, other = (Host("benchmarks.booking", INTAKE_RATE_LIMIT="10/hour", **config) for _ in range(2))

    def step(host):
        with closing(Visitor(host.port)) as visitor:
            return visitor.post(INTAKE, values={"name": "Mina Park"})

    def statuses(responses):
        return sorted(response.status for response in responses)

    with one.serving(workers=2, threads=2), other.serving(workers=2, threads=2):
        responses = at_once(step, [one, other] * 12)
        assert statuses(responses) == [200] * 10 + [429] * 14
        for refused in (response for response in responses if response.status == 429):
            assert refused.json["error"] == "rate_limited"
            assert 3500 < int(refused.getheader("Retry-After")) <= 3600

        server("redis").stop()
        try:
            assert statuses(at_once(step, [one, other] * 2)) == [200] * 4
        finally:
            server("redis").start()  # with no counts

        assert statuses(at_once(step, [one, other] * 12)) == [200] * 10 + [429] * 14
