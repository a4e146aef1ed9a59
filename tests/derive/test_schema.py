import datetime as dt
import subprocess
import sys
from typing import Literal

import jsonschema
import pydantic
import pytest

from flask_intake import IntakeBlueprint, SetupError, slots
from flask_intake.derive import from_schema
from flask_intake.intake import spec_of
from flask_intake.testing import Chat

STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
TOY = {
    "type": "object",
    "properties": {
        "name": STRING,
        "category": {"enum": ["plush", "puzzle", "doll", "car", "lego", "other"]},
        "price_cents": {"type": "integer", "minimum": 0},
        "color": {"enum": ["red", "blue", "green"]},
    },
    "required": ["name", "category", "price_cents"],
    "additionalProperties": False,
}


def tool(properties, required=None, name="make_thing", **more):
    """An intake whose handler checks its arguments as any other program would, and returns them."""
    required = list(properties) if required is None else required
    schema = {"type": "object", "properties": properties, "required": required, **more}

    def handler(values, context):
        jsonschema.validate(values, schema, format_checker=jsonschema.Draft202012Validator.FORMAT_CHECKER)
        return values

    return from_schema(name, schema=schema, handler=handler)


def slot_for(name, schema, **siblings):
    return spec_of(tool({name: schema, **siblings})).slots[name]


def sent(chat):
    return chat.confirm().reply.execution_result


@pytest.mark.parametrize(
    ("name", "schema", "kind"),
    [
        ("name", STRING, slots.String),
        ("file_name", STRING, slots.String),
        ("firstName", STRING, slots.Name),
        ("customer_name", STRING, slots.Name),
        ("work_email", STRING, slots.Email),
        ("email_subject", STRING, slots.String),
        ("send_email", {"type": "boolean"}, slots.Boolean),
        ("phone", STRING, slots.Phone),
        ("phone", STRING | {"pattern": r"^\d{3}-\d{4}$"}, slots.String),
        ("phone_model", STRING, slots.String),
        ("x", STRING | {"format": "email"}, slots.Email),
        ("x", STRING | {"format": "uri"}, slots.Url),
        ("x", STRING | {"format": "date"}, slots.Date),
        ("x", STRING | {"format": "date-time"}, slots.DateTime),
        ("x", STRING | {"maxLength": 4000}, slots.Text),
        ("x", {"type": ["null", "integer"]}, slots.Integer),
        ("x", {"anyOf": [NUMBER, {"type": "null"}]}, slots.Number),
        ("x", {"type": "array", "items": {"enum": ["a", "b"]}}, slots.MultiChoice),
        ("x", {"type": "array", "items": INTEGER}, slots.List),
        ("x", INTEGER | {"maximum": 2**63}, slots.Integer),
        ("price", NUMBER, slots.Money),
        ("price", NUMBER | {"multipleOf": 0.0001}, slots.Number),
        ("price", NUMBER | {"description": "In dollars and cents"}, slots.Money),
        ("price", INTEGER | {"description": "Whole dollars, not in cents"}, slots.Money),
        ("amount", NUMBER, slots.Number),
        ("discount_percent", INTEGER, slots.Integer),
        ("version_minor", INTEGER, slots.Integer),
    ],
)
def test_a_property_becomes_the_right_slot(name, schema, kind):
    assert type(slot_for(name, schema)) is kind


def test_a_bare_name_is_a_persons_only_beside_contact_details():
    def kind(tool_name):
        return type(spec_of(tool({"name": STRING, "email": STRING}, name=tool_name)).slots["name"])

    assert (kind("create_lead"), kind("create_company")) == (slots.Name, slots.String)


@pytest.mark.parametrize(
    ("name", "about"),
    [
        ("price_cents", {}),
        ("priceInCents", {}),
        ("price_minor", {}),
        ("price", {"description": "Price in cents"}),
        ("price", {"description": "The price, in US cents."}),
        ("price", {"description": "A whole number of USD cents"}),
        ("price", {"title": "Price (cents)"}),
        ("price", {"description": "In the smallest currency unit"}),
        ("price", {"description": "Minor units, so 1200 is $12"}),
    ],
)
def test_twelve_dollars_are_1200_cents(name, about):
    chat = Chat(tool({name: INTEGER | about | {"exclusiveMinimum": 0}})).expect(says="What is the price?")
    chat.say("$0").expect("invalid", says="$0.01")
    assert sent(chat.say("$12").expect(says="$12.00")) == {name: 1200}


