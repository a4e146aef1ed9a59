"""An address in a conversation: one line fills its parts, and only what is missing is asked for."""

import random

import pytest

from flask_intake import Intake, SetupError, slots
from flask_intake.testing import Chat, ScriptedAdapter

LINE = "12 Elm St, Springfield, IL 62704"
ELM = {"street": "12 Elm St", "city": "Springfield", "region": "IL", "postal_code": "62704", "country": "US"}
DOWNING = {"street": "10 Downing Street", "city": "London", "postal_code": "SW1A 2AA", "country": "GB"}


def chat_with(options=(), **declared):
    class Visit(Intake, slots=declared):
        def submit(self, values, context): ...

    return Chat(Visit, **dict(options))


def at_address(country="US", **options):
    return chat_with(options, address=slots.Address(country=country), email=slots.Email())


def address_in(chat):
    return chat.reply.slots.get("address", {})


@pytest.mark.parametrize(
    "said",
    [
        LINE,
        "12 elm st springfield il 62704",
        "12 ELM ST SPRINGFIELD ILLINOIS 62704",
        "12 Elm St\nSpringfield, IL 62704\nUSA",
        f"It's {LINE}.",
        f"sure, {LINE} thanks",
        f"{LINE} upstairs",
        f"I live at {LINE}",
        f"address: {LINE}",
        "12 Elm St, Springfield IL, zip 62704",
    ],
)
def test_one_line_fills_every_part(said):
    chat = at_address().say(said).expect(asks="email")
    assert chat.say("mina@example.com").confirm().submitted["address"] == ELM


@pytest.mark.parametrize(
    "said",
    [
        ("12 Elm St", "Springfield", "illinois", "62704"),
        ("12 Elm St", "springfield il 62704"),
        ("12 Elm St, Springfield", "IL 62704"),
        ("12 Elm St, Springfield, IL", "it's 62704"),
        ("12 Elm St, 62704", "Springfield, IL"),
        ("12 Elm St", LINE),
    ],
)
def test_only_what_is_missing_is_asked_for(said):
    assert address_in(at_address().say(*said).expect(asks="email")) == ELM


def test_it_is_found_beside_other_answers():
    declared = {"name": slots.Name(), "age": slots.Integer(), "address": slots.Address(country="US")}
    chat = chat_with(**declared, email=slots.Email())
    chat.say(f"I'm Mina Park, I live at {LINE} and my email is mina@example.com")
    chat.expect(asks="age", values={"name": "Mina Park", "address": ELM, "email": "mina@example.com"})
    assert address_in(at_address().say(f"{LINE}, mina@example.com").expect("needs_confirmation")) == ELM


def test_a_place_in_a_story_is_not_the_visitors_address():
    chat = chat_with(story=slots.Text(), place=slots.String(), address=slots.Address(country="US"))
    chat.say(f"A van hit my car while it was parked outside {LINE} last night.")
    assert "street" not in address_in(chat)
    chat = chat_with(place=slots.String(question="Where was it?"), address=slots.Address(country="US"))
    assert "street" not in address_in(chat.say(LINE))


def test_a_doubtful_split_is_checked():
    chat = at_address().say("12 main st west hartford ct 06107").expect(says="Have I got these right?")
    assert address_in(chat).keys() == {"region", "postal_code", "country"}
    chat.say("yes").expect(
        asks="email", values={"address": {"street": "12 Main St", "city": "West Hartford"}}
    )


def test_with_no_telling_where_the_street_ends_it_asks():
    chat = at_address().say("18 camino real santa fe nm 87501").expect(says="without the city?")
    chat.say("18 Camino Real").expect(asks="address.city").say("santa fe").expect(asks="email")
    assert address_in(chat)["postal_code"] == "87501"


def test_second_thoughts_are_checked():
    assert "street" not in address_in(at_address().say(f"{LINE} but I'm moving next week"))


