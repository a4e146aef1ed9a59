"""Fitting and scoring the reader. docs/training.md explains the commands."""