def test_a_toy_is_made_from_plain_sentences():
    chat = Chat(from_schema("create_toy", schema=TOY, handler=lambda values, context: values))
    chat.say("I want a red race car toy for $12", "Supra", "what other categories are there?")
    chat.expect(says="lego").say("make it lego", "yes").expect("executed")
    assert chat.submitted == {"name": "Supra", "category": "lego", "price_cents": 1200, "color": "red"}


def test_a_price_takes_the_currency_that_the_schema_names():
    assert slot_for("price_eur", NUMBER).currency == "EUR"
    assert slot_for("price", NUMBER, currency={"const": "gbp"}).currency == "GBP"
    assert type(slot_for("price", NUMBER, currency={"enum": ["USD", "EUR"]})) is slots.Number


@pytest.mark.parametrize(
    ("schema", "bad", "reason", "good"),
    [
        (INTEGER | {"exclusiveMinimum": 0, "exclusiveMaximum": 10}, 10, "between 1 and 9", 9),
        (INTEGER | {"minimum": 1.5}, 1, "at least 2", 2),
        (NUMBER | {"exclusiveMinimum": 0}, 0, "more than 0", 0.001),
        (INTEGER | {"multipleOf": 5}, 7, "multiple of 5", 10),
        (STRING | {"minLength": 3}, "ab", "at least 3", "abc"),
        (STRING | {"pattern": r"\d"}, "abc", "format", "a1c"),
        (STRING | {"pattern": "^a|b$"}, "ba", "format", "ax"),
        (STRING | {"pattern": r"^[A-Z]\d$", "examples": ["B2"]}, "B22", "like this: B2", "C3"),
        (STRING | {"format": "ipv4"}, "1.2.3", "format", "1.2.3.4"),
        (STRING | {"not": {"const": "root"}}, "root", "can't take", "mina"),
        ({"type": "boolean", "const": True}, False, "needs to be Yes", True),
        ({"type": "array", "items": INTEGER, "uniqueItems": True}, [1, 1], "only once", [1, 2]),
        ({"anyOf": [INTEGER | {"multipleOf": 2}, {"type": "null"}]}, 3, "multiple of 2", 4),
        ({"allOf": [INTEGER | {"minimum": 5}, {"minimum": 2}]}, 3, "at least 5", 5),
    ],
)
def test_a_bad_value_is_refused_at_once_with_a_reason(schema, bad, reason, good):
    chat = Chat(tool({"x": schema, "y": INTEGER}))
    chat.fill(x=bad).expect("invalid", asks="x", says=reason, values={"x": None})
    assert sent(chat.fill(x=good, y=1)) == {"x": good, "y": 1}


def test_multiples_are_exact():
    schema = {"properties": {"x": NUMBER | {"multipleOf": 0.01}}}
    chat = Chat(from_schema("t", schema=schema, handler=lambda values, context: values))
    assert sent(chat.fill(x=19.99)) == {"x": 19.99}


def test_draft_4_bounds():
    draft = {"$schema": "http://json-schema.org/draft-04/schema#"}
    chat = Chat(tool({"x": NUMBER | {"minimum": 2, "exclusiveMinimum": True}}, **draft))
    chat.fill(x=2).expect("invalid", says="more than 2")


def test_the_handler_gets_json_forms():
    properties = {
        "day": STRING | {"format": "date"},
        "at": STRING | {"format": "time"},
        "price": NUMBER,
        "size": {"oneOf": [{"const": 1, "title": "Small"}, {"const": 2, "title": "Large"}]},
        "kind": {"const": "order"},
        "copies": INTEGER | {"default": 1},
        "ship-to": {"$ref": "#/$defs/address"},
        "submit": {"type": "array", "items": {"$ref": "#/$defs/address"}},
    }
    address = {"type": "object", "properties": {"city": STRING, "zip": STRING}, "required": ["city"]}
    chat = Chat(tool(properties, **{"$defs": {"address": address}}), timezone="Europe/Oslo")
    chat.fill(day="2027-06-20", at="18:00", price=12.5, size="large", submit=[{"city": "Bergen"}])
    assert sent(chat.expect(asks="ship-to.city").say("Oslo")) == {
        "day": "2027-06-20",
        "at": "18:00:00+01:00",
        "price": 12.5,
        "size": 2,
        "kind": "order",
        "copies": 1,
        "ship-to": {"city": "Oslo"},
        "submit": [{"city": "Bergen"}],
    }


