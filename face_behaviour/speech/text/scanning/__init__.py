"""From marked-up text, as people and language models write it, to words, tags and directions."""
