"""Imports point down only and form no circle, and the phase moves only as its table says."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

from scripts import diagram

PACKAGE = Path(__file__).parent.parent / "flask_intake"

# From the bottom up. A module may import its own layer and those before it.
LAYERS = [
    {
        "errors",
        "text",
        "memo",
        "links",
        "records",
        "spotting",
        "patterns",
        "wording",
        "tracing",
        "files",
        "context",
        "slots",
        "intake",
        "checking",
        "discovery",
        "registry",
    },
    {"reading"},
    {"dialogue"},
    {"llm", "agents"},
    {"runtime", "conversation", "derive", "testing"},
    {"settings", "signals", "mail", "storage"},
    {"web"},
    {"console"},
    {"cli"},
    {"blueprint"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imports(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def forbidden(own, name):
    top, _, rest = name.partition(".")
    if top == "flask_intake":
        return LEVELS[rest.partition(".")[0]] > LEVELS[own]
    if own == "storage":
        return name in ("flask.request", "flask.g", "flask.session")
    frameworks = ("flask", "flask_sqlalchemy", "sqlalchemy", "werkzeug")
    return top in frameworks and LEVELS[own] < LEVELS["storage"] and own != "derive"


def test_imports_point_down():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in MODULES
        for name in imports(path)
        if forbidden(path.relative_to(PACKAGE).parts[0].removesuffix(".py"), name)
    ]
    assert upward == []


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def test_imports_form_no_circle():
    """Those inside functions, and those that are only for annotations, count too."""
    modules = {module_name(path): path for path in MODULES}
    graph = {
        own: {name if name in modules else name.rpartition(".")[0] for name in imports(path)} - {own}
        for own, path in modules.items()
    }
    graphlib.TopologicalSorter(graph).prepare()  # raises CycleError, which names the circle


def sets_the_phase(node):
    match node:
        case ast.Attribute(attr="phase", ctx=ast.Store()) | ast.keyword(arg="phase"):
            return True
        case ast.Call(func=ast.Name(id="setattr") | ast.Attribute(attr="clear"), args=args):
            return any(getattr(arg, "value", None) == "phase" for arg in args)
    return False


def test_only_the_state_machine_assigns_the_phase():
    assigning = [path for path in MODULES if any(map(sets_the_phase, ast.walk(ast.parse(path.read_text()))))]
    assert assigning == [PACKAGE / "dialogue" / "state.py"]


def test_the_diagram_is_that_of_the_table():
    assert diagram.diagram() in diagram.PAGE.read_text("utf-8"), "Run `python -m scripts.diagram`."


@pytest.mark.parametrize(
    ("statement", "absent"),
    [
        ("import flask_intake, flask_intake.agents, flask_intake.derive", ["flask", "sqlalchemy", "openai"]),
        (
            "from flask_intake import IntakeBlueprint",
            ["openai", "anthropic", "pydantic", "jsonschema", "phonenumbers", "rapidfuzz"],
        ),
    ],
)
def test_heavy_libraries_load_only_when_used(statement, absent):
    code = f"{statement}; import sys; print([name for name in {absent} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