def test_the_parts_follow_the_country():
    chat = at_address("GB").say("10 downing street london").expect(says="postcode")
    chat.say("62704").expect("invalid", says="EC1Y 8SY").say("sw1a2aa").expect(asks="email")
    assert address_in(chat) == DOWNING
    assert address_in(at_address("ES").say("calle mayor 5 28013 madrid"))["region"] == "Madrid"
    at_address("IE").say("5 Main Street, Naas").expect(asks="email")


@pytest.mark.parametrize("assumed", [None, "US"])
def test_the_line_may_show_another_country(assumed):
    assert address_in(at_address(assumed).say("10 Downing Street, London SW1A 2AA")) == DOWNING
    chat = at_address(assumed).say("Hauptstraße 5, 10115 Berlin").expect(asks="address.country")
    chat.say("Deutschland").expect(asks="email", values={"address.country": "DE", "address.city": "Berlin"})


def test_another_country_can_be_named_in_place_of_a_state():
    chat = at_address().say("10 Downing Street, London").expect(asks="address.region")
    assert address_in(chat.say("I'm in the UK", "SW1A 2AA")) == DOWNING


def test_an_address_in_passing_is_checked_whole():
    chat = chat_with(name=slots.Name(), address=slots.Address()).say(f"Mina Park, {LINE}", "yes")
    assert chat.confirm().submitted == {"name": "Mina Park", "address": ELM}


def test_the_address_can_be_reopened_by_its_name():
    chat = at_address().say(LINE, "mina@example.com", "change the address").expect(asks="address.street")
    assert address_in(chat.say("10 Downing Street, London SW1A 2AA")) == DOWNING


def test_a_mistyped_postal_code_costs_no_other_part():
    chat = at_address().say("12 Elm St, Springfield, IL 6270").expect("invalid", asks="address.postal_code")
    assert address_in(chat.say("62704")) == ELM


def test_ok_is_not_taken_for_oklahoma():
    at_address().say("12 Elm St, Tulsa", "ok").expect(values={"address.region": None})
    at_address().say("12 Elm St, Tulsa", "OK").expect(values={"address.region": "OK"})


def test_a_new_address_leaves_nothing_of_the_old():
    chat = at_address().say(LINE, "mina@example.com", "change my address to 4 Oak Rd, Dayton, OH")
    chat.expect(asks="address.postal_code", values={"address.city": "Dayton", "address.postal_code": None})
    assert address_in(chat.say("undo")) == ELM
    assert address_in(chat.say("10 Downing Street, London SW1A 2AA")) == DOWNING


def test_one_part_can_be_corrected():
    chat = at_address().say(LINE, "mina@example.com", "the zip code is 62705")
    assert address_in(chat) == ELM | {"postal_code": "62705"}
    assert address_in(chat.fill(address={"street": "14 Elm St, Rear"}))["city"] == "Springfield"


@pytest.mark.parametrize(
    "given", [LINE, ELM, {"street": LINE}, ELM | {"region": "Illinois", "country": "usa"}]
)
def test_it_can_be_typed_or_prefilled(given):
    assert address_in(at_address("GB").fill(address=given).expect(asks="email")) == ELM
    assert address_in(at_address("GB", values={"address": given})) == ELM


def test_a_models_whole_line_is_split_too():
    chat = at_address(adapter=ScriptedAdapter({"address": {"street": LINE}}))
    assert address_in(chat.say("post goes to the blue house, number twelve on elm")) == ELM


def test_two_addresses_keep_apart():
    chat = chat_with(address=slots.Address(country="US"), billing_address=slots.Address(country="US"))
    chat.say(LINE).expect(says="What is the billing address?").say("10 Downing Street, London SW1A 2AA")
    assert (chat.confirm().submitted["address"], chat.submitted["billing_address"]) == (ELM, DOWNING)


def test_an_optional_address_can_be_skipped():
    chat = chat_with(address=slots.Address(country="US", required=False, ask=True), email=slots.Email())
    assert chat.say("skip", "mina@example.com").confirm().submitted == {"email": "mina@example.com"}


def test_a_sensitive_address_is_never_shown():
    chat = chat_with(address=slots.Address(country="US", sensitive=True)).say(LINE)
    assert not any(part in str(chat.reply) for part in ("Elm", "Springfield", "62704"))
    assert chat.confirm().submitted["address"] == ELM


