"""Utterances in the alphabet `pose`, as they come from live sound."""

from dataclasses import replace

import numpy as np
import pytest
from kit.talk import MAYBE, film, gaps, timed

from face_behaviour.animation import channels
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.layers.prosody import Prosody
from face_behaviour.animation.layers.speech import Speech
from face_behaviour.animation.scheduler import Scheduler
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.rig import Rig
from face_behaviour.speech.lips.pose_track import PoseTrack
from face_behaviour.speech.lips.poses import LEAST, STEP, Poses
from face_behaviour.speech.lips.visemes import ACCELERATION
from face_behaviour.speech.utterance import Utterance

START, JAW_OPEN = 0.5, arkit.INDEX["jawOpen"]
OPEN, SHUT = (0.4, 0, 0, 0, 0, 0, 1), (0, 1, 0, 0, 0, 0, 1)


def posed(rows, **more):
    values = np.array(rows, float)
    return replace(Poses(0.0, values, np.ones(len(values))).utterance(), **more)


def syllables(count):
    """Four a second."""
    rows = np.tile(np.array(OPEN, float), (round(count / 4 / STEP), 1))
    rows[:, 0] *= np.sin(4 * np.pi * STEP * np.arange(len(rows))) ** 2
    return rows


def pieces(rows, size, notice):
    """Each piece with its arrival and its start."""
    starts = {first: START + first * STEP for first in range(0, len(rows), size)}
    return [(at - notice, at, posed(rows[first : first + size])) for first, at in starts.items()]


def speech():
    rng, inputs = np.random.default_rng(0), LayerInputs()
    prosody = Prosody(rng, inputs)
    return Speech(Rig(), rng, inputs, prosody), prosody, inputs


def play(arrivals, end, fps=100):
    """The channels in each frame, and whether it was talking."""
    layer, prosody, inputs = speech()
    scheduler, waiting, talking = Scheduler([layer, prosody]), list(arrivals), []
    faces = np.zeros((round(end * fps), channels.DETAIL.start))
    for count, face in enumerate(faces):
        while waiting and waiting[0][0] <= count / fps:
            now, start, utterance = waiting.pop(0)
            scheduler.advance(now)
            layer.say(utterance, start, now) if utterance.symbols else layer.cancel("", now)
            scheduler.reschedule()
        layer.apply(scheduler.advance(count / fps), face)
        prosody.apply(count / fps, face)
        talking.append(inputs.talking)
    return faces, np.array(talking)


@pytest.mark.parametrize(("size", "notice"), [(1, 0.03), (1, 0.5), (7, 0.03), (200, 0.1)])
def test_pieces_play_on_time_and_without_seams(size, notice):
    rows = syllables(8)
    jaw = play(pieces(rows, size, notice), 3.2)[0][:, JAW_OPEN]
    np.testing.assert_allclose(jaw[51:251:2], rows[:, 0], atol=0.01)
    assert not jaw[:48].any()
    assert not jaw[-20:].any()


def test_pieces_that_come_late_are_joined_where_they_have_got_to():
    rows = syllables(8)
    arrivals = pieces(rows, 10, 0.03)
    arrivals[3] = (arrivals[3][1] + 0.03, *arrivals[3][1:])
    jaw = play(arrivals, 3.0)[0][51:251:2, JAW_OPEN]
    np.testing.assert_allclose(jaw[38:], rows[38:, 0], atol=0.01)


def test_the_mouth_is_the_same_at_any_frame_rate():
    slow, fast = (play(pieces(syllables(8), 3, 0.05), 3.0, fps)[0] for fps in (10, 100))
    np.testing.assert_allclose(slow, fast[::10], atol=1e-9)


