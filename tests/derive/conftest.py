import pytest
from flask import Flask
from flask_sqlalchemy import SQLAlchemy


@pytest.fixture
def app():
    app = Flask(__name__, template_folder=None)
    app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite://"
    return app


@pytest.fixture
def db(app):
    db = SQLAlchemy(app)
    with app.app_context():
        engine = db.engine
        yield db
    engine.dispose()
