"""A gunicorn worker's resident memory as it serves bookings, with no model. Linux only."""

import argparse
import math
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.booking import INTAKE, bookings
from benchmarks.hosting import Host
from benchmarks.throughput import THREADS, book
from tests.servers import SQLite

READINGS = 10


def megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=50_000)
    script, steps, sizes = bookings(), 0, []
    batch = math.ceil(parser.parse_args().steps / READINGS / len(next(script)))
    with (
        SQLite("wal").database() as url,
        ThreadPoolExecutor(THREADS) as pool,
        # Not preloaded: a forked worker's figure leaves out the shared libraries that it hasn't touched.
        Host("benchmarks.booking", SQLALCHEMY_DATABASE_URI=url).serving(1, THREADS, preload=False) as host,
    ):
        worker = re.search(r"Booting worker with pid: (\d+)", host.log.read_text())[1]
        print(f"{steps:7,} steps {megabytes(worker):6.1f} MB")
        for _ in range(READINGS):
            done = pool.map(lambda messages: book(host.port, INTAKE, messages), islice(script, batch))
            steps += sum(map(len, done))
            sizes.append(megabytes(worker))
            print(f"{steps:7,} steps {sizes[-1]:6.1f} MB", flush=True)
    print(f"At most {max(sizes):.0f} MB, and {sizes[-1] / sizes[0]:.2f}x from the first tenth to the last")


if __name__ == "__main__":
    main()
