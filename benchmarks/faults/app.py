"""An app whose `submit` misbehaves to order. Nothing in its own tables would stop a duplicate."""

import os
import signal
import time
from pathlib import Path

from flask import Flask, current_app
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, signals, slots

db = SQLAlchemy()
intakes = IntakeBlueprint(db)


class Sale(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    thread = db.Column(db.String(40))
    answers = db.Column(db.JSON)


class Audit(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    thread = db.Column(db.String(40))


def first_time(context, event):
    """True once for a thread, across workers and their deaths. The mark also proves that it happened."""
    try:
        Path(current_app.config["MARKS"], f"{context.thread_id} {event}").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def reach(point, context):
    """Where the fault named in the request's `context` strikes."""
    action, _, where = context.client.get("fault", "").partition(" ")
    if where != point or not first_time(context, "struck"):
        return
    if action == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    elif action == "raise":
        raise RuntimeError("on purpose")
    elif action == "outlive":
        time.sleep(current_app.config["INTAKE_SUBMIT_LEASE"] + 0.5)
    elif action == "hold":
        release, deadline = Path(current_app.config["MARKS"], "release"), time.monotonic() + 30
        while not release.exists() and time.monotonic() < deadline:
            time.sleep(0.05)


@intakes.add
class Order(Intake):
    quantity = slots.Integer()
    colour = slots.String()
    size = slots.String()
    note = slots.String()

    def validate(self, values, context):
        if not first_time(context, "summarised"):
            reach("before the claim", context)

    def submit(self, values, context):
        style, session = context.client.get("style", ""), db.session
        sale = Sale(thread=context.thread_id, answers=dict(values))
        if "audits" in style:
            session.add(Audit(thread=context.thread_id))
            session.commit()
        if "empty commit" in style:
            session.commit()
        if "rolls back" in style:
            session.add(Sale(thread=context.thread_id))
            session.flush()
            session.rollback()
        reach("before writing", context)
        if "savepoint" in style:
            with session.begin_nested():
                session.add(sale)
            with session.begin_nested() as undone:
                session.add(Sale(thread=context.thread_id))
                session.flush()
                undone.rollback()
        else:
            session.add(sale)
            session.flush()
        reach("after writing", context)
        if "commits" in style:
            session.commit()
            reach("after its own commit", context)
        if "no JSON" in style:
            cycle = [object(), b"\xff", float("nan"), {(1, 2): "\ud800\x00"}]
            cycle.append(cycle)
            return cycle if values["quantity"] % 2 else cycle[:-1]
        return sale


@intakes.add
class Announced(Order):
    def after_submit(self, values, context):
        first_time(context, "followed up")


@signals.submitted.connect
def after_the_commit(app, context, **details):
    reach("after submit", context)


def create_app():
    app = Flask(__name__)
    app.config.from_prefixed_env()
    db.init_app(app)
    app.register_blueprint(intakes)
    return app
