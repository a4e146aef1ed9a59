from werkzeug.security import generate_password_hash

from demo_app.models import Employee, db
from flask_intake import Intake, slots


class OnboardingIntake(Intake):
    """Onboarding for a new employee who is starting a job."""

    name = slots.Name()
    start_date = slots.Date(require="future", question="When do you start?")
    remote = slots.Boolean(question="Will you work from home?")
    address = slots.Object(
        street=slots.String(
            label="Street", question="What is your street address?"
        ),
        city=slots.String(label="City", question="In which city?"),
        when=lambda values: values["remote"],
    )
    languages = slots.List(
        question="Which languages do you speak?", required=False, ask=True
    )
    pin = slots.String(
        label="Door PIN",
        question="Choose a four-digit PIN for the door.",
        pattern=r"\d{4}",
        sensitive=True,
    )

    class Meta:
        title = "Join the team"
        greeting = "Welcome aboard!"
        success_message = "All set. See you on {start_date}."

    def submit(self, values, context):
        values["pin_hash"] = generate_password_hash(values.pop("pin"))
        employee = Employee(**values, key=context.idempotency_key)
        db.session.add(employee)
        return employee
