import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from face_behaviour.errors import FileError
from face_behaviour.face.frame import CHANNELS
from face_behaviour.outputs.limiter import UNLIMITED, Limiter, Limits
from face_behaviour.outputs.servos import Servos, load_head


def limiter(position=0.0, low=-2.0, high=2.0, velocity=1.0, acceleration=UNLIMITED, deadband=0.0):
    limits = Limits(*np.array([[low, high, velocity, acceleration, deadband]]).T)
    return Limiter(limits, np.array([position]))


def follow(joint, targets, seconds=0.02):
    return np.array([joint.step(np.array([target]), seconds)[0] for target in targets])


def test_the_deadband_is_measured_from_the_last_value_sent():
    assert follow(limiter(deadband=0.01), [0.004, 0.008, 0.012]) == pytest.approx([0, 0, 0.012])


def test_a_distant_target_is_approached_at_the_speed_limit():
    assert follow(limiter(position=0.5), [0.0]) == pytest.approx([0.48])


def test_a_goal_is_reached_in_the_least_time_and_never_passed():
    trace = follow(limiter(acceleration=4.0), [1.0] * 100)
    assert (np.diff(trace) >= -1e-12).all()
    assert trace.max() == pytest.approx(1.0, abs=1e-12)
    assert np.argmax(trace > 1 - 1e-9) * 0.02 == pytest.approx(1.25, abs=0.05)  # d/v + v/a


@given(
    st.lists(st.tuples(st.floats(-3, 3), st.floats(0.001, 0.1), st.integers(1, 30)), min_size=1),
    st.floats(0.1, 20),
    st.floats(0.5, 500),
    st.sampled_from([0, 0.004, 0.05]),
)
def test_no_targets_and_no_time_steps_break_a_limit(moves, velocity, acceleration, deadband):
    joint = limiter(0.0, -0.3, 0.5, velocity, acceleration, deadband)
    steps = np.array([seconds for _, seconds, count in moves for _ in range(count)])
    trace = np.concatenate([[0], *(follow(joint, [t] * count, s) for t, s, count in moves)])
    speeds = np.diff(trace) / steps
    assert -0.3 <= trace.min() <= trace.max() <= 0.5
    assert np.abs(speeds).max() <= velocity + 1e-9
    assert (np.abs(np.diff(speeds, prepend=0)) / steps).max() <= acceleration + 1e-6


JAW = "joints: {jaw: {drive: {jawOpen: 0.5, head_yaw: -1}, rest: 0.1, min: 0, max: 1, max_velocity: 2}}"


def test_a_target_is_rest_plus_the_weighted_channels_and_a_stall_is_no_leap(write):
    servos, channels = Servos(load_head(write("head.yaml", JAW))), np.zeros(len(CHANNELS))
    channels[[CHANNELS.index("jawOpen"), CHANNELS.index("head_yaw")]] = 0.8, -0.1
    commands = [servos.command(channels, now)[0] for now in (10, 20, 0, 0.05, 1, 2)]
    assert commands == pytest.approx([0.1, 0.3, 0.3, 0.4, 0.6, 0.6])


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("jawOpen", "jawOpn", "joints.jaw.drive.jawOpn: .*did you mean 'jawOpen'"),
        ("max: 1", "max: 0", "more than min"),
        ("rest: 0.1", "rest: 2", "from min to max"),
        (", max_velocity: 2", "", "'max_velocity' is missing"),
    ],
)
def test_a_wrong_servo_file_is_refused(write, right, wrong, message):
    with pytest.raises(FileError, match=message):
        load_head(write("head.yaml", JAW.replace(right, wrong)))
