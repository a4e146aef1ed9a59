"""`Agent`, which keeps the settings and the past runs. An `Engine` does the work of each run."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Any

from ..llm import as_model
from ..tracing import LiveTree, Session
from .engine import Engine
from .react import engine_for
from .tools import tool_methods, toolbox


class Agent:
    """Instructions, a model and tools. Subclass it to add `@tool` methods.

    Args:
        instructions: What the model is told about its job.
        model: A model's name, an `LLM`, or an object of your own with `invoke`.
        tools: Functions or `Tool` objects to offer, besides the agent's `@tool` methods.
        engine: The `Engine` class that reasons. Unless you give it, this is `ReAct`, or `TextReAct` for a
            model of your own that takes no `tools`.
        max_iterations: The most model calls in a run. Tool calls are limited to ten times as many.
        max_sessions: How many past runs to keep.
        verbose: Whether to print each run as a live tree.

    Attributes:
        session: The `Session` of the latest run, or None.
        sessions: The runs that are kept, oldest first.
    """

    def __init__(
        self,
        instructions: str = "",
        model: Any = None,
        *,
        tools: Iterable[Any] = (),
        engine: type[Engine] | None = None,
        max_iterations: int = 10,
        max_sessions: int = 20,
        verbose: bool = False,
    ) -> None:
        self.tools = toolbox([*tool_methods(self), *tools])  # first, as a method may be called `model`
        self.instructions = instructions
        self.model = as_model(model)
        self.engine = engine or engine_for(self.model)
        self.max_iterations, self.verbose = max_iterations, verbose
        self._sessions: deque[Session] = deque(maxlen=max_sessions)

    @property
    def sessions(self) -> list[Session]:
        """The latest runs, oldest first."""
        return list(self._sessions)

    @property
    def session(self) -> Session | None:
        return self._sessions[-1] if self._sessions else None

    def run(self, task: str) -> str:
        """Work on a task, and return the answer as text. Runs share no history.

        If the model fails or a limit is reached, the text says so, and the session's last span has the status
        `error`.

        Args:
            task: What to do or to answer.
        """
        if not task.strip():
            raise ValueError("The task is empty.")
        return self._run(task, None)

    def replay(self, session: Session) -> str:
        """Run the engine again on recorded replies, and return the answer. No model or tool is called.

        If the engine asks for a call that was not recorded, the run ends with an error answer.

        Args:
            session: The recorded run.
        """
        return self._run(session.spans[0].input, session)

    def _run(self, task: str, recording: Session | None) -> str:
        session = Session(watch=LiveTree() if self.verbose else None)
        self._sessions.append(session)
        session.note("input", input=task)
        engine = self.engine(
            self.instructions,
            self.model,
            self.tools,
            session,
            max_iterations=self.max_iterations,
            recording=recording,
        )
        session.result = answer = engine.run(task)
        return answer
