"""What the caches save: copies of a table in a new worker, and work for the collector after each step."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

from flask_intake import Conversation, Intake, slots
from flask_intake.memo import loaded_once
from flask_intake.reading.utterance import Utterance

THREADS = 4


def test_threads_that_start_together_share_one_table():
    arrived, loads = threading.Semaphore(0), []

    @loaded_once
    def table(name):
        loads.append(name)
        if len(loads) == 1:  # it is still loading when the last thread comes for it
            assert all(arrived.acquire(timeout=60) for _ in range(THREADS))
        return object()

    def ask(name):
        arrived.release()
        return table(name)

    with ThreadPoolExecutor(THREADS) as pool:
        tables = set(pool.map(ask, ["words"] * THREADS))
    assert (loads, len(tables)) == (["words"], 1)


def test_a_message_is_freed_without_the_collector():
    class Visit(Intake):
        name = slots.Name()
        day = slots.Date()

        def submit(self, values, context):
            pass

    message = "Hi, I'm Mina Park and I'd like to come on June 20"
    gc.disable()
    try:
        assert Conversation(Visit).step(message).slots["name"] == "Mina Park"
        assert not [
            each for each in gc.get_objects() if type(each) is Utterance and each.message.text == message
        ]
    finally:
        gc.enable()
