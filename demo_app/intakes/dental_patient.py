from pathlib import Path

from dateutil.relativedelta import relativedelta
from flask import current_app

from demo_app.models import Patient, db
from flask_intake import Intake, Stop, slots

VISIT, YOU, HEALTH = "Your visit", "About you", "Your health"
PAPERS = "Insurance and consent"


class DentalPatientIntake(Intake):
    """A first visit to the dental clinic."""

    story = slots.Text(
        label="Reason for visit",
        question="What brings you in?",
        section=VISIT,
    )
    pain = slots.Boolean(
        label="In pain", question="Are you in any pain?", section=VISIT
    )
    swelling = slots.Boolean(
        question="Is swelling making it hard to breathe or swallow?",
        when=lambda values: values["pain"],
        section=VISIT,
    )

    name = slots.Name(section=YOU)
    born = slots.Date(
        label="Date of birth",
        question="What is your date of birth?",
        help="We use it to find your records.",
        require="past",
        section=YOU,
    )
    phone = slots.Phone(region="US", section=YOU)
    email = slots.Email(section=YOU)
    address = slots.Address(country="US", section=YOU)

    weight = slots.Number(
        unit="kg",
        min=25,
        max=350,
        question="How much do you weigh?",
        help="It sets the dose of any anesthetic.",
        section=HEALTH,
    )
    conditions = slots.MultiChoice(
        ["Diabetes", "Heart disease", "High blood pressure", "Asthma"],
        question="Do you have any of these conditions?",
        min=0,
        section=HEALTH,
    )
    medications = slots.List(
        slots.Object(name=slots.String(), dose=slots.String()),
        question="Do you take any medications?",
        min=0,
        section=HEALTH,
    )
    allergies = slots.List(
        question="Do you have any allergies?", min=0, section=HEALTH
    )

    insured = slots.Boolean(
        question="Do you have dental insurance?", section=PAPERS
    )
    insurer = slots.String(
        question="Who is your insurer?",
        when=lambda values: values["insured"],
        section=PAPERS,
    )
    card = slots.File(
        label="Insurance card",
        question="Please add a photo of your insurance card.",
        accept=["image/*", ".pdf"],
        max=2,
        required=False,
        when=lambda values: values["insured"],
        section=PAPERS,
    )
    privacy = slots.Consent(
        "I have read the [privacy notice](/terms), and agree to it.",
        version="2027-01",
        section=PAPERS,
    )
    reminders = slots.Consent(
        "Send me reminders by text message.", required=False, section=PAPERS
    )

    class Meta:
        title = "Register with the dentist"
        keywords = ["dentist", "tooth", "teeth", "toothache", "checkup"]
        greeting = "Welcome to Maple Dental."
        success_message = "You're registered. We'll call {phone} to book."
        notify = ["desk@example.com"]
        receipt_to = "email"

    def validate_swelling(self, value, context):
        if value:
            raise Stop(
                "That needs a hospital. Please call [911](tel:911) now.",
                outcome="emergency",
            )

    def validate_born(self, value, context):
        if value + relativedelta(years=18) > context.now.date():
            raise Stop("Sorry, we only see adults.", outcome="under_18")

    def submit(self, values, context):
        folder = Path(current_app.instance_path, "cards")
        patient = Patient(
            key=context.idempotency_key,
            name=values["name"],
            born=values["born"],
            address=values["address"],
            weight_kg=values["weight"],
            medications=values["medications"],
            card=[c.save(folder).name for c in values.get("card", [])],
            agreed_at=values["privacy"]["time"],
            answers={row["slot"]: row["text"] for row in context.summary},
        )
        db.session.add(patient)
        return patient
