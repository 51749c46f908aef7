"""When a tick's work is sent. These are bounds that hold on a machine of any speed."""

import time

import pytest
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.frame_timer import FrameTimer

ROUNDING = 1e-5  # of Unix time in a float


@pytest.fixture
def make_node(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    context = rclpy.Context()
    rclpy.init(context=context, args=[])

    def make(**parameters):
        given = [Parameter(name, value=value) for name, value in parameters.items()]
        return FaceNode("animator", context=context, parameter_overrides=given)

    yield make
    context.destroy()


@pytest.fixture
def sleeps(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def test_a_frame_is_not_for_the_past_and_does_not_leave_before_its_moment(make_node):
    node, ticks = make_node(), []

    def tick():
        began, moment, then = node.now(), timer.moment(), node.now()
        timer.wait_for(moment)
        ticks.append((began, moment, then, node.now()))

    timer, executor = FrameTimer(node, tick), SingleThreadedExecutor(context=node.context)
    executor.add_node(node)
    while len(ticks) < 30:
        executor.spin_once()
    for began, moment, then, sent in ticks:
        assert began <= moment <= then + 0.003 + ROUNDING
        assert sent >= moment - ROUNDING


@pytest.mark.parametrize(("rate", "longest"), [(60.0, 0.003), (200.0, 0.001)])
def test_a_clock_that_is_set_back_does_not_stop_the_face(make_node, sleeps, rate, longest):
    node = make_node(rate=rate)
    timer = FrameTimer(node, lambda: None)
    timer.wait_for(node.now() - 1)
    timer.wait_for(node.now() + 3600)
    assert sleeps == [pytest.approx(longest)]


def test_on_a_simulated_clock_nothing_waits(make_node, sleeps):
    node = make_node(use_sim_time=True)
    timer = FrameTimer(node, lambda: None)
    assert timer.moment() == node.now() == 0
    timer.wait_for(timer.moment())
    assert sleeps == []
