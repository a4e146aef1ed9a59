"""Keeping a reply, to give again, in space that grows with the turn and not with the form.

Most of a reply is lists that the one before it had too: the answers, the card, the progress. So a kept
list names the rows that it shares with the last one kept, and holds only the others. The thread's
`outline` has a checksum of each of those earlier rows, which spares a step from reading them.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable
from typing import Any

Reply = dict[str, Any]
Outline = dict[str, list[int]]

PENDING = {"status": "submitting"}  # in place of a confirmation's reply, which the next turn has
_SHORT = 400  # characters; less than this is quicker to keep than to compare
_MOST_OPTIONS = 50  # a longer list belongs to the form, and is taken from it again


def is_pending(kept: dict[str, Any]) -> bool:
    return kept.get("status") == PENDING["status"]


def pack(reply: Reply, outline: Outline) -> tuple[dict[str, Any], Outline]:
    """What to keep with the turn, and the thread's new outline."""
    if not reply or is_pending(reply):
        return reply, outline
    opening, *listing = reply["assistant_message"].split("\n")
    fields = _with_controls(reply, _without_many_options) | {"assistant_message": opening, "listing": listing}
    if progress := reply["progress"]:
        fields |= {"progress": progress | {"filled": []}, "filled": progress["filled"]}
    lists, outline = {}, dict(outline)
    for name, value in fields.items():
        if not value or type(value) not in (list, dict):
            continue
        rows = value if isinstance(value, list) else [{key: item} for key, item in value.items()]
        texts = list(map(ascii, rows))
        if sum(map(len, texts)) > _SHORT:
            earlier = {checksum: place for place, checksum in enumerate(outline.get(name, ()))}
            outline[name] = [zlib.crc32(text.encode()) for text in texts]
            lists[name] = _pieces(rows, map(earlier.get, outline[name]))
            fields[name] = [] if isinstance(value, list) else {}
    return {"fields": fields, "lists": lists}, outline


def _pieces(rows: list[Any], places: Iterable[int | None]) -> list[list[Any]]:
    """`[row]` for a new row, and `[start, end]` for a run of earlier ones."""
    pieces: list[list[Any]] = []
    for row, place in zip(rows, places, strict=True):
        if place is None:
            pieces.append([row])
        elif pieces and pieces[-1][1:] == [place]:
            pieces[-1][1] += 1
        else:
            pieces.append([place, place + 1])
    return pieces


def unpack(kept: list[dict[str, Any]], options_of: Callable[[str], list[Any]]) -> Reply | None:
    """The last of a thread's replies, given all those before it too. None if it was not kept."""
    if "fields" not in kept[-1]:  # stored format 1 kept it whole
        whole = {name: value for name, value in kept[-1].items() if name != "greeting"}
        return whole if "status" in whole else None
    rows: dict[str, list[Any]] = {}
    for name, pieces in (item for each in kept for item in each.get("lists", {}).items()):
        runs = (piece if len(piece) == 1 else rows[name][slice(*piece)] for piece in pieces)
        rows[name] = [row for run in runs for row in run]
    reply = dict(kept[-1]["fields"])
    for name in kept[-1]["lists"]:
        reply[name] = rows[name] if reply[name] == [] else dict(row.copy().popitem() for row in rows[name])
    reply["assistant_message"] = "\n".join([reply["assistant_message"], *reply.pop("listing")])
    if reply["progress"]:
        reply["progress"] = reply["progress"] | {"filled": reply.pop("filled")}

    def with_options(control: dict[str, Any]) -> dict[str, Any]:
        left_out = control.get("options", []) is None
        return control | {"options": options_of(control["slot"])} if left_out else control

    return _with_controls(reply, with_options)


def answers_in(kept: dict[str, Any]) -> Any:
    """The answers that a kept reply holds itself."""
    new_rows = [piece for piece in kept.get("lists", {}).get("slots", ()) if len(piece) == 1]
    return new_rows or kept.get("fields", kept).get("slots")


def _with_controls(reply: Reply, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Reply:
    prompt, summary = reply["prompt"], reply["summary"]
    return reply | {"prompt": prompt and change(prompt), "summary": summary and list(map(change, summary))}


def _without_many_options(control: dict[str, Any]) -> dict[str, Any]:
    many = control["slot"] and len(control.get("options", ())) > _MOST_OPTIONS
    return control | {"options": None} if many else control
