"""From reactions to frames: the player, and the layers over it."""
