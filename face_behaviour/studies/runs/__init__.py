"""Reading what a character did from a bag, as a `Run`."""
