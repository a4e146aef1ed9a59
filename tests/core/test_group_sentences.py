"""How people list things. A split is right, or it is asked about: it is never stored wrong."""

import datetime as dt
import random

import pytest

from flask_intake import Conversation, Intake, slots
from flask_intake.testing import Chat

String, Integer = slots.String, slots.Integer
FORMS = {
    "medications": {"name": String(), "dose": String()},
    "prescriptions": {
        "name": String(),
        "dose": String(),
        "frequency": String(),
        "reason": String(required=False),
    },
    "children": {"name": slots.Name(), "age": Integer()},
    "contacts": {"name": slots.Name(), "relationship": String(), "email": slots.Email()},
    "dependents": {"first_name": String(), "last_name": String(), "born": slots.Date()},
    "vehicles": {"make": String(), "model": String(), "year": Integer()},
    "cars": {"vehicle": String(), "plate": String(), "insured": slots.Boolean()},
    "jobs": {"employer": String(), "title": String(), "years": Integer()},
    "posts": {"company": String(), "role": String(), "start_year": Integer(), "end_year": Integer()},
    "rooms": {"name": String(), "area": slots.Number()},
    "spaces": {"type": slots.Choice(["Kitchen", "Bedroom", "Living room"]), "size": String()},
    "goods": {"product": String(), "quantity": Integer(), "price": slots.Money(required=False)},
    "losses": {"description": String(), "value": slots.Money(), "serial": String(required=False, ask=True)},
    "pets": {"name": String(), "species": slots.Choice(["Dog", "Cat"])},
    "animals": {"name": String(), "species": slots.Choice(["Dog", "Cat"]), "age": Integer()},
    "allergies": {"allergen": String(), "reaction": String()},
    "books": {"title": String(), "author": String(required=False)},
}


def chat_about(name, locale=None):
    group = slots.List(slots.Object(FORMS[name]), min=0, question=f"Any {name}?")
    body = {name: group, "phone": slots.Phone(), "notes": String(), "submit": lambda *_: None}
    return Chat(type("Sample", (Intake,), body), locale=locale)


def listed(chat, name):
    """As in "lisinopril/10mg; metformin/500mg"."""
    return "; ".join("/".join(map(str, item.values())) for item in chat.reply.slots.get(name, ()))


TWO = "lisinopril/10mg; metformin/500mg"


