"""What the console and the commands read from stored threads, and what staff do to them."""
