"""Where joint commands go beside `joint_commands`: controllers, and joints' own messages."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Duration
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from face_behaviour.arrays import Floats
from face_behaviour.nodes import qos
from face_behaviour.nodes.message_types import field_writer, load_type
from face_behaviour.outputs.servos.head import Controller, Head, Output

Compose = Callable[[Floats], Any]  # a message from all the joints' positions


class Actuators:
    """Publishes each at its own rate, which is at most the node's."""

    def __init__(self, node: Node, head: Head, rate: float) -> None:
        self._tick = 1 / rate
        self._streams: list[tuple[Any, Compose, float]] = []
        publishers: dict[str, Any] = {}  # joints that are told apart by an id share a topic
        targets: list[Controller | Output] = [*head.controllers, *head.outputs]
        for target in targets:
            period = 1 / min(target.rate or rate, rate)
            compose = (
                _own(target) if isinstance(target, Output) else _controller(target, head, period)
            )
            if target.topic not in publishers:
                publishers[target.topic] = node.create_publisher(
                    type(compose(head.rest)), target.topic, qos.EVENTS
                )
            self._streams.append((publishers[target.topic], compose, period))
        self._due = [-math.inf] * len(self._streams)

    def send(self, positions: Floats, now: float) -> None:
        """Publish what is due."""
        for index, (publisher, compose, period) in enumerate(self._streams):
            early = self._due[index] - now
            if not self._tick / 2 < early <= 2 * period:  # later than that, the clock went back
                self._due[index] = period + (self._due[index] if abs(early) < period else now)
                publisher.publish(compose(positions))


def check_output(output: Output, *values: float) -> None:
    """Refuse an output whose message lacks its fields, or cannot hold these values."""
    message = load_type(output.message_type)()
    for field, text in output.constants.items():
        field_writer(output.message_type, field, "any")(message, text)
    for value in values:
        field_writer(output.message_type, output.field, "number")(message, value)


def _own(output: Output) -> Compose:
    message = load_type(output.message_type)()
    for field, text in output.constants.items():
        field_writer(output.message_type, field, "any")(message, text)
    write = field_writer(output.message_type, output.field, "number")

    def compose(positions: Floats) -> Any:
        write(message, output.value(float(positions[output.joint])))
        return message

    return compose


def _controller(controller: Controller, head: Head, period: float) -> Compose:
    joints = list(controller.joints)
    if not controller.trajectory:
        return lambda positions: Float64MultiArray(data=positions[joints].tolist())
    # A zero stamp starts it now. It has no velocities, as a final one that is not zero is refused.
    whole, nanoseconds = divmod(round(period * 1e9), 10**9)
    point = JointTrajectoryPoint(time_from_start=Duration(sec=whole, nanosec=nanoseconds))
    message = JointTrajectory(joint_names=[head.joints[joint] for joint in joints], points=[point])

    def compose(positions: Floats) -> Any:
        point.positions = positions[joints].tolist()
        return message

    return compose
