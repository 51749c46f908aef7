"""Motion graphs (Serra 2017, chapter 3): from recordings to a graph, and from a graph to motion."""
