"""The face in a browser, the console and the editor."""
