"""Bring the catalogues up to date with the source: `python -m scripts.catalogues [FILE]`.

It prints the messages that lack a translation. Give them in FILE, as paragraphs of four lines: English,
Spanish, French and German. Entries are sorted and have no line numbers, so that changes seldom collide. If
they do, take either side and run it again.
"""

import re
import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from flask_intake.cli.translating import MARKERS, sentences_in
from flask_intake.web.assets import TEMPLATES
from flask_intake.wording import CATALOGUES, PLACEHOLDER

LANGUAGES = ("es", "fr", "de")
TEMPLATE = CATALOGUES / "flask_intake.pot"


def messages() -> set[str]:
    """Each message that a visitor can be shown. The console is for staff, and in English."""
    found = set()
    for path in CATALOGUES.parent.rglob("*.py"):
        if "console" not in path.relative_to(CATALOGUES.parent).parts:
            found.update(sentences_in(path.read_text("utf-8")))
    for path in [*(TEMPLATES / "intake").glob("*.html"), *(TEMPLATES / "intake" / "mail").glob("*.txt")]:
        calls = extract_from_ast(Environment().parse(path.read_text("utf-8")), MARKERS, babel_style=False)
        found.update(str(strings[0]) for _, _, strings in calls if strings)
    return found


def given_in(text: str) -> dict[str, dict[str, str]]:
    """For each language, the translations in a text of four-line paragraphs."""
    given: dict[str, dict[str, str]] = {language: {} for language in LANGUAGES}
    for paragraph in filter(None, re.split(r"\n\s*\n", text.strip())):
        english, *others = (line.strip() for line in paragraph.splitlines())
        placeholders = [set(PLACEHOLDER.findall(line)) for line in others]
        if placeholders != [set(PLACEHOLDER.findall(english))] * len(LANGUAGES):
            sys.exit(f"Give three translations, each with the same placeholders, for: {english}")
        for language, line in zip(LANGUAGES, others, strict=True):
            given[language][english] = line
    return given


def _in_french_type(text: str) -> str:
    """French sets some marks off with a space, at which a line must not break."""
    return re.sub(r" (?=[?!:;»])|(?<=«) ", "\N{NO-BREAK SPACE}", text).replace("'", "’")


def update(path: Path, wanted: set[str], given: dict[str, str]) -> set[str]:
    """Rewrite one catalogue to hold just the wanted messages. Returns those with no translation."""
    with path.open("rb") as file:
        catalogue: Catalog = read_po(file)
    known = {message.id: message.string for message in catalogue if message.id}
    for message in known:
        del catalogue[message]
    for message in sorted(wanted):
        text = given.get(message) or known.get(message, "")
        catalogue.add(message, _in_french_type(text) if str(catalogue.locale) == "fr" else text)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0)
    return {message for message in wanted if not catalogue[message].string}


def main(file: str | None = None) -> None:
    given, wanted = given_in(Path(file).read_text("utf-8") if file else ""), messages()
    update(TEMPLATE, wanted, {})
    missing = set()
    for language in LANGUAGES:
        missing |= update(CATALOGUES / language / "LC_MESSAGES" / "flask_intake.po", wanted, given[language])
    if missing:
        sys.exit("To translate:\n\n" + "\n\n".join(sorted(missing)))


if __name__ == "__main__":
    main(*sys.argv[1:])
