"""Labelled turns: loading them, and the form and situation that each was said to."""

import datetime as dt
import json
import re
from pathlib import Path

from flask_intake import Intake, slots

FOLDER = Path(__file__).parent / "turns"
LANGUAGES = ("es", "fr", "de")  # each has a folder of its own in FOLDER
AT_SUMMARY = ("confirm", "correct")


def load(folder, name):
    """Each turn of a file, with its form's declaration under `declared`."""
    forms = json.loads((folder / "forms.json").read_text("utf-8"))
    for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines():
        turn = {"today": "2027-03-10", "asked": None, "values": {}, "may": {}} | json.loads(line)
        form = turn["declared"] = forms[turn["form"]]
        if "known" not in turn:  # then it is the form's sample answers, up to the question
            names = list(form["slots"])
            if turn["stage"] == "open":
                names = []
            elif turn["asked"]:
                names = names[: names.index(turn["asked"])]
            turn["known"] = {name: form["sample"][name] for name in names}
        yield turn


def language_of(turn):
    return (turn["declared"].get("locale") or "en").split("-")[0]


def now_of(turn):
    return dt.datetime.fromisoformat(f"{turn['today']}T09:00Z")


def slot_of(declaration, **options):
    given = dict(declaration)
    choices = [given.pop("options")] if "options" in given else []
    return getattr(slots, given.pop("type"))(*choices, **given, **options)


def intake_of(turn):
    """The turn's form, declared so that its next question is the one that the person was asked."""
    declared, known = turn["declared"], turn["known"]
    body = {"__doc__": declared["description"], "submit": lambda self, values, context: "done"}
    for name in sorted(declared["slots"], key=lambda name: name != turn["asked"]):
        body[name] = slot_of(
            declared["slots"][name], required=name in known or turn["stage"] not in AT_SUMMARY
        )
    return type("Form", (Intake,), body)


def plain(value):
    if isinstance(value, list):
        return sorted(map(plain, value))
    return re.sub(r"^the |[^\w:]", "", value.casefold()) if isinstance(value, str) else value


def fits(value, accepted):
    """`*` accepts any value. Text may be anything from the shortest accepted wording to the longest."""
    if "*" in accepted:
        return True
    value, accepted = plain(value), [plain(each) for each in accepted]
    texts = [each for each in accepted if isinstance(each, str) and isinstance(value, str)]
    return value in accepted or (
        any(each in value for each in texts) and any(value in each for each in texts)
    )
