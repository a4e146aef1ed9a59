from demo_app.models import SupportTicket, db
from flask_intake import Intake, slots


class SupportTicketIntake(Intake):
    """Report a problem and open a support ticket."""

    topic = slots.Choice(
        ["Billing", "Delivery", "Account", "Something else"],
        synonyms={"Billing": ["invoice"], "Delivery": ["package"]},
        question="What is it about?",
    )
    order_number = slots.String(
        pattern=r"[A-Za-z]-\d{4}",
        example="A-1042",
        when=lambda values: values["topic"] == "Delivery",
    )
    description = slots.Text(question="What happened?")
    email = slots.Email()
    call_back = slots.Boolean(question="Would you like us to call you?")
    phone = slots.Phone(when=lambda values: values["call_back"])
    call_at = slots.DateTime(
        label="Time to call",
        question="When is a good time?",
        require="future",
        when=lambda values: values["call_back"],
    )

    class Meta:
        title = "Get support"
        keywords = [
            "broken",
            "refund",
            "issue",
            "complaint",
            "order",
            "parcel",
            "arrived",
        ]
        success_message = "Ticket {id} is open. We'll reply to {email}."

    def submit(self, values, context):
        ticket = SupportTicket(**values, key=context.idempotency_key)
        db.session.add(ticket)
        return ticket
