"""The skills of ROS4HRI, which the `perception` node serves where their types are installed."""
