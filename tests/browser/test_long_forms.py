"""The demo's two long forms, finished on a phone's screen: by touch, and by keyboard alone."""

import datetime as dt

import pytest
from playwright.sync_api import expect

from demo_app.intakes.car_claim import CarClaimIntake
from demo_app.models import Claim, Patient
from tests.browser.axe import violations
from tests.browser.chat import Chat
from tests.files.samples import RED

PHONE = {"viewport": {"width": 360, "height": 720}}
MOST_TABS = 120


class Press(str):
    """An answer that is a button."""


class Tick(str):
    """An answer that is a box to tick."""


class Attach(str):
    """An answer that is a photo, chosen with the button of this name."""


YES, NO = Press("Yes"), Press("No")
MINA = {
    "name": ["Mina Park"],
    "phone": ["202 555 0143"],
    "email": ["mina@example.com"],
    "address.street": ["12 elm st springfield il"],
    "address.postal_code": ["62704"],
}
ELM = {"street": "12 Elm St", "city": "Springfield", "region": "IL", "postal_code": "62704", "country": "US"}

# Each slot's answers, in turn. What the story has answered is not asked.
CLAIM = MINA | {
    "story": ["A van hit my car in an accident yesterday at 5pm, while I was waiting at the lights."],
    "cause": [Press("Collision")],
    "date": ["yesterday"],
    "time": ["5pm"],
    "location": ["Main Street"],
    "injuries": [NO],
    "police": [YES],
    "report_number": [Press("Skip")],
    "other_drivers": ["yes", "no"],
    "other_drivers.0.name": ["Tom Reyes"],
    "other_drivers.0.plate": ["7XYZ123"],
    "other_drivers.0.insurer": ["Geico"],
    "witnesses": ["none"],
    "car": ["Honda Civic"],
    "year": ["2019"],
    "plate": ["AB1234"],
    "mileage": ["50,000 km"],
    "damage": [Tick("Back")],
    "drivable": [NO],
    "tow": [YES],
    "photos": [Attach("Choose files")],
    "policyholder": [YES],
    "policy_number": ["ac 123456"],
    "declaration": [Press("I agree")],
}
PATIENT = MINA | {
    "story": ["I'm due for a checkup and a cleaning."],
    "pain": [NO],
    "born": ["April 23, 1990"],
    "weight": ["11 stone 4"],
    "conditions": [Tick("Asthma")],
    "medications": ["lisinopril 10mg and metformin 500mg", "no"],
    "allergies": ["penicillin"],
    "insured": [YES],
    "insurer": ["Delta Dental"],
    "card": [Attach("Choose files")],
    "privacy": [Press("I agree")],
    "reminders": [NO],
}


class Finger:
    options = PHONE | {"has_touch": True, "is_mobile": True}
    path = "examples"

    def __init__(self, chat):
        self.chat = chat

    def use(self, control, key="Enter"):
        control.click()  # two quick taps on one spot would count as a double click, which is dropped

    def write(self, text):
        self.chat.box.fill(text)
        self.use(self.chat.button("Send"))

    def inspect(self):
        assert self.chat.page.evaluate("document.documentElement.scrollWidth") == 360


class Keyboard(Finger):
    options = PHONE
    path = "llm/intakes"  # the hosted page, where axe has no listing of code to go through

    def __init__(self, chat):
        self.chat, self.keys, self.inspected = chat, chat.page.keyboard, set()

    def reach(self, control):
        """By Tab alone. Controls come before the text box, where the focus usually is."""
        expect(control).to_be_visible()
        backwards = control is not self.chat.box and self.chat.element.locator(":focus").count()
        for _ in range(MOST_TABS):
            if control.evaluate("(element) => element.matches(':focus')"):
                return
            self.keys.press("Shift+Tab" if backwards else "Tab")
        pytest.fail(f"Tab doesn't reach {control}.")

    def use(self, control, key="Enter"):
        self.reach(control)
        self.keys.press(key)

    def write(self, text):
        self.reach(self.chat.box)
        self.keys.insert_text(text)
        self.keys.press("Enter")

    def inspect(self):
        """Once for each kind of control, as axe takes a while."""
        reply = self.chat.events("step")[-1]
        if (
            state := reply["prompt"]["control"] if reply["prompt"] else reply["status"]
        ) not in self.inspected:
            self.inspected.add(state)
            assert violations(self.chat.page) == [], state


def give(hand, answer):
    chat = hand.chat
    if isinstance(answer, Tick):
        hand.use(chat.element.get_by_role("checkbox", name=answer), "Space")
    elif isinstance(answer, Attach):
        with chat.page.expect_file_chooser() as dialog:
            hand.use(chat.field(answer), "Space")
        dialog.value.set_files({"name": "photo.png", "mimeType": "image/png", "buffer": RED})
        expect(chat.element.locator(".file canvas")).to_be_visible()
    elif not isinstance(answer, Press):
        return chat.then_wait(lambda: hand.write(answer))
    return chat.then_wait(lambda: hand.use(chat.button(answer if isinstance(answer, Press) else "Done")))


def finish(hand, answers):
    chat, left = hand.chat, {slot: list(each) for slot, each in answers.items()}
    while prompt := chat.events("step")[-1]["prompt"]:
        hand.inspect()
        assert not prompt["slot"] or left.get(prompt["slot"]), chat.replies.last.inner_text()
        give(hand, left[prompt["slot"]].pop(0) if prompt["slot"] else YES)  # or else it checks a likely value
    hand.inspect()
    assert chat.card.get_by_role("link").get_attribute("href").endswith("/terms")
    give(hand, Press("Confirm"))
    expect(chat.receipt).to_be_visible()
    hand.inspect()


@pytest.fixture(params=[Finger, Keyboard])
def fill_in(request, demo, visit, tmp_path):
    def fill_in(id, answers, model):
        site = demo(INTAKE_UPLOADS=tmp_path / "uploads")
        site.app.instance_path = str(tmp_path)
        chat = Chat(visit(**request.param.options), f"{site.url}/{request.param.path}/{id}")
        finish(request.param(chat), answers)
        [row] = site.rows(model)
        return row

    return fill_in


def test_a_car_claim(fill_in, tmp_path):
    assert len(CarClaimIntake.json_schema()["properties"]) >= 25
    claim = fill_in("car_claim", CLAIM, Claim)
    assert (claim.name, claim.policy_number, claim.cause) == ("Mina Park", "AC-123456", "Collision")
    assert claim.other_drivers == [{"name": "Tom Reyes", "plate": "7XYZ123", "insurer": "Geico"}]
    assert (claim.answers["mileage"], claim.answers["address.city"]) == ("31,069 mi", "Springfield")
    assert [(tmp_path / "claims" / name).read_bytes() for name in claim.photos] == [RED]


def test_a_new_dental_patient(fill_in, tmp_path):
    patient = fill_in("dental_patient", PATIENT, Patient)
    assert (patient.born, patient.address, patient.weight_kg) == (dt.date(1990, 4, 23), ELM, 71.67)
    assert patient.medications == [
        {"name": "lisinopril", "dose": "10mg"},
        {"name": "metformin", "dose": "500mg"},
    ]
    assert [(tmp_path / "cards" / name).read_bytes() for name in patient.card] == [RED]
