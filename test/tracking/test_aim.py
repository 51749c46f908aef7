import numpy as np
import pytest
from kit.examples import ada
from scipy.spatial.transform import Rotation

from face_behaviour.animation.animator import Animator
from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy
from face_behaviour.tracking.aim import EYE_SPAN, MOUNTS, Aim, Camera, parse_position
from face_behaviour.tracking.tracker import Face

WIDTH, HEIGHT, STEP = 640, 480, 1 / 60
PERSON = np.array([1.2, 0.45, 0.4])


def face(x=320.0, y=240.0, span=60.0, name="a"):
    shape = anatomy.NEUTRAL[:, [1, 2, 0]] * [1, -1, -1]
    return Face(name, shape * span / (shape[45, 0] - shape[36, 0]) + [x, y, 0], np.zeros((7, 2)))


def seen(camera, angles, point):
    """What a camera on a head at these angles sees of a face at a point."""
    head = Rotation.from_euler("ZYX", angles[:3] * (camera.mount != "fixed"))
    eyes = Rotation.from_euler("ZY", angles[3:] * (camera.mount == "eyes"))
    turn = head * eyes * Rotation.from_rotvec([0, camera.camera_tilt, 0])
    ahead, left, up = turn.inv().apply(point - head.apply(camera.position))
    scale = WIDTH / 2 / np.tan(camera.field_of_view / 2) / ahead
    return face(WIDTH / 2 - left * scale, HEIGHT / 2 - up * scale, EYE_SPAN * scale)


def bearing(point):
    return np.array([np.arctan2(point[1], point[0]), -np.arctan2(point[2], np.hypot(*point[:2]))])


def closed_loop(camera, servo, delay, person=lambda time: PERSON, seconds=4.0):
    """The error (steps, 2) of where the eyes really point, as they chase `attended_at`.

    The commands ease towards the target. The servos follow 50 ms late, with a time constant of
    `servo`. The camera takes 30 noisy images a second, and each arrives `delay` later.
    """
    rng, aim = np.random.default_rng(0), Aim(camera)
    commands, actual, errors, goal = [np.zeros(5)] * 3, [np.zeros(5)], [], np.zeros(2)
    for step in range(round(seconds / STEP)):
        command = commands[-1].copy()
        command[:2] += (goal - command[:2]) * STEP / 0.25
        command[3:] += (goal - command[:2] - command[3:]) * STEP / 0.04
        commands.append(command)
        aim.turned(step * STEP, command)
        actual.append(actual[-1] + (commands[-4] - actual[-1]) * STEP / (servo + STEP))
        taken = step - round(delay / STEP)
        if taken >= 0 and step % 2 == 0:
            image = seen(camera, actual[taken + 1], person(taken * STEP) + rng.normal(0, 0.001, 3))
            goal = bearing(aim.look([image], WIDTH, HEIGHT, taken * STEP))
        errors.append(actual[-1][:2] + actual[-1][3:] - bearing(person(step * STEP)))
    return np.array(errors)


@pytest.mark.parametrize("mount", MOUNTS)
@pytest.mark.parametrize(("servo", "delay"), [(0.0, 0.03), (0.08, 0.1), (0.15, 0.3)])
def test_the_gaze_settles_on_the_face_without_oscillating(mount, servo, delay):
    errors = closed_loop(Camera(mount), servo, delay)
    assert np.abs(errors[-120:]).max() < 0.015
    assert (errors * -np.sign(errors[0])).max() < 0.025  # it hardly passes the face


@pytest.mark.parametrize("mount", MOUNTS)
@pytest.mark.parametrize("head", [0, 0.5, 1])
def test_round_the_animator_the_eyes_settle_on_a_near_face(built_in, mount, head):
    life = {"gaze": 0, "glances": 0, "sway": 0, "idle": False, "head": head}
    animator, camera = Animator(built_in, ada(life=life), 1), Camera(mount)
    aim, actual, errors, person = Aim(camera), [np.zeros(5)] * 4, [], np.array([0.45, 0.15, 0.08])
    for now in np.arange(90) / 30:
        aim.turned(now, command := animator.frame(now).angles)
        actual.append(actual[-1] + 0.3 * (command - actual[-1]))
        image = seen(camera, actual[-4], person)
        animator.attend(aim.look([image], WIDTH, HEIGHT, now - 0.1), now)
        x, y, _ = seen(Camera("eyes"), actual[-1], person).landmarks[27]
        errors.append(np.array([WIDTH / 2 - x, y - HEIGHT / 2]) * camera.field_of_view / WIDTH)
    assert np.abs(errors[-30:]).max() < 0.015
    assert np.min(errors) > -0.035  # it hardly passes the face


