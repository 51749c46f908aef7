import math

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from kit.closed_loop import assert_within_limits
from kit.faces import RIG

from face_behaviour import Character
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.servos import Servos, load_head
from face_behaviour.servos.feedback import Feedback
from face_behaviour.servos.follower import GLIDE, STALE
from face_behaviour.servos.sweep import Sweep, slowed

ROBOTS = [None, "icub", "inmoov", "reachy_mini"]


def run(servos, targets, start=0.0, seconds=0.02):
    """The first joint's commands. A target of None is a frame that did not come."""
    trace = []
    for step, target in enumerate(targets):
        if target is not None:
            servos.aim(np.atleast_1d(target))
        trace.append(servos.command(start + step * seconds)[0])
    return np.array(trace)


def frame(time=0.0, mood=(0, 0, 0), **channels):
    weights = arkit.vector({name: value for name, value in channels.items() if name not in ANGLES})
    return Frame(
        time,
        RIG.landmarks(weights),
        weights,
        np.array([channels.get(a, 0.0) for a in ANGLES]),
        np.array(mood),
    )


def test_the_deadband_is_measured_from_the_last_value_sent(head):
    servos = Servos(head(jaw={"deadband": 0.01}), period=0.02)
    assert run(servos, [0.004, 0.008, 0.012]) == pytest.approx([0, 0, 0.012])


def test_it_starts_from_the_measured_position_within_the_speed_limit(head):
    assert run(Servos(head(jaw={}), np.array([0.5]), period=0.02), [0.0]) == pytest.approx([0.48])


def test_a_joint_that_starts_beyond_its_limit_comes_back_without_a_jump(head):
    trace = run(Servos(head(jaw={}), np.array([2.5]), period=0.02), [3.0] * 40)
    assert (trace[0], trace[-1]) == pytest.approx((2.48, 2.0))


def test_a_goal_is_reached_in_the_least_time_never_passed_and_not_restarted_by_repeats(head):
    every, tenth = (
        run(Servos(head(jaw={"max_acceleration": 4})), t)
        for t in ([1.0] * 100, [1.0, *[None] * 4] * 20)
    )
    assert (every == tenth).all()
    assert (np.diff(every) >= -1e-12).all()
    assert every.max() == pytest.approx(1.0, abs=1e-12)
    assert np.argmax(every > 1 - 1e-9) * 0.02 == pytest.approx(1.25, abs=0.05)  # d/v + v/a


def test_a_stall_is_no_leap_and_a_clock_that_jumps_back_is_no_move(head):
    servos = Servos(head(jaw={}))
    servos.aim(np.ones(1))
    assert [servos.command(now)[0] for now in (10, 20, 0, 0.02, math.nan)] == pytest.approx(
        [0, 0.1, 0.1, 0.12, 0.12]
    )


def test_when_frames_stop_it_glides_to_rest_and_takes_them_up_again_gently(head):
    trace = run(
        Servos(head(jaw={"max_velocity": 50, "rest": 0.2})), [1.0] * 10 + [None] * 100 + [1.0] * 60
    )
    assert trace[8 + int(STALE / 0.02)] == pytest.approx(1.2)
    assert (trace[109], trace[-1]) == pytest.approx((0.2, 1.2))
    assert np.abs(np.diff(trace[10:])).max() <= 1.51 * 0.02 / GLIDE


def test_disabled_it_brakes_and_holds_and_resumes_from_where_it_is_placed(head):
    servos = Servos(head(jaw={"max_velocity": 2, "max_acceleration": 10}))
    moving = run(servos, [1.5] * 20)
    servos.enable(False)
    held = run(servos, [-1.0] * 50, start=0.4)
    assert held[-1] == held[15] == pytest.approx(moving[-1] + 0.2, abs=0.03)  # v²/2a
    servos.place(np.array([True]), np.array([0.1]))
    servos.enable(True)
    resumed = run(servos, [-1.0] * 80, start=1.4)
    assert (resumed[0], resumed[-1]) == pytest.approx((0.1, -1.0), abs=0.005)


