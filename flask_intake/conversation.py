"""A conversation with no Flask and no database: for tests, terminals and other channels."""

from __future__ import annotations

import copy
import datetime as dt
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from .context import Context
from .dialogue import State, Step, StepResult, forget_secrets
from .errors import SetupError
from .files import Files, MemoryFiles
from .intake import Intake, hook, spec_of
from .records import RecordId, dump_record, parse_record
from .registry import Registry
from .runtime.exchange import Exchange
from .runtime.playing import Outcome
from .runtime.understanding import Adapter, Listener
from .text import MAX_MESSAGE, clean
from .tracing import Session
from .wording import parse_locale, words_for


class Conversation:
    """The dialogue that the blueprint runs, held in memory with no Flask and no database.

    Args:
        intake: An intake class, or several, in which case the person's words choose among them.
        adapter: An `Adapter` that proposes values in place of a model.
        model: A model's name, an `LLM`, or an object of your own with `invoke`.
        values: Starting answers, by slot name.
        state: An earlier conversation's `state`, to go on from.
        files: An earlier conversation's `files`, which holds its attached files in memory.
        now: An aware datetime at which the clock stands still. Its zone is the visitor's.
        timezone: The visitor's zone, if `now` is not given.
        locale: A tag such as `"en-GB"`, or several with the best first, as in an Accept-Language header.
        translations: The folder that has your own catalogues and language packs.
        tenant_id: Becomes `context.tenant_id`.
        actor_id: Becomes `context.actor_id`.
        thread_id: Becomes `context.thread_id`.
        client: Becomes `context.client`.
        record: Becomes `context.record`, for the intake's `load`.
        send_link: A function that is given the email address of a person who asks for a link to finish later.

    Attributes:
        state: The conversation as plain JSON. Until it has ended, this holds sensitive values unmasked.
        files: Its attached files.
        trace: The `Session` of its latest step.
    """

    def __init__(
        self,
        intake: type[Intake] | Iterable[type[Intake]],
        *,
        adapter: Adapter | None = None,
        model: Any = None,
        values: Mapping[str, Any] | None = None,
        state: Mapping[str, Any] | None = None,
        files: Files | None = None,
        now: dt.datetime | None = None,
        timezone: str = "UTC",
        locale: str | None = None,
        translations: str | os.PathLike[str] | None = None,
        tenant_id: Any = None,
        actor_id: Any = None,
        thread_id: str | None = None,
        client: Mapping[str, Any] | None = None,
        record: RecordId | None = None,
        send_link: Callable[[str], object] | None = None,
    ) -> None:
        if now and now.tzinfo is None:
            raise SetupError("`now` needs a time zone, such as datetime.now(ZoneInfo('Europe/Oslo')).")
        self._registry = Registry(intake if isinstance(intake, Iterable) else [intake])
        self._listener = Listener(adapter, model)
        spec = None if isinstance(intake, Iterable) else spec_of(intake)
        self._state = State.from_dict(state) if state else State.begin(spec)
        if self._state.intake and not self._registry.get(self._state.intake):
            raise SetupError(f"This state belongs to the intake {self._state.intake!r}. Pass that intake.")
        if record is not None:
            if not spec or (state and self._state.record != dump_record(record)):
                raise SetupError("`record` is for a single intake, and must be that of any `state`.")
            self._state.record = dump_record(record)
        self._prefill, self._send_link = values or {}, send_link
        self._now, self._zone = now, ZoneInfo(timezone)
        parsed = parse_locale(locale)
        self.files = files or MemoryFiles()
        self._about: dict[str, Any] = {
            "files": self.files,
            "tenant_id": tenant_id,
            "actor_id": actor_id,
            "caller": "visitor" if actor_id is None else "user",
            "thread_id": thread_id,
            "record": parse_record(self._state.record),
            "client": client or {},
            "locale": parsed,
            "languages": locale,
            "words": words_for(parsed, os.fspath(translations) if translations else None),
        }
        self._lock = threading.Lock()
        self.trace = Session()  # of the latest step

    @property
    def state(self) -> dict[str, Any]:
        """Plain JSON. Until the conversation has ended, it holds sensitive values unmasked."""
        exchange = self._exchange(Step(prefill=self._prefill))
        state = exchange.prefilled(self._state) if self._prefill else self._state
        intake = self._registry.get(state.intake, state.version)
        return copy.deepcopy(forget_secrets(spec_of(intake) if intake else None, state).to_dict())

    def step(
        self,
        message: str | None = None,
        *,
        values: Mapping[str, Any] | None = None,
        confirm: bool | None = None,
        revision: int | None = None,
        finish_later: bool | str = False,
    ) -> StepResult:
        """Take one turn, and return a `StepResult`.

        With no input it returns the current prompt, which then counts as shown.

        Args:
            message: What the person said.
            values: Answers by slot name, as from a picker. None clears or skips an optional slot.
            confirm: True submits the summary that was last shown, and False refuses it.
            revision: The revision of the reply that the person is answering. If it is stale, nothing is
                submitted.
            finish_later: Asks for a link to finish later. It is the email address, or True to have that asked
                for.
        """
        if not isinstance(confirm, bool | None):
            raise TypeError(f"confirm must be True, False or None, not {confirm!r}.")
        if message and len(message) > MAX_MESSAGE:
            raise ValueError(f"A message can have at most {MAX_MESSAGE:,} characters.")
        with self._lock:
            exchange = self._exchange(
                Step(clean(message or ""), values or {}, confirm, revision, self._prefill, (), finish_later)
            )
            outcome = exchange.advance(self._state)
            if outcome.state.phase.running and not self._state.phase.running:
                outcome = _submit(exchange)
            if outcome.link_to and self._send_link:
                self._send_link(outcome.link_to)
            self._state, self.trace = outcome.state, exchange.context.trace
            if self._state.intake:
                self._prefill = {}
            return outcome.reply

    def _exchange(self, step: Step) -> Exchange:
        context = Context(self._now or dt.datetime.now(self._zone), **self._about)
        may_mail = (lambda address: True) if self._send_link else None
        return Exchange(self._registry, self._listener, step, context, may_mail=may_mail)


def _submit(exchange: Exchange) -> Outcome:
    try:
        returned = exchange.perform()
    except Exception as fault:
        return exchange.failed(fault)
    outcome = exchange.succeeded(returned)
    # With no database there is nowhere to queue it, so it is tried once, now.
    after_submit = (
        hook(exchange.intake(), "after_submit") if outcome.reply.executed and exchange.intake else None
    )
    if after_submit:
        try:
            exchange.context.result = outcome.reply.execution_result
            after_submit(exchange.context.values, exchange.context)
        except Exception as fault:
            exchange.log(fault)
    return outcome