@pytest.mark.parametrize(
    ("name", "said", "stored"),
    [
        ("medications", "lisinopril 10mg and metformin 500mg", TWO),
        ("medications", "10mg of lisinopril and 500mg of metformin", TWO),
        ("medications", "lisinopril, 10mg, metformin, 500mg", TWO),
        ("medications", "lisinopril 10mg metformin 500mg", TWO),
        ("medications", "1. lisinopril 10mg 2. metformin 500mg", TWO),
        ("medications", "- lisinopril (10mg)\n- metformin (500mg)", TWO),
        ("medications", "yeah im takign lisinopril 10mg adn metformin 500mg thats it", TWO),
        ("medications", "lisinopril 5mg no wait 10mg and metformin 500mg", TWO),
        ("medications", "lisinopril 10mg, not 20mg, plus metformin 500mg", TWO),
        ("medications", "name: lisinopril, dose: 10mg; name: metformin, dose: 500mg", TWO),
        (
            "medications",
            "vitamin d 1000 iu & omega 3 1g twice a day",
            "vitamin d/1000 iu; omega 3/1g twice a day",
        ),
        ("medications", "Lisinopril 10 mg, and Aspirin.", "Lisinopril/10 mg"),
        (
            "prescriptions",
            "zinc 5mg daily for colds, iron 9mg as needed",
            "zinc/5mg/daily/colds; iron/9mg/as needed",
        ),
        ("children", "i have two kids, tom who is 7 and sue who just turned nine", "tom/7; sue/9"),
        ("children", "Mary Jane (12) and my son Will, age 3", "Mary Jane/12; Will/3"),
        ("contacts", "my wife jane doe jane@example.com", "jane doe/wife/jane@example.com"),
        ("dependents", "mina park born march 5, 2010", "mina/park/2010-03-05"),
        ("vehicles", "a red 2015 toyota corolla and a mazda 3 2019", "toyota/corolla/2015; mazda/3/2019"),
        (
            "vehicles",
            "land rover discovery 2020, ford f150 2011",
            "land rover/discovery/2020; ford/f150/2011",
        ),
        (
            "cars",
            "blue focus AB12 CDE insured and a van xyz1234 not insured",
            "blue focus/AB12 CDE/True; van/xyz1234/False",
        ),
        (
            "jobs",
            "engineer at acme for 3 years and nurse at st marys 2 years",
            "acme/engineer/3; st marys/nurse/2",
        ),
        ("jobs", "acme, engineer, 3; manager, globex, 2", "acme/engineer/3; globex/manager/2"),
        (
            "posts",
            "cook at joes 2015-2019 then chef at nobu from 2019 to 2022",
            "joes/cook/2015/2019; nobu/chef/2019/2022",
        ),
        (
            "rooms",
            "kitchen 12 sqm, bedroom 2 14 sqm and living room 20",
            "kitchen/12; bedroom 2/14; living room/20",
        ),
        (
            "spaces",
            "the kitchen is 10x12 and the living room 14 by 20",
            "Kitchen/10x12; Living room/14 by 20",
        ),
        ("jobs", "AT&T, technician, 4; New York Life, agent, 2", "AT&T/technician/4; New York Life/agent/2"),
        ("medications", "Medications: lisinopril 10mg, metformin 500mg", TWO),
        ("medications", "my medications are lisinopril 10mg and metformin 500mg", TWO),
        ("medications", "lisinopril10mg and metformin500mg", TWO),
        ("children", "An Nguyen 4 & D'Angelo 11", "An Nguyen/4; D'Angelo/11"),
        ("goods", "2 chairs, 1 table at $200 and 4 lamps", "chairs/2; table/1/200; lamps/4"),
        (
            "allergies",
            "penicillin gives me a rash and peanuts cause swelling",
            "penicillin/rash; peanuts/swelling",
        ),
    ],
)
def test_items_in_one_message(name, said, stored):
    assert listed(chat_about(name).say(said), name) == stored


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("medications", "omega 3"),
        ("medications", "lisinopril 10 and metformin 500"),
        ("medications", "aspirin 81mg with a glass of water"),
        ("medications", "aspirin 81mg no wait ibuprofen"),
        ("medications", "i used to take aspirin 81mg but stopped"),
        ("medications", "my husband takes aspirin 81mg"),
        ("medications", "i dont take aspirin 81mg anymore"),
        ("medications", "is aspirin 81mg ok?"),
        ("children", "tom and sue, 7 and 9"),
        ("children", "tom 7 he is allergic to nuts"),
        ("children", "two boys"),
        ("dependents", "jo ann lee march 5 2010"),
        ("vehicles", "corolla 2015"),
        ("jobs", "cashier at marks and spencer for 2 years"),
        ("jobs", "acme engineer 3 years"),
        ("jobs", "Habitat for Humanity, 2 years"),
        ("rooms", "bedroom 2"),
        ("rooms", "change the kitchen to 31"),
        ("goods", "work bench 20"),
        ("medications", "aspirin 81mg and so does my wife"),
        ("books", "pride and prejudice"),
        ("books", "dune by frank herbert"),
        ("books", "emma, persuasion"),
        ("books", "start the list again"),
        ("books", "mina@example.com"),
    ],
)
def test_a_guess_is_never_stored_unasked(name, said):
    assert listed(chat_about(name).say(said), name) == ""


