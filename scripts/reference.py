"""Write the Python reference from the docstrings: `python -m scripts.reference`.

A page in docs/reference/ is written by hand down to a comment that names classes and functions. Everything
below that comment is made here. A docstring is prose, then any sections such as `Args:` of `name: text`.
"""

import dataclasses
import inspect
import pkgutil
import re
import textwrap
from pathlib import Path

from flask_intake import Reading, Refusal, agents, llm, slots, testing
from flask_intake.settings import Settings

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
MARKER = re.compile(
    r"<!-- The rest is made by `python -m scripts.reference`, from the docstrings of:(.*?)-->", re.S
)
COLUMN_TITLES = {"Args": "Parameter", "Attributes": "Attribute"}
WITH_DEFAULTS = ("Options", "Settings")  # the sections that describe a dataclass of things to set
HEADINGS = {"intake.Options": "Meta", "settings.Settings": "Settings"}

# These classes also have methods that only the package calls. Any other class shows all of its own.
SHOWN_METHODS = {
    slots.Slot: [
        *("parse", "check", "dump", "format", "find"),
        *("own_question", "check_question", "advice", "control_details", "spellings", "lookalikes"),
    ],
    testing.Chat: ["say", "fill", "confirm", "expect"],
    agents.Engine: ["reason", "call_model", "call_tool", "span", "success", "error"],
    agents.Session: ["save", "load", "to_dict", "from_dict", "replay"],
    llm.LLM: ["invoke"],
    agents.Span: [],
    agents.Tool: [],
    llm.ToolCall: [],
    testing.ScriptedAdapter: [],
    Reading: [],
    Refusal: [],
    Settings: [],
}


def pages() -> list[Path]:
    return [page for page in sorted(FOLDER.glob("*.md")) if MARKER.search(page.read_text("utf-8"))]


def entries(page: Path) -> list[tuple[str, object, int]]:
    """The name, the object and the level of heading of all that a page describes, methods included."""
    found = []
    for name in MARKER.search(page.read_text("utf-8"))[1].split():
        thing = pkgutil.resolve_name(f"flask_intake.{name}")
        short = HEADINGS.get(name, name.rpartition(".")[2])
        found.append((short, thing, 2))
        found += [(f"{short}.{method}", getattr(thing, method), 3) for method in methods(thing)]
    return found


def methods(thing: object) -> list[str]:
    if not inspect.isclass(thing):
        return []
    if issubclass(thing, tuple(SHOWN_METHODS)):
        return SHOWN_METHODS.get(thing, [])
    return [
        name for name in vars(thing) if not name.startswith("_") and inspect.isroutine(getattr(thing, name))
    ]


def read_docstring(thing: object) -> tuple[str, dict[str, dict[str, str]]]:
    """The prose, and the descriptions in each section by what they describe."""
    prose, *rest = re.split(r"^(\w+):\n", inspect.cleandoc(thing.__doc__ or ""), flags=re.M)
    sections = {}
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        items = re.split(r"\n(?=\S)", textwrap.dedent(body).strip())
        sections[title] = dict(" ".join(item.split()).split(": ", 1) for item in items)
    return prose.strip(), sections


def parameters(thing: object) -> list[inspect.Parameter]:
    """What a caller passes, without the type hints."""
    declared = inspect.signature(thing).parameters.values()
    return [each.replace(annotation=each.empty) for each in declared if each.name != "self"]


def default(cls: type, key: str) -> str:
    field = cls.__dataclass_fields__[key.removeprefix("INTAKE_").lower()]
    value = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    return "" if value is dataclasses.MISSING else f"`{value!r}`".replace("'", '"')


def table(thing: object, title: str, described: dict[str, str]) -> str:
    header = [COLUMN_TITLES.get(title, title.removesuffix("s")), "Description"]
    rows = [[f"`{name}`", text] for name, text in described.items()]
    if title in WITH_DEFAULTS:
        header.insert(1, "Default")
        rows = [[name, default(thing, name.strip("`")), text] for name, text in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def describe(name: str, thing: object, level: int) -> str:
    prose, sections = read_docstring(thing)
    parts = [f"{'#' * level} {name}"]
    if "Args" in sections or inspect.isroutine(thing):
        call = f"{name.rpartition('.')[2]}{inspect.Signature(parameters(thing))}".replace("'", '"')
        parts.append(f"```text\n{textwrap.fill(call, 100, subsequent_indent='    ')}\n```")
    return "\n\n".join([*parts, prose, *(table(thing, *section) for section in sections.items())])


def text_of(page: Path) -> str:
    """The page as it should be."""
    text = page.read_text("utf-8")
    by_hand = text[: MARKER.search(text).end()]
    return "\n\n".join([by_hand, *(describe(*each) for each in entries(page))]) + "\n"


if __name__ == "__main__":
    for page in pages():
        page.write_text(text_of(page), "utf-8")