@pytest.mark.parametrize(("stretch", "peak"), [(True, 1.0), (False, 0.3)])
def test_a_slow_joint_takes_longer_and_still_reaches_the_peak(head, stretch, peak):
    servos = Servos(head(jaw={"min": 0, "max": 1.5, "stretch": stretch}), period=0.02)
    trace = run(servos, [1.0] * 15 + [0.0] * 120)
    assert (trace.max(), trace[-1]) == pytest.approx((peak, 0), abs=0.016)


LID = {"coupled": [{"sum": {"lid": 1, "eye": -0.5}, "max": 0.3}]}


def test_the_first_joint_of_a_coupling_gives_way(head):
    servos = Servos(head(LID, lid={"max_acceleration": 20}, eye={"max_acceleration": 20}))
    assert run(servos, [(0.8, 0.0)] * 60)[-1] == pytest.approx(0.3, abs=1e-3)
    assert run(servos, [(0.8, -0.4)] * 200, start=1.2)[-1] == pytest.approx(0.1, abs=1e-3)
    assert servos.command(5.2)[1] == pytest.approx(-0.4, abs=1e-3)


VALUES = st.one_of(st.floats(0, 1), st.sampled_from([0.0, 1.0, math.nan, math.inf, -5.0]))
STEPS = st.one_of(st.floats(0.001, 0.1), st.sampled_from([1 / 60, 0.0, -3.0, 0.7, 30.0]))


@given(
    st.lists(
        st.tuples(VALUES, VALUES, STEPS, st.integers(1, 25), st.booleans()), min_size=1, max_size=12
    ),
    st.floats(0.1, 20),
    st.floats(0.5, 500),
    st.sampled_from([0, 0.004, 0.05]),
)
def test_no_frames_and_no_clock_break_a_limit(head, moves, velocity, acceleration, deadband):
    limits = {
        "min": -0.3,
        "max": 0.5,
        "max_velocity": velocity,
        "max_acceleration": acceleration,
        "deadband": deadband,
    }
    made = head(LID, lid=limits, eye=limits | {"drive": {"gaze_pitch": -1}, "max_velocity": 0.7})
    servos, now, times, commands = Servos(made), 100.0, [0.0], [made.rest]
    servos.follow(frame(now))
    for lid, eye, seconds, count, enabled in moves:
        servos.enable(enabled or count % 3 > 0)
        for _ in range(count):
            with np.errstate(invalid="ignore"):
                shown = frame(now := now + seconds, jawOpen=lid, gaze_pitch=eye)
            command = servos.follow(shown)
            if seconds > 0:
                times.append(times[-1] + seconds)
                commands.append(command)
            assert (command == commands[-1]).all()
    assert_within_limits(made, np.array(times), np.array(commands))


@pytest.fixture(scope="module")
def story(built_in):
    character, rng = Character.load(graph=built_in, seed=2), np.random.default_rng(2)
    labels, looks, frames = (
        list(character.mind.map.stimuli),
        character.animator.repertoire.names,
        [],
    )
    for number in range(600 * 25):
        if rng.random() < 0.012:
            character.perceive(rng.choice(labels), number / 25)
        elif rng.random() < 0.004:
            character.express(rng.choice(looks), number / 25)
        frames.append(character.frame(number / 25))
    return frames


@pytest.mark.parametrize("name", ROBOTS)
def test_ten_random_minutes_move_every_joint_of_a_shipped_robot_and_break_no_limit(story, name):
    robot = load_head(name)
    servos = Servos(robot)
    commands = np.array([servos.follow(shown) for shown in story])
    assert_within_limits(robot, np.array([shown.time for shown in story]), commands)
    assert (np.ptp(commands, axis=0) > 10 * robot.limits.deadband).all()


