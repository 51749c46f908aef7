"""A node that commands a head's joints, once it knows their limits and where they are."""

from __future__ import annotations

from array import array
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import SetBool

from face_behaviour.arrays import Floats
from face_behaviour.nodes import qos
from face_behaviour.nodes.actuators import Actuators, check_output
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import ordered, paired, to_header
from face_behaviour.outputs.servos import Servos, load_head, urdf
from face_behaviour.outputs.servos.head import DESCRIPTION

_GRACE = 2.0  # seconds of waiting before it says what for


class JointsNode(FaceNode):
    """Commands go out on its own timer, so they stay smooth when targets come unevenly.

    A subclass gives the targets, in `aim`.
    """

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        path = self.text_parameter("servos", "A servo file, or the name of a shipped head.")
        description = self.text_parameter("urdf", f"A URDF file, or {DESCRIPTION} for that topic.")
        self.head = load_head(path, check_output, description)
        self._rate = self.rate_parameter()
        self._servos: Servos | None = None
        self._enabled, self._ticks = True, 0
        self._measured: dict[str, float] = {}
        self._command = JointState(name=self.head.joints)
        self._commands = self.create_publisher(JointState, "joint_commands", qos.FRAMES)
        self._actuators = Actuators(self, self.head, self._rate)
        if self.head.feedback:
            self.listen(JointState, self.head.feedback, self._on_joint_states, qos.SENSORS)
        if self.head.awaits_description:  # not `listen`: a URDF that does not fit stops the node
            self.create_subscription(String, f"/{DESCRIPTION}", self._on_description, qos.LATCHED)
        self.create_service(SetBool, "enable", self._enable)
        self.create_timer(1 / self._rate, self._tick)

    def aim(self, servos: Servos, now: float) -> bool:
        """Give the servos their targets if there are new ones, and say whether to command them."""
        raise NotImplementedError

    def _on_description(self, message: String) -> None:
        if self.head.awaits_description:
            self.head = urdf.tightened(self.head, message.data, f"/{DESCRIPTION}")

    def _on_joint_states(self, message: JointState) -> None:
        if len(message.position) == len(message.name):  # a NaN of another joint is not our concern
            own = [
                pair
                for pair in zip(message.name, message.position, strict=True)
                if pair[0] in self.head.joints
            ]
            self._measured |= paired(
                [name for name, _ in own], [value for _, value in own], "positions"
            )
        elif message.position:
            paired(message.name, message.position, "name and position")

    def _enable(self, request: Any, response: Any) -> Any:
        self._enabled = request.data
        if self._servos:
            self._servos.enable(request.data, self._position())
        response.success, response.message = True, "following" if request.data else "holding"
        return response

    def _position(self) -> Floats | None:
        return ordered(self._measured, self.head.joints) if self.head.feedback else None

    def _missing(self) -> str:
        """What it must wait for, if anything."""
        if self.head.awaits_description:
            return f"the URDF on /{DESCRIPTION}"
        unknown = [name for name in self.head.joints if name not in self._measured]
        if self.head.feedback and unknown:
            remedy = "if the head has no sensors, put `feedback: none` in its servo file"
            return f"the positions of {', '.join(unknown)} on {self.head.feedback}; {remedy}"
        return ""

    def _tick(self) -> None:
        if self._servos is None:
            self._ticks += 1
            if (missing := self._missing()) and self._ticks > _GRACE * self._rate:
                self.warn("feedback", f"no joint is commanded yet: waiting for {missing}")
            if missing or not self._enabled:
                return
            servos = Servos(self.head, self._position(), period=1 / self._rate)
        else:
            servos = self._servos
        now = self.now()
        if self.aim(servos, now):
            self._servos = servos
            positions = servos.command(now)
            self._command.header = to_header(now)
            self._command.position = array("d", np.ascontiguousarray(positions).tobytes())
            self._commands.publish(self._command)
            self._actuators.send(positions, now)
