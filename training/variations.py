"""More turns, made from the labelled ones: what is true of any form, and writers seldom repeat."""

import tomllib
from itertools import takewhile
from pathlib import Path

from flask_intake.reading.acts.questions import find_questions
from flask_intake.reading.language import language_named
from flask_intake.reading.message import Message

from .turns import language_of

_WORDINGS = tomllib.loads((Path(__file__).parent / "wordings.toml").read_text("utf-8"))


def _wordings(turn):
    """Those of its language, if there are any."""
    return _WORDINGS.get(language_of(turn))


def varied(turn, rng):
    """The turn as it might also have come: in lower case, in another order, or straight after an answer."""
    text = turn["text"].lower().rstrip(".") if rng.random() < 0.15 else turn["text"]
    return {"recent": rng.random() < 0.6, "reordered": rng.random() < 0.4} | turn | {"text": text}


def restated(turns, rng):
    """Values with their slots' names, and as corrections."""
    for turn in filter(_wordings, turns):
        slots, sample, shapes = turn["declared"]["slots"], turn["declared"].get("sample", {}), _wordings(turn)
        correcting = shapes["naming"] + shapes["correcting"]
        for name, (new, *_) in turn["values"].items():
            names, kind = list(slots), slots[name]["type"]
            if kind not in ("String", "Name", "Choice", "Integer") or len(sample) < len(names):
                continue
            if rng.random() > 0.22:
                continue
            label = slots[name].get("label", name.replace("_", " ")).lower()
            at = names.index(name)
            ways = [(rng.choice(names[: at + 1]), rng.choice(shapes["naming"]))]
            ways += [
                (None, rng.choice(correcting)),
                (rng.choice([*names[at + 1 :], None]), rng.choice(correcting)),
            ]
            ways += [(following, rng.choice(shapes["taking_back"])) for following in names[at + 1 : at + 2]]
            integers = sum(slot["type"] == "Integer" for slot in slots.values())
            if kind == "Choice" or (kind == "Integer" and integers == 1):
                ways += [(None, rng.choice(shapes["unnamed"]))] * 3  # no other slot could be meant
            asked, wording = rng.choice(ways)
            known = {each: sample[each] for each in (names[: names.index(asked)] if asked else names)}
            if known.get(name) != new:
                text = wording.format(label=label, new=new, old=sample[name])
                made = {"text": text, "asked": asked, "known": known, "values": {name: [new]}}
                made |= {"stage": "answer" if asked else "correct", "may": {}}
                yield turn | made | ({"recent": True} if wording in shapes["taking_back"] else {})


def bare_answers(turns, rng):
    """Most real answers are the value and nothing else, though writers find those too dull to write many."""
    for turn in (turn for turn in turns if "sample" in turn["declared"]):
        slots, sample = turn["declared"]["slots"], turn["declared"]["sample"]
        typed = {
            name: each[-1]
            for name, each in turn["values"].items()
            if slots[name]["type"] in ("String", "Name")
        }
        answers = [{"asked": name, "text": text, "values": {name: [text]}} for name, text in typed.items()]
        for answer in answers:
            two_names = slots[answer["asked"]]["type"] == "Name" and answer["text"].count(" ") == 1
            if two_names and rng.random() < 0.1:
                answer["text"] = ", ".join(reversed(answer["text"].split()))
                answer["values"] = {answer["asked"]: [answer["text"]]}
        stories = [name for name, slot in slots.items() if slot["type"] == "Text"]
        if stories and turn["stage"] == "open" and turn["values"]:  # a first message would do as the story
            first, story = turn["text"].split(". ")[0], stories[0]
            answers = [{"asked": story, "text": first, "values": {story: ["*"]}, "may": turn["values"]}]
        for answer in answers:
            before = list(takewhile(answer["asked"].__ne__, slots))
            if rng.random() < 0.5 and answer["text"] != "*" and all(name in sample for name in before):
                known = {name: sample[name] for name in before if name not in answer.get("may", ())}
                yield turn | {"stage": "answer", "may": {}, "known": known} | answer


def bare_names(turns, rng):
    """A name by itself, or one word of it. The English corpora have many of these, and other turns few."""
    for turn in turns:
        slots = turn["declared"]["slots"]
        for name, (*_, whole) in turn["values"].items():
            if slots[name]["type"] == "Name" and name == turn["asked"] and whole != "*":
                for text in dict.fromkeys([whole, whole.split()[-1], whole.split()[0]]):
                    if len(text) > 3 and "." not in text and rng.random() < 0.6:
                        text = rng.choice([text, text.title(), text.lower()])
                        yield turn | {"stage": "answer", "text": text, "values": {name: [text]}, "may": {}}


def wishes(turns, rng):
    """A first message that names an option or two. Writers mostly mention options in order to mislead."""
    for turn in (turn for turn in turns if turn["stage"] == "open" and rng.random() < 0.2):
        slots = turn["declared"]["slots"]
        picks = {
            name: rng.choice(slot["options"]) for name, slot in slots.items() if slot["type"] == "Choice"
        }
        picks = {
            name: option for name, option in list(picks.items())[:3] if " " not in option and len(option) > 2
        }
        if picks and "sample" in turn["declared"] and _wordings(turn):
            text = rng.choice(_wordings(turn)["wishes"]).format(" ".join(picks.values()).lower())
            yield turn | {
                "text": text,
                "values": {name: [option] for name, option in picks.items()},
                "may": {},
            }


def longer_yeses(turns, rng):
    """Two yeses together are a yes. A yes with some other turn's statement after it is not."""
    agreed = [turn for turn in turns if turn["stage"] == "confirm"]
    short = [
        turn["text"].rstrip(".!") for turn in agreed if "?" not in turn["text"] and len(turn["text"]) < 25
    ]
    for turn in turns:
        message = Message(turn["text"], language_named(language_of(turn), turn.get("pack"), None))
        changes = (turn["values"] or turn["stage"] == "correct") and 1 < len(message.all) < 14
        statement = changes and not (find_questions(message) or message.has("yes"))
        made = {
            "text": rng.choice(short) + rng.choice([" ", ", ", ". "]) + turn["text"],
            "only_agreement": True,
        }
        if turn["stage"] == "confirm" and rng.random() < 0.5:
            yield turn | made | {"importance": 0.5}
        elif statement and rng.random() < 0.2:
            yield rng.choice(agreed) | made | {"stage": "correct", "importance": 0.5}
