"""What a message does besides giving values: commands, questions, a yes or a no."""