@pytest.mark.parametrize("mount", ["head", "eyes"])
def test_a_camera_that_was_asked_to_look_away_finds_the_person_again(built_in, mount):
    life = {"gaze": 0, "glances": 0, "sway": 0, "idle": False}
    animator, camera = Animator(built_in, ada(life=life), 1), Camera(mount)
    aim, person = Aim(camera), np.array([1.0, 0.9, 0.17])  # out of view of a head at rest

    def watch(start, end):
        """The head's yaw at the end, and whether the camera then sees the person."""
        for now in np.arange(start, end, 0.1):
            aim.turned(now, angles := animator.frame(now).angles)
            image = seen(camera, angles, person)
            if visible := image.landmarks[45, 0] > image.landmarks[36, 0] > 0:
                animator.attend(aim.look([image], WIDTH, HEIGHT, now), now)
        return angles[0], visible

    animator.look_at((1.0, 0.5, 0.17), 0.0)
    assert watch(0, 2) == (pytest.approx(0.46, abs=0.02), True)
    animator.look_at((1.0, -0.5, 0.17), 2.0)
    assert watch(2, 12) == (pytest.approx(-0.46, abs=0.02), False)
    animator.look_at(None, 12.0)
    assert watch(12, 18) == (pytest.approx(0.73, abs=0.02), True)


@pytest.mark.parametrize("mount", ["head", "eyes"])
def test_slower_servos_need_only_a_longer_servo_lag(mount):
    errors = closed_loop(Camera(mount, servo_lag=1.5), 0.5, 0.1, seconds=5.0)
    assert np.abs(errors[-60:]).max() < 0.02
    assert errors[:, 0].max() < 0.025


def test_taking_the_commands_for_the_truth_would_overshoot():
    assert closed_loop(Camera("eyes", servo_lag=0.0), 0.15, 0.3)[:, 0].max() > 0.1


@pytest.mark.parametrize("mount", MOUNTS)
def test_the_gaze_follows_a_person_who_walks_by_and_stops(mount):
    errors = closed_loop(
        Camera(mount), 0.08, 0.1, lambda time: PERSON - [0, 0.4 * min(time, 2.5), 0], seconds=5.0
    )
    assert np.abs(errors[60:]).max() < 0.25
    assert np.abs(errors[-60:]).max() < 0.03


@pytest.mark.parametrize("mount", MOUNTS)
def test_a_face_is_placed_by_the_pose_at_the_time_of_its_image(mount):
    camera = Camera(mount, (0.1, -0.05, 0.3), field_of_view=1.4, camera_tilt=0.2, servo_lag=0)
    aim, angles = Aim(camera), np.array([0.3, -0.2, 0.15, 0.1, -0.1])
    for time, pose in ((1.0, -angles), (1.1, angles), (1.2, 2 * angles)):
        aim.turned(time, pose)
    assert aim.look([seen(camera, angles, PERSON)], WIDTH, HEIGHT, 1.1) == pytest.approx(PERSON)


def test_the_attended_face_is_looked_at_and_else_a_sticky_choice_of_the_largest():
    aim = Aim(Camera())

    def side(time, left, right, attended=""):
        faces = [face(x, span=s, name=n) for x, s, n in ((100, left, "l"), (540, right, "r")) if s]
        target = aim.look(faces, WIDTH, HEIGHT, time, attended)
        return None if target is None else "l" if target[1] > 0 else "r"

    assert side(0.0, 0, 0) is None
    assert side(0.1, 60, 55) == "l"
    assert side(0.2, 60, 70, attended="someone else") == "l"
    assert side(0.3, 0, 70) is None  # it waits a moment for the lost one
    assert side(0.4, 60, 70) == "l"
    assert side(0.5, 60, 90) == "r"
    assert side(0.6, 30, 90, attended="l") == "l"
    assert side(1.5, 0, 90, attended="l") == "r"


def test_a_wrong_camera_is_refused():
    with pytest.raises(InputError, match="unknown mount"):
        Camera("tail")
    with pytest.raises(InputError, match="x,y,z"):
        parse_position("0, nan, 1")
    assert parse_position("[0.1, 0, 1]") == (0.1, 0, 1)


def test_a_retuned_camera_keeps_the_turn_of_the_head_and_the_face_that_it_chose():
    aim, wide = Aim(Camera("head")), Camera("head", field_of_view=1.4)
    angles = np.array([0.4, 0.0, 0.0, 0.0, 0.0])
    chosen = seen(wide, angles, PERSON)
    aim.turned(0.0, angles)
    aim.look([chosen], WIDTH, HEIGHT, 0.1)
    aim.retune("field_of_view", 1.4)
    rival = face(x=100.0, span=1.1 * chosen.span, name="b")
    assert aim.look([chosen, rival], WIDTH, HEIGHT, 0.2) == pytest.approx(PERSON, abs=1e-6)
