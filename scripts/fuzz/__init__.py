"""A seeded mutation fuzzer for every parser of the package. See docs/limits.md."""
