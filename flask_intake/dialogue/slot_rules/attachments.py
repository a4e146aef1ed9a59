"""What a visitor says about their files: to remove one, to add one, or to send them later."""

from __future__ import annotations

import re

from ...reading import Act, Proposal, Reading
from ...slots import File
from ...text import fold
from ..form import Form

_LATER = re.compile(r"\b(later|afterwards|luego|despues|mas tarde|plus tard|spater)\b")


def read_attachments(form: Form, message: str, reading: Reading) -> Reading:
    """A file is removed if the words say which. Any other such request gets the question, with its files."""
    asked = form.slots.get(form.context.asked or "")
    if isinstance(asked, File) and not (reading.acts or reading.values) and _LATER.search(fold(message)):
        return Reading(acts={Act.LATER: None}, complete=True)
    attached = {name: files for name, files in form.answers.items() if isinstance(form.slots[name], File)}
    if not any(attached.values()):
        return reading
    from ...reading.attachments import read_file_request

    context, requests = form.context, {}
    for name, files in attached.items():
        label = context.words(form.slots[name].label)
        if request := read_file_request(message, label, [each.name for each in files], context):
            requests[name] = request
    meant = [name for name, request in requests.items() if request.names_the_slot] or list(requests)
    if len(meant) != 1:
        return reading
    name, position = meant[0], requests[meant[0]].removes
    if position is None:
        by_label = fold(context.words(form.slots[name].label)) in fold(message)
        clears_all = by_label and reading.acts.get(Act.CLEAR)  # "remove the photos", but not "the photo"
        return reading if clears_all else Reading(acts={Act.CHANGE: name}, complete=True)
    if kept := [each for at, each in enumerate(attached[name]) if at != position]:
        return Reading({name: Proposal(kept, why="answer")}, complete=True)
    return Reading(acts={Act.CLEAR: name}, complete=True)
