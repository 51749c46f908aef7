"""Between the mind and a language model: the emotion of its replies, and the mood in words."""
