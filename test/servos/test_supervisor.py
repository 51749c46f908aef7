"""The rule that no motor is asked to jump, against the controller doubles in simulated time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit.closed_loop import ClosedLoop, assert_within_limits
from kit.controllers import ForwardController, Motors, reversals

from face_behaviour.servos.supervisor import SETTLING

NECK = {"min": -0.8, "max": 0.8, "max_velocity": 1.5, "max_acceleration": 8, "deadband": 0.004}
STRIDE = 0.15
ROUTED = {"controllers": [{"topic": "c", "type": "Float64MultiArray", "joints": ["neck"]}]}
BLIND = {"feedback": "none"}


def turning(time):
    return 0.6 if time % 4 < 2 else -0.6


def swaying(time):
    return 0.5 * np.sin(2 * time)


def within_limits(loop):
    assert_within_limits(loop.head, np.array(loop.times), np.array(loop.commands))


@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_controller_may_be_activated_at_any_moment(head, noise):
    motors = Motors([-0.3], noise=noise)
    loop = ClosedLoop(head(ROUTED, neck=NECK), motors, ForwardController(motors, active=False))
    loop.run(5, lambda _: 0.6)
    assert np.abs(loop.errors).max() <= STRIDE
    assert loop.supervisor.stalled.all()
    loop.controller.activate()
    loop.run(2, lambda _: 0.6)
    assert motors.position[0] == pytest.approx(0.6, abs=0.005)
    assert not loop.supervisor.stalled.any()
    within_limits(loop)


@given(
    st.floats(1, 6),
    st.floats(0.05, 2),
    st.floats(0.01, 0.06),
    st.sampled_from(["stuck", "cut off"]),
)
def test_a_prompt_joint_may_stop_at_any_moment_for_any_time(head, when, seconds, lag, fault):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0], lag, noise=0.002)).run(when, turning)
    loop.motors.stuck, loop.sensing = True, fault == "stuck"
    loop.run(seconds, turning)
    loop.motors.stuck, loop.sensing = False, True
    loop.run(1, turning)
    assert np.abs(loop.errors).max() <= STRIDE
    within_limits(loop)


SLOW = [
    ({"lag": 0.3}, 50),
    ({"lag": 0.15, "noise": 0.01}, 50),
    ({"noise": 0.02}, 100),
    ({"delay": 0.15}, 10),
    ({}, 5),
    ({"top_speed": 0.7}, 50),
]


@pytest.mark.parametrize(("motor", "sensor_rate"), SLOW)
def test_a_slow_or_noisy_joint_is_not_taken_for_a_dead_one(head, motor, sensor_rate):
    sensed, unsensed = (
        ClosedLoop(head(top, neck=NECK), Motors([0.0], **motor), sensor_rate=sensor_rate).run(
            12, swaying
        )
        for top in (ROUTED, ROUTED | BLIND)
    )
    assert not np.any(sensed.stalls)
    assert np.ptp(sensed.positions[-300:]) > 0.95 * np.ptp(unsensed.positions[-300:])
    assert reversals(np.ravel(sensed.commands)) == reversals(np.ravel(unsensed.commands))


@pytest.mark.parametrize(("motor", "sensor_rate"), SLOW)
def test_the_command_of_a_slow_joint_comes_back_when_it_is_blocked(head, motor, sensor_rate):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0], **motor), sensor_rate=sensor_rate)
    loop.run(8.7, turning).motors.stuck = True
    loop.run(1.5, turning).errors.clear()
    loop.run(3, lambda _: 0.7)
    assert np.abs(loop.errors).max() <= STRIDE
    assert loop.supervisor.stalled.all()
    loop.motors.stuck = False
    assert loop.run(4, lambda _: 0.7).motors.position[0] == pytest.approx(0.7, abs=0.005)
    within_limits(loop)


@pytest.mark.parametrize("held", [False, True])
def test_the_command_goes_with_a_limp_joint_even_past_its_range(head, held):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0])).run(1)
    loop.supervisor.held, loop.motors.stuck, loop.motors.position = held, True, np.array([1.1])
    assert abs(loop.run(1.5).errors[-1][0]) <= STRIDE
    loop.supervisor.held = loop.motors.stuck = False
    assert loop.run(3).motors.position[0] == pytest.approx(0, abs=0.005)
    assert np.abs(np.diff(loop.commands, 2, axis=0)).max() * 3600 <= 8 + 1e-6


def test_the_command_keeps_up_with_a_head_that_sinks_without_torque(head):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0])).run(3, lambda _: 0.3)
    loop.motors.stuck = True
    for _ in range(200):
        loop.motors.position = loop.motors.position - 0.003
        loop.run(0.01, lambda _: 0.3)
    assert np.abs(loop.errors).max() <= STRIDE * 1.05


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("sag", [0.035, -0.06, 0.12])
@pytest.mark.parametrize("lag", [0.04, 0.2])
def test_a_joint_that_sags_by_over_a_stride_is_not_chased(head, lag, sag, held):
    loop = ClosedLoop(head(ROUTED, neck=NECK | {"max_velocity": 0.3}), Motors([0.0], lag, 0.001))
    loop.motors.sag = sag
    loop.run(0.1).supervisor.held = held
    assert np.abs(loop.run(12).commands).max() < 3 * abs(sag)
    if not held:
        assert loop.run(6, lambda _: 0.4).commands[-1] == pytest.approx(0.4, abs=0.005)
        assert not loop.supervisor.stalled.any()


@pytest.mark.parametrize("sag", [0.06, 0.25])
def test_a_joint_that_begins_to_sag_later_is_not_chased_far_past_its_range(head, sag):
    loop = ClosedLoop(head(ROUTED, neck=NECK | {"max_velocity": 0.3}), Motors([0.0], noise=0.001))
    loop.run(3, lambda _: 0.2).motors.sag = sag
    assert np.min(loop.run(20, lambda _: 0.2).commands) > -0.8 - sag
    assert loop.commands[-1] == pytest.approx(0.2, abs=0.005)


def test_a_dead_zone_is_not_taken_for_a_lag(head):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0], dead_zone=0.03))
    loop.run(18, lambda time: 0.14 * np.sin(time)).run(0.4, lambda _: 0.7).motors.stuck = True
    assert np.abs(loop.run(2, lambda _: 0.7).errors).max() <= STRIDE


def test_a_joint_is_not_disturbed_when_another_joints_driver_subscribes(head):
    routed = {"controllers": [{"topic": "c", "type": "JointTrajectory"}]}
    traces = []
    for late in (False, True):
        loop = ClosedLoop(head(routed | BLIND, neck=NECK, jaw={}), Motors([0.0, 0.0]))
        loop.listening = [True, not late]
        loop.run(2.3, turning).listening = True
        traces.append(np.array(loop.run(2, turning).commands)[:, 0])
    assert traces[0] == pytest.approx(traces[1])


def test_a_fast_joint_that_never_leaves_its_stride_is_still_seen_to_stall(head):
    loop = ClosedLoop(head(ROUTED, neck=NECK | {"max_velocity": 50}), Motors([0.0]))
    loop.motors.stuck = True
    assert loop.run(3, lambda _: 0.5).supervisor.stalled.all()
    assert not loop.run(3).supervisor.stalled.any()


def test_a_wild_reading_moves_nothing(head):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0])).run(1.3, swaying)
    loop.motors.read, before = lambda: [45.0], loop.commands[-1][0]
    count = len(loop.run(1, swaying).commands)
    assert len(loop.run(1, swaying).commands) == count
    assert abs(loop.commands[-1][0] - before) < STRIDE


@pytest.mark.parametrize("gap", ["sensing", "ticking"])
def test_after_a_gap_it_starts_from_where_the_joint_now_is(head, gap):
    loop = ClosedLoop(head(ROUTED, neck=NECK), Motors([0.0])).run(2, lambda _: 0.5)
    setattr(loop, gap, False)
    loop.run(1.2, lambda _: 0.5).errors.clear()
    loop.motors.position = loop.motors.setpoint = np.array([-0.6])
    loop.controller.activate()
    loop.run(0.1, lambda _: 0.5)
    setattr(loop, gap, True)
    assert loop.run(3, lambda _: 0.5).motors.position[0] == pytest.approx(0.5, abs=0.005)
    assert np.abs(loop.errors).max() <= STRIDE


def test_without_feedback_nothing_advances_until_a_driver_listens(head):
    loop = ClosedLoop(head(ROUTED | BLIND, neck=NECK), Motors([0.0]))
    loop.listening = False
    assert not np.any(loop.run(2, turning).commands)
    loop.listening = True
    assert not np.any(loop.run(SETTLING - 0.05, turning).commands)
    loop.run(1, turning).listening = False
    left = loop.commands[-1]
    assert left < -0.3
    assert loop.run(2, turning).commands[-1] == left


def test_a_driver_that_comes_late_to_joint_commands_starts_from_rest(head):
    loop = ClosedLoop(head(BLIND, neck=NECK), Motors([0.0]))
    loop.listening = False
    assert loop.run(1.9, turning).commands[-1] > 0.59  # for those who watch
    loop.listening = True
    loop.errors.clear()
    assert loop.run(2, turning).motors.position[0] < -0.5
    assert np.abs(loop.errors).max() <= STRIDE


@pytest.mark.parametrize(("simulated", "fastest"), [(False, 1.5), (True, 3.75)])
def test_a_fast_clock_moves_only_a_simulated_joint_faster(head, simulated, fastest):
    loop = ClosedLoop(head(BLIND | {"simulated": simulated}, neck=NECK), Motors([0.0]))
    loop.clock_rate = 2.5
    loop.run(6, turning)
    speeds = np.abs(np.diff(loop.commands, axis=0)).ravel() / np.diff(loop.times)
    assert speeds.max() == pytest.approx(fastest)


def test_a_slow_clock_keeps_the_limits_by_its_own_seconds(head):
    loop = ClosedLoop(head(BLIND, neck=NECK), Motors([0.0]))
    loop.clock_rate = 0.5
    loop.run(8, turning)
    assert np.abs(np.diff(loop.commands, axis=0)).max() == pytest.approx(1.5 / 60)


def test_a_long_stall_of_the_node_counts_as_one_period(head):
    loop = ClosedLoop(head(BLIND, neck={}), Motors([0.0])).run(1.5, lambda _: 2)
    loop.ticking = False
    count, loop.ticking = len(loop.run(0.3).commands), True
    loop.run(0.1, lambda _: 2)
    assert loop.commands[count] - loop.commands[count - 1] == pytest.approx(1 / 60)


def test_after_a_paused_clock_a_joint_speeds_up_from_a_standstill(head):
    loop = ClosedLoop(head(BLIND, neck=NECK), Motors([0.0])).run(2.5, turning)
    assert loop.commands[-2] - loop.commands[-1] == pytest.approx(1.5 / 60)
    loop.clock_rate = 0
    for _ in range(5):  # as the node does while it has sent nothing
        loop.run(0.2, turning).tick(turning)
    count = len(loop.commands)
    loop.clock_rate = 1
    loop.run(0.1, turning)
    assert abs(loop.commands[count] - loop.commands[count - 1]) <= 8 / 60**2 + 1e-9


def test_a_joint_that_has_just_been_taken_over_is_not_parked(head):
    loop = ClosedLoop(head(BLIND, neck=NECK), Motors([0.5]))
    loop.last_sent = np.array([0.5])
    loop.run(0.1).supervisor.park(loop.steady + 3.5)
    assert not loop.run(0.1, None).supervisor.parked
    assert loop.run(2, None).motors.position[0] == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize(("velocity", "end"), [(1.5, 0), (0.1, 0.26)])
def test_parking_ends_at_rest_or_at_a_standstill_by_the_deadline(head, velocity, end):
    made = head(BLIND, neck=NECK | {"max_velocity": velocity, "max_acceleration": 1})
    loop = ClosedLoop(made, Motors([0.0])).run(8, lambda _: 0.6)
    loop.supervisor.park(loop.steady + 3.5)
    assert not loop.supervisor.parked
    assert loop.run(3.5, None).supervisor.parked
    assert loop.commands[-1][0] == pytest.approx(end, abs=0.03 if end else 0.004)
    within_limits(loop)
