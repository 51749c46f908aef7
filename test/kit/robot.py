"""A controller double on real topics, as a robot's own nodes would offer them."""

import time
from typing import NamedTuple

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from kit.controllers import TrajectoryController

# Best-effort, as ros2_control's. It is deep, so that a test that is held up sees no jump.
_COMMANDS = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)


class Acted(NamedTuple):
    """A command that the motors acted on, and where they were at that moment."""

    asked: np.ndarray
    position: np.ndarray


class Robot:
    """It publishes `states` while it is `sensing`, and subscribes to `topic` once it is configured."""

    def __init__(self, node, joints, controller, topic="commands", sensing=True, rate=50):
        self._node, self._joints, self._topic = node, list(joints), topic
        self.controller, self.motors, self.sensing = controller, controller.motors, sensing
        trajectory = isinstance(controller, TrajectoryController)
        self.message_type, self.acted = JointTrajectory if trajectory else Float64MultiArray, []
        self._subscription, self._updated = None, time.monotonic()
        self._states = node.create_publisher(JointState, "states", 10)
        node.create_timer(1 / rate, self._update)

    @property
    def asked(self):
        """The first joint's commands."""
        return np.array([acted.asked[0] for acted in self.acted])

    def configure(self):
        self._subscription = self._node.create_subscription(
            self.message_type, self._topic, self.receive, _COMMANDS
        )
        return self

    def unload(self):
        self._node.destroy_subscription(self._subscription)

    def receive(self, message):
        self._advance()
        if (asked := self.controller.receive(message)) is not None and not self.motors.stuck:
            self.acted.append(Acted(asked, self.motors.position))

    def _advance(self):
        now = time.monotonic()
        self.motors.advance(now - self._updated)
        self._updated = now

    def _update(self):
        self._advance()
        self.controller.update(self._updated)
        if self.sensing:
            self._states.publish(
                JointState(name=self._joints, position=self.motors.read().tolist())
            )
