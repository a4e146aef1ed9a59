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
    """Instructions, a model and tools. Subclass it to add `@tool` methods."""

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
        """Work on a task and return the answer. If the run failed, the session's last span says so."""
        if not task.strip():
            raise ValueError("The task is empty.")
        return self._run(task, None)

    def replay(self, session: Session) -> str:
        """Run the engine again on a recorded session. No model or tool is called."""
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
