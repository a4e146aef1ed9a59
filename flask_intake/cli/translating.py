"""`flask intake translate`: the app's own sentences, in a catalogue to fill in."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po
from flask import current_app
from flask.cli import with_appcontext

from ..intake import Intake, spec_of
from ..runtime.languages import own_texts, written_in
from ..web.service import Service, services
from ..wording import CATALOGUES, parse_locale, words_for
from ..wording.catalogues import FILE, catalogues_in, open_catalogue
from ..wording.lazy import Lazy

MARKERS = ("words", "Invalid", "N_")
_ASKED_BY_LABEL = ("text", "textarea", "date", "time", "datetime")  # other questions list the options too


def sentences_in(source: str, markers: Sequence[str] = MARKERS) -> Iterator[str]:
    """Babel's own extractor would miss a call inside an f-string, and a choice between two messages."""
    for call in ast.walk(ast.parse(source)):
        if not (isinstance(call, ast.Call) and call.args):
            continue
        name = ast.unparse(call.func)
        if name.rpartition(".")[2] in markers or name in ("self", "words.about"):  # `Words` calls itself
            first = call.args[0]
            for node in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


def sentences_of(intake: type[Intake]) -> list[str]:
    """What it declares, the words by which it is found, and the refusals that are written in its modules."""
    spec = spec_of(intake)
    found = [spec.title, *own_texts(spec), *spec.faq, *spec.keywords]
    english = written_in(spec) == "en"  # a question is made from a label in English only
    for slot in spec.fields.values():
        worded = slot.question or words_for().everyday(slot.label)
        if english and not worded and slot.control in _ASKED_BY_LABEL:
            found.append(slot.default_question(words_for()))
        found += [name for option in getattr(slot, "options", ()) for name in option.synonyms]
    for cls in intake.__mro__[: intake.__mro__.index(Intake)]:
        if not cls.__module__.startswith("flask_intake.") and (module := inspect.getmodule(cls)):
            with suppress(OSError, TypeError):  # it has no file
                found += sentences_in(inspect.getsource(module), (*MARKERS, "Stop"))
    return list(dict.fromkeys(text for text in found if not isinstance(text, Lazy)))


def needed(service: Service, locale: Locale) -> dict[str, str]:
    """The sentences that the app's catalogue for a locale should have, each with where it is from."""
    ours = words_for(locale)
    found: dict[str, str] = {}
    for intake in service.registry:
        spec = spec_of(intake)
        if written_in(spec) != locale.language:
            found = {text: spec.id for text in sentences_of(intake) if not ours.knows(text)} | found
    if not (ours.shipped or locale.language == "en"):
        template = open_catalogue(CATALOGUES / "flask_intake.pot")
        found |= {str(message.id): "flask-intake" for message in template if message.id}
    order = [*(spec.id for spec in service.registry.specs), "flask-intake"]
    return dict(sorted(found.items(), key=lambda item: order.index(item[1])))


@click.command()
@click.argument("language")
@with_appcontext
def translate(language: str) -> None:
    """Write the app's own sentences to a catalogue to fill in. What is there already is kept."""
    if not (locale := parse_locale(language)):
        raise click.ClickException(f"There is no language {language!r}. Use a tag such as es or pt-BR.")
    setting = next(iter(services().values())).settings.translations
    folder = Path(setting or Path(current_app.root_path, "translations"))
    existing = [path for path, its in catalogues_in.__wrapped__(folder).items() if its == locale]
    path = existing[0] if existing else folder / language.replace("-", "_") / FILE
    catalogue = open_catalogue(path) if existing else _new_catalogue(locale)
    wanted = {text: place for each in services().values() for text, place in needed(each, locale).items()}
    # One form of a plural entry is enough: it is found by either.
    present = {id for message in catalogue for id in (message.id if message.pluralizable else [message.id])}
    for text, place in wanted.items():
        if text not in present:
            catalogue.add(text, "", auto_comments=[place])
    catalogue.charset = "utf-8"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0)
    empty = sum(message.id in wanted and (message.fuzzy or not message.string) for message in catalogue)
    click.echo(f"Wrote {path}. Sentences to translate: {empty} of {len(wanted)}.")
    if not setting:
        click.echo(f"To use it, set INTAKE_TRANSLATIONS = {str(folder)!r}.")


def _new_catalogue(locale: Locale) -> Catalog:
    comment = "# Fill in each msgstr, and keep its {placeholders} as they are. Then restart the app."
    return Catalog(locale, header_comment=comment, project=current_app.name, version="", fuzzy=False)


COMMANDS = [translate]
