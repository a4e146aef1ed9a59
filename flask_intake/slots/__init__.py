"""The types of answer that an intake can ask for."""

from .address import Address
from .appointment import Appointment
from .base import Slot
from .choices import Boolean, Choice, MultiChoice, Option
from .composite import List, Object
from .consent import Consent
from .contacts import Email, Phone, Url
from .files import File
from .numbers import Cents, Integer, Money, Number
from .openings import Opening
from .strings import Name, String, Text
from .temporal import Date, DateTime, Time

__all__ = [
    "Address",
    "Appointment",
    "Boolean",
    "Cents",
    "Choice",
    "Consent",
    "Date",
    "DateTime",
    "Email",
    "File",
    "Integer",
    "List",
    "Money",
    "MultiChoice",
    "Name",
    "Number",
    "Object",
    "Opening",
    "Option",
    "Phone",
    "Slot",
    "String",
    "Text",
    "Time",
    "Url",
]
