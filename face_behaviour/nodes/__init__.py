"""The ROS 2 nodes, each of which hosts a part of the runtime. Only this folder imports rclpy."""