def test_what_is_required_but_may_be_empty_can_be_skipped():
    properties = {
        "code": {"type": ["string", "null"]},
        "tags": {"type": "array"},
        "extras": {"type": "object", "properties": {"colour": STRING}},
    }
    chat = Chat(tool(properties)).expect(asks="code").say("skip").expect(asks="tags").say("skip")
    assert sent(chat) == {"code": None, "tags": [], "extras": {}}


GIFT = {"gift": {"type": "boolean"}, "count": INTEGER}
IF_GIFT = {"properties": {"gift": {"const": True}}}


@pytest.mark.parametrize(
    ("properties", "rules"),
    [
        (GIFT, {"if": IF_GIFT, "then": {"required": ["count"]}}),
        (GIFT, {"allOf": [{"if": {"not": IF_GIFT}, "else": {"required": ["count"]}}]}),
        ({"gift": GIFT["gift"]}, {"if": IF_GIFT, "then": {"properties": GIFT, "required": ["count"]}}),
        (GIFT, {"oneOf": [{"properties": {"gift": {"const": False}}}, IF_GIFT | {"required": ["count"]}]}),
    ],
)
def test_a_property_is_asked_for_only_when_its_condition_holds(properties, rules):
    intake = tool(properties, ["gift"], **rules)
    assert sent(Chat(intake).say("no")) == {"gift": False}
    chat = Chat(intake).say("yes").expect(asks="count").say("skip").expect(asks="count")
    assert sent(chat.say("3")) == {"gift": True, "count": 3}


def test_dependent_required_asks_for_a_whole_object():
    address = {"properties": {"city": STRING, "zip": STRING}, "required": ["city", "zip"]}
    intake = tool(GIFT | {"address": address}, ["gift"], dependentRequired={"count": ["address"]})
    chat = Chat(intake).fill(gift=True, count=2).expect(asks="address.city")
    assert sent(chat.say("Oslo", "0150"))["address"] == {"city": "Oslo", "zip": "0150"}


def test_one_of_two_is_asked_for_in_turn():
    either = [{"required": ["email"]}, {"required": ["phone"]}]
    chat = Chat(tool({"n": INTEGER, "email": STRING, "phone": STRING}, ["n"], oneOf=either))
    chat.say("1").expect(asks="email", says="email or phone").say("skip").expect(asks="phone")
    chat.fill(phone="+12025550143", email="a@example.com").expect("invalid", says="clear one: email or phone")
    assert sent(chat.fill(email=None)) == {"n": 1, "phone": "+12025550143"}


def test_a_limit_that_hangs_on_another_answer_names_its_slot():
    chat = Chat(tool(GIFT, **{"if": IF_GIFT, "then": {"properties": {"count": {"maximum": 2}}}}))
    assert chat.fill(gift=True, count=3).reply.invalid_slots == {"count": ["It can be at most 2."]}


@pytest.mark.parametrize("rule", [{"pattern": "!"}, {"const": "open sesame"}, {"not": {"minLength": 1}}])
def test_a_reason_never_quotes_a_sensitive_value(rule):
    chat = Chat(tool({"code": STRING | {"writeOnly": True} | rule})).say("hunter22").expect("invalid")
    assert "hunter22" not in str(chat.reply.to_dict())
    assert "sesame" not in str(chat.reply.to_dict())


def test_a_property_that_a_case_forbids_is_taken_back():
    rules = {"if": IF_GIFT, "then": {"properties": {"count": INTEGER | {"multipleOf": 2}}}}
    intake = tool({"gift": GIFT["gift"]}, **rules, **{"else": {"properties": {"count": False}}})
    Chat(intake).fill(gift=True, count=1).expect("invalid", says="multiple of 2")
    assert sent(Chat(intake).fill(gift=False, count=2).expect("invalid", asks="count").say("skip")) == {
        "gift": False
    }


def test_a_pattern_chooses_the_form_of_a_time():
    chat = Chat(tool({"start_time": STRING | {"pattern": r"^\d\d:\d\d$"}}))
    assert sent(chat.say("6:30 pm")) == {"start_time": "18:30"}


def test_a_schema_that_pydantic_wrote():
    class Cat(pydantic.BaseModel):
        kind: Literal["cat"]
        lives: int

    class Dog(pydantic.BaseModel):
        kind: Literal["dog"]
        breed: str

    class Stay(pydantic.BaseModel):
        pet: Cat | Dog = pydantic.Field(discriminator="kind")
        first_day: dt.date
        friend: Cat | None = None

    def handler(values, context):
        return Stay(**values).pet.breed

    chat = Chat(from_schema("stay", schema=Stay.model_json_schema(), handler=handler))
    chat.expect(says="cat or dog").say("dog").expect(says="the first day?").say("2027-06-20")
    assert sent(chat.expect(asks="pet.breed").say("Poodle")) == "Poodle"


