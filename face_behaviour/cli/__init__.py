"""The `face-behaviour` command: one module for each of its commands."""
