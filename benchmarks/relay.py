"""A bare rclpy node that passes strings on, as a baseline: relay.py FROM TO."""

import contextlib
import sys

import rclpy
from rclpy.executors import ExternalShutdownException
from std_msgs.msg import String

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("relay")
    publisher = node.create_publisher(String, sys.argv[2], 50)
    node.create_subscription(String, sys.argv[1], publisher.publish, 50)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
