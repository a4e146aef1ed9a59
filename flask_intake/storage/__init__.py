"""Conversations in the database. `Store` coordinates; `threads`, `turns`, `deliveries` and `counters` hold
the SQL for a table each, and never commit. Nothing here reads a request.
"""
