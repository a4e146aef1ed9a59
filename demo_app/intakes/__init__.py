"""One module for each intake. `intakes.discover` finds the classes."""
