"""Staff in a conversation, over HTTP and with no JavaScript on either side."""

import re
import time

import pytest

from flask_intake import slots
from flask_intake.storage.staff import presence
from tests.smtp import text_of

from .office import MINA, Office, words

SAM, ANA = {"staff": "sam@desk.example", "name": "Sam"}, {"staff": "Ana Ruiz"}
KEY = {"Authorization": "Bearer key"}
DESK = "desk@example.com"


@pytest.fixture
def desk(tmp_path):
    """On SQLite only, for what the kind of database has no part in."""
    made = []

    def make(*args, **options):
        made.append(Office(f"sqlite:///{tmp_path}/office.db", *args, **options))
        made[-1].staff = SAM
        return made[-1]

    yield make
    for office in made:
        office.engine.dispose()


def hand_off(office, thread="t", tenant=None, **values):
    if values:
        office.step(thread, tenant, values=values)
    return office.step(thread, tenant, message="get me a person")


def news(office, thread="t", after=0, tenant=None, status=200, **body):
    body |= {"thread_id": thread, "after": after, "context": {"tenant_id": tenant}}
    response = office.client.post("/llm/intakes/lead/messages", json=body, headers=KEY)
    assert response.status_code == status, response.json
    return response.json


def said(office, **options):
    return [each["text"] for each in news(office, **options)["messages"] if each["role"] == "staff"]


def be_present(office):
    assert office.client.get("/llm/console/news", headers={"X-Intake-Present": "1"}).status_code == 200


def deliver_everything(office):
    with office.app.app_context():
        while [error for _, error in office.store.outbox.deliver(office.store.outbox.owed()) if not error]:
            pass


def test_from_a_handoff_through_a_reply_and_a_correction_to_one_submit(office):
    office.staff = SAM
    first = hand_off(office, name="Mina Park")
    assert "Waiting" in office.get() and first["handoff"]["staff"] is None
    for _ in range(2):  # a double click
        office.press("t", "reply", text="Hello <b>Mina</b>", key="k")
    heard = news(office, after=first["handoff"]["after"])
    assert heard["messages"] == [
        {"role": "system", "text": "Sam has joined the conversation."},
        {"role": "staff", "text": "Hello <b>Mina</b>", "name": "Sam"},
    ]
    assert news(office, after=heard["handoff"]["after"])["messages"] == []
    assert "<b>Mina" not in office.get(office.url("t")) and "with Sam" in words(office.get())

    silent = office.step("t", message="yes, my name is Ava, send it")
    assert (silent["assistant_message"], silent["slots"]) == ("", {"name": "Mina Park"})
    assert "not valid" in office.press("t", "correct", **{"slot.email": "mina@", "slot.notes": "Hi"})
    assert office.step("t")["slots"] == {"name": "Mina Park"}
    office.press("t", "correct", **{"slot.email": MINA["email"], "slot.pin": "4821"})
    office.press("t", "hand-back")
    card = office.step("t")
    assert (card["status"], card["slots"], office.calls) == ("needs_confirmation", MINA, ["handoff"])
    assert office.step("t", confirm=True, revision=card["revision"])["executed"]
    assert office.calls == ["handoff", "submit", "after_submit"] and office.given["submit"] == MINA


@pytest.mark.parametrize("confirm", [True, False])
@pytest.mark.parametrize("with_revision", [True, False])
def test_a_yes_that_was_meant_for_staff_confirms_nothing(desk, confirm, with_revision):
    office = desk(confirm=confirm)
    seen = hand_off(office, name="Mina Park")["revision"]
    office.press("t", "correct", **{"slot.email": MINA["email"]})
    office.press("t", "hand-back")
    late = office.step("t", message="yes", revision=seen if with_revision else None)
    assert (late["status"], office.calls) == ("needs_confirmation", ["handoff"])
    assert office.step("t", message="yes", revision=late["revision"])["executed"]


def test_a_late_message_for_staff_answers_no_question(desk):
    office = desk()
    seen = hand_off(office)["revision"]
    office.press("t", "hand-back")
    assert office.step("t", message="Cheers Sam", revision=seen)["slots"] == {}
    assert "Cheers Sam" in office.get(office.url("t"))


def test_what_staff_filled_in_is_shown_even_where_confirmation_is_off(desk):
    office = desk(confirm=False)
    hand_off(office)
    office.press("t", "correct", **{"slot.name": "Mina Park"})
    office.press("t", "hand-back")
    assert office.step("t", message=MINA["email"])["status"] == "needs_confirmation"


