"""With no mail server, the demo keeps its latest emails in memory and shows them on a page."""

from __future__ import annotations

from collections import deque
from email.message import EmailMessage
from typing import Any, NamedTuple

from flask import Flask, current_app, request


class Letter(NamedTuple):
    to: str
    subject: str
    lines: list[tuple[str, str | None]]  # each with the address that it links to, if it is a link
    attachments: list[tuple[str, str]]  # name and text


def init_app(app: Flask) -> None:
    app.config.setdefault("MAIL_DEFAULT_SENDER", "The flask-intake demo <demo@example.com>")
    if not app.config["SERVER_NAME"]:
        app.config.setdefault("INTAKE_PUBLIC_URL", "http://localhost:5000")
    app.extensions["demo_mailbox"] = kept = deque[EmailMessage](maxlen=50)
    if not app.config.get("MAIL_SERVER"):
        app.config.setdefault("INTAKE_MAILER", kept.appendleft)


def letters() -> list[Letter]:
    return [_letter(message) for message in list(current_app.extensions["demo_mailbox"])]


def _letter(message: Any) -> Letter:
    lines = message.get_body(["plain"]).get_content().splitlines()
    files = [(each.get_filename(), each.get_content()) for each in message.iter_attachments()]
    return Letter(message["To"], message["Subject"], [(line, _link(line)) for line in lines], files)


def _link(line: str) -> str | None:
    """To this very server, whichever port the demo was started on."""
    root = current_app.config.get("INTAKE_PUBLIC_URL")
    return request.url_root + line.removeprefix(f"{root}/") if line.startswith(f"{root}/") else None
