"""Small apps for the page and browser tests."""

from flask import Flask, render_template_string
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import NullPool

from flask_intake import Intake, IntakeBlueprint, slots

PAGE = """<!doctype html><html lang="en"><head><title>Host</title><link rel="icon" href="/icon">
<meta name="viewport" content="width=device-width"></head><body><main><h1>Host</h1>%s</main></body></html>"""


def intake(id="sample", *, meta=None, **members):
    """An intake class that keeps what it submits in `.submitted`."""
    submitted = []
    members = {"submit": lambda self, values, context: submitted.append(dict(values))} | members
    options = type("Meta", (), {"id": id, **(meta or {})})
    return type("Sample", (Intake,), {"Meta": options, "submitted": submitted, **members})


def contact(id="contact", **members):
    return intake(id, name=slots.Name(), email=slots.Email(), **members)


def host_app(body="", headers=None):
    """An app with one page, whose body is a Jinja template."""
    app = Flask(__name__, template_folder=None, static_folder=None)
    app.add_url_rule("/", "home", lambda: (render_template_string(PAGE % body), headers or {}))
    app.add_url_rule("/icon", "icon", lambda: ("", 204))
    return app


def intake_app(
    folder, *intakes, body="", headers=None, identify=None, prefix="/llm", name="intake", **config
):
    app = host_app(body, headers)
    app.config.update(config, SQLALCHEMY_DATABASE_URI=f"sqlite:///{folder}/app.db")
    db = SQLAlchemy(app, engine_options={"poolclass": NullPool})  # so that no connection is left open
    blueprint = IntakeBlueprint(db, name=name)
    for each in intakes:
        blueprint.add(each)
    if identify:
        blueprint.identify(identify)
    app.register_blueprint(blueprint, url_prefix=prefix)
    with app.app_context():
        db.create_all()
    return app


def count_threads(app):
    db = app.extensions["sqlalchemy"]
    with app.app_context():
        return db.session.scalar(db.text("SELECT count(*) FROM intake_threads"))
