"""The mind (Serra 2017, chapter 4): stimuli move a mood, and the mood chooses reactions."""
