"""Tools: a callable, a description, and a schema taken from its type hints."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

if TYPE_CHECKING:
    from pydantic import BaseModel

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def tool(description: Function, /) -> Function: ...
@overload
def tool(description: str = "", *, name: str = "") -> Callable[[Function], Function]: ...
def tool(description: Any = "", *, name: str = "") -> Any:
    """Mark a method or function as a tool. It stays an ordinary callable.

    Args:
        description: What the model is told about it, which is its docstring unless you give this.
        name: What the model calls it, which is the function's name unless you give this.
    """
    if callable(description):
        return tool()(description)

    def mark(function: Any) -> Any:
        function.__tool__ = (name, description)
        return function

    return mark


class BadCall(Exception):
    """Arguments that a tool does not take. The text is meant for the model."""


class Tool:
    """A tool as a class. Subclass it and write a `call` method, with type hints for its arguments.

    Args:
        name: What the model calls it. Unless it is given here or on the class, `SearchTool` is `search_tool`.
        description: What the model is told about it, which is the class's docstring unless you give this.

    Attributes:
        spec: What a model is told: the `name`, the `description`, and the schema of the `parameters`.
    """

    name: str = ""
    description: str = ""
    call: Callable[..., Any]
    _given: Mapping[str, Any] = {}  # arguments that code supplies: the model neither sees nor sets them

    def __init__(self, name: str = "", description: str = "") -> None:
        self.name, self.description = name or self.name, description or self.description

    @cached_property
    def spec(self) -> dict[str, Any]:
        """What a model is told: `name`, `description` and `parameters`."""
        own = type(self)
        name = self.name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", own.__name__).lower()
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise ValueError(f"A tool's name is up to 64 letters, digits, _ or -, which {name!r} is not.")
        if not hasattr(self, "call") or inspect.iscoroutinefunction(self.call):
            raise TypeError(f"The tool {name!r} needs a `call` that is an ordinary, synchronous function.")
        parameters = self._arguments.model_json_schema()
        for schema in (parameters, *parameters["properties"].values()):
            schema.pop("title", None)  # It only repeats the name, on every call.
        described = self.description or (own is not Tool and own.__doc__) or inspect.getdoc(self.call)
        return {"name": name, "description": inspect.cleandoc(described or name), "parameters": parameters}

    def check(self, arguments: Any) -> dict[str, Any]:
        """The model's arguments as the Python values that `call` takes."""
        from pydantic import ValidationError

        if not isinstance(arguments, dict):
            raise BadCall("the arguments must be a JSON object")
        try:
            valid = self._arguments.model_validate(arguments)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise BadCall("; ".join(faults)) from None
        return {field.removeprefix("arg_"): value for field, value in valid} | dict(self._given)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        from pydantic import ConfigDict, create_model

        # The prefix lets a parameter be called `json` or `schema`, which pydantic's models reserve.
        fields: dict[str, Any] = {
            f"arg_{name}": (
                Any if parameter.annotation is parameter.empty else parameter.annotation,
                ... if parameter.default is parameter.empty else parameter.default,
            )
            for name, parameter in inspect.signature(self.call).parameters.items()
            if name not in self._given
            and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }
        config = ConfigDict(extra="forbid", alias_generator=lambda field: field.removeprefix("arg_"))
        return create_model("Arguments", __config__=config, __module__=self.call.__module__, **fields)


def as_tool(source: Any, **given: Any) -> Tool:
    """A tool from a `Tool`, its class, or a function. Parameters named in `given` are filled by code."""
    if isinstance(source, type) and issubclass(source, Tool):
        source = source()
    if isinstance(source, Tool):
        return source
    if not callable(source):
        raise TypeError(f"A tool is a function, a @tool method or a Tool, not {source!r}.")
    function = source.func if isinstance(source, partial) else source
    name, description = getattr(function, "__tool__", ("", ""))
    made = Tool(
        name or getattr(function, "__name__", type(function).__name__),
        description or inspect.getdoc(function) or "",
    )
    made.call = source
    made._given = {key: given[key] for key in given.keys() & inspect.signature(source).parameters.keys()}
    if isinstance(source, partial):  # what it has bound, such as a key, is not the model's to see or set
        made._given |= source.keywords
    return made


def tool_methods(owner: object) -> list[Callable[..., Any]]:
    """The owner's `@tool` methods, inherited and overridden ones too."""
    marked = (
        name
        for cls in reversed(type(owner).__mro__)
        for name, member in vars(cls).items()
        if hasattr(getattr(member, "__func__", member), "__tool__")
    )
    return [getattr(owner, name) for name in dict.fromkeys(marked)]


def toolbox(sources: Iterable[Any], **given: Any) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for source in sources:
        made = as_tool(source, **given)
        if tools.setdefault(made.spec["name"], made) is not made:
            raise ValueError(f"Two tools are called {made.spec['name']!r}.")
    return tools
