"""The real `JointTrajectory` messages, through the controller doubles in simulated time."""

import numpy as np
import pytest
from builtin_interfaces.msg import Duration
from kit.closed_loop import ClosedLoop
from kit.controllers import Motors, TrajectoryController, reversals
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from face_behaviour.nodes.joints.messages import Move, controller_message
from face_behaviour.servos import load_head

HEAD = """controllers: [{topic: path, type: JointTrajectory}]
joints: {neck: {drive: {}, min: -1, max: 1, max_velocity: 1.5, max_acceleration: 8}}
"""


def wanted(time):
    return 0.3 * np.sin(1.7 * time) + 0.1 * np.sin(4.1 * time)


def follow(head, compose, release, rate, lag):
    """The reversals of the motor's setpoint and the joint's range, as shares of the wanted ones."""
    motors = Motors([0.0], lag, noise=0.002)
    controller = TrajectoryController(motors, head.joints, release, rate)
    loop = ClosedLoop(head, motors, controller, compose, control_rate=rate).run(10, wanted)
    asked = wanted(np.array(loop.times))
    turns = reversals(np.ravel(loop.setpoints), 1e-6) / reversals(asked, 1e-6)
    return turns, np.ptp(loop.positions) / np.ptp(asked)


@pytest.fixture
def head(write):
    return load_head(write("head.yaml", HEAD))


@pytest.mark.parametrize("lag", [0.02, 0.15])
@pytest.mark.parametrize("rate", [50, 100, 300])
@pytest.mark.parametrize("release", ["humble", "jazzy"])
def test_a_lagging_joint_follows_without_buzzing(head, release, rate, lag):
    compose = controller_message(head.controllers[0], head)
    turns, reach = follow(
        head, lambda last, new: compose(Move(last, new, 1 / 60, head)), release, rate, lag
    )
    assert turns <= 2
    assert reach >= 0.9


def test_the_doubles_show_what_a_single_point_ahead_does(head):
    def ahead(_, positions):
        point = JointTrajectoryPoint(
            positions=positions.tolist(), time_from_start=Duration(nanosec=10**9 // 60)
        )
        return JointTrajectory(joint_names=head.joints, points=[point])

    assert follow(head, ahead, "jazzy", 100, 0.08)[0] > 20
    assert follow(head, ahead, "humble", 50, 0.08)[1] < 0.1
