"""The demo. Run `flask --app demo_app db upgrade`, then `flask --app demo_app run`."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from flask import Config, Flask
from flask_migrate import Migrate

from . import chat, languages, mailbox, showcase
from .models import db

MODEL_FOR_KEY = {
    "OPENAI_API_KEY": "gpt-6-luna",
    "ANTHROPIC_API_KEY": "claude-haiku-5-5",
    "GEMINI_API_KEY": "gemini-3.5-flash-lite",
}


def create_app(config: Mapping[str, Any] | None = None) -> Flask:
    """`config` takes the place of the environment, so that a test never picks up a key or a database."""
    app = Flask(__name__)
    app.config.update(SQLALCHEMY_DATABASE_URI="sqlite:///demo.db", INTAKE_API_KEYS=["demo-key"])
    app.config["SECRET_KEY"] = secrets.token_hex()  # so without one of your own, a restart ends every link
    app.config.update(_environment() if config is None else config)

    languages.init_app(app)
    db.init_app(app)
    mailbox.init_app(app)
    Migrate(app, db, directory=str(Path(__file__).parent / "migrations"))
    app.register_blueprint(chat.intakes, url_prefix="/llm")
    app.register_blueprint(showcase.pages)
    return app


def _environment() -> dict[str, Any]:
    """DATABASE_URL, SECRET_KEY, any INTAKE_* (as JSON or text) or MAIL_*, and a model if one has a key."""
    given = Config("")
    given.from_prefixed_env("INTAKE")
    config = {"INTAKE_MODEL": next((model for key, model in MODEL_FOR_KEY.items() if os.getenv(key)), None)}
    if url := os.getenv("DATABASE_URL"):
        config["SQLALCHEMY_DATABASE_URI"] = url
    config |= {name: value for name, value in os.environ.items() if name.startswith(("MAIL_", "SECRET_KEY"))}
    return config | {f"INTAKE_{name}": value for name, value in given.items()}
