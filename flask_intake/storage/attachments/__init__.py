"""Attached files: a row for each, the folder or bucket that has its bytes, and the sweep of unused ones."""