def test_a_colleague_sees_who_has_it_and_must_take_it_over(desk):
    office = desk()
    hand_off(office)
    office.press("t", "take")
    office.staff = ANA
    for action in ("take", "reply", "correct", "hand-back", "end"):
        page = office.press("t", action, text="My draft", **{"slot.name": "Ava"})
        assert "Nothing was done" in page and "Sam has this thread" in page and "My draft" in page
    assert (said(office), office.step("t")["slots"]) == ([], {})
    office.press("t", "take", **{"from": SAM["staff"]})
    assert news(office)["handoff"]["staff"] == "Ana Ruiz"


@pytest.mark.parametrize("staff", [True, {"staff": "sam@desk.example"}, {"staff": 7}, {"staff": "sam"}])
def test_a_visitor_never_sees_a_login(desk, staff):
    office = desk()
    office.staff = staff
    hand_off(office)
    office.press("t", "reply", text="Hello")
    assert news(office)["messages"][-1]["name"] == "Our team"
    assert "sam" not in str(office.step("t")["transcript"])


def test_closing_ends_it_but_not_over_an_unread_message(desk):
    office = desk()
    hand_off(office, **MINA)
    turns = re.search(r'name="turns" value="(\d+)"', office.get(office.url("t")))[1]
    office.step("t", message="one more thing")
    assert "has just written" in office.press("t", "end", turns=turns)
    office.press("t", "end", turns=int(turns) + 1)
    assert office.step("t")["short_message"] == "Our staff have closed this conversation."
    assert office.step("t", confirm=True)["status"] == "cancelled"
    assert "Nothing was done" in office.press("t", "reply", text="Hello")
    assert (office.listed(status="closed"), office.calls) == (["t"], ["handoff"])


def test_another_tenants_staff_can_not_see_poll_or_answer(office):
    office.staff = {"tenant_id": "b"} | SAM
    before = office.client.get("/llm/console/news").json
    be_present(office)
    assert "Nobody is online" in hand_off(office, tenant="a", name="Mina Park")["short_message"]
    url = office.url("t")
    assert office.listed() == [] and office.client.get("/llm/console/news").json == before
    responses = [office.client.get(url), office.client.get(f"{url}/news")]
    for action in ("take", "reply", "correct", "hand-back", "end"):
        responses.append(office.client.post(f"{url}/{action}", data={"text": "Hi", "slot.name": "Ava"}))
    assert {each.status_code for each in responses} == {404}
    assert news(office, tenant="a")["messages"] == []
    news(office, tenant="b", status=404)
    office.staff = {"tenant_id": "a"} | SAM
    office.press("t", "reply", text="Hi")
    assert said(office, tenant="a") == ["Hi"]


def test_only_its_visitor_can_poll_a_thread_and_polling_is_not_limited(desk):
    office = desk({"INTAKE_RATE_LIMIT": "2/minute"})
    mine, theirs = ({"X-Intake-Token": letter * 16} for letter in "ab")

    def post(route, headers, **body):
        return office.client.post(
            f"/llm/intakes/lead/{route}", json={"thread_id": "t"} | body, headers=headers
        )

    post("step", mine, message="get me a person")
    assert [post("messages", each).status_code for each in (theirs, {}, *[mine] * 3)] == [
        403,
        403,
        *[200] * 3,
    ]
    assert {post("messages", mine, after=bad).status_code for bad in (-1, "1", None, 1.5)} == {400}
    assert post("messages", mine, after=10**30).json["messages"] == []


def test_presence_is_that_of_whoever_would_answer(make_office, monkeypatch):
    office = make_office()
    office.staff = SAM
    office.get()
    assert "Nobody is online right now." in hand_off(office, "early")["short_message"]
    be_present(office)
    assert "Someone is online now." in hand_off(make_office())["short_message"]  # by another worker
    office.press("t", "take")
    assert news(office)["handoff"]["presence"] == "Sam is here."
    later = time.time() + presence.LASTS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    office.staff = ANA
    be_present(office)
    assert news(office)["handoff"]["presence"] == "Sam is away right now."


@pytest.mark.parametrize(
    ("messages", "contact"),
    [
        (["mina@example.com"], "mina@example.com"),
        (["+1 415 555 0132"], "+14155550132"),
        (["you can reach me at mina@example.com", "Yes"], "mina@example.com"),
        (["mina@example.org", "mina@example.com"], "mina@example.com"),
        (["I never got the mail from billing@example.com"], None),
        (["I never got the mail from billing@example.com", "No", "Yes"], None),
        (["mina@example"], None),
    ],
)
def test_it_asks_how_to_reach_them_and_takes_only_what_was_meant(desk, messages, contact):
    office = desk()
    assert hand_off(office)["short_message"].endswith("phone number can they reach you at?")
    for message in messages:
        assert office.step("t", message=message)["slots"] == {}
    heading = words(re.search("<h1>.*</h1>", office.get(office.url("t")))[0])
    assert heading == (contact or "Asked for a person")
    assert "?" not in hand_off(office, "known", **MINA)["short_message"]