def test_unknown_and_read_only_fields_are_refused():
    chat = Chat(tool({"x": INTEGER, "id": INTEGER | {"readOnly": True}}, ["x"]))
    assert chat.fill(x=1, id=7, admin=True).reply.invalid_slots.keys() == {"id", "admin"}
    assert sent(chat) == {"x": 1}


@pytest.mark.parametrize(
    ("schema", "fix"),
    [
        ("{}", "as a dict"),
        ({"$schema": "http://json-schema.org/draft-03/schema#"}, "draft 4 or later"),
        ({"type": "array"}, '"object"'),
        ({"type": "object"}, "nothing to ask for"),
        ({"properties": {"x": {"type": "text"}}}, r"properties\.x\.type"),
        ({"properties": {"x": {"pattern": "("}}}, r"properties\.x\.pattern"),
        ({"properties": {"x": {"default": {1}}}}, "JSON values"),
        ({"properties": {"x": STRING}, "required": ["y"]}, "requires 'y'"),
        ({"properties": {"x": STRING}, "dependentRequired": {"x": ["y"]}}, "requires 'y'"),
        ({"properties": {"x": {"type": "object"}}, "required": ["x"]}, "'x' has nothing to ask for"),
        ({"properties": {"x": STRING}, "patternProperties": {r"\p{L}": STRING}}, "simplify"),
        ({"properties": {"x": {"prefixItems": [STRING], "type": "array"}}}, "Make it an object"),
        ({"properties": {"x": {"enum": [[1], [2]]}}}, "property 'x'"),
        ({"properties": {"x": INTEGER | {"default": "many"}}}, "default of x"),
        ({"properties": {"x": {"$ref": "#"}}}, "never end"),
        ({"properties": {"x": {"$ref": "#/properties/x"}}}, "never end"),
        ({"properties": {"x": {"$ref": "#/$defs/gone"}}}, "Copy it"),
        ({"properties": {"x": STRING}, "not": {"$ref": "other.json"}}, "nothing is fetched"),
    ],
)
def test_a_bad_schema_fails_at_start_up_with_the_fix(schema, fix):
    with pytest.raises(SetupError, match=f"make_thing: .*{fix}"):
        from_schema("make_thing", schema=schema, handler=lambda values, context: None)


def test_a_schema_that_exists_elsewhere_is_not_fetched(tmp_path):
    (other := tmp_path / "other.json").write_text('{"type": "string"}')
    with pytest.raises(SetupError, match="nothing is fetched"):
        tool({"x": {"$ref": other.as_uri()}})


def test_a_handler_of_the_wrong_shape_fails_at_start_up():
    with pytest.raises(SetupError, match=r"handler\(values, context\)"):
        from_schema("toy", schema=TOY, handler=lambda values: None)


def test_a_thread_stays_with_the_version_that_it_began_on(app, db):
    intakes = IntakeBlueprint(db)
    first = {"properties": {"name": STRING, "count": INTEGER}, "required": ["name", "count"]}
    intakes.add_tool("toy", version="v9", schema=first, handler=lambda values, context: ["v9", values])
    app.register_blueprint(intakes)
    client = app.test_client()

    def step(thread, **body):
        return client.post("/intakes/toy/step", json={"thread_id": thread, **body}).json

    db.create_all()
    step("old", values={"name": "Supra"})
    intakes.add_tool("toy", version="v10", schema=TOY, handler=lambda values, context: ["v10", values])
    assert client.get("/intakes/toy/schema").json == TOY
    assert step("new", values={"name": "Supra"})["missing_slots"] == ["category", "price_cents"]
    step("old", values={"count": 2})
    assert step("old", confirm=True)["execution_result"] == ["v9", {"name": "Supra", "count": 2}]


