"""Which phonemes are spoken, and when."""
