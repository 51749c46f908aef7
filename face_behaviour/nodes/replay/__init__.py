"""Playing a bag's inputs to running nodes."""
