"""Spans: the record of an agent's run, or of one step of an intake."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass
class Span:
    """One thing that happened. `input` and `output` hold JSON-friendly data."""

    kind: str  # input, model, tool, answer, value, or an engine's own word
    name: str = ""
    input: Any = None
    output: Any = None
    status: str = "ok"  # or "error"
    start: float = 0.0  # seconds after the session began
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    depth: int = 0

    def to_dict(self) -> dict[str, Any]:
        """The fields that differ from their defaults, since every stored turn carries several spans."""
        return {key: value for key, value in vars(self).items() if value != getattr(Span, key, None)}


@dataclass
class Session:
    """The spans of one run, as a flat list in order of start."""

    spans: list[Span] = field(default_factory=list)
    result: Any = None
    watch: Callable[[Span], None] | None = field(default=None, repr=False, compare=False)
    _began: float = field(default_factory=time.perf_counter, repr=False, compare=False)
    _depth: int = field(default=0, repr=False, compare=False)

    @property
    def elapsed(self) -> float:
        return round(time.perf_counter() - self._began, 4)

    @property
    def input_tokens(self) -> int:
        return sum(span.input_tokens for span in self.spans)

    @property
    def output_tokens(self) -> int:
        return sum(span.output_tokens for span in self.spans)

    def note(self, kind: str, name: str = "", **fields: Any) -> Span:
        """Record something that took no time."""
        span = Span(kind, name, start=self.elapsed, depth=self._depth, **fields)
        self.spans.append(span)
        if self.watch:
            self.watch(span)
        return span

    @contextmanager
    def span(self, kind: str, name: str = "", input: Any = None) -> Iterator[Span]:
        """Time a block. `watch` sees the span twice: running, then finished."""
        span = self.note(kind, name, input=input, status="running")
        self._depth += 1
        try:
            yield span
        except BaseException:
            span.status = "error"
            raise
        finally:
            self._depth -= 1
            span.seconds = round(self.elapsed - span.start, 4)
            if span.status == "running":
                span.status = "ok"
            if self.watch:
                self.watch(span)

    def to_dict(self) -> dict[str, Any]:
        return {"format": 1, "result": self.result, "spans": [span.to_dict() for span in self.spans]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls([Span(**span) for span in data["spans"]], data["result"])
