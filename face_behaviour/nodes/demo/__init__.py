"""The demo: it starts the nodes, tells them a story, and watches what they publish."""
