from demo_app.models import QuoteRequest, db
from flask_intake import Intake, slots


class QuoteRequestIntake(Intake):
    """Ask for a quote or an estimate for design work."""

    services = slots.MultiChoice(
        ["Branding", "Web design", "Photography", "Copywriting"],
        question="What would you like a quote for?",
    )
    budget = slots.Money(min=100, question="What is your budget?")
    deadline = slots.Date(require="future", required=False, ask=True)
    website = slots.Url(required=False)
    name = slots.Name()
    email = slots.Email()

    class Meta:
        title = "Get a quote"
        keywords = ["logo", "website", "photos"]
        success_message = "Thank you. Your quote will go to {email}."

    def submit(self, values, context):
        quote = QuoteRequest(**values, key=context.idempotency_key)
        db.session.add(quote)
        return quote
