"""Getting started: `install` and `new`."""

from __future__ import annotations

import os
import shlex
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click
from flask import Flask
from flask.cli import NoAppException, ScriptInfo, pass_script_info

from . import sources


class Project:
    """Where an app's intakes go: beside the module that makes the app, inside its package if it has one."""

    def __init__(self, info: ScriptInfo) -> None:
        self.app: Flask | None = None
        try:
            self.app = info.load_app()
        except NoAppException as error:
            if not error.message.startswith("Could not locate a Flask application"):
                raise  # there is one, and it is broken: files could land in the wrong place
        module = sys.modules.get(self.app.import_name) if self.app else None
        file, parent = getattr(module, "__file__", None), getattr(module, "__package__", None)
        self.app_file = Path(file) if file else Path("app.py").absolute()
        self.folder = self.app_file.parent / "intakes"
        self.package = f"{parent}.intakes" if parent else "intakes"
        self.single_module = None if parent else self.app_file.stem
        self.has_factory = bool(module) and all(each is not self.app for each in vars(module).values())
        self.flask = shlex.join(["flask", *(["--app", info.app_import_path] if info.app_import_path else [])])

    def has(self, extension: str) -> bool:
        return bool(self.app and extension in self.app.extensions)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        click.echo(f"{click.style('wrote', fg='green')}  {os.path.relpath(path)}")
    except FileExistsError:
        click.echo(f"{click.style('kept', fg='yellow')}   {os.path.relpath(path)}, which exists")


def _show(heading: str, lines: list[str]) -> None:
    click.secho(f"\n{heading}\n", bold=True)
    click.echo(textwrap.indent("\n".join(lines), "    "))


@click.command()
@pass_script_info
def install(info: ScriptInfo) -> None:
    """Write an intakes package and its settings, and print the steps that remain."""
    project = Project(info)
    _install(project)
    example = "BookingLead name:name email:email event_date:date package:choice:Gold,Platinum"
    _show("Write an intake, such as:", [f"{project.flask} intake new {example}"])


def _install(project: Project) -> None:
    entry, module = project.folder / "__init__.py", project.single_module
    taken = entry if entry.exists() else project.folder.with_suffix(".py")
    if taken.exists() and (taken != entry or b"def init_intakes(" not in entry.read_bytes()):
        raise click.ClickException(f"{os.path.relpath(taken)} is in the way. Rename it, then run this again.")
    alias = sources.MAIN_ALIAS.format(module=module) if module else ""
    _write(entry, sources.PACKAGE.format(imports="\nimport sys\n" if module else "", alias=alias))
    _write(project.folder / "settings.py", sources.SETTINGS)

    if not project.has("intake"):
        file = os.path.relpath(project.app_file)
        if project.has_factory:
            heading = f"Add this to the factory in {file}, just before it returns `app`:"
        elif project.app:
            heading = f"Add this to {file}, below `app` and any models, and above any `app.run()`:"
        else:
            heading = f"No app was found (for one of your own, pass --app). To start one, put this in {file}:"
        _show(heading, list(_lines_to_add(project)))
    elif project.package not in sys.modules:
        _show(
            "The app has an IntakeBlueprint already. Add to it:", [f'intakes.discover("{project.package}")']
        )
    migrate = project.app.extensions.get("migrate") if project.app else None
    commands = ["db init"] if not os.path.isdir(migrate.directory if migrate else "migrations") else []
    commands += ['db migrate -m "Add intake tables"', "db upgrade"]
    _show("Create the tables:", [f"{project.flask} {command}" for command in commands])


def _lines_to_add(project: Project) -> Iterator[str]:
    has_db, has_migrate = project.has("sqlalchemy"), project.has("migrate")
    if not project.app:
        yield "from flask import Flask"
    if not has_migrate:
        yield "from flask_migrate import Migrate"
    if not has_db:
        yield "from flask_sqlalchemy import SQLAlchemy"
    yield f"from {project.package} import init_intakes"
    yield ""
    if not project.app:
        yield "app = Flask(__name__)"
    if not has_db:
        yield 'app.config.setdefault("SQLALCHEMY_DATABASE_URI", "sqlite:///app.db")'
        yield "db = SQLAlchemy(app)"
    if not has_migrate:
        yield 'Migrate(app, app.extensions["sqlalchemy"])' if has_db else "Migrate(app, db)"
    yield "init_intakes(app)"


@click.command(epilog=f"Types: {', '.join(sources.TYPES)}.")
@click.argument("name")
@click.argument("fields", nargs=-1)
@pass_script_info
def new(info: ScriptInfo, name: str, fields: tuple[str, ...]) -> None:
    """Write an intake and its test. A field is name:type, with :optional after it if it is.

    \b
    flask intake new BookingLead name:name guests:integer:optional package:choice:Gold,Platinum
    """
    intake = sources.NewIntake(name, list(map(sources.Field.parse, fields or ("name", "email"))))
    project, tests = Project(info), Path("tests")
    module, test = project.folder / f"{intake.module}.py", tests / f"test_{intake.id}_intake.py"
    for path in (module, test):
        if path.exists():
            raise click.ClickException(f"{os.path.relpath(path)} exists. Choose another name, or remove it.")
    if project.app and any(
        s.registry.get(intake.id) for s in project.app.extensions.get("intake", {}).values()
    ):
        raise click.ClickException(f"The app has an intake {intake.id!r} already. Choose another name.")
    if not (project.folder / "__init__.py").exists():
        _install(project)
        click.echo()
    _write(module, intake.source())
    if not tests.exists():
        _write(tests / "__init__.py", "")  # so that a bare `pytest` can import the app
    _write(test, intake.test(project.package, project.single_module if project.app else None))
    _show(
        "Try it (the test needs pytest):",
        [f"python -m pytest {test.as_posix()}", f"{project.flask} intake chat {intake.id}"],
    )
    _show("Show it in a template:", [f'{{{{ intake_widget("{intake.id}") }}}}'])
    click.echo(f"\nIt also has a page of its own, at /llm/intakes/{intake.id}")


COMMANDS = [install, new]