@pytest.mark.parametrize(
    ("said", "taken"),
    [
        ("a watch worth 300", "watch, $300.00"),
        ("macbook pro 14 worth $2000, iphone 13 $600", "macbook pro 14, $2,000.00; iphone 13, $600.00"),
        ("my laptop, a phone and my wallet", "laptop; phone; wallet"),
    ],
)
def test_things_and_their_prices(said, taken):
    chat_about("losses").say(said).expect(says=f"Got it: {taken}.")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("losses", ["2 gold rings"]),
        ("losses", ["iphone 13"]),
        ("losses", ["3 laptops at $500 each"]),
        ("losses", ["tv, $300-400"]),
        ("losses", ["laptop", "no"]),
        ("losses", ["laptop", "no idea maybe 300"]),
        ("medications", ["aspirin", "one a day"]),
        ("medications", ["ozempic 0.5 weekly"]),
        ("children", ["john and jane smith"]),
        ("children", ["tom 7 and autistic"]),
        ("animals", ["a cat called mrs norris shes 12 and spayed"]),
        ("animals", ["rex, a dog, 4 and vaccinated"]),
        ("animals", ["two cats, salt and pepper, both 3"]),
        ("dependents", ["al roy 1/2/1980", "bea lund 3 may 1990"]),
    ],
)
def test_a_doubtful_number_or_name_is_checked(name, said):
    assert listed(chat_about(name).say(*said).expect(says="Have I got this right?"), name) == ""


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("children", "tom 7 and sue"),
        ("animals", "Rex, dog, 4 and Biscuit"),
        ("losses", "tv $300 and my laptop"),
    ],
)
def test_a_bare_name_after_a_whole_item_needs_no_check(name, said):
    chat_about(name).say(said).expect(says="Got it: ")


def test_after_a_no_the_item_is_offered_without_the_words_about_it():
    assert (
        listed(chat_about("animals").say("rex, a dog, 4 and vaccinated", "no", "yes"), "animals")
        == "rex/Dog/4"
    )


def test_a_number_may_be_part_of_the_name_after_all():
    chat_about("losses").say("iphone 13", "no", "yes").expect(says="What is the value for iphone 13?")


def test_a_part_with_an_and_in_it_is_offered_whole():
    chat = chat_about("medications").say("metformin", dose := "500mg in the morning and 1g at night", "yes")
    assert listed(chat, "medications") == f"metformin/{dose}"


@pytest.mark.parametrize("said", ["and zinc 5", "yes and zinc 5"])
def test_a_list_that_goes_on_during_a_check_loses_nothing(said):
    chat = chat_about("medications").say("iron 9", said)
    assert listed(chat, "medications") == ""
    assert listed(chat.say("yes"), "medications") == "iron/9; zinc/5"


@pytest.mark.parametrize("said", ["done", "thats it", "continue"])
def test_an_end_in_the_middle_of_an_item_is_no_part_of_it(said):
    chat_about("jobs").say("acme", said).expect(asks="jobs.0.title", says="I need the title for each one.")


def test_what_was_not_asked_for_is_said_back():
    chat_about("jobs").say("acme", "3 years").expect(asks="jobs.0.title", says="Got it: acme, years 3.")


def test_an_optional_part_that_is_not_known_is_left_out():
    assert listed(chat_about("losses").say("tv $300", "no idea"), "losses") == "tv/300"


@pytest.mark.parametrize(
    ("name", "said", "stored"),
    [
        ("pets", ["rex, dog and tom, cat", "delete the cat"], "rex/Dog"),
        ("medications", ["zinc 5mg and iron 9mg", "change it to 1 mg"], "zinc/5mg; iron/1 mg"),
        ("pets", ["tom, cat", "i have another dog", "max"], "tom/Cat; max/Dog"),
        ("jobs", ["cashier at walmart for 2 years", "the walmart one was 3 years"], "walmart/cashier/3"),
    ],
)
def test_an_item_is_known_by_any_of_its_parts(name, said, stored):
    assert listed(chat_about(name).say(*said), name) == stored


@pytest.mark.parametrize(
    "said",
    [
        ["i dont see a doctor", "no"],
        ["i dont see a doctor", "skip"],
        ["id rather not say", "yes"],
        ["no medications but i take vitamin c", "yes"],
    ],
)
def test_none_is_stored_only_when_it_is_meant(said):
    assert "medications" not in chat_about("medications").say(*said).reply.slots


