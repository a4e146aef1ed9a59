"""Repeated groups: asked part by part, edited by word or by control, and submitted only when whole."""

import datetime as dt
import json
import subprocess
import sys

import jsonschema
import pytest

from flask_intake import Conversation, Intake, Invalid, SetupError, Stop, slots
from flask_intake.intake import spec_of
from flask_intake.testing import NOW, Chat, ScriptedAdapter
from tests.llm.scripted import Scripted, found

LISINOPRIL, METFORMIN = {"name": "lisinopril", "dose": "10mg"}, {"name": "metformin", "dose": "500mg"}
ASPIRIN = {"name": "aspirin", "dose": "81mg"}
BOTH = "lisinopril 10mg and metformin 500mg"


def form(item=None, members=None, **options):
    item = item or slots.Object(name=slots.String(), dose=slots.String())
    body = {"medications": slots.List(item, **{"min": 0} | options), "email": slots.Email()}
    return type("Sample", (Intake,), body | {"submit": lambda self, values, context: None} | (members or {}))


def items(chat):
    return chat.reply.slots.get("medications")


def at_card(intake=None, listed=(LISINOPRIL, METFORMIN)):
    return Chat(intake or form()).fill(medications=list(listed), email="mina@example.com")


def test_part_by_part_and_then_any_others():
    chat = Chat(form()).expect(asks="medications", says='say "none"')
    chat.say("lisinopril").expect(asks="medications.0.dose", says="What is the dose for lisinopril?")
    assert (items(chat), chat.reply.missing_slots) == (None, ["medications", "email"])
    chat.say("10mg").expect(asks="medications", says="Any others?")
    assert (chat.reply.progress["done"], chat.reply.progress["total"]) == (0, 2)
    chat.say("yes").expect(says="Medication 2.").say("metformin", "500mg", "no").expect(asks="email")
    assert chat.say("mina@example.com").confirm().submitted["medications"] == [LISINOPRIL, METFORMIN]


def test_the_same_by_controls():
    chat = Chat(form()).fill(medications={"name": "lisinopril"})
    chat.step(values={chat.reply.prompt["slot"]: "10mg"})
    assert [option["value"] for option in chat.reply.prompt["options"]] == [True, False]
    chat.fill(medications=False).expect(asks="email", values={"medications": [LISINOPRIL]})


def test_adding_and_removing_at_the_summary():
    chat = at_card().say("add aspirin").expect(asks="medications.2.dose")
    assert chat.step(confirm=True, revision=chat.reply.revision).status == "needs_clarification"
    chat.say("81mg").expect("needs_confirmation").say("remove the second").expect(says="removed metformin")
    assert chat.confirm().submitted["medications"] == [LISINOPRIL, ASPIRIN]


@pytest.mark.parametrize("when", ["last month", "last week", "2 weeks ago"])
def test_a_time_after_an_item_is_not_another_item(when):
    chat = at_card().say(f"i stopped the lisinopril {when}", "yes")
    assert items(chat) == [METFORMIN]


def test_each_item_is_a_row_of_the_card():
    chat = at_card()
    rows = [(row["slot"], row["label"], row.get("text")) for row in chat.reply.summary[:3]]
    assert rows == [
        ("medications.0", "Medication 1", "lisinopril, 10mg"),
        ("medications.1", "Medication 2", "metformin, 500mg"),
        ("medications.2", "Medication", None),
    ]
    revision = chat.reply.revision
    assert chat.step(values={"medications.0": chat.reply.summary[0]["value"]}).revision == revision
    chat.step(values={"medications.0": None, "medications.1.dose": "1g", "medications.2": ASPIRIN})
    assert items(chat.expect("needs_confirmation")) == [METFORMIN | {"dose": "1g"}, ASPIRIN]


def test_a_place_in_a_list_that_has_changed_since_is_not_trusted():
    chat = at_card(listed=[LISINOPRIL, METFORMIN, ASPIRIN])
    seen = chat.reply.revision
    for _ in range(2):  # as from two tabs
        chat.step(values={"medications.0": None}, revision=seen)
    assert items(chat.expect("invalid")) == [METFORMIN, ASPIRIN]


@pytest.mark.parametrize(
    "raw", [7, "", [7], [None], [{"admin": 1}], {"admin": 1}, [[]], [LISINOPRIL] * 101, [LISINOPRIL, "x"]]
)
def test_a_bad_list_changes_nothing(raw):
    chat = at_card(form(min=1)).fill(medications=raw)
    assert items(chat.expect("invalid")) == [LISINOPRIL, METFORMIN]


