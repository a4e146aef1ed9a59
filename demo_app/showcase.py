"""The demo's own pages."""

from flask import Blueprint

pages = Blueprint("showcase", __name__)
