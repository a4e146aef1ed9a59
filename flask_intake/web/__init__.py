"""HTTP, Jinja, and who the caller is."""
