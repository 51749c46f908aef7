"""A bare rclpy node that publishes a frame's three messages at 60 Hz, as a baseline."""

import contextlib

import rclpy
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import JointState

from face_behaviour.face.arkit import NAMES
from face_behaviour.face.frame import ANGLES
from face_behaviour.msg import Blendshapes, Landmarks

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("bare", namespace="/bare")
    messages = {
        "landmarks": Landmarks(layout="ibug68", xyz=[0.0] * 68 * 3),
        "blendshapes": Blendshapes(names=NAMES, weights=[0.0] * len(NAMES)),
        "head": JointState(name=ANGLES, position=[0.0] * len(ANGLES)),
    }
    outputs = [(node.create_publisher(type(m), topic, 1), m) for topic, m in messages.items()]

    def tick() -> None:
        """Publish them, with a new stamp."""
        stamp = node.get_clock().now().to_msg()
        for publisher, message in outputs:
            message.header.stamp = stamp
            publisher.publish(message)

    node.create_timer(1 / 60, tick)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
