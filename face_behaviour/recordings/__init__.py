"""Recordings of faces: what they hold, and one reader for each format."""
