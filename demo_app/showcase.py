"""The demo's own pages: each intake beside its source, and the row that it wrote."""

from __future__ import annotations

import inspect
import re
from types import ModuleType
from typing import Any, NamedTuple

from flask import Blueprint, abort, redirect, render_template, request

from flask_intake import Conversation

from . import mailbox, models
from .chat import STAFF_COOKIE
from .intakes import (
    booking_lead,
    car_claim,
    clinic,
    dental_patient,
    onboarding,
    quote_request,
    support_ticket,
    toy,
)
from .languages import FOLDER

pages = Blueprint("showcase", __name__)


class Example(NamedTuple):
    label: str
    title: str
    shows: str
    module: ModuleType
    model: type[models.Submitted]


EXAMPLES = {
    "car_claim": Example(
        "Claim",
        "Car insurance claim",
        "A story that answers later questions, other drivers, photos, and screening that ends it early.",
        car_claim,
        models.Claim,
    ),
    "dental_patient": Example(
        "Dentist",
        "Register with the dentist",
        "An address on one line, a weight in any unit, medications, an insurance card and consent.",
        dental_patient,
        models.Patient,
    ),
    "clinic_booking": Example(
        "Appointment",
        "Book a check-up",
        "Free times by typing or by chips, a calendar file, and links that move or cancel the visit.",
        clinic,
        models.Visit,
    ),
    "booking_lead": Example(
        "Booking",
        "Book an event",
        "Several answers in one sentence, a validator, and questions answered along the way.",
        booking_lead,
        models.BookingLead,
    ),
    "quote_request": Example(
        "Quote",
        "Get a quote",
        "Multiple choice, money, and a question that can be skipped.",
        quote_request,
        models.QuoteRequest,
    ),
    "support_ticket": Example(
        "Support",
        "Get support",
        "Long text, yes or no, and questions that depend on earlier answers.",
        support_ticket,
        models.SupportTicket,
    ),
    "onboarding": Example(
        "Onboarding",
        "Join the team",
        "An address in parts, a list, and a PIN that is never shown.",
        onboarding,
        models.Employee,
    ),
    "create_toy": Example(
        "Toy", "Create a toy", "A JSON Schema and a handler, with no class at all.", toy, models.Toy
    ),
}

_TOKENS = re.compile(
    r'(?P<string>""".*?"""|r?"[^"\n]*")'
    r"|(?P<keyword>\b(?:class|def|if|lambda|raise|return|True|False)\b)"
    r"|(?P<slot>\bslots\.\w+)"
    r"|(?P<plain>\w+|\s+|.)",
    re.DOTALL,
)


@pages.context_processor
def _for_every_page() -> dict[str, Any]:
    return {"examples": EXAMPLES}


@pages.get("/")
def home() -> str:
    return render_template("demo/home.html", read_claim=_read_claim)


def _read_claim(story: str, locale: str) -> dict[str, Any]:
    """What the car claim takes from a story, so that the page shows only what it really does."""
    talk = Conversation(car_claim.CarClaimIntake, locale=locale, translations=FOLDER)
    return talk.step(story).progress or {}


@pages.get("/terms")
def terms() -> str:
    return render_template("demo/terms.html")


@pages.get("/examples/<id>")
def example(id: str) -> str:
    shown = EXAMPLES.get(id) or abort(404)
    source = re.sub(r"(?m)^from .*\n", "", inspect.getsource(shown.module)).strip()
    tokens = [(match.lastgroup, match[0]) for match in _TOKENS.finditer(source)]
    return render_template("demo/example.html", id=id, example=shown, tokens=tokens)


@pages.get("/<any(popup, themed):name>")
def embedding(name: str) -> str:
    return render_template(f"demo/{name}.html")


@pages.post("/row")
def row() -> str:
    """The row that a receipt is for. Its key is posted, to keep it out of addresses and logs."""
    model = (EXAMPLES.get(request.form["intake"]) or abort(404)).model
    found = models.db.first_or_404(models.db.select(model).filter_by(key=request.form["key"]))
    columns = {each.name: getattr(found, each.name) for each in model.__table__.columns if each.name != "key"}
    return render_template("demo/row.html", table=model.__tablename__, columns=columns)


@pages.get("/mail")
def mail() -> str:
    return render_template("demo/mail.html", letters=mailbox.letters())


@pages.get("/staff")
def staff() -> str:
    return render_template("demo/staff.html")


@pages.post("/staff")
def sign_in() -> Any:
    response = redirect(f"{request.script_root}/llm/console/", 303)
    response.set_cookie(STAFF_COOKIE, "1", httponly=True, samesite="Lax")
    return response
