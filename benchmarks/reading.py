"""How reading time grows with a message's length and with a form's size.

    python -m benchmarks.reading

Exits with 1 if time grows faster than length, or if the large form takes over 30 ms a turn.
"""

import datetime as dt
import sys
import time

from flask_intake import Conversation, Intake, slots
from flask_intake.context import Context
from flask_intake.intake import spec_of
from flask_intake.reading import Awaiting, Situation, read
from flask_intake.text import MAX_MESSAGE

NOW = dt.datetime(2027, 3, 10, 9, tzinfo=dt.UTC)
SHORT = MAX_MESSAGE // 10
MOST_GROWTH = 2.0  # in time per character, from the short message to the long one
TURN_LIMIT_MS = 30  # as for a story

PROSE = "Hi, I'm Mina Park, mina@example.com. We plan a party on June 20 from 6 to 10pm for 80 guests, Gold. "
REPEATED = [
    *(
        "a",
        "a ",
        "A ",
        "Ab ",
        "1",
        "1 ",
        "1,",
        "1.",
        "1-",
        "100 ",
        "one ",
        "$1 ",
        "a.",
        "a@",
        "a-",
        "a at ",
        ". ",
        "\n",
    ),
    *(
        "yes ",
        "no, ",
        "not ",
        "please ",
        "ok? ",
        "is it ",
        "is there a, ",
        "give me the address ",
        "李",
        "👍",
    ),
    *(
        "June 20 ",
        "6pm to ",
        "6 or ",
        "gold ",
        "platnum ",
        "me and ",
        "name: ",
        "guests: 4 ",
        "notes is ",
        "Ab of ",
    ),
]


class Booking(Intake):
    name = slots.Name()
    email = slots.Email()
    phone = slots.Phone()
    date = slots.Date()
    start_time = slots.Time()
    end_time = slots.Time()
    location = slots.String()
    guests = slots.Integer()
    budget = slots.Money()
    package = slots.Choice(["Gold", "Platinum", "Emerald"])
    parking = slots.Boolean()
    notes = slots.String()


def best_of(runs, function, *arguments):
    """Milliseconds of processor time, so that a busy machine does not count."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def situations():
    for asked in ("location", "date", "parking", None):
        context = Context(NOW, asked=asked)
        yield Situation(
            spec_of(Booking).fields, context, awaiting=Awaiting.ANSWER if asked else Awaiting.SUMMARY
        )


def growth(unit):
    """The time for the longest message, and how much slower each character is than in a short one."""
    text = unit * MAX_MESSAGE
    times = [
        [best_of(2, read, text[:size], situation) for size in (SHORT, MAX_MESSAGE)]
        for situation in situations()
    ]
    short, long = max(times, key=lambda pair: pair[1])
    return long, long / short / (MAX_MESSAGE / SHORT)


def large_form():
    kinds = [slots.String, slots.Integer, slots.Date, slots.Time, slots.Boolean, slots.Money, slots.Email]
    words = [
        "north",
        "south",
        "river",
        "garden",
        "market",
        "station",
        "harbour",
        "castle",
        "bridge",
        "meadow",
    ]
    towns = [f"{a.title()} {b}{c}" for a in words for b in words for c in words]
    declared = {f"{words[n // 10]}_{words[n % 10]}": kinds[n % len(kinds)]() for n in range(99)}
    return type(
        "Large",
        (Intake,),
        {"town": slots.Choice(towns), **declared, "submit": lambda self, values, context: None},
    )


def turn_time(form, message):
    talks = [Conversation(form, now=NOW) for _ in range(5)]
    for talk in talks:
        talk.step()
    return best_of(len(talks), lambda: talks.pop().step(message))


def main():
    print(f"{'repeated text':28}{MAX_MESSAGE:,} chars   time per char, against {SHORT:,}")
    rows = {unit: growth(unit) for unit in [PROSE, *REPEATED]}
    for unit, (milliseconds, ratio) in rows.items():
        print(f"{unit[:22]!r:28}{milliseconds:9.1f} ms   {ratio:.2f}x")

    print("\n100 slots and 1,000 options, a whole turn")
    form = large_form()
    turns = {
        text: turn_time(form, text)
        for text in ("River gardenmarket", "rivr gardnmarket", "north south: 4", PROSE)
    }
    for text, milliseconds in turns.items():
        print(f"{text[:22]!r:28}{milliseconds:9.1f} ms")
    return max(ratio for _, ratio in rows.values()) > MOST_GROWTH or max(turns.values()) > TURN_LIMIT_MS


if __name__ == "__main__":
    sys.exit(main())
