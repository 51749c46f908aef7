"""A robot's head: its joints, what moves them, and where their commands go."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.files.field_path import FieldPath
from face_behaviour.servos.drive import Drive
from face_behaviour.servos.limiter import UNLIMITED, Limits

DESCRIPTION = "robot_description"  # as a servo file's `urdf`: the robot publishes it

# A joint's limits as a servo file names them, and as `Limits` does.
LIMITS = {
    "min": "low",
    "max": "high",
    "max_velocity": "velocity",
    "max_acceleration": "acceleration",
}


@dataclass(frozen=True)
class Controller:
    """A controller of ros2_control.

    Attributes:
        trajectory: It takes `JointTrajectory`, and not `Float64MultiArray`.
        joints: Indices, in the controller's own order.
        rate: Messages a second; None is one for each command.
    """

    topic: str
    trajectory: bool
    joints: tuple[int, ...]
    rate: float | None


@dataclass(frozen=True)
class Output:
    """One joint's own message, whose `field` is `offset + scale * position`."""

    joint: int
    topic: str
    message_type: str
    field: FieldPath
    constants: Mapping[FieldPath, str]
    scale: float
    offset: float
    rate: float | None

    def value(self, position: float) -> float:
        """The field's value for a position in radians or metres."""
        return self.offset + self.scale * position


@dataclass(frozen=True, eq=False)
class Head:
    """A checked servo file, in radians or metres.

    Attributes:
        source: The file, for messages.
        text: Its YAML.
        rest: (joints,).
        stretch: (joints,) whether a joint is given the time to reach a peak.
        feedback: The topic of the measured positions, or None to start from rest.
        simulated: The joints are a simulator's, and keep their limits by its clock alone.
        awaits_description: Its limits are not final until the robot has published its URDF.
        unit: The radians or metres in one of the file's units.
    """

    source: str
    text: str
    joints: tuple[str, ...]
    rest: Floats
    drive: Drive
    limits: Limits
    stretch: Floats
    feedback: str | None
    simulated: bool
    awaits_description: bool
    controllers: tuple[Controller, ...]
    outputs: tuple[Output, ...]
    unit: float

    @cached_property
    def unrouted(self) -> Mask:
        """A mask (joints,) of those with no controller or output, only `joint_commands`."""
        routed = [joint for controller in self.controllers for joint in controller.joints]
        routed += [output.joint for output in self.outputs]
        return np.isin(range(len(self.joints)), routed, invert=True)

    @property
    def messages(self) -> list[list[Output]]:
        """The outputs by message. Those of one topic and the same constants share one."""
        shared: dict[tuple[object, ...], list[Output]] = {}
        for output in self.outputs:
            message = output.topic, frozenset(output.constants.items())
            shared.setdefault(message, []).append(output)
        return list(shared.values())

    @property
    def limits_by_joint(self) -> dict[str, dict[str, float]]:
        """Those of `LIMITS` that each joint has."""
        return {
            joint: {
                key: value
                for key, name in LIMITS.items()
                if abs(value := float(getattr(self.limits, name)[index])) < UNLIMITED
            }
            for index, joint in enumerate(self.joints)
        }

    def ends(self, output: Output) -> tuple[float, float]:
        """Return the lowest and the highest value that an output can send."""
        one = output.value(self.limits.low.item(output.joint))
        other = output.value(self.limits.high.item(output.joint))
        return min(one, other), max(one, other)