@pytest.fixture
def mailing(desk, smtp):
    config = smtp.config | {"INTAKE_PUBLIC_URL": "https://acme.example", "SECRET_KEY": "s" * 32}
    return desk(config, Meta=type("Meta", (), {"notify": [DESK]}))


def test_staff_are_emailed_the_handoff_the_contact_and_one_unheard_message(mailing, smtp):
    hand_off(mailing, name="Mina Park", pin="4821")
    for message in ("mina@example.com", "It is about my bill", "Hello?", "Anyone?"):
        mailing.step("t", message=message)
    notice, contact, unheard = smtp.to(DESK)
    assert "Name: Mina Park" in text_of(notice) and mailing.url("t") in text_of(notice)
    assert contact["Reply-To"] == "mina@example.com" and "> It is about my bill" in text_of(unheard)
    assert not any("4821" in text_of(each) for each in smtp.messages)


def test_replies_are_emailed_together_unless_they_were_read(mailing, smtp):
    assert "will go to mina@example.com" in hand_off(mailing, **MINA)["short_message"]
    mailing.press("t", "reply", text="Seen")
    seen = news(mailing)["handoff"]["after"]
    news(mailing, after=seen, read=True)
    mailing.press("t", "reply", text="First")
    mailing.press("t", "reply", text="Second")
    news(mailing, after=seen, read=True)
    assert smtp.to(MINA["email"]) == []
    deliver_everything(mailing)
    [email] = map(text_of, smtp.to(MINA["email"]))
    assert "Sam: First\n\nSam: Second" in email and "Seen" not in email


def test_the_hook_gets_replies_in_order_after_a_failure(make_office):
    sent, down = [], [True]

    def staff_replied(self, text, context):
        if down and down.pop():
            raise ConnectionError
        sent.append((context.thread_id, text))

    office = make_office(staff_replied=staff_replied)
    hand_off(office)
    for text in ("One", "Two"):
        office.press("t", "reply", text=text)
    assert sent == [] and office.listed(status="failed") == ["t"]
    down.append(True)
    assert "still could not" in office.press("t", "deliver") and sent == []
    deliver_everything(office)
    assert sent == [("t", "One"), ("t", "Two")]


def test_secrets_stay_out_of_the_conversation_and_are_asked_for_again(desk):
    office = desk()
    hand_off(office, **MINA, pin="zebra42")
    office.step("t", message="my pin is zebra42")
    assert "Nothing was sent" in office.press("t", "reply", text="Your PIN is zebra42")
    office.press("t", "reply", text="Did you forget your PIN?")
    office.step("t", message="it was giraffe")
    office.press("t", "correct", **{"slot.notes": "Their PIN is zebra42"})
    stored = str([office.rows(), office.rows("turns")])
    assert "zebra42" not in stored and "giraffe" not in stored
    office.press("t", "hand-back")
    assert office.step("t")["prompt"]["slot"] == "pin"
    office.step("t", values={"pin": "zebra42"})
    assert office.step("t", confirm=True)["executed"] and office.given["submit"]["pin"] == "zebra42"


def test_a_secret_is_not_taken_for_a_phone_number(desk):
    office = desk(account=slots.String(pattern=r"\d{10}", sensitive=True))
    hand_off(office)
    office.step("t", message="4155550132")
    office.step("t", message="mina1985@example.com")
    stored = str([office.rows(), office.rows("turns")])
    assert "4155550132" not in stored and "reached at mina1985@" in words(office.get(office.url("t")))


def test_an_item_loses_only_its_secret_part(desk):
    office = desk(cards=slots.List(slots.Object(bank=slots.String(), code=slots.String(sensitive=True))))
    hand_off(office, **MINA, cards=[{"bank": "Monzo", "code": "zebra42"}])
    office.press("t", "correct", **{"slot.name": "Ava Park"})
    office.press("t", "hand-back")
    assert office.step("t")["prompt"]["sensitive"]
    office.step("t", message="zebra43")
    assert office.step("t", confirm=True)["executed"]
    assert office.given["submit"]["cards"] == [{"bank": "Monzo", "code": "zebra43"}]


def test_without_transcripts_a_visitors_words_last_only_while_staff_have_the_thread(desk):
    office = desk({"INTAKE_STORE_TRANSCRIPTS": False})
    hand_off(office)
    assert "can't be kept" in office.step("t", message="too early")["short_message"]
    office.press("t", "take")
    office.step("t", message="about my bill")
    assert "about my bill" in office.press("t", "reply", text="I see")
    office.press("t", "end")
    assert said(office) == ["I see"] and not re.search("too early|about my bill", str(office.rows("turns")))


