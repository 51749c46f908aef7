"""The messages that carry joint commands: those of controllers, and joints' own."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from builtin_interfaces.msg import Duration
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from face_behaviour.core.arrays import Floats
from face_behaviour.nodes.hosting.message_types import field_writer, load_type
from face_behaviour.servos.head import Controller, Head, Output


class Move(NamedTuple):
    """Every joint's last positions and their new ones (joints,), with the head's final limits."""

    last: Floats
    positions: Floats
    seconds: float
    head: Head


Compose = Callable[[Move], Any]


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


def own_message(outputs: Sequence[Output]) -> Compose:
    """For the outputs that share one message."""
    message = _with_constants(outputs[0])
    writers = [field_writer(output.message_type, output.field, "number") for output in outputs]

    def compose(move: Move) -> Any:
        for output, write in zip(outputs, writers, strict=True):
            value = output.value(float(move.positions[output.joint]))
            write(message, value)
            # A field of whole numbers must not round past a limit.
            least, most = move.head.ends(output)
            sent = output.field.read(message)
            inside = least - 1e-6 <= value <= most + 1e-6
            if inside and isinstance(sent, int) and not least - 1e-6 <= sent <= most + 1e-6:
                write(message, sent + math.copysign(1, value - sent))
        return message

    return compose


def controller_message(controller: Controller, head: Head) -> Compose:
    """For a controller of ros2_control.

    A trajectory controller starts each message from the measured position, so a first point that
    lies ahead pulls a lagging joint's setpoint back every time: it buzzes, or never gets going.
    The first point is therefore the last command, due at once, and the controller goes from there
    to the new one in a straight line. There are no velocities, as it refuses a last one that is
    not zero, and no stamp, which means now.
    """
    joints = list(controller.joints)
    if not controller.trajectory:
        return lambda move: Float64MultiArray(data=move.positions[joints].tolist())
    start, end = JointTrajectoryPoint(), JointTrajectoryPoint()
    message = JointTrajectory(joint_names=[head.joints[j] for j in joints], points=[start, end])

    def compose(move: Move) -> Any:
        start.positions = array("d", move.last[joints].tobytes())
        end.positions = array("d", move.positions[joints].tobytes())
        whole, nanoseconds = divmod(round(move.seconds * 1e9), 10**9)
        end.time_from_start = Duration(sec=whole, nanosec=nanoseconds)
        return message

    return compose
