"""The demo: a storyteller, the nodes and an audience, each in its own process."""
