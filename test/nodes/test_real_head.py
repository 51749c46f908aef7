"""Starts, stops, deaths and late controllers: a real servos node, and a double of its robot."""

import signal
import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from kit.controllers import ForwardController, Motors, TrajectoryController
from kit.live import seconds
from kit.robot import Robot
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

from face_behaviour import msg
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header

HEAD = """
feedback: {feedback}
controllers: [{{topic: commands, type: {kind}, joints: [jaw]}}]
joints: {{jaw: {{drive: {{jawOpen: 0.6}}, min: -1, max: 1, max_velocity: {velocity}, max_acceleration: 20}}}}
"""
STRIDE = 0.1 + 1e-9


@pytest.fixture
def head(ros, write):
    """Gives servo files, while frames ask for an open jaw."""

    def head(feedback="none", kind="Float64MultiArray", velocity=1):
        return write("head.yaml", HEAD.format(feedback=feedback, kind=kind, velocity=velocity))

    with ros.stream("blendshapes", msg.Blendshapes(names=["jawOpen"], weights=[1.0]), 20):
        yield head


def make_robot(ros, position=0.0, sensing=False):
    return Robot(ros.node, ["jaw"], ForwardController(Motors([position])), sensing=sensing)


def reaches(ros, robot, position):
    ros.until(lambda: abs(robot.motors.position[0] - position) < 1e-3)


def ends(ros, process, number):
    process.popen.send_signal(number)
    ros.until(lambda: process.popen.poll() is not None)
    return process.popen.returncode


def enable(ros, enabled):
    return ros.call("enable", SetBool, SetBool.Request(data=enabled))


def says(ros, words):
    status, _ = ros.report("servos", lambda status, _: words in status.message)
    return status.level == DiagnosticStatus.WARN


def assert_no_jump(robot, start):
    assert np.abs(np.diff(robot.asked, prepend=start)).max() <= STRIDE


@pytest.mark.parametrize("release", ["humble", "jazzy"])
def test_a_trajectory_controller_that_is_activated_late_gets_no_jump(ros, head, release):
    controller = TrajectoryController(Motors([-0.3]), ["jaw"], release, 50, active=False)
    robot = Robot(ros.node, ["jaw"], controller).configure()
    ros.start("servos", servos=head("states", "JointTrajectory"))
    assert says(ros, "not following: jaw")
    controller.activate()
    reaches(ros, robot, 0.6)
    assert abs(robot.acted[0].asked[0] + 0.3) <= STRIDE
    ros.report("servos", lambda status, _: "not following" not in status.message)


def test_without_feedback_it_waits_for_its_driver_and_a_recorder_is_none(ros, head):
    robot = make_robot(ros)
    recorder = ros.add_node("rosbag2_recorder")
    recorder.create_subscription(robot.message_type, "commands", lambda _: None, 1)
    ros.listen("joint_commands")
    ros.start("servos", servos=head())
    assert says(ros, f"until a driver subscribes to {ros.namespace}/commands")
    ros.until(lambda: len(ros.heard["joint_commands"]) > 60)
    assert {command.position[0] for command in ros.heard["joint_commands"]} == {0}
    reaches(ros, robot.configure(), 0.6)
    assert_no_jump(robot, 0)


def test_a_driver_of_joint_commands_starts_from_rest_though_a_page_has_watched(ros, head, write):
    text = "feedback: none\njoints: {jaw: {drive: {jawOpen: 0.6}, min: 0, max: 1, max_velocity: 1}}"
    page, watched = ros.add_node("web"), []
    page.create_subscription(JointState, "joint_commands", watched.append, qos.FRAMES)
    ros.start("servos", servos=write("bare.yaml", text))
    ros.until(lambda: watched and watched[-1].position[0] > 0.59)
    ros.listen("joint_commands")
    assert ros.first("joint_commands").position[0] == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_brings_the_head_to_rest_before_the_node_exits(ros, head, number):
    robot = make_robot(ros).configure()
    process = ros.start("servos", servos=head())
    ros.until(lambda: robot.motors.position[0] > 0.3)
    assert ends(ros, process, number) == 0
    assert robot.asked[-1] == pytest.approx(0, abs=1e-9)
    assert_no_jump(robot, 0)


