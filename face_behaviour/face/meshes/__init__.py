"""A user's 3D head: its surfaces, and where the landmarks lie on them."""