@pytest.mark.parametrize("key", ["medications.9", "medications.-1", "medications.0.admin", "medications.x"])
def test_a_bad_place_changes_nothing(key):
    chat = at_card()
    assert (chat.step(values={key: None}).status, items(chat)) == ("invalid", [LISINOPRIL, METFORMIN])


def test_text_from_a_control_is_read_and_never_parted_at_a_guess():
    assert items(Chat(form()).fill(medications=BOTH).expect(asks="email")) == [LISINOPRIL, METFORMIN]
    assert items(Chat(form()).fill(medications="omega 3").expect(says="Have I got this right?")) is None


def test_the_least_and_the_most():
    chat = Chat(form(min=2, max=3)).say("none").expect("invalid", says="at least 2")
    chat.say("lisinopril 10mg").expect(says="Medication 2.").say("metformin 500mg").expect(says="Any others?")
    chat.say("aspirin 81mg and tylenol 1g").expect("invalid", says="at most 3")
    assert items(chat) == [LISINOPRIL, METFORMIN, ASPIRIN]
    chat.say("remove the first", "remove the first").expect(asks="medications.1.name")


def test_an_optional_group_can_be_left_out():
    chat = Chat(form(min=1, required=False, ask=True)).say("none", "mina@example.com")
    assert "medications" not in chat.confirm().submitted


def test_undo_takes_back_one_step():
    chat = Chat(form()).say("lisinopril", "10mg", "no")
    chat.say("undo").expect(says="Any others?").say("undo").expect(asks="medications.0.dose")
    assert items(chat.say("undo").expect(says="Medication 1.")) is None


def test_starting_over_drops_unfinished_items():
    chat = Chat(form()).say("lisinopril", "start over").expect(says="Medication 1.")
    assert "open_groups" not in chat.state


def test_not_knowing_a_later_items_part_gets_a_way_out():
    Chat(form()).say("aspirin 81mg", "and vitamin d", "dont know").expect(says="No problem.")


def test_a_part_can_be_left_for_later():
    chat = Chat(form()).say("lisinopril 10mg and aspirin", "ask me later").expect(asks="email")
    chat.say("mina@example.com").expect(asks="medications.1.dose")


def test_without_confirmation_it_is_sent_only_after_the_last_item():
    quick = form(members={"Meta": type("Meta", (), {"confirm_before_submit": False})})
    chat = Chat(quick, values={"email": "mina@example.com"}).say(BOTH)
    assert chat.submitted is None
    assert chat.say("that's all").submitted["medications"] == [LISINOPRIL, METFORMIN]


def test_words_for_one_group_while_another_is_asked():
    allergies = slots.List(slots.Object(allergen=slots.String(), severity=slots.Choice(["Mild", "Severe"])))
    chat = Chat(form(members={"allergies": allergies})).fill(medications=[METFORMIN], email="m@example.com")
    chat.say("peanuts severe", "add aspirin 81mg", "remove metformin", "add latex, mild", "no")
    assert items(chat) == [ASPIRIN]
    assert [item["allergen"] for item in chat.confirm().submitted["allergies"]] == ["peanuts", "latex"]


def test_items_that_are_told_among_other_answers_are_checked():
    later = type(
        "Later", (Intake,), {"name": slots.Name(), **spec_of(form()).slots, "submit": lambda *_: None}
    )
    chat = Chat(later).say(f"I'm Mina Park, and i take {BOTH}").expect(values={"name": "Mina Park"})
    assert items(chat) is None
    assert items(chat.say("yes").expect(says="Any others?")) == [LISINOPRIL, METFORMIN]


def test_a_storys_items_fill_no_other_list():
    body = {"story": slots.Text(), "allergies": slots.List(), **spec_of(form()).slots}
    chat = Chat(type("Visit", (Intake,), body | {"submit": lambda *_: None}))
    chat.say("my tooth hurts. i take lisinopril 10mg and im allergic to penicillin", "yes", "yes")
    assert items(chat) == [LISINOPRIL]
    assert chat.reply.slots.get("allergies") == ["penicillin"]


# A part's own options

PERSON = slots.Object(
    name=slots.Name(),
    age=slots.Integer(min=0),
    school=slots.String(when=lambda values: values["age"] < 18),
    diet=slots.String(required=False, ask=True),
    country=slots.String(default="UK"),
)


def test_when_follows_the_items_own_parts():
    chat = Chat(form(PERSON)).say("Ann Roy 40").expect(asks="medications.0.diet").say("skip")
    chat.say("Bo Roy 9").expect(asks="medications.1.school").say("Hill School", "vegan")
    assert items(chat) == [
        {"name": "Ann Roy", "age": 40, "country": "UK"},
        {"name": "Bo Roy", "age": 9, "school": "Hill School", "diet": "vegan", "country": "UK"},
    ]
    assert "school" not in items(chat.say("Bo is 19"))[1]
    chat.say("Ann is 12").expect(asks="medications.0.school")


