"""The blueprint, and what it serves."""

from flask import request

from flask_intake import IntakeBlueprint

from .intakes import toy
from .models import db

STAFF_COOKIE = "demo_staff"

intakes = IntakeBlueprint(db)
intakes.discover("demo_app.intakes")
toy.register(intakes)


@intakes.staff
def is_staff() -> bool:
    """For the demo only: anyone can get this cookie. A real app checks its signed-in user here."""
    return STAFF_COOKIE in request.cookies