@pytest.mark.parametrize("name", ROBOTS)
def test_life_makes_no_move_smaller_than_the_deadband(built_in, name):
    robot, character = load_head(name), Character.load(graph=built_in, seed=1)
    servos = Servos(robot)
    changes = np.abs(np.diff([servos.follow(character.frame(n / 60)) for n in range(1800)], axis=0))
    changes = changes[120:]  # the first seconds take the head to the mood's posture
    assert changes.any()
    for steps, deadband in zip(changes.T, robot.limits.deadband, strict=True):
        moves = np.split(steps, np.flatnonzero(steps < 1e-12))[1:-1]  # from rest to rest
        assert all(move.sum() > deadband - 1e-9 for move in moves if move.sum() > 1e-9)


@pytest.mark.parametrize(
    ("row", "shown", "target"),
    [
        (
            {"drive": {"jawOpen": 0.5, "head_yaw": -1}, "rest": 0.1},
            {"jawOpen": 0.8, "head_yaw": -0.1},
            0.6,
        ),
        ({"drive": {"au4": 2}}, {"browDownLeft": 0.4, "browDownRight": 0.4}, 0.8),
        ({"drive": {"Pleasure": 1, "arousal": 0.5}}, {"mood": (-0.4, 0.2, 1)}, -0.3),
        (
            {"drive": {"landmark_22_z": 100}},
            {"browInnerUp": 0.5},
            50 * anatomy.SHAPES[arkit.INDEX["browInnerUp"], 22, 2],
        ),
        ({"curve": [[0, 0], [0.5, 0.1], [1, 1.1]], "rest": 0.2}, {"jawOpen": 0.75}, 0.8),
    ],
)
def test_what_can_drive_a_joint(head, row, shown, target):
    servos = Servos(head(jaw=row | {"max_velocity": 99}))
    servos.follow(frame())
    assert servos.follow(frame(0.1, **shown))[0] == pytest.approx(target, abs=0.01)


def test_in_degrees_an_angle_still_drives_a_joint_one_to_one(head):
    servos = Servos(
        head(
            {"units": "degrees"},
            jaw={
                "drive": {"jawOpen": 10, "head_yaw": 1},
                "min": -90,
                "max": 90,
                "max_velocity": 9999,
            },
        )
    )
    servos.follow(frame())
    assert servos.follow(frame(0.1, jawOpen=1, head_yaw=0.3))[0] == pytest.approx(
        math.radians(10) + 0.3
    )


def test_a_landmark_that_the_face_lacks_is_refused(head):
    with pytest.raises(InputError, match="landmark_70, and the face has 0 to 67"):
        Servos(head(jaw={"drive": {"landmark_70_x": 1}})).follow(frame())


URDF = """<?xml version="1.0"?><robot name="r">
<joint name="jaw" type="revolute"><limit lower="-0.1" upper="3" velocity="0.5" effort="1"/></joint>
<joint name="ear" type="continuous"/><joint name="bolt" type="fixed"/>
<ros2_control><joint name="jaw"/></ros2_control></robot>"""


def test_the_tighter_of_the_file_and_the_urdf_wins(head, write):
    write("robot.urdf", URDF)
    limits = head({"urdf": "robot.urdf"}, jaw={}, ear={}).limits
    assert [limits.low.tolist(), limits.high.tolist(), limits.velocity.tolist()] == [
        [-0.1, -2],
        [2, 2],
        [0.5, 1],
    ]
    bare = load_head(write("bare.yaml", "urdf: robot.urdf\njoints: {jaw: {drive: {}}}"))
    assert (bare.limits.low[0], bare.limits.high[0]) == (-0.1, 3)