def test_when_follows_the_forms_answers_too():
    item = slots.Object(name=slots.String(), dose=slots.String(when=lambda values: values["detailed"]))
    chat = Chat(form(item, {"detailed": slots.Boolean()})).fill(detailed=False, medications=[{"name": "x"}])
    chat.expect(asks="email").fill(detailed=True).expect(asks="medications.0.dose")
    assert items(chat.say("5mg").fill(detailed=False)) == [{"name": "x"}]


def test_a_refused_part_costs_no_other():
    def validate_medications_dose(self, value, context):
        if value.startswith("500"):
            raise Invalid("That's too much.")

    chat = Chat(form(members=locals())).say(BOTH).expect("invalid", asks="medications.1.dose")
    assert items(chat.expect(says="metformin, dose: That's too much.").say("50mg"))[1]["dose"] == "50mg"
    assert items(chat.say("change the first to 5000mg").expect("invalid"))[0] == LISINOPRIL


def test_a_part_that_is_refused_at_the_last_is_asked_for_again():
    withdrawn = []

    def validate_medications_name(self, value, context):
        if value in withdrawn:
            raise Invalid("That one is withdrawn.")

    chat = at_card(form(members={"validate_medications_name": validate_medications_name}))
    withdrawn.append("metformin")
    chat.step(confirm=True)
    chat.expect("invalid", asks="medications.1.name").say("glipizide").confirm()
    assert chat.submitted["medications"] == [LISINOPRIL, METFORMIN | {"name": "glipizide"}]


def test_the_lists_validator_waits_for_the_last_item():
    def validate_medications(self, value, context):
        if len(value) % 2:
            raise Invalid("They come in pairs.")

    chat = Chat(form(members=locals())).say("lisinopril 10mg").expect("needs_clarification")
    chat.say("no").expect("invalid", says="pairs").say("metformin 500mg", "no", "mina@example.com")
    assert items(chat.say("remove the first").expect("invalid")) == [LISINOPRIL, METFORMIN]


def test_a_part_can_end_the_form_until_it_is_removed():
    def validate_medications_name(self, value, context):
        if value == "warfarin":
            raise Stop("Please call us.")

    chat = Chat(form(members=locals())).say("lisinopril 10mg and warfarin", "5mg").expect("ended")
    assert items(chat.say("remove warfarin").expect("needs_clarification")) == [LISINOPRIL]


def test_a_misspelt_part_validator_is_a_setup_error():
    with pytest.raises(SetupError, match="validate_medications_dose"):
        Chat(form(members={"validate_medications_dos": lambda self, value, context: None}))


def test_a_date_that_has_passed_is_asked_for_again_by_itself():
    item = slots.Object(name=slots.String(), due=slots.Date(min=lambda context: context.now.date()))
    listed = [{"name": "a", "due": "2027-03-11"}, {"name": "b", "due": "2027-06-01"}]
    later = Chat(form(item), state=at_card(form(item), listed).state, now=NOW + dt.timedelta(5))
    assert items(later.expect(asks="medications.0.due")) == listed[1:]


def test_an_ambiguous_part_is_asked_about():
    chat = Chat(form(slots.Object(name=slots.Name(), born=slots.Date()))).say("Mina 3/4/2012")
    assert items(chat.expect(says="do you mean").say("april"))[0]["born"] == "2012-04-03"


# Secrets

SECRET = "123-45-6789"


def everything_shown(intake, *messages):
    talk, shown = Conversation(intake, adapter=(adapter := ScriptedAdapter())), []
    for message in messages:
        reply = talk.step(message) if isinstance(message, str) else talk.step(values=message)
        shown += [reply.to_dict() | {"idempotency_key": None}, [span.input for span in talk.trace.spans]]
    return talk, reply, f"{shown} {[(call.message, call.slots) for call in adapter.calls]}"


@pytest.mark.parametrize(
    "said",
    [
        ["Mina Park", SECRET],
        [f"Mina Park {SECRET}", SECRET],
        [f"Mina Park, ssn {SECRET}"],
        ["Mina Park", "123-45-0000", f"oops i meant {SECRET}", SECRET],
        ["Mina Park", {"medications.0.ssn": SECRET}],
        [{"medications": {"name": "Mina Park", "ssn": SECRET}}],
    ],
)
def test_a_sensitive_part_is_masked_and_the_rest_is_not(said):
    sent = []
    item = slots.Object(name=slots.Name(), ssn=slots.String(label="SSN", sensitive=True))
    intake = form(item, {"submit": lambda self, values, context: sent.append(values["medications"])})
    talk, reply, shown = everything_shown(intake, *said, {"medications": False}, "mina@example.com", "yes")
    assert sent == [[{"name": "Mina Park", "ssn": SECRET}]]
    assert reply.slots["medications"] == [{"name": "Mina Park", "ssn": "••••"}]
    assert "6789" not in shown + json.dumps(talk.state | {"key": None})
    assert Conversation(intake, state=talk.state).step().summary[0]["text"] == "Mina Park, SSN ••••"


