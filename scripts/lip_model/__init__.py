"""Trains config/synthetic_lips.npz on synthetic voices. docs/speech-sources.md has the commands."""
