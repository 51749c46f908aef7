"""The parts of a character. Each runs in a node of its own, or with the others in one host."""
