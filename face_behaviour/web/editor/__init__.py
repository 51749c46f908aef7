"""Editing a character file."""
