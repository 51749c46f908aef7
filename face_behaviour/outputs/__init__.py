"""What frames become: joint commands, files and pictures."""
