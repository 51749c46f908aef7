"""One module for each file format, with its reader and, where there is one, its writer."""
