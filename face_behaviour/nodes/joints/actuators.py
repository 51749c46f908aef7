"""Sending joint commands: on `joint_commands`, to controllers, and in joints' own messages."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header
from face_behaviour.nodes.hosting.message_types import load_type
from face_behaviour.nodes.joints.listeners import Listeners
from face_behaviour.nodes.joints.messages import Compose, Move, controller_message, own_message
from face_behaviour.servos.head import Head
from face_behaviour.servos.supervisor import Command

Record = Callable[[str, Mapping[str, float]], None]  # takes an output, and positions by joint


@dataclass(eq=False)
class _Stream:
    """One message that is sent again and again.

    Attributes:
        output: Its topic, with the constants that tell it from other messages on that topic.
        joints: Those that it carries.
        drives: Those that must wait for its subscriber.
        rate: Messages a second; None is one for each command.
        last: (joints,) the command that the next goes on from, once there is one.
    """

    output: str
    publisher: Any
    listeners: Listeners
    joints: list[int]
    drives: list[int]
    rate: float | None
    compose: Compose
    due: float = -math.inf
    last: Floats | None = None


class Actuators:
    """Publishes each message at its own rate, which is at most the node's.

    Attributes:
        last_sent: (joints,) the last command that went to each joint's driver.
        may_drive: Until it is set, nothing is sent on a topic to which a driver has subscribed.
    """

    def __init__(self, node: Node, head: Head) -> None:
        self._node, self._head = node, head
        self._topics: dict[str, tuple[Any, Listeners]] = {}
        self._streams: list[_Stream] = []
        self.last_sent = head.rest.copy()
        self.may_drive = False
        self._state = JointState(name=head.joints)
        self._add("joint_commands", JointState, range(len(head.joints)), None, self._joint_state)
        self._streams[0].drives = np.flatnonzero(head.unrouted).tolist()
        for controller in head.controllers:
            kind = JointTrajectory if controller.trajectory else Float64MultiArray
            compose = controller_message(controller, head)
            self._add(controller.topic, kind, controller.joints, controller.rate, compose)
        for outputs in head.messages:
            first, joints = outputs[0], [output.joint for output in outputs]
            kind, compose = load_type(first.message_type), own_message(outputs)
            self._add(first.topic, kind, joints, first.rate, compose)
            constants = sorted((field.text, text) for field, text in first.constants.items())
            self._streams[-1].output += "".join(f" {field}={text}" for field, text in constants)

    @property
    def outputs(self) -> list[str]:
        """A name for each message. Two nodes that share one would fight over a motor."""
        return [stream.output for stream in self._streams]

    @property
    def unheard(self) -> list[str]:
        """The topics of the servo file to which no driver has subscribed."""
        named = (s.publisher.topic_name for s in self._streams[1:] if not s.listeners.driver)
        return list(dict.fromkeys(named))

    @property
    def driving(self) -> bool:
        """Whether commands go to any driver."""
        return self.may_drive and any(stream.listeners.driver for stream in self._streams)

    def set_limits(self, head: Head) -> None:
        """Take the same head, with the limits that a URDF has tightened."""
        self._head = head

    def listening(self) -> Mask:
        """(joints,) whether a driver has subscribed to each topic that a joint goes out on."""
        for _, listeners in self._topics.values():
            listeners.update()
        listening = np.full(len(self._head.joints), self.may_drive)
        for stream in self._streams:
            if not stream.listeners.driver:
                listening[stream.drives] = False
        return listening

    def identify_listeners(self) -> None:
        """Tell drivers from watchers again. It is too slow to do for every command."""
        for _, listeners in self._topics.values():
            listeners.identify()

    def has_sent(self, positions: Floats) -> bool:
        """Whether the slowest message has caught up with these positions."""
        driven = (s for s in self._streams if s.listeners.driver)
        return all(s.last is not None and (s.last == positions)[s.joints].all() for s in driven)

    def send(self, command: Command, stamp: float, rate: float, record: Record) -> bool:
        """Publish what is due at a node's rate, and return whether anything went out.

        What goes to a driver is recorded first.
        """
        positions, names = command.positions, self._head.joints
        restarted, sent = command.restarted.any(), False
        self._state.header = to_header(stamp)
        for stream in self._streams:
            if restarted and stream.last is not None:
                stream.last = np.where(command.restarted, positions, stream.last)
            period = 1 / min(stream.rate or rate, rate)
            early = stream.due - command.time
            allowed = self.may_drive if stream.listeners.driver else stream.listeners.watched()
            if not allowed or (stream.rate and early > 0.5 / rate):
                continue
            stream.due = period + (stream.due if abs(early) < period else command.time)
            if stream.listeners.driver and stream.drives:
                self.last_sent[stream.drives] = positions[stream.drives]
                record(stream.output, {names[j]: positions.item(j) for j in stream.drives})
            last, stream.last = positions if stream.last is None else stream.last, positions
            stream.publisher.publish(stream.compose(Move(last, positions, period, self._head)))
            sent = True
        return sent

    def _add(
        self, topic: str, kind: type, joints: Sequence[int], rate: float | None, compose: Compose
    ) -> None:
        if topic not in self._topics or kind is not self._topics[topic][0].msg_type:
            profile = qos.EVENTS if self._streams else qos.FRAMES
            publisher = self._node.create_publisher(kind, topic, profile)
            self._topics[topic] = publisher, Listeners(self._node, publisher)
        publisher, listeners = self._topics[topic]
        carried = list(joints)
        self._streams.append(
            _Stream(publisher.topic_name, publisher, listeners, carried, carried, rate, compose)
        )

    def _joint_state(self, move: Move) -> Any:
        self._state.position = array("d", move.positions.tobytes())
        return self._state
