"""Bring the demo's catalogues up to date: `python -m scripts.demo_catalogues [FILE]`.

FILE is as for `scripts.catalogues`.
"""

import sys
from pathlib import Path

from babel import Locale
from jinja2.ext import extract_from_ast

from demo_app import create_app
from demo_app.languages import FOLDER
from demo_app.showcase import EXAMPLES
from flask_intake.cli.translating import needed

from .catalogues import LANGUAGES, given_in, update


def messages() -> dict[str, set[str]]:
    """For each catalogue, by the name of its file."""
    app = create_app({})
    pages = {text for each in EXAMPLES.values() for text in (each.label, each.title, each.shows)}
    for path in (FOLDER.parent / "templates").rglob("*.html"):
        calls = extract_from_ast(app.jinja_env.parse(path.read_text("utf-8")), babel_style=False)
        pages.update(str(strings[0]) for _, _, strings in calls if strings)
    with app.app_context():
        forms = {
            text for service in app.extensions["intake"].values() for text in needed(service, Locale("es"))
        }
    return {"pages.po": pages, "flask_intake.po": forms}


def main(file: str | None = None) -> None:
    given, missing = given_in(Path(file).read_text("utf-8") if file else ""), set()
    for name, wanted in messages().items():
        for language in LANGUAGES:
            missing |= update(FOLDER / language / "LC_MESSAGES" / name, wanted, given[language])
    if missing:
        sys.exit("To translate:\n\n" + "\n\n".join(sorted(missing)))


if __name__ == "__main__":
    main(*sys.argv[1:])
