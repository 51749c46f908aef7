"""Starts, stops, deaths and late controllers: a real servos node, and a double of its robot."""

import signal
import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from kit.controllers import ForwardController, Motors, TrajectoryController
from kit.robot import Robot
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

from face_behaviour import msg
from face_behaviour.nodes import qos
from face_behaviour.nodes.conversions import to_header

HEAD = """
feedback: {feedback}
controllers: [{{topic: commands, type: {kind}, joints: [jaw]}}]
joints: {{jaw: {{drive: {{jawOpen: 0.6}}, min: -1, max: 1, max_velocity: {velocity}, max_acceleration: 20}}}}
"""
STRIDE = 0.1 + 1e-9


@pytest.fixture
def head(stage, write):
    """Gives servo files, while frames ask for an open jaw."""
    frames = stage.node.create_publisher(msg.Blendshapes, "blendshapes", qos.FRAMES)
    gaping = msg.Blendshapes(names=["jawOpen"], weights=[1.0])
    stage.node.create_timer(0.05, lambda: frames.publish(gaping))

    def head(feedback="none", kind="Float64MultiArray", velocity=1):
        return write("head.yaml", HEAD.format(feedback=feedback, kind=kind, velocity=velocity))

    return head


def make_robot(stage, position=0.0, sensing=False):
    return Robot(stage.node, ["jaw"], ForwardController(Motors([position])), sensing=sensing)


def reaches(stage, robot, position):
    stage.until(lambda: abs(robot.motors.position[0] - position) < 1e-3)


def ends(stage, process, number):
    process.popen.send_signal(number)
    stage.until(lambda: process.popen.poll() is not None)
    return process.popen.returncode


def enable(stage, enabled):
    return stage.call("enable", SetBool, SetBool.Request(data=enabled))


def says(stage, words):
    status, _ = stage.report("servos", lambda status, _: words in status.message)
    return status.level == DiagnosticStatus.WARN


def assert_no_jump(robot, start):
    assert np.abs(np.diff(robot.asked, prepend=start)).max() <= STRIDE


@pytest.mark.parametrize("release", ["humble", "jazzy"])
def test_a_trajectory_controller_that_is_activated_late_gets_no_jump(stage, head, release):
    controller = TrajectoryController(Motors([-0.3]), ["jaw"], release, 50, active=False)
    robot = Robot(stage.node, ["jaw"], controller).configure()
    stage.start("servos", servos=head("states", "JointTrajectory"))
    assert says(stage, "not following: jaw")
    controller.activate()
    reaches(stage, robot, 0.6)
    assert abs(robot.acted[0].asked[0] + 0.3) <= STRIDE
    stage.report("servos", lambda status, _: "not following" not in status.message)


def test_without_feedback_it_waits_for_its_driver_and_a_recorder_is_none(stage, head):
    robot = make_robot(stage)
    recorder = stage.add_node("rosbag2_recorder")
    recorder.create_subscription(robot.message_type, "commands", lambda _: None, 1)
    stage.listen("joint_commands")
    stage.start("servos", servos=head())
    assert says(stage, f"until a driver subscribes to {stage.namespace}/commands")
    stage.until(lambda: len(stage.heard["joint_commands"]) > 60)
    assert {command.position[0] for command in stage.heard["joint_commands"]} == {0}
    reaches(stage, robot.configure(), 0.6)
    assert_no_jump(robot, 0)


def test_a_driver_of_joint_commands_starts_from_rest_though_a_page_has_watched(stage, head, write):
    text = "feedback: none\njoints: {jaw: {drive: {jawOpen: 0.6}, min: 0, max: 1, max_velocity: 1}}"
    page, watched = stage.add_node("web"), []
    page.create_subscription(JointState, "joint_commands", watched.append, qos.FRAMES)
    stage.start("servos", servos=write("bare.yaml", text))
    stage.until(lambda: watched and watched[-1].position[0] > 0.59)
    stage.listen("joint_commands")
    assert stage.first("joint_commands").position[0] == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_brings_the_head_to_rest_before_the_node_exits(stage, head, number):
    robot = make_robot(stage).configure()
    process = stage.start("servos", servos=head())
    stage.until(lambda: robot.motors.position[0] > 0.3)
    assert ends(stage, process, number) == 0
    assert robot.asked[-1] == pytest.approx(0, abs=1e-9)
    assert_no_jump(robot, 0)


