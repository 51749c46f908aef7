"""The figures that judge a run, a motion graph or a recogniser."""
