"""One step from start to finish: the dialogue, joined to the reader, any model, and the app's hooks."""
