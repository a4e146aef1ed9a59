from datetime import timedelta
from pathlib import Path

from flask import current_app

from demo_app.models import Claim, db
from flask_intake import Intake, Stop, slots

EVENT, PEOPLE = "What happened", "Other people"
CAR, YOU = "Your car", "You and your policy"


class CarClaimIntake(Intake):
    """An insurance claim after an accident or a theft."""

    story = slots.Text(
        label="Your account",
        question="In your own words, what happened?",
        section=EVENT,
    )
    cause = slots.Choice(
        ["Collision", "Theft", "Vandalism", "Weather", "Fire"],
        synonyms={
            "Collision": ["crash", "crashed", "hit", "rear-ended"],
            "Theft": ["stolen"],
            "Vandalism": ["keyed"],
            "Weather": ["hail", "flood", "storm"],
        },
        question="What kind of claim is it?",
        section=EVENT,
    )
    date = slots.Date(
        require="past", question="On what day did it happen?", section=EVENT
    )
    time = slots.Time(question="At about what time?", section=EVENT)
    location = slots.String(question="Where did it happen?", section=EVENT)
    injuries = slots.Boolean(question="Was anyone hurt?", section=EVENT)
    urgent = slots.Boolean(
        label="Help needed now",
        question="Does anyone need medical help right now?",
        when=lambda values: values["injuries"],
        section=EVENT,
    )
    injury_details = slots.Text(
        question="Who was hurt, and how?",
        when=lambda values: values["injuries"],
        section=EVENT,
    )
    police = slots.Boolean(
        label="Police told", question="Were the police told?", section=EVENT
    )
    report_number = slots.String(
        question="What is the police report's number?",
        required=False,
        ask=True,
        when=lambda values: values["police"],
        section=EVENT,
    )

    other_drivers = slots.List(
        slots.Object(
            name=slots.Name(question="What is their name?"),
            plate=slots.String(
                question="What is their license plate?",
                required=False,
                ask=True,
            ),
            insurer=slots.String(
                question="Who insures them?", required=False, ask=True
            ),
        ),
        question="Were any other drivers involved?",
        min=0,
        max=5,
        when=lambda values: values["cause"] == "Collision",
        section=PEOPLE,
    )
    witnesses = slots.List(
        slots.Object(
            name=slots.Name(question="What is their name?"),
            phone=slots.Phone(
                question="What is their phone number?",
                region="US",
                required=False,
                ask=True,
            ),
        ),
        question="Were there any witnesses?",
        min=0,
        max=5,
        section=PEOPLE,
    )

    car = slots.String(
        label="Make and model",
        question="What is your car's make and model?",
        section=CAR,
    )
    year = slots.Integer(label="Model year", min=1950, max=2100, section=CAR)
    plate = slots.String(
        label="License plate",
        question="What is its license plate?",
        max_length=12,
        section=CAR,
    )
    mileage = slots.Integer(
        unit="mi",
        question="About how many miles has it done?",
        min=0,
        max=999_999,
        section=CAR,
    )
    damage = slots.MultiChoice(
        ["Front", "Back", "Left side", "Right side", "Roof", "Glass"],
        synonyms={
            "Front": ["hood"],
            "Back": ["rear", "trunk"],
            "Left side": ["driver's side", "driver side"],
            "Right side": ["passenger side"],
            "Glass": ["windshield", "window"],
        },
        question="Which parts are damaged?",
        when=lambda values: values["cause"] != "Theft",
        section=CAR,
    )
    drivable = slots.Boolean(
        question="Can it still be driven?",
        when=lambda values: values["cause"] != "Theft",
        section=CAR,
    )
    tow = slots.Boolean(
        label="Tow needed",
        question="Shall we send a tow truck?",
        when=lambda values: values["drivable"] is False,
        section=CAR,
    )
    photos = slots.File(
        accept=["image/*"],
        max=6,
        required=False,
        question="Please add any photos that you have.",
        section=CAR,
    )

    policyholder = slots.Boolean(
        question="Is the policy in your name?", section=YOU
    )
    policy_number = slots.String(
        pattern=r"[A-Z]{2}-\d{6}",
        example="AC-123456",
        help="It is at the top of your insurance card, as in AC-123456.",
        section=YOU,
    )
    name = slots.Name(section=YOU)
    phone = slots.Phone(region="US", section=YOU)
    email = slots.Email(section=YOU)
    address = slots.Address(country="US", section=YOU)
    declaration = slots.Consent(
        "This is true as far as I know, and I accept the [terms](/terms).",
        version="2027-01",
        section=YOU,
    )

    class Meta:
        title = "Car insurance claim"
        keywords = ["accident", "collision", "hit", "rear-ended", "stolen"]
        greeting = "I'm sorry that you need us. Let's start your claim."
        success_message = (
            "Your claim is number {id}. We'll call {phone} within a day."
        )
        notify = ["claims@example.com"]
        receipt_to = "email"

    def validate_date(self, value, context):
        if value < context.now.date() - timedelta(days=730):
            raise Stop(
                "We can't take a claim that is over two years old.",
                outcome="too_late",
            )

    def validate_urgent(self, value, context):
        if value:
            raise Stop(
                "Please call [911](tel:911) now. Your claim can wait.",
                outcome="emergency",
            )

    def validate_policyholder(self, value, context):
        if not value:
            raise Stop(
                "Please call [(202) 555-0143](tel:+12025550143) to claim"
                " on someone else's policy.",
                outcome="third_party",
            )

    def submit(self, values, context):
        folder = Path(current_app.instance_path, "claims")
        claim = Claim(
            key=context.idempotency_key,
            policy_number=values["policy_number"],
            name=values["name"],
            date=values["date"],
            cause=values["cause"],
            other_drivers=values.get("other_drivers", []),
            photos=[p.save(folder).name for p in values.get("photos", [])],
            declared_at=values["declaration"]["time"],
            answers={row["slot"]: row["text"] for row in context.summary},
        )
        db.session.add(claim)
        return claim
