"""From signals to stimuli."""
