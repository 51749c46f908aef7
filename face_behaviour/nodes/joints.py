"""A node that commands a head's joints, once it knows their limits and where they are."""

from __future__ import annotations

import os
import time
from abc import ABC, abstractmethod
from array import array
from typing import Any

from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import SetBool

from face_behaviour.arrays import Floats
from face_behaviour.conditions import File
from face_behaviour.errors import InputError
from face_behaviour.nodes import qos
from face_behaviour.nodes.actuators import Actuators, check_output
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.beat import Beat
from face_behaviour.nodes.conversions import to_header
from face_behaviour.outputs.servos import Servos, load_head, urdf
from face_behaviour.outputs.servos.feedback import Feedback
from face_behaviour.outputs.servos.handover import Handover, Left
from face_behaviour.outputs.servos.head import DESCRIPTION
from face_behaviour.outputs.servos.head_file import inspect_outputs

_GRACE = 2.0  # seconds of waiting before it says what for


class JointsNode(FaceNode, ABC):
    """Commands go out on its own timer, so they stay smooth when targets come unevenly."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        path = self.parameters.text("servos", "A servo file, or the name of a shipped head.")
        description = self.parameters.text("urdf", f"A URDF file, or {DESCRIPTION} for that topic.")
        self.head = load_head(path, check_output, description)
        self._beat = Beat(self, self._tick, self._set_rate)
        self._servos: Servos | None = None
        robot = f"{os.environ.get('ROS_DOMAIN_ID', '0')}{self.get_namespace()}"
        self._handover = Handover(robot, self.head.joints)
        self._left = self._handover.read(time.time()) or Left(self.head.rest, held=False)
        self._enabled, self._ticks = not self._left.held, 0
        if self._left.held:
            self.get_logger().warning("the joints were held when the last node died, and still are")
        self._feedback = Feedback(self.head.joints)
        self._command = JointState(name=self.head.joints)
        self._commands = self.create_publisher(JointState, "joint_commands", qos.FRAMES)
        self._actuators = Actuators(self, self.head, self._beat.rate)
        if self.head.feedback:
            self.listen(JointState, self.head.feedback, self._on_joint_states, qos.SENSORS)
        if self.head.awaits_description:  # not `listen`: a URDF that does not fit stops the node
            self.create_subscription(String, f"/{DESCRIPTION}", self._on_description, qos.LATCHED)
        self.create_service(SetBool, "enable", self._enable)
        self.health.limits_touched = lambda: self._servos.limits_touched if self._servos else {}
        self.health.trouble = self._trouble
        self.announce(
            files={"servos": File.of(self.head.text, path or "")}, limits=self.head.limits_by_joint
        )

    def destroy_node(self) -> None:
        """A hold ends with a node that is stopped on purpose."""
        if self._left.held:
            self._handover.write(self._left._replace(held=False), time.time())
        self._handover.close()
        super().destroy_node()

    @abstractmethod
    def aim(self, servos: Servos, now: float) -> None:
        """Give the servos their targets, if there are new ones."""

    def start(self, position: Floats, period: float) -> Servos | None:
        """The servos to command from now on, or None to be asked again."""
        return Servos(self.head, position, period)

    def missing(self) -> str:
        """What it must wait for, if anything."""
        if self.head.awaits_description:
            return f"the URDF on /{DESCRIPTION}"
        return self._feedback.missing(self.head, time.monotonic())

    def _trouble(self) -> str:
        if self._servos is not None:
            return ""
        awaited = self.missing() or ("" if self._enabled else "a call of enable")
        return awaited and f"no joint is commanded yet: waiting for {awaited}"

    def _set_rate(self, rate: float) -> None:
        self._actuators.set_rate(rate)

    def _on_description(self, message: String) -> None:
        if self.head.awaits_description:
            self.head = urdf.tightened(self.head, message.data, f"/{DESCRIPTION}")
            inspect_outputs(self.head, check_output)
            self.announce(limits=self.head.limits_by_joint)

    def _on_joint_states(self, message: JointState) -> None:
        if len(message.position) not in (0, len(message.name)):
            raise InputError("name and position must be equally long")
        self._feedback.note(zip(message.name, message.position, strict=False), time.monotonic())

    def _enable(self, request: Any, response: Any) -> Any:
        self._enabled, missing = request.data, self.missing()
        response.success, response.message = True, "following" if request.data else "holding"
        if self._servos:
            self._servos.enable(
                request.data, None if missing or not self.head.feedback else self._feedback.position
            )
            if missing and request.data:
                response.message = f"following from the last command, for want of {missing}"
                self.warn("enable", response.message)
        return response

    def _tick(self) -> bool:
        if self._servos is None:
            self._ticks += 1
            if (missing := self.missing()) and self._ticks > _GRACE * self._beat.rate:
                self.warn("feedback", self._trouble())
            if self._enabled and not missing:
                position = self._feedback.position if self.head.feedback else self._left.position
                self._servos = self.start(position, 1 / self._beat.rate)
        if self._servos is not None:
            now = self.now()
            self.aim(self._servos, now)
            positions = self._servos.command(now)
            self._command.header = to_header(now)
            self._command.position = array("d", positions.tobytes())
            self._commands.publish(self._command)
            self._actuators.send(positions, now, self.head)
            self._left = Left(positions, not self._enabled)
        if self._servos is not None or self._left.held:
            self._handover.write(self._left, time.time())
        return self._servos is not None
