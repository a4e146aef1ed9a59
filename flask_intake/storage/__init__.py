"""Conversations in the database. Nothing here reads a request.

`Store` holds the parts, and `stepping.py` and `submitting.py` decide what is committed, and when. Each
`Repository` has the SQL for one table.
"""
