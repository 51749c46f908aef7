"""Where joint commands go beside `joint_commands`: controllers, and joints' own messages."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from builtin_interfaces.msg import Duration
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from face_behaviour.arrays import Floats
from face_behaviour.nodes import qos
from face_behaviour.nodes.message_types import field_writer, load_type
from face_behaviour.outputs.servos.head import Controller, Head, Output

Compose = Callable[[Floats, Head], Any]  # a message from all the joints' positions


class Actuators:
    """Publishes each message at its own rate, which is at most the node's."""

    def __init__(self, node: Node, head: Head, rate: float) -> None:
        self._node, self._head = node, head
        self._publishers: dict[str, Any] = {}  # joints that are told apart by an id share a topic
        self.set_rate(rate)

    def set_rate(self, rate: float) -> None:
        """Take the node's rate."""
        head, publishers = self._head, self._publishers
        self._tick = 1 / rate
        self._streams: list[tuple[Any, Compose, float]] = []

        def add(target: Controller | Output, kind: type, compose: Compose) -> None:
            if (topic := target.topic) not in publishers:
                publishers[topic] = self._node.create_publisher(kind, topic, qos.EVENTS)
            self._streams.append((publishers[topic], compose, period(target)))

        def period(target: Controller | Output) -> float:
            return 1 / min(target.rate or rate, rate)

        for controller in head.controllers:
            kind = JointTrajectory if controller.trajectory else Float64MultiArray
            add(controller, kind, _controller(controller, head, period(controller)))
        for outputs in head.messages:
            add(outputs[0], load_type(outputs[0].message_type), _own(outputs))
        self._due = [-math.inf] * len(self._streams)

    def send(self, positions: Floats, now: float, head: Head) -> None:
        """Publish what is due, within the head's limits as they now are."""
        for index, (publisher, compose, period) in enumerate(self._streams):
            early = self._due[index] - now
            if not self._tick / 2 < early <= 2 * period:  # later than that, the clock went back
                self._due[index] = period + (self._due[index] if abs(early) < period else now)
                publisher.publish(compose(positions, head))


def check_output(output: Output, *values: float) -> None:
    """Refuse an output whose message lacks its fields, or cannot hold these values."""
    message = _with_constants(output)
    for value in values:
        field_writer(output.message_type, output.field, "number")(message, value)


def _with_constants(output: Output) -> Any:
    message = load_type(output.message_type)()
    for field, text in output.constants.items():
        field_writer(output.message_type, field, "any")(message, text)
    return message


def _own(outputs: Sequence[Output]) -> Compose:
    message = _with_constants(outputs[0])
    writers = [field_writer(output.message_type, output.field, "number") for output in outputs]

    def compose(positions: Floats, head: Head) -> Any:
        for output, write in zip(outputs, writers, strict=True):
            value = output.value(float(positions[output.joint]))
            write(message, value)
            # A field of whole numbers must not round past a limit.
            least, most = head.ends(output)
            sent = output.field.read(message)
            inside = least - 1e-6 <= value <= most + 1e-6
            if inside and isinstance(sent, int) and not least - 1e-6 <= sent <= most + 1e-6:
                write(message, sent + math.copysign(1, value - sent))
        return message

    return compose


def _controller(controller: Controller, head: Head, period: float) -> Compose:
    joints = list(controller.joints)
    if not controller.trajectory:
        return lambda positions, _: Float64MultiArray(data=positions[joints].tolist())
    # A zero stamp starts it now. It has no velocities, as a final one that is not zero is refused.
    whole, nanoseconds = divmod(round(period * 1e9), 10**9)
    point = JointTrajectoryPoint(time_from_start=Duration(sec=whole, nanosec=nanoseconds))
    message = JointTrajectory(joint_names=[head.joints[joint] for joint in joints], points=[point])

    def compose(positions: Floats, _head: Head) -> Any:
        point.positions = positions[joints].tolist()
        return message

    return compose
