"""Which slot each thing that was found is for, and what value it then stands for."""
