"""The speech synthesisers, and playing their sound."""
