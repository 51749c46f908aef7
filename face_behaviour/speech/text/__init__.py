"""From written text to words and sentences that can be spoken."""
