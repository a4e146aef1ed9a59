"""Putting a turn into words, and into the controls that a client draws. `result.py` assembles a reply."""
