"""A node that commands a head's joints, once it knows their limits and where they are."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from rclpy.clock import Clock, ClockType
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import SetBool

from face_behaviour.core.errors import InputError
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.frame_timer import FrameTimer
from face_behaviour.nodes.joints.actuators import Actuators
from face_behaviour.nodes.joints.messages import check_output
from face_behaviour.nodes.joints.ownership import Ownership
from face_behaviour.runtime.conditions import File
from face_behaviour.servos import Servos, load_head, urdf
from face_behaviour.servos.feedback import Feedback
from face_behaviour.servos.handover import Handover
from face_behaviour.servos.head import DESCRIPTION
from face_behaviour.servos.head_file import inspect_outputs
from face_behaviour.servos.supervisor import Supervisor

_SURVEY = 0.2  # steady seconds between looks at who else is there
_GRACE = 3.5  # seconds for which a trouble lasts before it is logged; discovery may take 3
_PARKING = 3.5  # seconds; `ros2 launch` follows SIGINT with SIGTERM after 5, then with SIGKILL
_LINGER = 0.2  # seconds for the last command to arrive, before the node ends


class JointsNode(FaceNode, ABC):
    """Commands go out on its own timer, so they stay smooth when targets come unevenly."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        path = self.parameters.declare("servos")
        self.head = load_head(path, check_output, self.parameters.declare("urdf") or None)
        self._timer = FrameTimer(self, self._tick)
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._feedback = Feedback(self.head.joints)
        self._actuators = Actuators(self, self.head)
        self.ownership = Ownership(self, self._actuators.outputs)
        self._handover: Handover | None = None
        self._supervisor: Supervisor | None = None
        self._tick_owed = False
        self._deadline: float | None = None  # for winding down, once that has begun
        self._untroubled = self._last_busy = time.monotonic()
        self._logged = ""
        if self.head.feedback:
            self.listen(JointState, self.head.feedback, self._on_joint_states, qos.SENSORS)
        if self.head.awaits_description:  # not `listen`: a URDF that does not fit stops the node
            self.create_subscription(String, f"/{DESCRIPTION}", self._on_description, qos.LATCHED)
        self.create_timer(_SURVEY, self._survey, clock=self._steady)
        self.health.limits_touched = self._limits_touched
        self.health.trouble = self.trouble
        self.announce(
            files={"servos": File.of(self.head.text, path)}, limits=self.head.limits_by_joint
        )

    @abstractmethod
    def aim(self, supervisor: Supervisor, now: float) -> None:
        """Give the servos their targets, if there are new ones."""

    def make_servos(self, period: float) -> Servos:
        """What makes the motion."""
        return Servos(self.head, period=period)

    def wind_down(self, glide: bool = True) -> None:
        """Glide to rest, or only brake. That goes by the steady clock, as ROS's may have ended."""
        if self._supervisor and self._actuators.driving:
            self._last_busy = time.monotonic()
            self._timer.cancel()
            self.create_timer(1 / self._timer.rate, self._tick, clock=self._steady)
            self._deadline = self._last_busy + _PARKING
            self._supervisor.park(self._deadline, glide)

    @property
    def wound_down(self) -> bool:
        """Whether the joints have come to a stop, and their drivers have been told."""
        if self._deadline is None:
            return True
        linger = _LINGER + 1 / self._timer.rate
        return time.monotonic() > min(self._last_busy + linger, self._deadline + _LINGER)

    def destroy_node(self) -> None:
        """Let go of the outputs too."""
        self.ownership.close()
        super().destroy_node()

    def trouble(self) -> str:
        """What keeps any joint from following the face, if anything."""
        if self.ownership.obstacle:
            return f"no joint is commanded: {self.ownership.obstacle}"
        if awaited := self._awaited():
            return f"no joint is commanded: waiting for {awaited}"
        troubles = [self._handover.problem if self._handover else ""]
        if self._handover and self._handover.held:
            troubles.append("the joints are held until enable is called with true")
        if unheard := self._actuators.unheard:
            troubles.append(f"joints stand still until a driver subscribes to {', '.join(unheard)}")
        if self._supervisor and (stalled := self._supervisor.stalled).any():
            troubles.append(
                f"not following: {', '.join(np.array(self.head.joints)[stalled])}; "
                "is the controller inactive, the torque off, a joint blocked, "
                "or its max_velocity too low to overcome its dead zone?"
            )
        return "; ".join(filter(None, troubles))

    def _awaited(self) -> str:
        if self.head.awaits_description:
            return f"the URDF on /{DESCRIPTION}"
        return self._feedback.missing(self.head, self._sensor_time())

    def _limits_touched(self) -> dict[str, int]:
        return self._supervisor.servos.limits_touched if self._supervisor else {}

    def _sensor_time(self) -> float:
        return self.now() if self.head.simulated else time.monotonic()

    def _on_description(self, message: String) -> None:
        if self.head.awaits_description:
            self.head = urdf.tightened(self.head, message.data, f"/{DESCRIPTION}")
            inspect_outputs(self.head, check_output)
            self._actuators.set_limits(self.head)
            self.announce(limits=self.head.limits_by_joint)

    def _on_joint_states(self, message: JointState) -> None:
        if len(message.position) not in (0, len(message.name)):
            raise InputError("name and position must be equally long")
        self._feedback.note(zip(message.name, message.position, strict=False), self._sensor_time())

    def _on_enable(self, request: Any, response: Any) -> Any:
        assert self._handover is not None  # the service exists only from then on
        awaited = self._awaited()
        if request.data and self._handover.held:
            self._feedback.forget()
        self._handover.hold(not request.data)
        response.success = not self.ownership.obstacle
        doing = f"will follow once it has {awaited}" if awaited else "following"
        response.message = self.ownership.obstacle or (doing if request.data else "holding")
        return response

    def _survey(self) -> None:
        """All that must go on while a simulated clock stands still, or is too slow for a tick."""
        self.ownership.update()
        self._actuators.identify_listeners()
        if self._handover is None and self.ownership.handover:
            self._take_over(self.ownership.handover)
        if not self.ownership.claimed:
            self._supervisor = None
        elif self._handover and not (self._supervisor or self.head.awaits_description):
            # A stranger may have been held, or have left the head anywhere.
            if self.ownership.met_stranger:
                self._handover.hold(True)
            servos = self.make_servos(1 / self._timer.rate)
            self._supervisor = Supervisor(self.head, self._feedback, servos)
        if self._tick_owed and self.get_clock().ros_time_is_active:
            self._tick()
        self._log(self.trouble())

    def _take_over(self, handover: Handover) -> None:
        self._handover = handover
        left = zip(self.head.joints, self.head.rest, strict=True)
        self._actuators.last_sent[:] = [handover.positions.get(name, rest) for name, rest in left]
        self.create_service(SetBool, "enable", self._on_enable)

    def _log(self, trouble: str) -> None:
        if not trouble:
            self._untroubled, self._logged = time.monotonic(), ""
        elif trouble != self._logged and time.monotonic() - self._untroubled > _GRACE:
            self._logged = trouble
            self.warn("joints", trouble)

    def _tick(self) -> bool:
        supervisor, actuators, self._tick_owed = self._supervisor, self._actuators, True
        if supervisor is None or self._handover is None:
            return False
        now, steady, rate = self.now(), time.monotonic(), self._timer.rate
        if self._deadline is None:
            self.aim(supervisor, now)
        supervisor.held, actuators.may_drive = self._handover.held, self.ownership.confirmed
        command = supervisor.step(now, steady, 1 / rate, actuators.listening(), actuators.last_sent)
        if command is None:
            return False
        self._tick_owed = not actuators.send(command, now, rate, self.ownership.record)
        if self._deadline and not (supervisor.parked and actuators.has_sent(command.positions)):
            self._last_busy = steady
        return True