def test_a_head_that_cannot_get_to_rest_in_time_goes_on_from_there(stage, head):
    robot = make_robot(stage).configure()
    process = stage.start("servos", servos=head())
    reaches(stage, robot, 0.6)
    assert ends(stage, process, signal.SIGKILL) == -signal.SIGKILL
    count, process = len(robot.acted), stage.start("servos", servos=head(velocity=0.05))
    stage.until(lambda: len(robot.acted) > count + 5)
    assert ends(stage, process, signal.SIGINT) == 0
    count, left = len(robot.acted), robot.asked[-1]
    assert 0.4 < left < 0.55
    stage.start("servos", servos=head())
    stage.until(lambda: len(robot.acted) > count + 5)
    assert robot.asked[count + 2] == pytest.approx(left, abs=0.005)
    assert_no_jump(robot, 0)


def test_a_hold_outlasts_a_kill_in_mid_move_and_a_sigterm(stage, head):
    robot = make_robot(stage).configure()
    process = stage.start("servos", servos=head(velocity=0.5))
    stage.until(lambda: robot.motors.position[0] > 0.1)
    ends(stage, process, signal.SIGKILL)
    count, process = len(robot.acted), stage.start("servos", servos=head(velocity=0.1))
    stage.until(lambda: len(robot.acted) > count + 5)
    assert enable(stage, False).message == "holding"
    assert ends(stage, process, signal.SIGTERM) == 0
    stage.start("servos", servos=head())
    assert says(stage, "held until enable")
    assert robot.asked[-1] == pytest.approx(robot.asked.max())
    assert robot.asked[-1] < 0.55
    assert enable(stage, True).success
    reaches(stage, robot, 0.6)
    assert_no_jump(robot, 0)


def test_taking_up_again_waits_for_a_fresh_reading(stage, head):
    robot = make_robot(stage, sensing=True).configure()
    stage.start("servos", servos=head("states"))
    reaches(stage, robot, 0.6)
    enable(stage, False)
    robot.sensing = False
    assert says(stage, "waiting for the positions of jaw")
    robot.motors.position = robot.motors.setpoint = np.array([-0.5])
    robot.controller.activate()
    robot.acted.clear()
    assert "will follow once it has the positions of jaw" in enable(stage, True).message
    stage.report("servos")
    assert not robot.acted
    robot.sensing = True
    reaches(stage, robot, 0.6)
    assert abs(robot.asked[0] + 0.5) <= STRIDE


@pytest.mark.parametrize(
    ("elsewhere", "owner"), [(False, "another node on this machine"), (True, "/servos")]
)
def test_a_second_node_on_an_output_does_not_command(
    stage, head, monkeypatch, tmp_path, elsewhere, owner
):
    robot, other = make_robot(stage).configure(), f"{stage.namespace}/other"
    file = head()
    file.write_text(file.read_text().replace("commands", f"{stage.namespace}/commands"))
    first = stage.start("servos", servos=file)
    reaches(stage, robot, 0.6)
    if elsewhere:
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another machine"))
    count, second = len(robot.acted), stage.start("servos", namespace=other, servos=file)
    stage.until(lambda: f"{owner} already commands {stage.namespace}/commands" in second.output)
    assert robot.asked[count:] == pytest.approx(0.6, abs=1e-3)
    if elsewhere:  # it cannot know whether the first was held
        ends(stage, first, signal.SIGINT)
        stage.report("other/servos", lambda status, _: "held until enable" in status.message)
    else:
        ends(stage, first, signal.SIGKILL)
        reaches(stage, robot, 0)  # as no frames come in its namespace
    assert_no_jump(robot, 0)


def test_a_sweep_fails_if_its_joint_does_not_follow(stage, head):
    make_robot(stage, sensing=True).configure().controller.deactivate()
    options = ["--servos", head("states"), "--namespace", stage.namespace]
    sweep = stage.run(["face-behaviour", "sweep", "jaw", *options])
    stage.until(lambda: sweep.popen.poll() is not None)
    assert sweep.popen.returncode == 2
    assert "jaw to min, -1: not following: jaw" in sweep.output


def test_a_fast_simulated_clock_does_not_speed_a_real_head_up(stage, head):
    clock, began = stage.node.create_publisher(Clock, "/clock", qos.FRAMES), time.monotonic()

    def tick():
        clock.publish(Clock(clock=to_header(3 * (time.monotonic() - began)).stamp))

    stage.node.create_timer(0.005, tick)
    robot = make_robot(stage).configure()
    stage.start("servos", servos=head(velocity=0.3), use_sim_time=True)
    stage.until(lambda: robot.motors.position[0] > 0.02)
    start, since = robot.asked[-1], time.monotonic()
    stage.until(lambda: robot.asked[-1] > 0.5)
    assert (robot.asked[-1] - start) / (time.monotonic() - since) < 0.3 * 1.2
