"""A bag through a character, and a character into a bag."""