def test_libraries_are_imported_only_when_needed():
    code = """
import sys, flask_intake.derive
assert not {"flask", "sqlalchemy", "wtforms", "jsonschema"} & set(sys.modules)
flask_intake.derive.from_schema("t", schema={"properties": {"x": {}}}, handler=lambda values, context: 1)
assert not {"flask", "sqlalchemy", "wtforms"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("draft", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
@pytest.mark.parametrize(
    "rule",
    [
        {"dependencies": {"card": ["expiry"]}},
        {"dependencies": {"card": {"required": ["expiry"]}}},
        {"dependentRequired": {"card": ["expiry"]}},
        {"dependentSchemas": {"card": {"required": ["expiry"]}}},
    ],
)
def test_a_dependent_property_is_needed_in_any_drafts_words(draft, rule):
    intake = tool({"card": STRING, "expiry": STRING}, ["card"], **draft, **rule)
    chat = Chat(intake).fill(card="Visa").expect(asks="expiry")
    assert not chat.step(confirm=True).executed
    assert sent(chat.fill(expiry="May")) == {"card": "Visa", "expiry": "May"}


@pytest.mark.parametrize("pattern", ["^([A-Za-z]+ ?)+$", "^(a|aa)+$|^x"])
def test_a_pattern_that_backtracks_refuses_and_does_not_hang(pattern):
    Chat(tool({"firm": STRING | {"pattern": pattern}})).fill(firm="a" * 80 + " & Co").expect("invalid")


def test_an_array_of_objects_is_a_repeated_group_whose_parts_are_checked_as_they_come():
    parts = {"name": {"type": "string"}, "age": {"type": "integer", "multipleOf": 2}}
    item = {"type": "object", "required": ["name", "age"], "properties": parts}
    people = {"type": "array", "minItems": 1, "x-section": "Who", "items": item}
    schema = {"type": "object", "required": ["people"], "properties": {"people": people}}
    chat = Chat(from_schema("party", schema=schema, handler=lambda values, context: values))
    chat.say("tom 7 and sue 8").expect("invalid", asks="people.0.age", says="multiple of 2")
    assert chat.say("6", "no").reply.summary[0]["section"] == "Who"
    assert chat.confirm().reply.execution_result["people"] == [
        {"name": "tom", "age": 6},
        {"name": "sue", "age": 8},
    ]


def unchecked(properties, required, **more):
    """Without `tool`'s own check, which reads patterns as Python does."""
    schema = {"type": "object", "properties": properties, "required": required, **more}
    return from_schema("make_thing", schema=schema, handler=lambda values, context: values)


@pytest.mark.parametrize(
    ("pattern", "bad", "good"),
    [
        (r"^\p{L}+$", "R2", "Zoë"),
        (r"\p{Script=Greek}", "abc", "a β"),
        (r"^\d{3}$", "١٢٣", "123"),
        (r"[\d]", "１２３", "123"),
        (r"^[^\D]+$", "١٢٣", "123"),
        (r"^[\w-]+$", "é-1", "e-1"),
        (r"^[\W]$", "_", "é"),
        (r"\bcat\b", "cats", "écat"),
        (r"^\\d$", "1", r"\d"),
        (r"^(?<twice>[a-z])\k<twice>$", "ab", "aa"),
        (r"^\u{1F600}[^]$", "ab", "😀b"),
    ],
)
def test_a_pattern_means_what_it_does_in_javascript(pattern, bad, good):
    chat = Chat(unchecked({"mark": STRING | {"pattern": pattern}}, ["mark"]))
    assert sent(chat.fill(mark=bad).expect("invalid").fill(mark=good)) == {"mark": good}


@pytest.mark.parametrize(
    "free",
    [
        {"type": "object"},
        {"anyOf": [{"type": "object", "additionalProperties": STRING}, {"type": "null"}]},
        {"type": "array", "items": {"type": "object"}},
        {"properties": {"inner": {"type": "object"}}},
    ],
)
def test_an_optional_free_form_object_is_left_out(free):
    assert sent(Chat(tool({"size": INTEGER, "metadata": free}, ["size"])).say("3")) == {"size": 3}


@pytest.mark.parametrize("id", ["https://example.com/box", "parts/box.json"])
def test_a_reference_is_read_within_the_nearest_id(id):
    box = {
        "$id": id,
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {"size": {"$ref": "#/$defs/size"}, "mark": {"pattern": r"^\p{Lu}$"}},
        "required": ["size", "mark"],
        "$defs": {"size": INTEGER | {"multipleOf": 5}},
    }
    chat = Chat(unchecked({"box": {"$ref": id}}, ["box"], **{"$defs": {"box": box, "size": STRING}}))
    chat.say("7").expect("invalid").say("10", "É")
    assert sent(chat) == {"box": {"size": 10, "mark": "É"}}
