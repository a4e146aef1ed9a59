"""Labels that most forms have. They are translated already, and so are the questions that ask for them."""

from .catalogues import N_

# Each label, and its question where "What should I put for ...?" would be stiff in other languages.
QUESTIONS = {
    N_("Name"): N_("What is the name?"),
    N_("Full name"): N_("What is the full name?"),
    N_("First name"): N_("What is the first name?"),
    N_("Last name"): N_("What is the last name?"),
    N_("Email"): N_("What is the email?"),
    N_("Phone"): N_("What is the phone number?"),
    N_("Mobile"): N_("What is the mobile number?"),
    N_("Address"): N_("What is the address?"),
    N_("Street"): N_("What is the street?"),
    N_("City"): N_("What is the city?"),
    N_("Postal code"): N_("What is the postal code?"),
    N_("Country"): N_("What is the country?"),
    N_("Date of birth"): N_("What is the date of birth?"),
    N_("Age"): N_("What is the age?"),
    N_("Company"): N_("What is the company?"),
    N_("Job title"): N_("What is the job title?"),
    N_("Website"): N_("What is the website?"),
    N_("Subject"): N_("What is the subject?"),
    N_("Message"): N_("What is the message?"),
    N_("Description"): N_("What is the description?"),
    N_("Date"): N_("On what date?"),
    N_("Time"): N_("At what time?"),
    N_("Start date"): N_("What is the start date?"),
    N_("End date"): N_("What is the end date?"),
    N_("Location"): N_("What is the location?"),
    N_("Budget"): N_("What is the budget?"),
    N_("Amount"): N_("What is the amount?"),
    N_("Quantity"): N_("What is the quantity?"),
    N_("Order number"): N_("What is the order number?"),
}
_OTHERS = (
    N_("Contact"),
    N_("Contact us"),
    N_("Comments"),
    N_("Notes"),
    N_("Guests"),
    N_("Region"),
    N_("Other"),
)
_SYNONYMS = {
    "Name": ("your name",),
    "Full name": ("your full name",),
    "First name": ("given name", "forename", "firstname"),
    "Last name": ("surname", "family name", "lastname"),
    "Email": ("e-mail", "email address", "e-mail address", "your email", "your email address"),
    "Phone": ("phone number", "telephone", "telephone number", "tel", "your phone", "your phone number"),
    "Mobile": ("mobile number", "mobile phone", "cell phone"),
    "Address": ("your address",),
    "Street": ("street address",),
    "City": ("town",),
    "Postal code": ("postcode", "post code", "zip", "zip code", "zipcode"),
    "Date of birth": ("birth date", "birthdate", "dob", "born"),
    "Company": ("company name",),
    "Message": ("your message",),
    "Comments": ("comment",),
    "Notes": ("note",),
}
# Every way to write one, in lower case.
LABELS = {label.lower(): label for label in (*QUESTIONS, *_OTHERS)} | {
    other: label for label, others in _SYNONYMS.items() for other in others
}
