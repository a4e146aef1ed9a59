"""What a step costs on a long form, against a small one: `python -m benchmarks.long_forms`. Needs Chromium.

Times are CPU time, so a busy machine changes them little. The widget's is that of the page alone.
"""

import logging
import shutil
import statistics
import tempfile
import threading
import time
from functools import partial

from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from benchmarks.hosting import Visitor
from demo_app.intakes.car_claim import CarClaimIntake
from flask_intake import Conversation, Intake, IntakeBlueprint, slots

ROUNDS, WIDGET_ROUNDS = 15, 3
STORY = (
    "Yesterday around 5:30pm I was stopped at a red light on Elm Street when a blue Ford rear-ended me."
    " Nobody was hurt, and the police came. My 2019 Honda Civic has a smashed bumper, but I can still drive"
    " it. I'm Dana Reyes, my policy number is AC-123456, and you can reach me on 202 555 0143."
)


class ContactIntake(Intake):
    name = slots.Name()
    email = slots.Email()
    day = slots.Date()

    def submit(self, values, context):
        pass


class StockIntake(Intake):
    medications = slots.List(slots.Object(name=slots.String(), dose=slots.String()))

    def submit(self, values, context):
        pass


def listed(count):
    return ", ".join(f"drug{number}x {number + 1}mg" for number in range(count)) + ", that's all"


# The last message of each is timed. The first case is what the others are compared with.
CASES = {
    "a sentence on 3 slots": ("contact", ["I'm Dana Reyes, dana@example.com, next Friday"]),
    "a story on 30 slots": ("car_claim", [STORY]),
    "an answer after that story": ("car_claim", [STORY, "my email is dana@example.com"]),
    "100 items in one message": ("stock", [listed(100)]),
    "a change to 1 of 100 items": ("stock", [listed(100), "change drug56x to 5mg"]),
}
INTAKES = {"contact": ContactIntake, "car_claim": CarClaimIntake, "stock": StockIntake}


def last_step(say, messages, clock=time.process_time):
    for message in messages:
        began = clock()
        reply = say(message)
    assert reply["slots"] and not reply["invalid_slots"], reply
    return clock() - began


def in_python(id, messages):
    talk = Conversation(INTAKES[id])
    return last_step(lambda message: talk.step(message).to_dict(), messages)


def over_http(client, id, messages):
    request = Visitor().request
    return last_step(
        lambda message: client.post(f"/intakes/{id}/step", **request(message=message)).json, messages
    )


_SAY = """(message) => new Promise((done) => {
  const chat = document.querySelector("intake-chat");
  const painted = ({ detail }) => requestAnimationFrame(() => setTimeout(done, 0, detail));
  chat.addEventListener("intake:step", painted, { once: true });
  chat.send(message);
})"""


def in_widget(browser, port, id, messages):
    with browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}/intakes/{id}")
        page.locator(".bubble").wait_for()
        tools = context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            spent = {each["name"]: each["value"] for each in metrics}
            return spent["TaskDuration"] - spent["DevToolsCommandDuration"]

        return last_step(partial(page.evaluate, _SAY), messages, busy)


def report(interface, measure, rounds):
    times = zip(*([measure(*case) for case in CASES.values()] for _ in range(rounds)), strict=True)
    medians = dict(zip(CASES, map(statistics.median, times), strict=True))
    small = next(iter(medians.values()))
    for name, seconds in medians.items():
        print(f"{interface:7}{name:28}{seconds * 1000:6.1f} ms{seconds / small:6.1f} x")


def main():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    report("Python", in_python, ROUNDS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        app = Flask(__name__, instance_path=folder)
        app.config.update(SQLALCHEMY_DATABASE_URI=f"sqlite:///{folder}/db", INTAKE_RATE_LIMIT=None)
        intakes = IntakeBlueprint(db := SQLAlchemy(app))
        for intake in INTAKES.values():
            intakes.add(intake)
        app.register_blueprint(intakes)
        with app.app_context():
            db.create_all()
        report("HTTP", partial(over_http, app.test_client()), ROUNDS)

        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        report("Widget", partial(in_widget, browser, server.port), WIDGET_ROUNDS)


if __name__ == "__main__":
    main()
