"""Faults under load, on four gunicorn workers. Run `python -m benchmarks.faults`."""
