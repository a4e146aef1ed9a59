"""The types of answer that an intake can ask for."""

from .base import Slot
from .choices import Boolean, Choice, MultiChoice, Option
from .composite import List, Object
from .numbers import Cents, Integer, Money, Number
from .strings import Email, Name, Phone, String, Text, Url
from .temporal import Date, DateTime, Time

__all__ = [
    "Boolean",
    "Cents",
    "Choice",
    "Date",
    "DateTime",
    "Email",
    "Integer",
    "List",
    "Money",
    "MultiChoice",
    "Name",
    "Number",
    "Object",
    "Option",
    "Phone",
    "Slot",
    "String",
    "Text",
    "Time",
    "Url",
]
