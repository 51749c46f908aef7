"""Points to look at in other frames: on tf2 where it is installed, and else on its double."""

import math
import os

import pytest
from geometry_msgs.msg import Point, PointStamped, TransformStamped
from kit.clock import SimulatedClock
from kit.examples import ada_text
from rclpy.time import Time
from std_msgs.msg import Header

from face_behaviour.nodes.hosting.host import to_header

STILL = ada_text(life={"gaze": 0, "glances": 0, "sway": 0, "idle": False})


def link(parent, child, time=0.0, x=0.0, y=0.0, yaw=0.0):
    message = TransformStamped(header=to_header(time), child_frame_id=child)
    message.header.frame_id = parent
    shift, turn = message.transform.translation, message.transform.rotation
    shift.x, shift.y, turn.z, turn.w = x, y, math.sin(yaw / 2), math.cos(yaw / 2)
    return message


def point(frame, x=0.0, y=0.0):
    return PointStamped(header=Header(frame_id=frame), point=Point(x=x, y=y))


def start_animator(ros, write, **parameters):
    """Its process, and the simulated clock that it follows."""
    ros.listen("head")
    still = write("still.yaml", STILL)
    process = ros.start("animator", character=still, use_sim_time=True, rate=20, **parameters)
    clock = SimulatedClock(ros, ["animator"], start=1e6, step=0.05)
    ros.first("head")
    return process, clock


def faces(ros, yaw):
    return ros.heard["head"][-1].position[0] == pytest.approx(yaw, abs=0.03)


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
    animator, clock = start_animator(ros, write, frame="skull")

    def follow_cup(left):
        """The cup is 1 m ahead of the neck. Its transform and its point are streams, for 3 s."""
        for _ in range(60):
            moving.sendTransform(link("base", "cup", clock.time, x=left))
            ros.publish("look_at", point("cup"))
            clock.advance(0.05)
        ros.until(lambda: faces(ros, math.atan(left)))

    # A point that is sent once waits for its transform.
    ros.publish("look_at", point("base", x=0.8))
    ros.until(lambda: ros.node.count_subscribers("/tf_static"))
    ros.wait_for_discovery()
    static.sendTransform(link("skull", "base", x=0.92, yaw=math.pi / 2))
    clock.run_until(lambda: faces(ros, math.atan(0.8)))
    follow_cup(-0.5)

    # The clock starts again, and a transform from before the jump arrives just after it.
    late = link("base", "cup", clock.time, x=-0.5)
    clock.set(10.0)
    moving.sendTransform(late)
    follow_cup(0.5)
    assert "dropped" not in animator.output

    ros.publish("look_at", point("moon", x=1.0, y=-1.0))
    clock.run_until(lambda: "tf2 cannot take 'moon' to skull" in animator.output)
    assert animator.stop() == 0


def test_without_tf2_a_point_in_another_frame_is_dropped(ros, write, monkeypatch):
    absent = write("absent/tf2_ros.py", "raise ModuleNotFoundError('tf2_ros')")
    monkeypatch.setenv("PYTHONPATH", str(absent.parent), prepend=os.pathsep)
    animator, clock = start_animator(ros, write)
    ros.publish("look_at", point("", x=1.0, y=-0.5))
    clock.run_until(lambda: faces(ros, -math.atan(0.5)))
    ros.publish("look_at", point("face", x=0.92, y=0.5))
    clock.run_until(lambda: faces(ros, math.atan(0.5)))
    assert "WARN" not in animator.output

    # Neither another frame's point nor its origin disturbs the target that holds.
    ros.publish("look_at", point("map", x=1.0, y=-1.0))
    ros.publish("look_at", point("face_a1"))
    ros.logged(animator, "without tf2, a point in 'map'")
    clock.advance(1.5)
    assert faces(ros, math.atan(0.5))
