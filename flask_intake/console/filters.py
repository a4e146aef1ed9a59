"""What a page's address asks for."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from zoneinfo import ZoneInfo

from flask import request

from ..intake import Spec
from ..storage.staff.inbox import MAX_ID, Position, Selection, Stage, days
from ..text import clean
from ..web.refusals import Refusal
from ..web.service import current_service
from .access import permitted

THREAD_PATH = f"/threads/<int(max={MAX_ID}):id>"
_LONGEST = 200


def zone() -> ZoneInfo:
    return ZoneInfo(current_service().settings.timezone)


def intakes() -> dict[str, Spec]:
    return {spec.id: spec for spec in current_service().registry.specs}


def bad_filter(message: str) -> Refusal:
    return Refusal(400, "bad_filter", message)


def given() -> dict[str, str]:
    """The filters that are set. Links pass them on, so that staff keep their place."""
    found = {name: clean(request.args.get(name, "")) for name in ("status", "q", "intake", "from", "to")}
    if any(len(text) > _LONGEST for text in found.values()):
        raise bad_filter(f"A search or filter can be at most {_LONGEST} characters long.")
    return {name: text for name, text in found.items() if text}


def place() -> dict[str, str]:
    """The filters and the page of the inbox that staff came from."""
    return given() | ({"after": request.args["after"][:_LONGEST]} if request.args.get("after") else {})


def selection() -> Selection:
    asked = given()
    if "status" in asked and asked["status"] not in list(Stage):
        raise bad_filter(f"The status must be one of: {', '.join(Stage)}.")
    return replace(
        permitted(),
        intake=asked.get("intake"),
        stage=Stage(asked["status"]) if "status" in asked else None,
        query=asked.get("q", ""),
        **days(_day(asked.get("from")), _day(asked.get("to")), zone().key),
    )


def _day(text: str | None) -> dt.date | None:
    try:
        return dt.date.fromisoformat(text) if text else None
    except ValueError:
        raise bad_filter("Give dates as year-month-day, such as 2027-03-10.") from None


def position() -> Position | None:
    if not (text := request.args.get("after")):
        return None
    moment, _, id = text.partition("_")
    try:
        return dt.datetime.fromisoformat(moment).replace(tzinfo=None), max(0, min(int(id), MAX_ID))
    except ValueError:
        raise bad_filter("This link to a page of the inbox is incomplete.") from None
