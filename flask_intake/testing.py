"""Test a conversation in a few lines, with no network."""

from __future__ import annotations

import datetime as dt
import types
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Self

from .checking import check_intake
from .context import Context
from .conversation import Conversation
from .dialogue import Step, StepResult
from .dialogue.answers import flatten
from .dialogue.form import Form
from .intake import Intake, hook, spec_of
from .reading import Reading
from .runtime.exchange import Exchange

__all__ = ["NOW", "Call", "Chat", "ScriptedAdapter"]

NOW = dt.datetime(2027, 3, 10, 12, tzinfo=dt.UTC)  # a Wednesday


class Call(NamedTuple):
    """What a `ScriptedAdapter` was asked on one turn.

    Attributes:
        intake: The intake that was being filled in.
        message: What the person said.
        slots: The answers so far, without sensitive ones.
        context: The `Context` of that turn.
    """

    intake: Intake
    message: str
    slots: Mapping[str, Any]
    context: Context


class ScriptedAdapter:
    """Stands in for a model in a test. Pass it to `Chat` as `adapter`.

    Args:
        *replies: One for each call, in order: a dict of values, or an exception, which plays an outage. Once
            they have run out, it finds nothing.

    Attributes:
        calls: A `Call` for each time that it was asked.
    """

    def __init__(self, *replies: Mapping[str, Any] | Reading | Exception | None) -> None:
        self.replies = list(replies)
        self.calls: list[Call] = []

    def extract(
        self, *, intake: Intake, message: str, slots: Mapping[str, Any], context: Context
    ) -> Mapping[str, Any] | Reading | None:
        self.calls.append(Call(intake, message, slots, context))
        reply = self.replies.pop(0) if self.replies else None
        if isinstance(reply, Exception):
            raise reply
        return reply


def stand_in(intake: type[Intake], real: bool, record: Callable[[dict[str, Any]], None]) -> type[Intake]:
    """The same intake, reporting what it submits. Unless `real`, none of its hooks with effects runs."""

    def submit(self: Intake, values: dict[str, Any], context: Context) -> Any:
        given = dict(values)
        returned = intake.submit(self, values, context) if real else None
        record(given)
        return returned

    body: dict[str, Any] = {"submit": submit}
    if not real:
        body |= {name: lambda *_: None for name in ("after_submit", "handoff") if hook(intake, name)}
    double = types.new_class(intake.__name__, (check_intake(intake),), {}, lambda space: space.update(body))
    double.__spec__ = spec_of(intake)  # type: ignore[attr-defined]
    return double


def form_of(talk: Conversation) -> Form:
    """A conversation's answers as they stand, sensitive ones included."""
    intake = talk._registry.get(talk._state.intake, talk._state.version)
    assert intake
    return Form(intake(), talk._state.copy(), talk._exchange(Step()).context)


class Chat(Conversation):
    """A `Conversation` for tests, whose methods can be chained.

    Its clock stands at `testing.NOW`, which is noon on Wednesday 10 March 2027. An exception in your code,
    which a visitor would meet as the status `error`, is raised in the test.

    Args:
        intake: An intake class, or several.
        submit: If false, the intake's `submit`, `after_submit` and `handoff` don't run.
        **options: Any arguments of `Conversation`, such as `values`, `now`, `locale` or `tenant_id`.

    Attributes:
        reply: The latest `StepResult`.
        submitted: The Python values that `submit` was given, or None.
        link_sent_to: The email address in the latest request to finish later.
        transcript: What has been said, line by line.
    """

    def __init__(
        self, intake: type[Intake] | Iterable[type[Intake]], *, submit: bool = True, **options: Any
    ) -> None:
        self.submitted: dict[str, Any] | None = None
        self.link_sent_to: str | None = None
        self.transcript: list[str] = []
        self._faults: list[BaseException] = []

        def double(each: type[Intake]) -> type[Intake]:
            return stand_in(each, submit, lambda values: setattr(self, "submitted", values))

        options.setdefault("send_link", lambda address: setattr(self, "link_sent_to", address))
        super().__init__(
            list(map(double, intake)) if isinstance(intake, Iterable) else double(intake), **options
        )
        self._now = self._now or NOW.replace(tzinfo=self._zone)
        self.reply = self.step()

    def step(self, message: str | None = None, **typed: Any) -> StepResult:
        __tracebackhide__ = True
        self.reply = super().step(message, **typed)
        if said := " ".join([message or "", *(f"{key}={value!r}" for key, value in typed.items())]).strip():
            self.transcript.append(f"you: {said}")
        self.transcript.append(f"bot: {self.reply.assistant_message} [{self.reply.status}]")
        if self._faults:
            fault, self._faults = self._faults[0], []
            fault.add_note(str(self))
            raise fault
        return self.reply

    def say(self, *messages: str) -> Self:
        """Take one turn for each message.

        Args:
            *messages: What the visitor types.
        """
        for message in messages:
            self.step(message)
        return self

    def fill(self, /, **values: Any) -> Self:
        """Give answers directly, as a picker or the summary card does.

        Args:
            **values: The answers, by slot name.
        """
        self.step(values=values)
        return self

    def confirm(self) -> Self:
        """Press Confirm, and expect that to submit."""
        __tracebackhide__ = True
        self.step(confirm=True)
        return self.expect("executed")

    def expect(
        self,
        status: str | None = None,
        *,
        asks: str | None = None,
        says: str | None = None,
        values: Mapping[str, Any] | None = None,
    ) -> Self:
        """Check the latest reply. A failure shows the whole conversation.

        Args:
            status: The status that it should have.
            asks: The name of the slot that it should ask for.
            says: Text that it should contain.
            values: Answers that should be held, in their Python or JSON forms. None stands for no answer.
        """
        __tracebackhide__ = True
        reply, asked = self.reply, (self.reply.prompt or {}).get("slot")
        problems = list(self._differences(values)) if values else []
        if status is not None and reply.status != status:
            problems.append(f"The status is {reply.status!r}, not {str(status)!r}.")
        # A question about one part of an item, `medications.0.dose`, is also about its group.
        group = self._state.asked if "part" in (reply.prompt or {}) else asked
        if asks is not None and asks not in (asked, group):
            problems.append(f"It asks for {asked!r}, not {asks!r}.")
        if says is not None and says not in reply.assistant_message:
            problems.append(f"It doesn't say {says!r}.")
        if problems:
            raise AssertionError("\n".join([*problems, str(self)]))
        return self

    def _differences(self, expected: Mapping[str, Any]) -> Iterable[str]:
        if not self._state.intake:
            yield "No intake has been chosen yet."
            return
        form = form_of(self)
        dumped = form.dumped()
        for name, value in flatten(form.spec, expected):
            if name not in form.spec.fields:
                yield f"There is no slot {name!r}."
            elif value not in (form.values.get(name), dumped.get(name)):
                yield f"{name} is {dumped.get(name)!r}, not {value!r}."

    def __str__(self) -> str:
        lines = (line.replace("\n", "\n       ") for line in self.transcript)
        return "\n  ".join(["The conversation:", *lines])

    def _exchange(self, step: Step) -> Exchange:
        exchange = super()._exchange(step)
        exchange.log = self._faults.append  # type: ignore[method-assign, assignment]
        return exchange
