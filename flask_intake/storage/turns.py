"""A thread's history. Turns are only ever appended, each with the messages that it added."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from .tables import Repository

Mask = Callable[[Any], Any]  # text or JSON, to the same with secrets masked


class Message(NamedTuple):
    author: str  # "visitor", "assistant", "staff" or "system"
    text: str
    note: bool = False  # for staff only: the visitor was not told this
    name: str | None = None  # of the member of staff


def note(text: str) -> Message:
    return Message("system", text, note=True)


def messages_of(turn: sa.Row[Any]) -> list[Message]:
    if turn.messages is not None:
        return [Message(**message) for message in turn.messages]
    # Stored format 1 had them only as parts of the reply.
    authors = {"greeting": "assistant", "echo": "visitor", "short_message": "assistant"}
    return [Message(author, turn.reply[part]) for part, author in authors.items() if turn.reply.get(part)]


def _as_json(messages: list[Message]) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in each._asdict().items() if value or key == "text"} for each in messages
    ]


class Turns(Repository):
    def add(
        self, thread: Mapping[str, Any], request_key: str | None, messages: list[Message], **rest: Any
    ) -> None:
        """`thread` is its row, as just written."""
        number = thread["version"]
        keys = {"thread_id": thread["id"], "request_key": request_key or str(number), "number": number}
        self.execute(
            self._insert, keys | rest | {"messages": _as_json(messages), "created_at": thread["updated_at"]}
        )

    def of_each(
        self, thread_ids: Collection[int], *conditions: sa.ColumnElement[bool]
    ) -> dict[int, list[sa.Row[Any]]]:
        found = defaultdict(list)
        rows = self.execute(self.table.select().where(self.table.c.thread_id.in_(thread_ids), *conditions))
        for turn in sorted(rows, key=lambda turn: turn.number):  # MySQL can't sort rows with much JSON
            found[turn.thread_id].append(turn)
        return found

    def of(self, thread_id: int) -> list[sa.Row[Any]]:
        return self.of_each([thread_id])[thread_id] if thread_id else []

    def redact(self, thread_id: int, mask: Mask) -> None:
        """Mask something that has turned out to be a secret."""
        for turn in self.of(thread_id):
            said = messages_of(turn)
            messages = _as_json([message._replace(text=mask(message.text)) for message in said])
            masked = {"messages": messages, "reply": mask(turn.reply), "trace": mask(turn.trace)}
            if list(masked.values()) != [_as_json(said), turn.reply, turn.trace]:
                self._update(turn, masked)

    def _update(self, turn: sa.Row[Any], columns: dict[str, Any]) -> None:
        c = self.table.c
        self.execute(
            self.table.update().where(c.thread_id == turn.thread_id, c.number == turn.number), columns
        )

    def forget_author(self, thread_id: int, author: str) -> None:
        """For an app that keeps no transcripts, once staff have no more need of a visitor's messages."""
        for turn in self.of(thread_id):
            kept = [message for message in messages_of(turn) if message.author != author]
            if kept != messages_of(turn):
                self._update(turn, {"messages": _as_json(kept)})

    def forget_words(self, thread_id: int) -> None:
        """The rows stay, so that a request which comes again is still known."""
        blank: dict[str, Any] = {"messages": [], "reply": {}, "trace": []}
        self.execute(self.table.update().where(self.table.c.thread_id == thread_id), blank)

    def forget_replies(self, thread_id: int) -> None:
        c = self.table.c
        kept = sa.cast(c.reply, sa.Text) != "{}"
        self.execute(self.table.update().where(c.thread_id == thread_id, kept), {"reply": {}})
