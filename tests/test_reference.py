"""The Python reference is up to date, and leaves out no public name, parameter or option."""

import dataclasses
import enum
import importlib
import inspect

import pytest

from flask_intake import Intake
from flask_intake.intake import HOOKS
from scripts import reference

from .test_docs import PUBLIC_MODULES

ENTRIES = {name: thing for page in reference.pages() for name, thing, _ in reference.entries(page)}
MADE_BY_THE_PACKAGE = {"Upload", "Engine"}  # so their constructors are not public
# A module, a constant, and what `LLM` is built on.
NOT_ENTRIES = {"slots", "NOW", "Message", "Model", "as_model"}


@pytest.mark.parametrize("page", reference.pages(), ids=lambda page: page.name)
def test_a_page_matches_the_docstrings(page):
    assert page.read_text("utf-8") == reference.text_of(page), "Run `python -m scripts.reference`."


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_every_public_name_has_an_entry(name):
    module = importlib.import_module(name)
    missing = [
        each for each in set(module.__all__) - NOT_ENTRIES if ENTRIES.get(each) is not getattr(module, each)
    ]
    assert not missing


def names_to_describe(name, thing):
    if dataclasses.is_dataclass(thing):
        return [field.name for field in dataclasses.fields(thing) if not field.name.startswith("_")]
    if inspect.isroutine(thing):
        return [parameter.name for parameter in reference.parameters(thing)]
    if not inspect.isclass(thing) or name in MADE_BY_THE_PACKAGE:
        return []
    if issubclass(thing, enum.Enum | tuple):
        return getattr(thing, "_fields", None) or [member.name.lower() for member in thing]
    # Adapter is a protocol, whose constructor is the typing module's.
    own = "__init__" in vars(thing) and thing.__init__.__module__ == thing.__module__
    return [parameter.name for parameter in reference.parameters(thing)] if own else []


def test_every_entry_and_parameter_is_described():
    problems = []
    for name, thing in ENTRIES.items():
        prose, sections = reference.read_docstring(thing)
        described = {
            key.lstrip("*").removeprefix("INTAKE_").lower() for each in sections.values() for key in each
        }
        wanted = set(names_to_describe(name, thing))
        if not prose.endswith("."):
            problems.append(f"{name} has no docstring")
        problems += [f"{name} does not describe {each}" for each in wanted - described]
        arguments = {key.lstrip("*") for key in sections.get("Args", ())}
        problems += [f"{name} has no parameter {each}" for each in arguments - wanted]
    assert not problems


def test_every_hook_is_described():
    optional = {key.partition("(")[0] for key in reference.read_docstring(Intake)[1]["Methods"]}
    assert {*HOOKS, "load"} <= optional | set(reference.methods(Intake))