@pytest.mark.parametrize(
    ("top", "row", "message"),
    [
        ({}, {"drive": {"jawOpn": 1}}, "joints.jaw.drive.jawOpn: .*did you mean 'jawOpen'"),
        ({}, {"max": -2}, "more than min"),
        ({}, {"rest": 3}, "from min to max"),
        ({}, {"curve": [[1, 0], [0, 1]]}, "must rise"),
        (
            {},
            {"output": {"topic": "a", "type": "a/B", "range": [0, 1], "scale": 2}},
            "no scale or offset",
        ),
        (
            {"controllers": [{"topic": "a", "type": "Float64MultiArray"}]},
            {},
            "in the controller's order",
        ),
        (
            {"controllers": [{"topic": "a", "type": "JointTrajectory", "joints": ["x"]}]},
            {},
            "unknown joint 'x'",
        ),
        ({"coupled": [{"sum": {"jaw": 1, "ear": 1}, "min": 1}]}, {}, "break it at rest"),
        ({"urdf": "robot.urdf"}, {"rest": -1}, "rest is outside what .* allows, -0.1 to 2"),
        ({"urdf": "other.urdf"}, {}, "unknown joint 'jaw'; valid choices: chin, ear$"),
        ({"urdf": "head.yaml"}, {}, "not plain, valid XML"),
        ({"urdf": "bomb.urdf"}, {}, "not plain, valid XML"),
    ],
)
def test_a_wrong_servo_file_is_refused(head, write, top, row, message):
    write("robot.urdf", URDF)
    write("other.urdf", URDF.replace("jaw", "chin"))
    write("bomb.urdf", '<!DOCTYPE r [<!ENTITY a "b">]><robot>&a;</robot>')
    with pytest.raises(FileError, match=message):
        head(top, jaw=row, ear={})


@pytest.mark.parametrize(
    ("row", "key"),
    [
        ("drive: {jawOpen: 0.3}, rest: 90, min: 89, max: 91", "rest"),
        ("drive: {jawOpen: 1}, min: 0, max: 10", "max"),
        ("drive: {jawOpen: 1}, min: -20, max: 0", "min"),
        ("drive: {jawOpen: 1}, curve: [[0, 0], [1, 25]]", r"curve\[1\]"),
        ("drive: {jawOpen: 25}", "drive.jawOpen"),
    ],
)
def test_degrees_without_units_are_refused(write, row, key):
    text = f"urdf: robot_description\njoints: {{jaw: {{{row}}}}}\n"
    with pytest.raises(FileError, match=f"joints.jaw.{key}: .*`units: degrees`"):
        load_head(write("head.yaml", text))
    for units, unit in (("degrees", math.pi / 180), ("radians", 1)):
        assert load_head(write("head.yaml", f"{text}units: {units}")).unit == unit


def test_a_full_turn_and_a_saturating_gain_need_no_units(head):
    made = head(jaw={"min": -6.2832, "max": 6.2832, "drive": {"jawOpen": 10}, "max_velocity": 999})
    assert made.limits.high[0] == 6.2832


def test_a_landmark_counts_from_the_resting_face_whatever_the_first_frame_shows(head, tracked):
    servos = Servos(head(jaw={"drive": {"landmark_57_z": 20}, "max_velocity": 99}), period=0.1)
    character = Character.load(graph=tracked, seed=1)
    character.express("surprise", 0.0)
    shown = max((character.frame(n / 10) for n in range(20)), key=lambda f: -f.landmarks[57, 2])
    drop = shown.landmarks[57, 2] - tracked.space.rig.neutral[57, 2]
    assert drop < -0.003
    assert servos.follow(shown)[0] == pytest.approx(20 * drop)


def test_a_joint_without_limits_from_anywhere_is_refused(write):
    with pytest.raises(FileError, match="'max_velocity' is missing"):
        load_head(write("h.yaml", "joints: {jaw: {drive: {}, min: 0, max: 1}}"))


