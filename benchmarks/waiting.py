"""Steps a second with and without 200 visitors who wait for a person, each asking as the widget does."""

import multiprocessing
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from benchmarks.booking import INTAKE, bookings
from benchmarks.hosting import Host, Visitor
from benchmarks.throughput import CLIENTS, THREADS, WORKERS, load, main

MESSAGES = INTAKE.replace("/step", "/messages")
WAITING = 200
EVERY = 1.4  # seconds, as in the widget's handoff.js


def hand_off(port):
    with closing(Visitor(port)) as visitor:
        visitor.post(INTAKE, message="Hi, I'm Mina Park")
        reply = visitor.post(INTAKE, message="get me a person").json
    return visitor.token, visitor.thread_id, reply["handoff"]["after"]


def wait(port, threads, stop, results):
    """Each visitor has a connection of their own, and their requests are spread evenly."""

    def ask(place):
        token, thread_id, after = threads[place]
        times, due = [], began + EVERY * place / len(threads)
        with closing(Visitor(port, token, thread_id)) as visitor:
            while time.sleep(max(0, due - time.perf_counter())) or not stop.value:
                sent = time.perf_counter()
                news = visitor.post(MESSAGES, after=after).json
                assert news["status"] == "handed_off"
                after = news["handoff"]["after"]
                times.append(time.perf_counter() - sent)
                due = sent + EVERY
        return times

    began = time.perf_counter()
    with ThreadPoolExecutor(len(threads)) as pool:
        times = [each for times in pool.map(ask, range(len(threads))) for each in times]
    results.put(times)


@contextmanager
def waiting(port, threads, times):
    """In another process, so that they don't share a lock with the clients that are being measured."""
    stop, results = multiprocessing.RawValue("b"), multiprocessing.Queue()
    process = multiprocessing.Process(target=wait, args=(port, threads, stop, results))
    process.start()
    time.sleep(EVERY)  # until all are connected
    try:
        yield
    finally:
        stop.value = True
        times += results.get(timeout=60)
        process.join()


def measure(url, rounds, seconds):
    scripts, alone, beside, times = [bookings(seed) for seed in range(CLIENTS)], [], [], []
    with Host("benchmarks.booking", SQLALCHEMY_DATABASE_URI=url).serving(WORKERS, THREADS) as host:
        threads = [hand_off(host.port) for _ in range(WAITING)]
        load(host.port, INTAKE, scripts, 2)
        for round in range(rounds):
            for with_them in (round % 2, not round % 2):
                if with_them:
                    with waiting(host.port, threads, times):
                        beside.append(load(host.port, INTAKE, scripts, seconds)[0])
                else:
                    alone.append(load(host.port, INTAKE, scripts, seconds)[0])

    losses = [1 - slowed / full for slowed, full in zip(beside, alone, strict=True)]
    print(f"  {statistics.median(alone):.0f} steps/s alone, {statistics.median(beside):.0f} beside {WAITING}")
    print(f"  {statistics.median(losses):.0%} slower (rounds from {min(losses):.0%} to {max(losses):.0%})")
    cuts = statistics.quantiles([1000 * each for each in times], n=100)
    print(f"  {len(times)} requests for news: median {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms")
    # A visitor whose reply is late asks less often, which would flatter the figure.
    late = sum(each > EVERY for each in times)
    print(f"  {late} of them took longer than the {EVERY} s between two")


if __name__ == "__main__":
    main(measure, __doc__, rounds=11)
