from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from flask_intake import IntakeBlueprint


def deploy(url, *declared, **config):
    """A new app on a database that may already hold threads."""
    app, db = Flask(__name__, template_folder=None), SQLAlchemy()
    app.config.update(SQLALCHEMY_DATABASE_URI=url, **config)
    db.init_app(app)
    intakes = IntakeBlueprint(db)
    for intake in declared:
        intakes.add(intake)
    app.register_blueprint(intakes, url_prefix="/llm")
    with app.app_context():
        db.create_all()
    return app