def test_a_sweep_visits_both_ends_slowly_ends_at_rest_and_leaves_the_others(head):
    made = head(
        jaw={"min": -0.2, "max": 0.6, "rest": 0.1, "max_acceleration": 0.1, "deadband": 0.02},
        ear={},
    )
    start = np.array([0.5, 0.7])
    sweep, servos, stages, trace = Sweep(made, 0, start), Servos(slowed(made, 4), start), [], []
    while sweep.stage:
        stages.append(sweep.stage)
        servos.aim(sweep.offsets(servos.position, len(trace) / 50))
        trace.append(servos.command(len(trace) / 50))
    assert (np.min(trace, axis=0)[0], np.max(trace, axis=0)[0], *trace[-1]) == pytest.approx(
        (-0.2, 0.6, 0.1, 0.7), abs=1e-5
    )
    assert np.abs(np.diff(trace, axis=0)).max(axis=0) * 50 == pytest.approx([0.2, 0])
    assert list(dict.fromkeys(stages)) == [
        "jaw to min, -0.2",
        "jaw to max, 0.6",
        "jaw to rest, 0.1",
    ]


def test_a_reading_is_believed_only_while_it_is_fresh_and_near_the_range(head):
    made, feedback = head(jaw={}), Feedback(["jaw"])
    feedback.note([("wheel", math.nan), ("jaw", 2.5)], 10.0)
    assert (feedback.missing(made, 10.5), feedback.position[0]) == ("", 2.5)
    assert "the positions of jaw" in feedback.missing(made, 12.0)
    feedback.note([("jaw", 20.0)], 12.0)
    assert "the positions of jaw" in feedback.missing(made, 12.05)  # it may have been in a queue
    assert "/joint_states says 20" in feedback.missing(made, 12.2)


def test_after_a_long_hold_an_old_target_is_not_chased(head):
    servos = Servos(head(jaw={}))
    servos.enable(False)
    run(servos, [1.0] + [None] * 100)
    servos.enable(True)
    assert not run(servos, [None] * 50, start=2.02).any()


@pytest.mark.parametrize(
    ("other", "message"), [("a/B", "the same as that of jaw"), ("a/C", "a topic has one type")]
)
def test_outputs_that_would_overwrite_each_other_are_refused(head, other, message):
    with pytest.raises(FileError, match=message):
        head(
            jaw={"output": {"topic": "t", "type": "a/B"}},
            ear={"output": {"topic": "t", "type": other}},
        )


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("revolute", "prismatic", "cannot be in degrees"),
        ('"-0.1" upper="3"', '"0" upper="0"', "no range"),
    ],
)
def test_a_urdf_joint_that_cannot_be_driven_is_refused(head, write, right, wrong, message):
    write("robot.urdf", URDF.replace(right, wrong))
    with pytest.raises(FileError, match=message):
        head({"urdf": "robot.urdf", "units": "degrees"}, jaw={})


@pytest.mark.parametrize(
    ("name", "model"),
    [("icub", "icub/model.urdf"), ("reachy_mini", "reachy-mini/robot_no_collision.urdf")],
)
def test_a_shipped_robot_keeps_within_its_real_urdf(data, name, model):
    own, tightened = (
        load_head(name).limits,
        load_head(name, description=data / "robots" / model).limits,
    )
    for key in ("low", "high", "velocity"):
        assert (getattr(own, key) == getattr(tightened, key)).all()


def test_the_inmoov_sends_the_pulses_of_its_real_calibration(data):
    real = yaml.safe_load((data / "robots" / "inmoov" / "servo_config.yaml").read_text())["joints"]
    robot = load_head("inmoov")
    assert len(robot.outputs) == 6
    for output in robot.outputs:
        row = real[robot.joints[output.joint]]
        goals = np.radians([row["minGoal"], row["maxGoal"]])
        assert [output.value(goal) for goal in goals] == pytest.approx(
            [row["minPulse"], row["maxPulse"]]
        )
        assert sorted(goals) == pytest.approx(
            [robot.limits.low[output.joint], robot.limits.high[output.joint]]
        )