def test_its_control_has_a_box_for_the_browser_to_fill_for_each_part():
    tokens = [part["autocomplete"] for part in at_address().reply.prompt["parts"]]
    assert tokens == ["street-address", "address-level2", "address-level1", "postal-code", "country-name"]


def test_no_jumble_of_address_words_raises():
    chance, words = random.Random(1), [*LINE.split(), "SW1A", "2AA", "rue", "box", "uk", "zip", *"()-,#²"]
    for _ in range(60):
        chat = at_address(chance.choice([None, "US", "GB", "FR"]))
        chat.say(*(" ".join(chance.choices(words, k=chance.randint(1, 40))) for _ in range(2)))
        assert chat.reply.status != "error"


def test_every_country_has_rules():
    from flask_intake.slots.address.countries import country_codes, country_for

    for country in map(country_for, country_codes()):
        assert all(country.postal_code(each) for each in country.postal_examples[:1] if each), country.code


def test_an_unknown_country_is_a_setup_error():
    with pytest.raises(SetupError, match="such as 'US' or 'GB'"):
        slots.Address(country="UK")


def test_a_town_with_no_street_is_not_the_street():
    chat = at_address().say("springfield il 62704").expect(says="What is the street and number?")
    assert address_in(chat.say("12 elm st")) == ELM


@pytest.mark.parametrize("said", ["chicago", "62704", "the usual place, same as always"])
def test_what_does_not_look_like_a_street_is_checked(said):
    at_address().say(said).expect(values={"address.street": None, "address.city": None})


def test_a_postal_code_outside_its_state_is_checked():
    chat = at_address().say("12 Elm St, Springfield, IL", "90210")
    chat.expect(values={"address.postal_code": None}).say("yes").expect(
        values={"address.postal_code": "90210"}
    )


def test_a_misspelt_state_is_put_right():
    assert address_in(at_address().say("12 elm st, springfield, illnois 62704")) == ELM
    assert address_in(at_address().say("12 elm st", "springfield", "62704", "ilinois", "yes")) == ELM


def test_a_state_that_two_countries_have_goes_by_the_postal_code():
    at_address().say("5 hay st perth wa 6000").expect(values={"address.country": "AU"})
    at_address().say("5 pine st seattle wa 9810").expect("invalid", values={"address.country": "US"})


def test_a_postal_code_among_the_parts_may_show_the_country():
    parts = {name: part for name, part in DOWNING.items() if name != "country"}
    assert address_in(chat := at_address().fill(address=parts)) == DOWNING
    assert address_in(chat.fill(address={name: ELM[name] for name in ELM if name != "country"})) == ELM
    assert address_in(at_address().say("10 Downing Street", "London", "sw1a 2aa")) == DOWNING


def test_an_adapter_may_give_a_line_under_the_addresss_own_name():
    chat = at_address(adapter=ScriptedAdapter({"address": LINE}))
    assert address_in(chat.say("the usual place, the one that you sent it to last time")) == ELM


def test_a_flat_may_come_as_an_afterthought():
    chat = chat_with(address=slots.Address(country="US"), guests=slots.Integer()).say(LINE, "oh apt 4", "yes")
    chat.expect(asks="guests", values={"address.street": "12 Elm St, Apt 4", "address.postal_code": "62704"})


@pytest.mark.parametrize(
    ("country", "said", "city"), [("US", "austin, texas 78701", "Austin"), ("FR", "75011 paris", "Paris")]
)
def test_a_town_and_its_postal_code_leave_the_street_to_ask_for(country, said, city):
    at_address(country).say(said).expect(asks="address.street", values={"address.city": city})


def test_words_that_end_like_a_state_are_not_stored():
    assert address_in(at_address().say("its near me")) == {"country": "US"}


def test_the_word_in_may_stand_between_a_street_and_its_town():
    assert address_in(at_address().say("12 elm st in springfield il 62704")) == ELM


def test_a_refusal_names_the_part_as_its_country_does():
    at_address().say(LINE).fill(address={"country": "uk"}).expect(says="Postcode: It should look like")
