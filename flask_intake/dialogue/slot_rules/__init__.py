"""What particular types of slot add to the reading of a message, or to the taking of a value."""
