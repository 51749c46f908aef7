"""What every other folder uses: errors, names, random streams, time and array types."""
