"""Blinks, gaze and head, measured from the frames alone."""

import numpy as np
import pytest
from kit.examples import ada
from kit.humans import Room
from scipy.spatial.transform import Rotation

from face_behaviour import Character
from face_behaviour.animation.animator import Animator
from face_behaviour.animation.target import FACE_FRAME, from_neck
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.mind import pad
from face_behaviour.mind.events import Mood
from face_behaviour.tracking.aim import Camera

BLINK = arkit.INDEX["eyeBlinkLeft"]
EYES = Camera.position[2]
ALONE = {"idle": False, "sway": False, "posture": False}
QUIET = ALONE | {"gaze": False, "glances": False, "blinks": False, "mood": False}


@pytest.fixture
def animator(built_in):
    return lambda seed=1, **life: Animator(built_in, ada(life=life), seed)


def film(face, seconds, fps=30, start=0.0, each=lambda now: None):
    """The weights, the head's angles, and the yaw and pitch of the eyes from the body."""
    frames = []
    for now in start + np.arange(round(seconds * fps)) / fps:
        each(now)
        frames.append(face.frame(now))
    weights, angles = np.array([f.weights for f in frames]), np.array([f.angles for f in frames])
    return weights, angles[:, :3], angles[:, :2] + angles[:, 3:]


def onsets(flags):
    return np.flatnonzero(flags[1:] & ~flags[:-1]) + 1


def moving(angles):
    return np.abs(np.diff(angles, axis=0)).max(axis=1) > 1e-12


def point(yaw, pitch=0.0):
    """Straight ahead of the eyes of a head that has turned so."""
    return Rotation.from_euler("ZY", [yaw, pitch]).apply([2, 0, EYES])


@pytest.mark.parametrize(("talking", "rate"), [(False, 17), (True, 26)])
def test_over_thirty_minutes_it_blinks_at_a_persons_rate_and_keeps_its_limits(
    animator, talking, rate
):
    face, rng = animator(idle=False), np.random.default_rng(0)
    face.set_speaking(talking, 0.0)

    def ask(now):
        if rng.random() < 0.004:
            face.look_at(rng.normal(size=3) if rng.random() < 0.5 else None, now)

    weights, head, sight = film(face, 1800, fps=10, each=ask)
    pauses = np.diff(onsets(weights[:, BLINK] > 0.5))
    assert len(pauses) / 30 == pytest.approx(rate, rel=0.1)
    assert pauses.std() / pauses.mean() > 0.4
    assert (np.abs(head[:, :2]) <= np.array([0.8, 0.4]) + 1e-9).all()
    assert (np.abs(sight - head[:, :2]) <= np.array([0.6, 0.4]) + 1e-9).all()


def test_a_blink_closes_in_66_ms_and_opens_slower(animator):
    lid = film(animator(**QUIET | {"blinks": 3}), 4, fps=1000)[0][:, BLINK]
    start = onsets(lid > 0)[0]
    shut = start + np.flatnonzero(lid[start : start + 310] == 1)
    assert shut[0] - start == pytest.approx(66, abs=2)
    assert np.argmax(lid[shut[-1] :] == 0) > 150


def test_saccades_keep_to_the_main_sequence_and_the_head_follows_them(animator):
    _, head, sight = film(animator(**ALONE, blinks=False, gaze=1.5), 40, fps=500)
    starts, ends = onsets(moving(sight)), onsets(~moving(sight))
    degrees = np.degrees(
        [np.linalg.norm(sight[e] - sight[s]) for s, e in zip(starts, ends, strict=False)]
    )
    assert len(degrees) > 25
    assert 2.0 * (ends - starts[: len(ends)]) == pytest.approx(21 + 2.2 * degrees, abs=4.1)
    lags = [2 * (turn - starts[starts <= turn][-1]) for turn in onsets(moving(head))]
    assert len(lags) > 15
    assert 48 <= min(lags) < max(lags) <= 142


def test_the_eyes_get_there_first_and_hold_the_target_while_the_head_comes(animator):
    face = animator(**QUIET)
    face.look_at(point(0.5, 0.2), 0.0)
    _, head, sight = film(face, 2, fps=100)
    assert head[10, 0] < 0.02
    assert sight[10:] == pytest.approx(np.tile([0.5, 0.2], (190, 1)))
    assert head[-1] == pytest.approx([0.5, 0.2, 0.0])


def test_the_eyes_alone_leave_the_head_on_its_own_target_and_return_to_it(animator):
    face = animator(**QUIET)
    face.turn_eyes(point(-0.3), 0.0)
    _, head, sight = film(face, 2)
    assert np.abs(head).max() == 0
    assert sight[-1] == pytest.approx([-0.3, 0.0])
    face.look_at(point(0.2), 2.0)
    _, head, sight = film(face, 2, start=2.0)
    assert (head[-1, 0], sight[-1, 0]) == pytest.approx((0.2, -0.3))
    face.turn_eyes(None, 4.0)
    assert film(face, 1, start=4.0)[2][-1] == pytest.approx([0.2, 0.0])


def test_a_large_shift_often_brings_a_blink(animator):
    def share(size):
        face, blinked = animator(**QUIET | {"blinks": 1}), []
        for number in range(100):
            face.look_at(point(size * (-1) ** number), 5.0 * number)
            blinked.append(film(face, 5, fps=10, start=5.0 * number)[0][:3, BLINK].max() > 0.5)
        return np.mean(blinked)

    assert share(0.3) > 0.6 > 0.25 > share(0.04)


