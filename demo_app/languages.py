"""The demo's four languages, and the switch between them.

Each folder in translations/ has two catalogues: flask_intake.po for the forms, and pages.po for these pages.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po
from flask import Flask, Response, request

FOLDER = Path(__file__).parent / "translations"
LANGUAGES = {"en": "English", "es": "Español", "fr": "Français", "de": "Deutsch"}
COOKIE = "demo_language"


def language() -> str:
    """The one just switched to, or switched to before, or else the browser's."""
    browsers = (tag.partition("-")[0] for tag in request.accept_languages.values())
    wanted = (request.args.get("lang"), request.cookies.get(COOKIE), *browsers)
    return next((tag for tag in wanted if tag and tag in LANGUAGES), "en")


@cache
def _catalogue(tag: str) -> dict[str, str]:
    with (FOLDER / tag / "LC_MESSAGES" / "pages.po").open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file)}


def gettext(text: str) -> str:
    return text if language() == "en" else _catalogue(language()).get(text) or text


def _remember(response: Response) -> Response:
    if request.blueprint == "showcase" and request.args.get("lang") in LANGUAGES:
        response.set_cookie(COOKIE, language(), samesite="Lax")
    return response


def init_app(app: Flask) -> None:
    app.config.setdefault("INTAKE_TRANSLATIONS", str(FOLDER))
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.install_gettext_callables(gettext, None, newstyle=True)
    app.jinja_env.globals.update(language=language, languages=LANGUAGES)
    app.after_request(_remember)
