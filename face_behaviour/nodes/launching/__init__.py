"""What the launch files do: reading their arguments, and starting the nodes."""
