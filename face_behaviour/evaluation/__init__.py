"""Measuring the product against recordings."""
