"""Each module finds one kind of value in a message, and leaves it to others to say whose it is."""
