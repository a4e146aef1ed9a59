"""Putting a turn into words, and into the controls that a client draws. It starts in `rendering.py`."""
