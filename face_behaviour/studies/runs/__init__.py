"""Judging a run of a character from its bag."""