def test_each_reading_is_offered_in_turn():
    chat = chat_about("books").say("pride and prejudice").expect(says="Add title “pride”")
    assert (
        listed(chat.say("no").expect(says="“pride and prejudice”").say("yes"), "books")
        == "pride and prejudice"
    )
    chat = chat_about("medications").say("lisinopril 10 and metformin 500", "no")
    assert listed(chat.expect(asks="medications.0.name"), "medications") == ""


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        (["remove the second"], "lisinopril/10mg"),
        (["remvoe the frist one pls"], "metformin/500mg"),
        (["delete #1"], "metformin/500mg"),
        (["i stopped taking metfromin"], "lisinopril/10mg"),
        (["drop the last one and add aspirin 81mg"], "lisinopril/10mg; aspirin/81mg"),
        (["remove the fifth"], TWO),
        (["remove aspirin"], TWO),
        (["dont remove the second"], TWO),
        (["no, remove the second"], "lisinopril/10mg"),
        (["can i remove the second later?"], TWO),
        (["remove both", "no"], TWO),
        (["add aspirin", "never mind", "yes"], TWO),
        (["add aspirin", "81 mg"], f"{TWO}; aspirin/81 mg"),
        (["oh and i also take aspirin 81mg"], f"{TWO}; aspirin/81mg"),
        (["change metformin to 850mg"], "lisinopril/10mg; metformin/850mg"),
        (["actually the first one is 20mg"], "lisinopril/20mg; metformin/500mg"),
        (["sorry i meant 850mg"], "lisinopril/10mg; metformin/850mg"),
        (["change the dose of the first", "5mg"], "lisinopril/5mg; metformin/500mg"),
        (["replace lisinopril with losartan", "50mg"], "losartan/50mg; metformin/500mg"),
        (["lisinopril 20mg"], TWO),
        (["lisinopril 20mg", "yes"], "lisinopril/20mg; metformin/500mg"),
    ],
)
@pytest.mark.parametrize("at_summary", [False, True])
def test_second_thoughts(said, stored, at_summary):
    chat = chat_about("medications").say("lisinopril 10mg and metformin 500mg")
    if at_summary:
        chat.fill(phone="+12025550143", notes="Thanks").say("no").expect("needs_confirmation")
        chat.fill(medications=chat.reply.slots["medications"][:1]).say("add metformin 500mg")
    assert listed(chat.say(*said), "medications") == stored
    assert (chat.submitted, chat.reply.slots.get("notes", "Thanks")) == (None, "Thanks")


@pytest.mark.parametrize(
    "said", ["none", "nope", "i dont take any", "no im not on anything right now", "n/a"]
)
def test_none(said):
    chat_about("medications").say(said).expect(asks="phone", values={"medications": []})


@pytest.mark.parametrize("said", ["not sure", "hang on", "hello", "why do you ask?", "help", "ok"])
def test_a_remark_is_neither_an_item_nor_none(said):
    chat = chat_about("medications").say(said).expect(asks="medications", values={"medications": None})
    assert "open_groups" not in chat.state


def test_an_items_details_fill_no_other_slot_unless_it_is_named():
    chat = chat_about("contacts").say("Tom Lee", "brother", "tom@example.com, and my phone is +12025550143")
    assert (
        listed(chat.expect(values={"phone": "+12025550143"}), "contacts") == "Tom Lee/brother/tom@example.com"
    )
    chat_about("children").say("Tom 7, +12025550143").expect(values={"phone": None})


