"""Run every fault on every database, and count the damage. Exits with 1 unless there is none."""

import argparse
import sys
import time
from collections import Counter

from benchmarks.faults.scenarios import FULL, SETUPS, SHORT, scenarios_for
from benchmarks.faults.trial import FAULTS, audit, running
from tests.servers import DATABASES

COLUMNS = ("threads", "requests", "cut", "503s", *FAULTS, "seconds")


def show(title, cells):
    print(f"{title:36}", *(f"{cells[name]:>{len(name) + 1}}" for name in COLUMNS), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", action="append", choices=DATABASES, help="default: all")
    parser.add_argument("--short", action="store_true", help="the size that the tests run")
    options = parser.parse_args()
    size, total = SHORT if options.short else FULL, Counter()
    for name, gevent in SETUPS:
        if options.database and name not in options.database:
            continue
        show(f"\n{name + ', gevent' * gevent:36}", dict(zip(COLUMNS, COLUMNS, strict=True)))
        with DATABASES[name]() as server, running(server, size.lease, gevent) as site:
            for scenario in scenarios_for(name, gevent):
                began = time.monotonic()
                tally = audit(site, scenario(site, size))
                tally["seconds"] = round(time.monotonic() - began)
                show(scenario.__name__.replace("_", " "), tally)
                total += tally
                if tally["500s"]:
                    print(site.host.log.read_text(), file=sys.stderr)
    show(f"\n{'total':36}", total)
    return any(total[fault] for fault in FAULTS)


if __name__ == "__main__":
    sys.exit(main())
