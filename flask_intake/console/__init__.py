"""The staff console: an inbox, each thread, reports and exports. It needs no JavaScript."""

from __future__ import annotations

from flask import Blueprint


def register(blueprint: Blueprint) -> None:
    from . import access, inbox, reports, thread  # they import `web`, which imports this package

    console = Blueprint("console", __name__, url_prefix="/console")
    for part in (access, inbox, thread, reports):
        part.register(console)
    blueprint.register_blueprint(console)