def test_any_poses_keep_within_the_limits_on_acceleration():
    rng, track, poses, tick = np.random.default_rng(0), PoseTrack(), [], 0.002
    scheduler = Scheduler([track])
    for count in range(2500):
        now = scheduler.advance(count * tick)
        if count < 2000 and rng.random() < 0.04:
            rows = np.where(rng.random((rng.integers(1, 9), 7)) < 0.5, LEAST, 1.0)
            track.add(posed(rows), now + rng.uniform(-0.05, 0.1), now)
            scheduler.reschedule()
        elif rng.random() < 0.005:
            track.cancel("")
        pose = track.pose(scheduler.advance(now))
        poses.append(np.zeros(7) if pose is None else pose)
    assert (np.abs(np.diff(poses, 2, axis=0)).max(axis=0) / tick**2 < 1.05 * ACCELERATION).all()
    assert pose is None


@pytest.mark.parametrize("phase", np.arange(4) / 120)
def test_a_closure_shows_at_30_frames_a_second(phase):
    layer = speech()[0]
    layer.say(posed([OPEN] * 10 + [SHUT] * 3 + [OPEN] * 10), 0.1, 0.0)
    assert gaps(film(layer, phase + np.arange(6, 15) / 30)).min() < 1


def test_a_later_piece_replaces_a_preview_and_a_cancel_brings_rest():
    preview, final = posed([SHUT] * 50), posed([OPEN] * 100)
    faces, _ = play([(0.0, 0.2, preview), (0.1, 0.2, final), (1.0, 1.0, Utterance())], 2.0)
    assert faces[40:100, JAW_OPEN] == pytest.approx(0.4, abs=0.005)
    assert not faces[:, arkit.INDEX["mouthPressLeft"]].any()
    assert (np.diff(faces[100:, JAW_OPEN]) < 1e-9).all()
    assert faces[115, JAW_OPEN] < 0.05
    assert not faces[150:, JAW_OPEN].any()


def test_poses_and_phonemes_replace_each_other():
    resting = posed(np.zeros((10, 7)))
    for first, second in ((timed(MAYBE), resting), (posed([OPEN] * 90), timed("sil"))):
        jaw = play([(0.0, 0.2, first), (0.3, 0.7, second)], 2.0)[0][:, JAW_OPEN]
        assert jaw[:70].max() > 0.2 > 0.01 > jaw[110:].max()


@pytest.mark.parametrize("size", [1, 500])
def test_it_talks_with_its_head_and_brows_only_while_there_is_speech(size):
    rows = np.concatenate([np.zeros((50, 7)), syllables(12), np.zeros((150, 7))])
    faces, talking = play(pieces(rows, size, 0.06), 7.5, 20)
    during, quiet = np.s_[32:90], np.r_[0:20, 135:150]
    assert talking[during].all()
    assert np.ptp(np.degrees(faces[during, channels.OWN_HEAD][:, 1])) > 6
    assert faces[during, arkit.INDEX["browOuterUpLeft"]].max() > 0.3
    assert not talking[quiet].any()
    assert np.abs(faces[quiet]).max() < 1e-9


def test_a_question_ends_with_the_chin_higher():
    rows = np.concatenate([syllables(5), np.zeros((20, 7))])
    stated, asked = (
        play([(0.0, START, posed(rows, text=text))], 2.0, 20)[0][-1, channels.OWN_HEAD][1]
        for text in ("It is.", "Is it?")
    )
    assert np.degrees(stated - asked) > 4


@pytest.mark.parametrize(
    "symbol",
    ["", "AA", "0.5", "0 0 0 0 0 0 0 0", "nan 0 0 0 0 0 1", "-0.1 0 0 0 0 0 1", "2 0 0 0 0 0 1"],
)
def test_a_bad_pose_is_refused_and_replaces_nothing(symbol):
    layer = speech()[0]
    layer.say(posed([OPEN] * 50), 0.0, 0.0)
    with pytest.raises(InputError, match=r"'pose' is 7 numbers .*jaw, seal"):
        layer.say(Utterance((symbol,), (0.0,), (0.02,), "pose"), 0.1, 0.0)
    assert gaps(film(layer, [0.0, 0.5]))[-1] > 10
