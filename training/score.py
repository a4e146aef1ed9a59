"""Scores the reader on forms that it was not fitted on: `make score`. See docs/figures.md."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from flask_intake import Conversation

from .corpora import CORPORA, is_held_out
from .turns import FOLDER, LANGUAGES, fits, intake_of, load, now_of, plain


class Model:
    """Remembers whether it was called. As a model it gives a recorded reply, and as an adapter nothing."""

    def __init__(self, reply=None):
        self.reply, self.called = reply, False

    def extract(self, **request):
        self.called = True

    def invoke(self, messages, schema=None):
        extracting = bool(schema) and "values" in schema["properties"]
        self.called |= extracting
        return json.dumps(self.reply) if extracting else "I don't know."


def play(turn, recorded=False):
    """One turn through a conversation, compared with its labels."""
    model = Model(turn.get("reply"))
    options = {"values": turn["known"], "now": now_of(turn), "locale": turn["declared"].get("locale")}
    talk = Conversation(intake_of(turn), **{"model" if recorded else "adapter": model}, **options)
    talk.step()
    reply = talk.step(turn["text"])

    known, wanted = turn["known"], turn["values"]
    changed = {name: value for name, value in reply.slots.items() if plain(value) != plain(known.get(name))}
    wrong = any(
        not fits(value, wanted.get(name, []) + turn["may"].get(name, [])) for name, value in changed.items()
    )
    missed = known.keys() - reply.slots.keys() or any(
        name not in reply.slots or not fits(reply.slots[name], accepted) for name, accepted in wanted.items()
    )
    agreed = turn["stage"] == "confirm"
    return {
        "exact": not (wrong or missed) and reply.executed == agreed,
        "wrong": wrong,
        "false_submit": reply.executed and not agreed,
        "settled": not model.called,
    }


def figures(results):
    def share(name, among):
        return round(100 * sum(each[name] for each in among) / max(len(among), 1), 1)

    return {
        "turns": len(results),
        **{name: share(name, results) for name in ("exact", "wrong", "settled")},
        "settled_ok": share("exact", [each for each in results if each["settled"]]),
        "false_submits": sum(each["false_submit"] for each in results),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="?", type=Path, help="the folder with the public corpora")
    folder, groups = parser.parse_args().corpora, defaultdict(list)
    for turn in load(FOLDER, "held-out"):
        result = play(turn)
        groups["intake"].append(result)
        groups[f"intake, {turn['stage']}"].append(result)
        if "reply" in turn:
            groups["intake, with a strong model"].append(play(turn, recorded=True))
    groups["doubts"] = [play(turn) for turn in load(FOLDER, "doubts")]
    for code in LANGUAGES:
        groups[code] = [play(turn) for turn in load(FOLDER / code, "held-out")]
        groups[f"{code}, doubts"] = [play(turn) for turn in load(FOLDER / code, "doubts")]
    for name in CORPORA if folder else ():
        groups[name] = [play(turn) for turn in load(folder, name) if is_held_out(name, turn)]
    for name, results in sorted(groups.items()):
        print(f"{name:30}", *(f"{figure} {number:<6}" for figure, number in figures(results).items()))


if __name__ == "__main__":
    main()
