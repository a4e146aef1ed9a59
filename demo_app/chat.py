"""The blueprint, and what it serves."""

from flask import abort, request, url_for
from markupsafe import Markup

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
    if STAFF_COOKIE not in request.cookies:
        link = Markup('The console is for staff. <a href="{}">Sign in as staff</a>.')
        abort(403, link.format(url_for("showcase.staff")))
    return True