def test_masks_that_are_sent_back_replace_no_secret():
    item = slots.Object(name=slots.Name(), ssn=slots.String(sensitive=True))
    people = [{"name": "Mina Park", "ssn": SECRET}, {"name": "Tom Lee", "ssn": "987-65-4321"}]
    chat = at_card(form(item, {"pin": slots.String(sensitive=True)}), people).fill(pin="4821")
    mina, tom = items(chat)
    chat.fill(medications=[mina | {"name": "Bo Roy"}]).expect("invalid")
    chat.fill(medications=[tom, mina], pin=chat.reply.slots["pin"])
    chat.step(values={"medications.0": tom})
    assert (chat.confirm().submitted["medications"], chat.submitted["pin"]) == (people[::-1], "4821")


def test_a_sensitive_group_names_none_of_its_items():
    said = ["omega 3", "omega 3", "1000mg", "lisinopril 10mg and warfarin", "5mg", "remove warfarin", "no"]
    talk, reply, shown = everything_shown(form(sensitive=True), *said, "mina@example.com")
    assert talk.state["values"]["medications"] == [{"name": "omega 3", "dose": "1000mg"}, LISINOPRIL]
    assert reply.status == "needs_confirmation"
    assert not [word for word in ("omega", "lisinopril", "warfarin", "1000mg") if word in shown]


# Models and adapters

VAGUE = "so the doc has me on lisinopril, that one is 10mg, and these days metformin as well"


def test_a_models_items_are_taken_and_what_they_lack_is_asked_for():
    claims = [
        ("medications", json.dumps(LISINOPRIL), "lisinopril, that one is 10mg"),
        ("medications", '{"name": "metformin"}', "metformin as well"),
    ]
    chat = Chat(form(), model=(model := Scripted(found(*claims)))).say(VAGUE)
    assert items(chat.expect(asks="medications.1.dose")) == [LISINOPRIL]
    assert "name: string, dose: string" in model.prompts[0][0]["content"]
    chat.say("500mg").expect(says="Any others?")


@pytest.mark.parametrize(
    ("item", "quote"),
    [
        (METFORMIN, "metformin as well"),
        (METFORMIN | {"dose": "10mg"}, "metformin as well"),
        (ASPIRIN, "aspirin 81mg"),
        ({"name": "lisinopril", "dose": "lisinopril"}, "lisinopril"),
        ({"name": "lisinopril", "dose": "0mg"}, "lisinopril, that one is 10mg"),
        ({"name": "lisinopril", "admin": "10mg"}, "lisinopril, that one is 10mg"),
    ],
)
def test_a_model_can_invent_no_part(item, quote):
    chat = Chat(form(), model=Scripted(found(("medications", json.dumps(item), quote)))).say(VAGUE)
    assert items(chat) is None
    assert "unfinished" not in chat.state.get("open_groups", {}).get("medications", {})


def test_an_adapter_can_remove_no_item():
    adapter = ScriptedAdapter({"medications": [ASPIRIN, LISINOPRIL]})
    chat = Chat(form(), adapter=adapter).say(BOTH, VAGUE)
    assert items(chat) == [LISINOPRIL, METFORMIN, ASPIRIN]


# The rest


def test_what_is_submitted_fits_the_schema():
    schema = form(PERSON).json_schema()
    assert schema["properties"]["medications"]["items"]["required"] == ["name", "age"]
    jsonschema.validate(at_card(form(PERSON), [{"name": "Ann", "age": 40}]).confirm().reply.slots, schema)


def test_a_hundred_items_in_one_message():
    chat = Chat(form()).say(", ".join(f"drug{n}x {n + 1}mg" for n in range(100))).expect(asks="email")
    drugs = [{"name": f"drug{n}x", "dose": f"{n + 1}mg"} for n in range(100)]
    assert items(chat) == drugs
    assert items(chat.say("remove number 57")) == drugs[:56] + drugs[57:]
    assert "drug56x" not in chat.reply.assistant_message.split(".")[1]


def test_a_form_with_no_group_loads_none_of_this():
    program = (
        "import sys; from tests.pages.apps import contact; from flask_intake.testing import Chat;"
        "Chat(contact()).say('Mina Park', 'mina@example.com').confirm();"
        "sys.exit(any('.groups' in name and 'flask_intake' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
