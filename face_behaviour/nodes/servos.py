"""The `servos` node: frames in, joint commands out."""

from __future__ import annotations

from array import array
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, CHANNELS
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import ordered, paired, to_header
from face_behaviour.outputs.servos import Servos, load_head


class ServosNode(FaceNode):
    """Runs `Servos` on its own timer, so commands stay smooth when frames come unevenly."""

    def __init__(self, **options: Any) -> None:
        super().__init__("servos", **options)
        head = load_head(self.text_parameter("servos", "The servo file."))
        rate = self.rate_parameter()
        self._servos = Servos(head)
        self._channels = np.zeros(len(CHANNELS))
        self._command = JointState(name=head.joints)
        self._commands = self.create_publisher(JointState, "joint_commands", qos.FRAMES)
        self.listen(msg.Blendshapes, "blendshapes", self._on_blendshapes, qos.FRAMES)
        self.listen(JointState, "head", self._on_head, qos.FRAMES)
        self.create_timer(1 / rate, self._tick)
        self.get_logger().info(f"{len(head.joints)} joints at {rate:g} Hz")

    def _on_blendshapes(self, message: msg.Blendshapes) -> None:
        weights = paired(message.names, message.weights, "names and weights")
        self._channels[: arkit.COUNT] = ordered(weights, arkit.NAMES)

    def _on_head(self, message: JointState) -> None:
        angles = paired(message.name, message.position, "name and position")
        self._channels[arkit.COUNT :] = ordered(angles, ANGLES)

    def _tick(self) -> None:
        now = self.now()
        self._command.header = to_header(now)
        self._command.position = array("d", self._servos.command(self._channels, now).tobytes())
        self._commands.publish(self._command)
