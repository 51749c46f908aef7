"""Points to look at in other frames: on tf2 where it is installed, and else on its double."""

import importlib.util
import math
import os
from pathlib import Path

import pytest
from geometry_msgs.msg import Point, PointStamped, TransformStamped
from kit.examples import ada_text
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from face_behaviour.nodes import qos
from face_behaviour.nodes.host import to_header

DOUBLES = Path(__file__).parents[1] / "kit" / "doubles"
STILL = ada_text(life={"gaze": 0, "glances": 0, "sway": 0, "idle": False})


@pytest.fixture
def tf2(monkeypatch):
    """The module tf2_ros, which the nodes that a test then starts find too."""
    if importlib.util.find_spec("tf2_ros"):
        return importlib.import_module("tf2_ros")
    monkeypatch.setenv("PYTHONPATH", str(DOUBLES), prepend=os.pathsep)
    return importlib.import_module("kit.doubles.tf2_ros")


def link(parent, child, time=0.0, x=0.0, y=0.0, yaw=0.0):
    message = TransformStamped(header=to_header(time), child_frame_id=child)
    message.header.frame_id = parent
    shift, turn = message.transform.translation, message.transform.rotation
    shift.x, shift.y, turn.z, turn.w = x, y, math.sin(yaw / 2), math.cos(yaw / 2)
    return message


def point(frame, x=0.0, y=0.0):
    return PointStamped(header=Header(frame_id=frame), point=Point(x=x, y=y))


class Simulation:
    """An animator on a simulated clock, which runs only while the test waits for something."""

    def __init__(self, ros, character, **parameters):
        self._ros, self.time = ros, 1e6
        self._clock = ros.node.create_publisher(Clock, "clock", qos.FRAMES)
        self.look_at = ros.node.create_publisher(PointStamped, "look_at", qos.EVENTS).publish
        ros.listen("head")
        command = ros.command(
            "animator", character=character, use_sim_time=True, rate=20, **parameters
        )
        self.process = ros.run([*command, "-r", "/clock:=clock"])
        self.run(lambda: len(ros.heard["head"]) > 10)

    @property
    def yaw(self):
        return self._ros.heard["head"][-1].position[0]

    @property
    def shown_time(self):
        return Time.from_msg(self._ros.heard["head"][-1].header.stamp).nanoseconds / 1e9

    def run(self, condition, each=lambda: None):
        def step():
            self.time += 0.05
            self._clock.publish(Clock(clock=to_header(self.time).stamp))
            each()
            self._ros.pause(0.01)
            return condition()

        self._ros.until(step)

    def run_for(self, seconds):
        end = self.time + seconds
        self.run(lambda: self.shown_time >= end)

    def jump_to(self, time):
        """Set the clock back, and run it only until a frame shows that the animator knows."""
        before, self.time = self.time, time
        self.run(lambda: self.shown_time < (before + time) / 2)

    def turn_to(self, yaw, each=lambda: None):
        self.run(lambda: self.yaw == pytest.approx(yaw, abs=0.03), each)


def test_tf2_keeps_the_latest_stamp_and_clearing_spares_static_transforms(tf2):
    buffer = tf2.Buffer()
    buffer.set_transform_static(link("face", "base", x=1.0), "test")
    for time, y in ((100.0, 1.0), (99.5, 2.0), (1.0, 3.0)):
        buffer.set_transform(link("base", "cup", time, y=y), "test")
    shift = buffer.lookup_transform("face", "cup", Time()).transform.translation
    assert (shift.x, shift.y) == (1.0, 1.0)
    buffer.clear()
    assert buffer.can_transform("face", "base", Time())
    assert not buffer.can_transform("face", "cup", Time())
    with pytest.raises(tf2.TransformException):
        buffer.lookup_transform("face", "cup", Time())


def test_points_follow_their_transforms_through_a_jump_back_of_the_clock(ros, tf2, write):
    moving = tf2.TransformBroadcaster(ros.node)
    static = tf2.StaticTransformBroadcaster(ros.node)
    simulation = Simulation(ros, write("still.yaml", STILL), frame="skull")

    def follow_cup(left):
        """The cup is 1 m ahead of the neck. Its transform and its point are both streams."""

        def stream():
            moving.sendTransform(link("base", "cup", simulation.time, x=left))
            simulation.look_at(point("cup"))

        simulation.turn_to(math.atan(left), stream)

    # A point that is sent once waits for its transform.
    simulation.look_at(point("base", x=0.8))
    ros.until(lambda: ros.node.count_subscribers("/tf_static"))
    static.sendTransform(link("skull", "base", x=0.92, yaw=math.pi / 2))
    simulation.turn_to(math.atan(0.8))
    follow_cup(-0.5)

    # The clock starts again, and a transform from before the jump arrives just after it.
    late = link("base", "cup", simulation.time, x=-0.5)
    simulation.jump_to(10.0)
    moving.sendTransform(late)
    follow_cup(0.5)
    assert "dropped" not in simulation.process.output

    simulation.look_at(point("moon", x=1.0, y=-1.0))
    simulation.run(lambda: "tf2 cannot take 'moon' to skull" in simulation.process.output)
    assert simulation.process.stop() == 0


def test_without_tf2_a_point_in_another_frame_is_dropped(ros, write, monkeypatch):
    absent = write("absent/tf2_ros.py", "raise ModuleNotFoundError('tf2_ros')")
    monkeypatch.setenv("PYTHONPATH", str(absent.parent), prepend=os.pathsep)
    simulation = Simulation(ros, write("still.yaml", STILL))
    simulation.look_at(point("", x=1.0, y=-0.5))
    simulation.turn_to(-math.atan(0.5))
    simulation.look_at(point("face", x=0.92, y=0.5))
    simulation.turn_to(math.atan(0.5))
    assert "WARN" not in simulation.process.output

    # Neither another frame's point nor its origin disturbs the target that holds.
    simulation.look_at(point("map", x=1.0, y=-1.0))
    simulation.look_at(point("face_a1"))
    simulation.run(lambda: "without tf2, a point in 'map'" in simulation.process.output)
    simulation.run_for(1.5)
    assert simulation.yaw == pytest.approx(math.atan(0.5), abs=0.03)
