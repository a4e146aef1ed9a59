"""Bring the catalogues up to date with the source: `python -m scripts.catalogues`.

A new message is added to each .po file with an empty `msgstr`, for someone to fill in.
"""

import ast
from collections.abc import Iterator

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from flask_intake.web.assets import TEMPLATES
from flask_intake.wording import CATALOGUES

MARKERS = ("words", "Invalid", "N_")
TEMPLATE = CATALOGUES / "flask_intake.pot"


def _in_python(source: str) -> Iterator[str]:
    """Babel's own extractor would miss a call inside an f-string, and a choice between two messages."""
    for call in ast.walk(ast.parse(source)):
        if not (isinstance(call, ast.Call) and call.args):
            continue
        name = ast.unparse(call.func)
        if name.rpartition(".")[2] in MARKERS or name == "self":  # `Words` calls itself
            first = call.args[0]
            for node in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


def messages() -> set[str]:
    """Each message that a visitor can be shown. The console is for staff, and in English."""
    found = set()
    for path in CATALOGUES.parent.rglob("*.py"):
        if "console" not in path.relative_to(CATALOGUES.parent).parts:
            found.update(_in_python(path.read_text("utf-8")))
    for path in (TEMPLATES / "intake").glob("*.html"):
        calls = extract_from_ast(Environment().parse(path.read_text("utf-8")), MARKERS)
        found.update(message for _, _, message in calls if isinstance(message, str))
    return found


def main() -> None:
    wanted = sorted(messages())
    for path in [TEMPLATE, *CATALOGUES.glob("*/LC_MESSAGES/*.po")]:
        with path.open("rb") as file:
            catalogue: Catalog = read_po(file)
        known = {message.id: message.string for message in catalogue if message.id}
        for message in known:
            del catalogue[message]
        for message in wanted:
            catalogue.add(message, known.get(message, ""))
        with path.open("wb") as file:
            write_po(file, catalogue, width=0)
        if path != TEMPLATE:
            print(f"{catalogue.locale}: {sum(not known.get(message) for message in wanted)} to translate")


if __name__ == "__main__":
    main()
