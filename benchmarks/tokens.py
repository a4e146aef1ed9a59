"""What a configured model costs: calls for a plain booking, and prompt tokens a turn on recorded turns.

    python -m benchmarks.tokens [FOLDER] [--tokenizer NAME]

FOLDER holds `forms.json` (form -> `description` and `slots`, each with `type`, `description` and any
`options`) and `.jsonl` files of turns (`form`, `today`, `stage`, `known`, `asked`, `text`).
A prompt is counted as its messages, its schema as compact JSON, and four tokens of framing a message.
The tokenizer is one from the Hugging Face hub, and needs `tokenizers` 1.0 or later.
"""

import argparse
import datetime as dt
import json
from pathlib import Path

from tokenizers import Tokenizer

from benchmarks import booking
from flask_intake import Conversation, Intake, slots
from flask_intake.llm.schemas import compact, portable

FRAMING = 4
BOOKING = ("Mina Park", "mina@example.com", "June 20", "6pm", "10pm", "Harbour Hall", "yes")


class Booking(booking.Booking):
    def submit(self, values, context):
        return "booked"


class Meter:
    """A model that finds nothing, and counts what it is sent."""

    def __init__(self, tokenizer):
        self.tokenizer, self.calls, self.tokens = tokenizer, 0, 0

    def invoke(self, messages, schema):
        texts = [*(message["content"] for message in messages), compact(portable(schema))]
        self.calls += 1
        self.tokens += FRAMING * len(messages) + sum(len(self.tokenizer.encode(text).ids) for text in texts)
        return '{"values": []}'


def intake_for(form, turn):
    """The form, arranged so that its next prompt is the one that the turn replies to."""
    at_summary = turn["stage"] in ("confirm", "correct")
    declared = {}
    for name, slot in sorted(form["slots"].items(), key=lambda item: item[0] != turn["asked"]):
        options = {"description": slot["description"], "required": name in turn["known"] or not at_summary}
        if "options" in slot:
            options["choices"] = slot["options"]
        declared[name] = getattr(slots, slot["type"])(**options)
    return type("Form", (Intake,), {"__doc__": form["description"], "submit": Booking.submit, **declared})


def play(intake, messages, meter, **options):
    talk = Conversation(intake, model=meter, **options)
    talk.step()
    return [talk.step(message) for message in messages][-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    arguments = parser.parse_args()
    tokenizer = Tokenizer.from_pretrained(arguments.tokenizer).compile()
    print(f"tokenizer: {arguments.tokenizer}")

    meter = Meter(tokenizer)
    status = play(Booking, BOOKING, meter).to_dict()["status"]
    print(f"booking: {len(BOOKING)} turns, {status}, {meter.calls} model calls, {meter.tokens} prompt tokens")
    if not arguments.folder:
        return
    forms = json.loads((arguments.folder / "forms.json").read_bytes())
    for path in sorted(arguments.folder.glob("*.jsonl")):
        meter, turns = Meter(tokenizer), [json.loads(line) for line in path.read_bytes().splitlines()]
        for turn in turns:
            now = dt.datetime.fromisoformat(f"{turn['today']}T09:00Z")
            play(intake_for(forms[turn["form"]], turn), [turn["text"]], meter, values=turn["known"], now=now)
        print(
            f"{path.stem}: {len(turns)} turns, {meter.calls / len(turns):.1%} call the model, "
            f"{meter.tokens / max(meter.calls, 1):.0f} prompt tokens a call, "
            f"{meter.tokens / len(turns):.1f} a turn"
        )


if __name__ == "__main__":
    main()