def test_the_plain_form_asks_for_a_person_and_shows_their_reply(desk):
    office, page = desk(), "/llm/intakes/lead?thread=t"
    visitor = office.app.test_client()

    def post(**form):
        return visitor.post(page, data=form, follow_redirects=True).text

    assert "Talk to a person" in visitor.get("/llm/intakes/lead?plain").text
    field = re.search(r'<input[^>]* name="([^"]*name)"', visitor.get("/llm/intakes/lead?plain").text)[1]
    waiting = post(person="", **{field: "Mina Park"})
    assert "can they reach you at?" in waiting and office.given["handoff"] == {"name": "Mina Park"}
    seen = re.search(r'name="seen" value="(\d+)"', waiting)[1]
    for _ in range(2):
        assert post(to_staff="Help <i>me</i>", request_id="r", seen=seen).count("Help &lt;i&gt;me") == 1
    office.press("t", "reply", text="<script>Hi</script>")
    assert "Sam : &lt;script&gt;Hi" in words(visitor.get(page).text)
    office.press("t", "hand-back")
    back = post(to_staff="Thanks Sam", request_id="s", seen=seen)
    assert "Sam has handed you back" in back and 'value="Mina Park"' in back

    waiting = post(person="")
    seen = re.search(r'name="seen" value="(\d+)"', waiting)[1]
    assert "staff can&#39;t see it" in post(to_staff="my pin is zebra42", request_id="t", seen=seen)
    button = re.search(r'<button[^>]* name="to_staff" value="(.*?)"', waiting)[1]
    assert 'value="Mina Park"' in post(to_staff=button, request_id="u", seen=seen)


def test_a_visitor_is_told_when_staff_can_not_see_a_message(desk):
    office = desk()
    hand_off(office, **MINA)
    assert "staff can't see it" in office.step("t", message="Tuesday, and my pin is zebra42")["short_message"]
    for text in ("Did you forget your PIN?", "Take your time."):
        office.press("t", "reply", text=text)
    assert "(Pin), so staff can't see it" in office.step("t", message="giraffe")["short_message"]
    assert office.step("t", message="Tuesday")["short_message"] == ""
    page = words(office.get(office.url("t")))
    assert "Tuesday" in page and "private answer" in page and not re.search("zebra42|giraffe", page)


@pytest.mark.parametrize(
    "messages",
    [
        ["Back to the form"],
        ["never mind, go back to the form", "yes"],
        ["cancel", "Yes"],
        ["start over", "No", "go back", "yes please"],
    ],
)
def test_a_visitor_can_stop_waiting_and_finish_the_form(desk, messages):
    office = desk()
    assert hand_off(office, **MINA)["prompt"]["options"][0]["label"] == "Back to the form"
    statuses = [office.step("t", message=message)["status"] for message in messages]
    assert statuses == ["handed_off"] * (len(messages) - 1) + ["needs_confirmation"]
    assert office.listed(status="handed_off") == [] and "Nothing was done" in office.press("t", "take")
    assert office.step("t", message="yes")["executed"] and office.given["submit"] == MINA


def test_a_thread_stays_with_staff_after_a_no_or_once_it_is_taken(desk):
    office = desk()
    hand_off(office, **MINA)
    for message in ("cancel", "no", "yes", "I want to cancel my booking for June", "yes", "cancel"):
        assert office.step("t", message=message)["status"] == "handed_off"
    office.press("t", "take")
    for message in ("yes", "Back to the form"):
        reply = office.step("t", message=message)
        assert (reply["status"], reply["short_message"], reply["prompt"]) == ("handed_off", "", None)


@pytest.mark.parametrize(
    "message",
    [
        "can i talk to somone pls",
        "speek to a human",
        "is there a real person there",
        "i dont want to talk to a bot",
        "connect me to support",
        "live chat",
    ],
)
def test_people_ask_for_a_person_in_many_ways(desk, message):
    assert desk().step("t", message=message)["status"] == "handed_off"


def test_an_email_quotes_what_staff_have_missed_and_not_the_yes_to_an_address(mailing, smtp):
    be_present(mailing)
    hand_off(mailing, name="Mina Park")
    for message in ("No hot water", "its mina@example.com thx", "yes", "mina@example.org"):
        mailing.step("t", message=message)
    quoted = [re.findall("^> (.*)", text_of(each), re.M) for each in smtp.to(DESK)]
    assert quoted == [[], ["No hot water", "its mina@example.com thx"], []]


def test_search_finds_the_contact_details_that_were_left(desk):
    office = desk()
    hand_off(office)
    for message in ("mina@example.com", "+44 20 7946 0958"):
        office.step("t", message=message)
    assert office.listed(q="Mina@example.com") == office.listed(q="020 7946 0958") == ["t"]


def test_staff_are_offered_the_options_of_a_choice(desk):
    office = desk(trade=slots.Choice(["Plumbing", "Heating"]))
    hand_off(office)
    assert re.findall('<option value="(.*?)"', office.get(office.url("t"))) == ["Plumbing", "Heating"]