def test_a_dose_that_is_not_known_can_be_said_so():
    chat = chat_about("medications").say("aspirin", "dont know", "dont know", "yes")
    assert listed(chat, "medications") == "aspirin/dont know"


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        (
            "es",
            [
                "tomo zinc 5 mg y hierro 9 mg",
                "añade aspirina",
                "100 mg",
                "quita el segundo",
                "no, eso es todo",
            ],
        ),
        (
            "fr",
            [
                "je prends du zinc 5 mg et du fer 9 mg",
                "ajoute l'aspirina 100 mg",
                "supprime le deuxième",
                "c'est tout",
            ],
        ),
        (
            "de",
            [
                "ich nehme zinc 5 mg und Eisen 9 mg",
                "füge aspirina 100 mg hinzu",
                "das zweite entfernen",
                "das war's",
            ],
        ),
    ],
)
def test_other_languages(locale, said):
    chat = chat_about("medications", locale).say(*said).expect(asks="phone")
    assert listed(chat, "medications") == "zinc/5 mg; aspirina/100 mg"


ANY_WORDS = """lisinopril 10mg and , no wait remove add change the second last it yes none 7 tom sorry not to
dose name my phone is all that ? . : undo é 💊
skip 2015 ford at for 3/4/2012 - ( ) x instead of but later 1."""


def test_any_words_at_all_leave_a_form_that_works():
    words = ANY_WORDS.split()
    rng = random.Random(14)
    for name in FORMS:
        chat = chat_about(name)
        for _ in range(25):  # `Chat` raises whatever the turn does
            chat.say(" ".join(rng.choices(words, k=rng.randint(1, 7))))
            assert all(item.keys() <= FORMS[name].keys() for item in chat.reply.slots.get(name, ()))


@pytest.mark.parametrize(
    ("replies", "stored"),
    [
        (["oh and iron 9mg", "yes"], "zinc/5; omega/3; iron/9mg"),
        (["iron 9mg", "yes"], "zinc/5; omega/3; iron/9mg"),
        (["oh wait i did have iron 9mg", "yes"], "zinc/5; omega/3; iron/9mg"),
        (["iron 9mg", "no", "yes"], "iron/9mg"),
        (["zinc 50mg", "yes"], "omega/3; zinc/50mg"),
        (["no, iron 9mg", "yes"], "iron/9mg"),
        (["no, iron 9mg and zinc 5mg"], "iron/9mg; zinc/5mg"),
    ],
)
def test_items_that_await_a_yes_are_not_dropped_without_a_word(replies, stored):
    chat = chat_about("medications").say("zinc 5 and omega 3").expect(says="Have I got this right?")
    assert listed(chat.say(*replies).expect(says="Any others?"), "medications") == stored


def test_a_name_ends_where_an_aside_begins():
    chat = chat_about("medications").say("just an inhaler when i need it", "yes", "2 puffs")
    assert listed(chat, "medications") == "inhaler/2 puffs"


class History(Intake):
    weight = slots.Number(unit="kg")
    smoker = slots.Boolean()
    operations = slots.List(slots.Object(name=String(), year=Integer(min=1930, max=2030)), min=0)

    def submit(self, values, context):
        pass


def history(**known):
    talk = Conversation(History, values=known, now=dt.datetime(2027, 1, 4, tzinfo=dt.UTC))
    talk.step()
    return talk


@pytest.mark.parametrize(
    ("said", "year"),
    [
        (["appendix last year"], 2026),
        (["appendix in 85"], 1985),
        (["appendix", "last year"], 2026),
        (["appendix", "about 10 years ago"], 2017),
        (["appendix", "09"], 2009),
    ],
)
def test_a_year_that_is_not_written_out(said, year):
    talk = history(weight=70, smoker=False)
    assert [talk.step(each) for each in said][-1].slots["operations"] == [{"name": "appendix", "year": year}]


@pytest.mark.parametrize("said", ["i meant 154 lbs", "weight is 154 lbs"])
def test_an_earlier_answer_is_corrected_at_a_groups_question(said):
    talk = history(smoker=False)
    talk.step("154")
    assert talk.step(said).slots == {"weight": 69.85, "smoker": False}


def test_a_no_is_taken_back_at_the_next_question():
    talk = history(weight=70)
    talk.step("no")
    assert talk.step("oh wait, yes, on weekends").slots["smoker"] is False
    assert talk.step("yes").slots["smoker"] is True


