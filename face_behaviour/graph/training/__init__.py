"""From recordings to a motion graph: alignment, segmentation and merging."""
