"""How English reads figures, signs and short forms aloud, as ordered rules."""