@pytest.mark.parametrize("talking", [False, True])
def test_idle_motion_never_takes_the_head_from_a_target(animator, talking):
    face = animator()
    face.look_at(point(0.6), 0.0)
    face.set_speaking(talking, 0.0)
    _, head, sight = (part[60:] for part in film(face, 62))
    assert np.linalg.norm(head[:, :2] - [0.6, 0], axis=1).max() < (0.25 if talking else 0.15)
    assert 0.7 < np.mean(np.linalg.norm(sight - [0.6, 0], axis=1) < 0.05) < 0.99


def test_a_thousand_interrupted_looks_leave_no_tilt(animator):
    face = animator(**QUIET)
    for number in range(1000):
        for at, target in ((0.0, point(0, 0.2)), (0.2, None)):
            face.look_at(target, number * 0.3 + at)
            face.frame(number * 0.3 + at)
    assert face.frame(310.0).angles == pytest.approx([0] * 5, abs=1e-6)


def test_it_looks_at_the_attended_person_unless_it_is_asked_otherwise_or_asleep(animator):
    room, face = Room(), animator(**QUIET)
    room.show(1, "a", x=1000)
    place = room.sent("attended_at")[-1].point

    def yaw(start, attended=True):
        def attend(now):
            if attended:
                face.attend(place, now)

        return film(face, 5, fps=10, start=start, each=attend)[1][-1, 0]

    assert yaw(0) == pytest.approx(-0.29, abs=0.02)  # right of the image is the face's right
    face.look_at(point(0.4), 5)
    assert yaw(5) == pytest.approx(0.4)
    face.look_at(None, 10)
    assert yaw(10) < -0.25
    assert yaw(15, attended=False) == 0
    face.hold_state("asleep", 20)
    assert abs(yaw(20)) < 0.01


@pytest.mark.parametrize(("asked_at", "yaw"), [(1.0, -0.3), (4.0, 0.0)])
def test_a_released_look_returns_for_a_while_to_whoever_it_had_left(animator, asked_at, yaw):
    face = animator(**QUIET)
    face.attend(point(-0.3), 0.0)
    film(face, asked_at, fps=10)
    face.look_at(point(0.4), asked_at)
    film(face, 10 - asked_at, fps=10, start=asked_at)
    face.look_at(None, 10.0)
    yaws = film(face, 5, fps=10, start=10)[1][:, 0]
    assert yaws[[25, -1]] == pytest.approx([yaw, 0.0], abs=1e-6)


@pytest.mark.parametrize("frame", ["", FACE_FRAME])
def test_the_origin_of_either_frame_lets_go(animator, frame):
    face = animator(**QUIET)
    face.look_at(from_neck((0.0, 0.0, 0.0), frame), 0.0)
    face.attend(point(0.3), 0.0)
    assert film(face, 2)[1][-1, 0] == pytest.approx(0.3)


def test_a_point_that_is_not_finite_is_refused_as_if_it_had_never_come(animator):
    face = animator(**QUIET)
    face.look_at(point(0.3), 0.0)
    with pytest.raises(InputError):
        face.look_at((np.nan, 0, 0), 0.0)
    assert film(face, 2)[1][-1, 0] == pytest.approx(0.3)


def test_the_lids_follow_the_eyes(animator):
    heights = []
    for pitch in (-0.3, 0.0, 0.3):
        face = animator(**QUIET, head=0)
        face.look_at(point(0, pitch), 0.0)
        face.frame(0.0)
        heights.append(face.frame(1.0).landmarks[43, 2])
    assert (np.diff(heights) < -0.0008).all()


def test_sadness_lowers_the_gaze_and_slows_the_head_and_arousal_quickens_the_blinks(animator):
    def manner(emotion, **life):
        face = animator(idle=False, **life)
        face.feel(Mood({emotion: 1.0}, *pad.POINTS[emotion]), 0.0)
        weights, head, sight = film(face, 300, fps=10)
        speed = np.percentile(np.abs(np.diff(head[:, 0])), 95)
        return sight[:, 1].mean(), speed, len(onsets(weights[:, BLINK] > 0.5))

    calm, sad, afraid = map(manner, ("neutral", "sadness", "fear"))
    assert sad[0] > calm[0] + 0.15
    assert sad[1] < 0.8 * calm[1]
    assert afraid[2] > 1.3 * calm[2]
    assert manner("sadness", mood=False) == manner("fear", mood=False)


@pytest.mark.parametrize(("name", "axis"), [("nod", 1), ("Shake", 0)])
def test_a_gesture_comes_back_and_interrupts_no_expression(built_in, name, axis):
    character = Character(ada(life=False, hold=9), built_in, seed=0)
    changes = []
    character.host.watch(["playback"], lambda _topic, change, _now: changes.append(change))
    character.express("happiness", 0.0)
    character.express(name, 3.0)
    weights, head, sight = film(character, 2, start=3.0)
    assert len(onsets(head[:, axis] > 0.04)) == 2
    assert not head[-1].any()
    assert np.abs(sight).max() < 1e-9
    assert weights[:, arkit.INDEX["mouthSmileLeft"]].min() > 0.5
    phases = [p.phase.value for p in changes if p.expression == name]
    assert phases == ["onset", "idle"]


def test_switching_life_off_changes_no_expression(built_in):
    def mouth(life):
        character = Character(ada(life=life), built_in, seed=2)
        character.perceive("gift", 0.0)
        return film(character, 8)[0][:, arkit.starting("mouth", "jaw")]

    assert (mouth(True) == mouth({"blinks": 0, "gaze": 0, "head": 0, "sway": 0})).all()


def test_a_head_that_looks_up_at_someone_still_has_room_to_talk(animator):
    face = animator(glances=0, gaze=0)
    face.look_at(point(0, -0.45), 0.0)
    face.set_speaking(True, 0.0)
    _, head, sight = (part[60:] for part in film(face, 22))
    assert np.degrees(head[:, 1].std()) > 2.5
    assert np.abs(sight - [0, -0.45]).max() < 0.03