def test_another_one_is_not_taken_for_a_name():
    talk = history(weight=70, smoker=False)
    talk.step("c section")
    assert "Have I got this right?" in talk.step("2019 and another one in 2022").short_message


@pytest.mark.parametrize(
    ("name", "said", "stored"),
    [
        ("animals", ["two cats, salt and pepper", "yes", "3", "4"], "salt/Cat/3; pepper/Cat/4"),
        ("animals", ["weve got 2 dogs called bo 3 and jo 5", "yes"], "bo/Dog/3; jo/Dog/5"),
        ("animals", ["two black cats, salt 3 and a dog rex 4", "yes"], "salt/Cat/3; rex/Dog/4"),
        ("animals", ["one dog, max", "6"], "max/Dog/6"),
        ("animals", ["1 cat named luna, shes 4"], "luna/Cat/4"),
        ("animals", ["4 year old dog rex"], "rex/Dog/4"),
        ("children", ["3 sons tom 7, al 5 and ed 2"], "tom/7; al/5; ed/2"),
        ("children", ["two nephews, tom 7 and al 5", "yes"], "tom/7; al/5"),
        ("children", ["7 james, 9 sue", "yes"], "james/7; sue/9"),
        ("rooms", ["2 bedrooms", "yes", "14"], "bedrooms/14"),
    ],
)
def test_a_count_of_items_is_no_part_of_one(name, said, stored):
    assert listed(chat_about(name).say(*said), name) == stored


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        ("en", "don't remove lisinopril"),
        ("en", "no dont take off the first one"),
        ("en", "please do not remvoe metformin"),
        ("en", "i didnt say remove metformin"),
        ("en", "no need to remove the second"),
        ("en", "i havent stopped metformin"),
        ("en", "dont change metformin to 850mg"),
        ("en", "do not add zinc"),
        ("es", "no elimine metformin"),
        ("fr", "ne supprimez pas metformin"),
        ("de", "metformin nicht löschen"),
        ("de", "lösche metformin nicht"),
    ],
)
def test_a_negated_request_changes_nothing_and_offers_nothing(locale, said):
    chat = chat_about("medications", locale).say("lisinopril 10mg and metformin 500mg")
    question = chat.reply.prompt
    assert (listed(chat.say(said), "medications"), chat.reply.prompt) == (TWO, question)


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        (["remove metformin but dont remove lisinopril", "yes"], "lisinopril/10mg"),
        (["dont remove lisinopril, remove metformin", "yes"], "lisinopril/10mg"),
        (["dont remove lisinopril, and add zinc 5mg", "yes"], f"{TWO}; zinc/5mg"),
        (["remove lisinopril?", "no dont remove it", "yes"], TWO),
        (["i dont take metformin anymore"], "lisinopril/10mg"),
        (["dont forget zinc 5mg"], f"{TWO}; zinc/5mg"),
        (["should i remove metformin"], TWO),
        (["i dont take lisinopril, remove it", "yes"], "metformin/500mg"),
        (["dont remove lisinopril, change it to 20mg", "yes"], "lisinopril/20mg; metformin/500mg"),
        (["not add " * 1000], TWO),
    ],
)
def test_a_negation_reaches_its_own_verb_only(said, stored):
    chat = chat_about("medications").say("lisinopril 10mg and metformin 500mg", *said)
    assert listed(chat, "medications") == stored


@pytest.mark.parametrize("said", ["keep sue, remove tom", "leave sue and remove tom"])
def test_an_item_that_is_to_stay_is_no_new_one(said):
    assert listed(chat_about("children").say("tom 7 and sue 9", said, "yes"), "children") == "sue/9"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("children", "twins mia and leo, 5"),
        ("children", "son ben 8"),
        ("children", "ana ruiz seat 14"),
        ("losses", "bike under $500"),
    ],
)
def test_a_name_with_a_stray_word_is_checked(name, said):
    chat_about(name).say(said).expect(says="Have I got this right?")
