"""From text and sound to timed phonemes, and from those to the mouth."""
