"""The staff console: an inbox, each thread, reports and exports. It needs no JavaScript."""

from __future__ import annotations

from flask import Blueprint

from . import access, files, handoffs, inbox, reports, thread


def register(blueprint: Blueprint) -> None:
    console = Blueprint("console", __name__, url_prefix="/console")
    for part in (access, inbox, thread, handoffs, files, reports):
        part.register(console)
    blueprint.register_blueprint(console)
