"""Spans: the record of an agent's run, or of one step of an intake."""

from __future__ import annotations

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TextIO


@dataclass
class Span:
    """One thing that happened in a run or a step.

    Attributes:
        kind: `input`, `model`, `tool`, `answer`, `value`, or an engine's own word.
        name: The name of the model, tool or slot.
        input: What went in, as data that is fit for JSON.
        output: What came out, in the same form.
        status: `"ok"` or `"error"`.
        start: When it began, in seconds after the session did.
        seconds: How long it took.
        input_tokens: The tokens that were sent to a model.
        output_tokens: The tokens that the model wrote.
        depth: How many spans it is inside.
    """

    kind: str
    name: str = ""
    input: Any = None
    output: Any = None
    status: str = "ok"
    start: float = 0.0
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    depth: int = 0

    def to_dict(self) -> dict[str, Any]:
        """The fields that differ from their defaults, since every stored turn carries several spans."""
        return {key: value for key, value in vars(self).items() if value != getattr(Span, key, None)}

    def line(self) -> str:
        """The span as one line of a tree."""
        branch = "" if self.kind in ("input", "answer") else "│  " * self.depth + "├─ "
        mark = {"running": "…", "error": "✘"}.get(self.status, "✔")
        tokens = f"{self.input_tokens} → {self.output_tokens} tokens, " if self.input_tokens else ""
        title = _brief(f"{self.kind} {self.name}".strip())
        data = " → ".join(_brief(part) for part in (self.input, self.output) if part is not None)
        return f"{branch}{mark} {title} [{tokens}{self.seconds:.2f}s] {data}".rstrip()


@dataclass
class Session:
    """The record of an agent's run, or of one step of an intake.

    Attributes:
        spans: Each `Span`, in a flat list in order of start.
        result: The run's answer.
        watch: A function that is given each span as it starts and ends.
        input_tokens: The total of the spans' input tokens.
        output_tokens: The total of their output tokens.
    """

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
        """Return the session as a dict that is fit for JSON."""
        return {"format": 1, "result": self.result, "spans": [span.to_dict() for span in self.spans]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Rebuild a session.

        Args:
            data: What `to_dict` returned.
        """
        return cls([Span(**span) for span in data["spans"]], data["result"])

    def save(self, path: str | Path) -> None:
        """Write the session as JSON.

        Args:
            path: The file to write.
        """
        Path(path).write_text(json.dumps(self.to_dict(), ensure_ascii=False, default=str), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a session back.

        Args:
            path: A file that `save` wrote.
        """
        return cls.from_dict(json.loads(Path(path).read_bytes()))

    def replay(self, file: TextIO | None = None) -> Any:
        """Print the run as a tree, and return its result. No model or tool is called.

        Args:
            file: Where to print it, if not to standard output.
        """
        for span in self.spans:
            print(span.line(), file=file)
        return self.result


class LiveTree:
    """A `watch` that prints spans as they happen. A terminal also shows the one that is running."""

    def __init__(self, file: TextIO | None = None) -> None:
        self._file = file or sys.stdout
        self._running: Span | None = None  # shown at most on a line that the next one overwrites

    def __call__(self, span: Span) -> None:
        erase = "\r\x1b[K" if self._file.isatty() else ""
        if self._running is not None and self._running is not span:
            print(erase + self._running.line(), file=self._file)  # It has children, so it stays as a heading.
        self._running = span if span.status == "running" else None
        if self._running is None:
            print(erase + span.line(), file=self._file, flush=True)
        elif erase:
            width = shutil.get_terminal_size().columns - 1
            print(erase + span.line()[:width], end="", file=self._file, flush=True)


def _brief(data: Any, limit: int = 120) -> str:
    """One short line. Control characters go, so that a model's text cannot drive the terminal."""
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)
    shown = "".join(char if char.isprintable() else " " for char in text[:limit])
    return f"{shown}…" if len(text) > limit else shown
