"""The Python that `install` and `new` write."""

from __future__ import annotations

import json
import keyword
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import click

from .. import slots
from ..derive.names import text_type
from ..intake import HOOKS
from ..slots.base import humanize
from ..text import clean, fold

PACKAGE = '''\
"""This app's intakes. Every module here is found by itself, and `flask intake new` writes one."""
{imports}
from flask_intake import IntakeBlueprint

from . import settings


def init_intakes(app):
    """Call this once `db` and the models are set up, so that intakes can import them."""
{alias}    for name, value in vars(settings).items():
        if name.startswith(("INTAKE_", "MAIL_")):
            app.config.setdefault(name, value)

    intakes = IntakeBlueprint(app.extensions["sqlalchemy"])
    intakes.discover(__name__)

    # Everyone is an anonymous visitor until you say who is signed in:
    # @intakes.identify
    # def who():
    #     return current_user

    # The console at /llm/console/ is closed until you say who may open it:
    # @intakes.staff
    # def is_staff():
    #     return current_user.is_authenticated and current_user.is_admin

    app.register_blueprint(intakes, url_prefix="/llm")
    return intakes
'''

MAIN_ALIAS = """\
    if app.import_name == "__main__":
        # Under `python {module}.py`, an intake's `from {module} import db` would otherwise make a second app.
        sys.modules.setdefault("{module}", sys.modules["__main__"])

"""

SETTINGS = '''\
"""Settings for flask-intake. A value in the app's own config wins."""

import os

# With no model, nothing leaves the server. A provider's key comes from its usual variable.
INTAKE_MODEL = os.environ.get("INTAKE_MODEL")

# For your own backend, which sends one as `Authorization: Bearer`. Separate them with commas.
INTAKE_API_KEYS = os.environ.get("INTAKE_API_KEYS", "").replace(",", " ").split()

# Other sites that may show the widget, such as "https://example.com".
INTAKE_ALLOWED_ORIGINS = []

# The zone of a visitor whose own is not known.
INTAKE_TIMEZONE = "UTC"

# To send email, name your mail server, and the app's own address for the links.
# MAIL_SERVER = "smtp.example.com"
# MAIL_USERNAME = "forms@example.com"
# MAIL_PASSWORD = os.environ.get("MAIL_PASSWORD")
# MAIL_DEFAULT_SENDER = "Acme <forms@example.com>"
# INTAKE_PUBLIC_URL = "https://example.com"
'''

_INTAKE = '''\
from flask_intake import Intake, slots


class {name}(Intake):
    """{title}."""

{slots}

    def submit(self, values, context):
        # Runs once, after the person confirms. The answers are already kept, for the console and for export.
        # To add a row of your own, which is committed for you:
        #     db.session.add(YourModel(**values))
        return {{"received": True}}
'''

_TEST = """\
from flask_intake.testing import Chat

{imports}


def test_{id}():
    chat = Chat({name}, submit=False)  # without `submit=False`, the intake's own `submit` runs
    # `fill` is typed input. To test a sentence, use chat.say("...").
{turns}
    chat.expect("needs_confirmation").confirm()
    assert set(chat.submitted) == {{{names}}}
"""

_EXAMPLES: dict[str, Any] = {
    "String": "Something",
    "Text": "A longer answer.",
    "Name": "Mina Park",
    "Email": "mina@example.com",
    "Phone": "+12025550143",
    "Url": "https://example.com",
    "Integer": 4,
    "Number": 2.5,
    "Money": 12.5,
    "Boolean": True,
    "Date": "2027-06-20",
    "Time": "18:00",
    "DateTime": "2027-06-20T18:00",
    "List": ["One", "Two"],
}
TYPES = {kind.lower(): kind for kind in (*_EXAMPLES, "Choice", "MultiChoice")}
_SHORT = {"str": "string", "int": "integer", "float": "number", "decimal": "number", "bool": "boolean"}
_TAKEN = {*HOOKS, "json_schema", "slots"}  # in the body of the class


def _literal(value: Any) -> str:
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", text))
    words = ("".join(c for c in word if f"_{c}".isidentifier()) for word in humanize(spaced).lower().split())
    if found := [word for word in words if word]:
        return found
    raise click.UsageError(f"{text!r} can't be made into a name. Use some letters.")


@dataclass
class Field:
    name: str
    declaration: str
    example: Any

    @classmethod
    def parse(cls, text: str) -> Field:
        """From `name`, `name:type` or `name:choice:A,B`, any of them followed by `:optional`."""
        text, optional = re.subn(r"(?i):\s*optional$", "", clean(text))
        given, kind, listed = (part.strip() for part in [*text.split(":", 2), "", ""][:3])
        name, kind = "_".join(_words(given)), re.sub(r"[\W_]", "", kind.lower())
        kind = TYPES.get(_SHORT.get(kind, kind), "") if kind else text_type(name, "lead", ["email"]).__name__
        if not kind:
            raise click.UsageError(f"{text!r} has an unknown type. Use one of: {', '.join(TYPES)}.")
        choices = list({fold(each): each.strip() for each in listed.split(",") if each.strip()}.values())
        if bool(choices) != issubclass(getattr(slots, kind), slots.Choice):
            raise click.UsageError(
                f"In {text!r}: choices, and only they, take a list, as in size:choice:S,M,L."
            )
        arguments = [_literal(choices)] if choices else []
        if (
            not name.isidentifier()
            or keyword.iskeyword(name)
            or name in _TAKEN
            or name.startswith("validate_")
        ):
            arguments.append(f"label={_literal(humanize(name))}")
            name = f"the_{name}"
        arguments += ["required=False", "ask=True"] if optional else []
        example = _EXAMPLES[kind] if not choices else choices[0] if kind == "Choice" else choices[:1]
        return cls(name, f"{name} = slots.{kind}({', '.join(arguments)})", example)


class NewIntake:
    def __init__(self, name: str, fields: list[Field]) -> None:
        words = _words(name)
        words = words[:-1] if len(words) > 1 and words[-1] == "intake" else words
        self.id, self.fields = "_".join(words), fields
        if not self.id.isidentifier() or len(self.id) > 100:
            raise click.UsageError(
                f"Start the name {name!r} with a letter, and keep it under 100 characters."
            )
        names = [field.name for field in fields]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise click.UsageError(f"Two fields are called {repeated[0]!r}. Rename one.")
        self.name = "".join(word[0].upper() + word[1:] for word in words) + "Intake"
        unfit = keyword.iskeyword(self.id) or self.id in ("settings", "init_intakes") or words[0] == "test"
        self.module = f"intake_{self.id}" if unfit else self.id

    def source(self) -> str:
        lines = [f"    {field.declaration}" for field in self.fields]
        lines += ["", "    class Meta:", f"        id = {_literal(self.id)}"]
        return _INTAKE.format(name=self.name, title=humanize(self.id), slots="\n".join(lines))

    def test(self, package: str, app_module: str | None) -> str:
        imports = (
            [f"import {app_module}  # noqa: F401 (first, as intakes may import from it)"]
            if app_module
            else []
        )
        turns = (
            f"    chat.expect(asks={_literal(f.name)}).fill({f.name}={_literal(f.example)})"
            for f in self.fields
        )
        return _TEST.format(
            imports="\n".join([*imports, f"from {package}.{self.module} import {self.name}"]),
            id=self.id,
            name=self.name,
            turns="\n".join(turns),
            names=", ".join(_literal(field.name) for field in self.fields),
        )
