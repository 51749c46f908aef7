"""Which expression the face shows, of those that commands, reactions and tags ask for."""
