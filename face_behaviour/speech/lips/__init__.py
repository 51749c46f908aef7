"""From timed phonemes to the motion of the mouth."""
