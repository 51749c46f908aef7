"""Commanding a robot's joints over ROS, for the servos node and for `sweep`."""
