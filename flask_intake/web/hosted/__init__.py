"""The hosted page, and the plain form that it falls back on without JavaScript."""
