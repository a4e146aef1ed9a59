"""What follows a commit: `after_submit`, webhooks and emails. `outbox.py` sends what the others queue."""
