"""Studying a character: replaying bags, measuring runs, and writing reports."""
