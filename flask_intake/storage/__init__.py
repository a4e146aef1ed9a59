"""Tables, one step as a short transaction, and submitting once. Nothing here reads a request."""