def test_a_head_that_cannot_get_to_rest_in_time_goes_on_from_there(ros, head):
    robot = make_robot(ros).configure()
    process = ros.start("servos", servos=head())
    reaches(ros, robot, 0.6)
    assert ends(ros, process, signal.SIGKILL) == -signal.SIGKILL
    count, process = len(robot.acted), ros.start("servos", servos=head(velocity=0.05))
    ros.until(lambda: len(robot.acted) > count + 5)
    assert ends(ros, process, signal.SIGINT) == 0
    count, left = len(robot.acted), robot.asked[-1]
    assert 0.1 < left < 0.59
    ros.start("servos", servos=head())
    ros.until(lambda: len(robot.acted) > count + 5)
    assert robot.asked[count + 2] == pytest.approx(left, abs=0.005)
    assert_no_jump(robot, 0)


def test_a_hold_outlasts_a_kill_in_mid_move_and_a_sigterm(ros, head):
    robot = make_robot(ros).configure()
    process = ros.start("servos", servos=head(velocity=0.2))
    ros.until(lambda: robot.motors.position[0] > 0.1)
    ends(ros, process, signal.SIGKILL)
    count, process = len(robot.acted), ros.start("servos", servos=head(velocity=0.02))
    ros.until(lambda: len(robot.acted) > count + 5)
    assert enable(ros, False).message == "holding"
    assert ends(ros, process, signal.SIGTERM) == 0
    ros.start("servos", servos=head())
    assert says(ros, "held until enable")
    assert robot.asked[-1] == pytest.approx(robot.asked.max())
    assert robot.asked[-1] < 0.55
    assert enable(ros, True).success
    reaches(ros, robot, 0.6)
    assert_no_jump(robot, 0)


def test_taking_up_again_waits_for_a_fresh_reading(ros, head):
    robot = make_robot(ros, sensing=True).configure()
    ros.start("servos", servos=head("states"))
    reaches(ros, robot, 0.6)
    enable(ros, False)
    robot.sensing = False
    assert says(ros, "waiting for the positions of jaw")
    robot.motors.position = robot.motors.setpoint = np.array([-0.5])
    robot.controller.activate()
    robot.acted.clear()
    assert "will follow once it has the positions of jaw" in enable(ros, True).message
    ros.report("servos")
    assert not robot.acted
    robot.sensing = True
    reaches(ros, robot, 0.6)
    assert abs(robot.asked[0] + 0.5) <= STRIDE


@pytest.mark.parametrize(
    ("elsewhere", "owner"), [(False, "another node on this machine"), (True, "/servos")]
)
def test_a_second_node_on_an_output_does_not_command(
    ros, head, monkeypatch, tmp_path, elsewhere, owner
):
    robot, other = make_robot(ros).configure(), f"{ros.namespace}/other"
    file = head()
    file.write_text(file.read_text().replace("commands", f"{ros.namespace}/commands"))
    first = ros.start("servos", servos=file)
    reaches(ros, robot, 0.6)
    if elsewhere:
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another machine"))
    count, second = len(robot.acted), ros.start("servos", namespace=other, servos=file)
    ros.logged(second, f"{owner} already commands {ros.namespace}/commands")
    assert robot.asked[count:] == pytest.approx(0.6, abs=1e-3)
    if elsewhere:  # it cannot know whether the first was held
        ends(ros, first, signal.SIGINT)
        ros.report("other/servos", lambda status, _: "held until enable" in status.message)
    else:
        ends(ros, first, signal.SIGKILL)
        reaches(ros, robot, 0)  # as no frames come in its namespace
    assert_no_jump(robot, 0)


def test_a_sweep_fails_if_its_joint_does_not_follow(ros, head):
    make_robot(ros, sensing=True).configure().controller.deactivate()
    options = ["--servos", head("states"), "--namespace", ros.namespace]
    sweep = ros.run(["face-behaviour", "sweep", "jaw", *options])
    ros.until(lambda: sweep.popen.poll() is not None)
    assert sweep.popen.returncode == 2
    assert "jaw to min, -1: not following: jaw" in sweep.output


def test_a_fast_simulated_clock_does_not_speed_a_real_head_up(ros, head):
    """The clock runs at three times the speed, so by it the head has a third of its own."""
    clock, began = ros.publisher("/clock", Clock, qos.FRAMES), time.monotonic()

    def tick():
        clock.publish(Clock(clock=to_header(3 * (time.monotonic() - began)).stamp))

    ros.node.create_timer(0.01, tick)
    make_robot(ros).configure()
    ros.listen("joint_commands")
    ros.start("servos", servos=head(velocity=0.3), use_sim_time=True)
    ros.first("joint_commands", lambda command: command.position[0] > 0.5)
    commands = ros.heard["joint_commands"]
    start = next(command for command in reversed(commands) if command.position[0] < 0.02)
    assert commands[-1].position[0] / (seconds(commands[-1]) - seconds(start)) < 0.3 / 2
