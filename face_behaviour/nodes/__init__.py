"""The ROS 2 nodes: parameters in, messages converted, the core called. Only they import rclpy."""
