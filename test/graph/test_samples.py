"""What training finds in a recording without being told."""

from dataclasses import replace

import numpy as np
import pytest
from kit import faces
from kit.faces import FROWN, GASP, REST, SMILE

from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.graph.training.train import prepare
from face_behaviour.recordings.clip import Clip

BLINK = arkit.vector({"eyeBlinkLeft": 1, "eyeBlinkRight": 1})


@pytest.fixture(params=["blendshapes", "landmarks"])
def prepared(request):
    def prepared(*clips):
        if request.param == "landmarks":
            clips = [replace(c, recording=faces.filmed(c.recording, noise=0.15)) for c in clips]
        return prepare(clips)

    return prepared


def off_by(result, move, weights):
    """Millimetres between a move's peak and the face that those weights make."""
    peak = result.space.displacements(move.cleaned.end[None])[0]
    return 1000 * np.abs(peak - weights @ faces.RIG.shapes).max()


def test_the_neutral_start_the_peak_and_the_offset_are_found(prepared):
    keys = (0, REST), (2, REST), (2.8, SMILE), (4, SMILE), (5.6, REST), (7, REST)
    result = prepared(faces.clip("happiness", *keys))
    ((move,),) = [sample.moves for sample in result.samples]
    assert move.times[-1] == pytest.approx(0.8, abs=0.15)
    assert move.offset.duration == pytest.approx(1.6, abs=0.3)
    assert off_by(result, move, SMILE) < 1.2


def test_a_clip_that_stops_at_its_peak_has_no_offset(prepared):
    (sample,) = prepared(faces.clip("happiness", (0, REST), (1, SMILE))).samples
    assert sample.moves[0].offset is None


def test_an_expression_that_is_shown_three_times_is_three_samples(prepared):
    keys = [
        (2 * n + at, face) for n in range(3) for at, face in ((0, REST), (0.3, REST), (1, SMILE))
    ]
    samples = prepared(faces.clip("happiness", *keys, (6, REST))).samples
    assert [sample.name for sample in samples] == ["take_1", "take_2", "take_3"]


def test_several_peaks_are_found_in_turn_and_a_rest_parts_them(prepared):
    keys = (0, REST), (1, SMILE), (2, SMILE), (2.7, FROWN), (3.5, FROWN), (4.5, REST), (5, REST)
    result = prepared(faces.clip("happiness anger surprise", *keys, (5.5, GASP), (6, GASP)))
    first, second = result.samples
    assert [move.label for move in (*first.moves, *second.moves)] == [
        "happiness",
        "anger",
        "surprise",
    ]
    assert first.moves[1].times[-1] == pytest.approx(0.7, abs=0.2)
    for move, truth in zip((*first.moves, *second.moves), (SMILE, FROWN, GASP), strict=True):
        assert off_by(result, move, truth) < 1.8


@pytest.mark.parametrize(
    "spans", [((30, 105), (150, 225)), ((58, 72), (180, 192))], ids=["whole", "apex"]
)
def test_a_label_may_span_the_whole_expression_or_only_its_apex(prepared, spans):
    keys = (0, REST), (1, REST), (1.8, SMILE), (2.5, SMILE), (3.5, REST), (5, REST), (5.8, FROWN)
    result = prepared(
        faces.clip("happiness anger", *keys, (6.5, FROWN), (7.5, REST), (9, REST), spans=spans)
    )
    for sample, truth in zip(result.samples, (SMILE, FROWN), strict=True):
        assert sample.moves[0].times[-1] == pytest.approx(0.8, abs=0.2)
        assert off_by(result, sample.moves[0], truth) < 1.2


@pytest.mark.parametrize("peaks", [(), (30,)], ids=["found", "given"])
@pytest.mark.parametrize("shut_at", [0.0, 0.5, 1.0, 1.5, 2.0])
def test_a_blink_is_no_part_of_an_expression_wherever_it_falls(prepared, shut_at, peaks):
    clip = faces.clip("anger", (0, REST), (1, FROWN), (2, FROWN), peaks=peaks)
    closure = np.interp(clip.recording.times - shut_at, [-0.08, 0, 0.04, 0.24], [0, 1, 1, 0])
    blinking = replace(clip.recording, weights=clip.recording.weights + np.outer(closure, BLINK))
    result = prepared(replace(clip, recording=blinking))
    assert off_by(result, result.samples[0].moves[0], FROWN) < 1.2


def test_eyes_that_stay_shut_are_part_of_the_expression(prepared):
    result = prepared(faces.clip("sleep", (0, REST), (0.5, REST), (1, BLINK), (3, BLINK)))
    assert off_by(result, result.samples[0].moves[0], BLINK) < 1.2


def test_a_resting_face_that_is_not_all_zeros_is_subtracted_and_so_is_the_gaze():
    resting = arkit.vector({"eyeSquintLeft": 0.4, "mouthSmileLeft": 0.1})
    glance = arkit.vector({"eyeLookUpLeft": 0.5})
    clip = faces.clip("happiness", (0, resting), (1, resting + SMILE + glance), peaks=(30,))
    assert prepare([clip]).samples[0].moves[0].cleaned.end == pytest.approx(SMILE)


def test_mixed_and_uneven_frame_rates_give_the_same_motion(prepared):
    keys = (0, REST), (0.5, REST), (1.5, SMILE), (2.5, SMILE)
    uneven = np.flatnonzero(np.random.default_rng(0).random(301) < 0.3)
    recordings = (
        faces.acted(*keys, fps=24),
        faces.acted(*keys, fps=60),
        faces.acted(*keys, fps=120).cut(uneven),
    )
    samples = prepared(*(Clip("take", ("happiness",), r) for r in recordings)).samples
    durations = [sample.moves[0].cleaned.duration for sample in samples]
    assert np.ptp(durations) < 0.15
    assert [sample.name for sample in samples] == ["take", "take_2", "take_3"]


def lose(clip, frames, source):
    weights = clip.recording.weights.copy()
    weights[frames] = np.nan
    return replace(clip, recording=replace(clip.recording, weights=weights, source=source))


def test_a_short_gap_is_bridged_and_a_long_one_leaves_the_clip_out_by_name(prepared, caplog):
    clip = faces.clip("happiness", (0, REST), (1.5, SMILE), (2, SMILE))
    result = prepared(
        lose(clip, slice(20, 26), "short.csv"),
        lose(clip, slice(10, 35), "long.csv"),
        lose(clip, slice(None), "never.csv"),
    )
    (sample,) = result.samples
    assert off_by(result, sample.moves[0], SMILE) < 1.2
    assert [line.split(":")[0] for line in result.left_out] == ["long.csv", "never.csv"]
    assert "long.csv: tracking failed for 0.9 s" in caplog.text


def test_with_no_usable_clip_training_says_why():
    with pytest.raises(InputError, match="no clip can be used; acted: the face does not"):
        prepare([faces.clip("happiness", (0, REST), (1, REST))])


def test_found_peaks_of_real_clips_are_near_those_of_the_manifest(real_clips):
    given = prepare(real_clips)
    found = {s.name: s for s in prepare([replace(c, peaks=()) for c in real_clips]).samples}
    cosines = []
    for sample in given.samples:
        if same := found.get(sample.name) or found.get(f"{sample.name}_1"):
            one, other = sample.moves[0].cleaned.end, same.moves[0].cleaned.end
            cosines.append(one @ other / np.linalg.norm(one) / np.linalg.norm(other))
    assert len(cosines) >= 66
    assert np.median(cosines) > 0.9
    assert np.percentile(cosines, 10) > 0.6


def test_expressions_with_rests_between_them_get_their_labels_in_order_however_faint(prepared):
    shown = (GASP, SMILE * 0.5, FROWN)
    keys = [
        (3 * n + at, w * face)
        for n, face in enumerate(shown)
        for at, w in ((0, 0), (0.5, 0), (1, 1), (2, 1), (2.6, 0))
    ]
    result = prepared(faces.clip("surprise happiness anger", *keys))
    for sample, truth in zip(result.samples, shown, strict=True):
        assert off_by(result, sample.moves[0], truth) < 1.8


def test_one_expression_is_not_taken_for_two(prepared):
    with pytest.raises(InputError, match="give peak_frame"):
        prepared(faces.clip("happiness anger", (0, REST), (1, SMILE), (2, SMILE * 0.8)))


def test_an_apex_label_finds_rest_in_a_take_that_is_mostly_the_expression(prepared):
    result = prepared(
        faces.clip("happiness", (0, REST), (0.2, REST), (1, SMILE), (6, SMILE), spans=((90, 100),))
    )
    assert off_by(result, result.samples[0].moves[0], SMILE) < 1.2


def test_another_movement_in_a_take_is_not_taken_for_a_repeat(prepared):
    keys = (0, REST), (1, GASP), (2, REST), (3, SMILE), (4, REST)
    assert len(prepared(faces.clip("surprise", *keys)).samples) == 1


def test_a_wink_is_no_blink(prepared):
    wink = arkit.vector({"eyeBlinkLeft": 1})
    result = prepared(
        faces.clip("wink", (0, REST), (0.5, REST), (0.7, wink), (0.9, wink), (1.1, REST), (2, REST))
    )
    assert off_by(result, result.samples[0].moves[0], wink) < 1.2


@pytest.mark.parametrize("peaks", [(), (50,)])
def test_tracker_noise_is_no_expression(prepared, peaks):
    still = faces.clip("anger", (0, REST), (3, REST), peaks=peaks)
    noise = np.random.default_rng(0).normal(0.1, 0.02, still.recording.weights.shape)
    with pytest.raises(InputError, match="does not rise from rest"):
        prepared(replace(still, recording=replace(still.recording, weights=noise)))


def test_apex_labels_of_real_people_give_their_peaks(real_clips):
    def cosine(one, other):
        return one @ other / np.linalg.norm(one) / np.linalg.norm(other)

    truth = {s.name: s.moves[0].cleaned.end for s in prepare(real_clips).samples}
    labelled = [
        replace(c, peaks=(), spans=((max(c.peaks[0] - 6, 1), c.peaks[0]),)) for c in real_clips
    ]
    found = prepare(labelled).samples
    assert np.mean([cosine(s.moves[0].cleaned.end, truth[s.name]) > 0.7 for s in found]) > 0.9
    assert (
        np.mean(
            [
                np.linalg.norm(s.moves[0].cleaned.end) > np.linalg.norm(truth[s.name]) / 2
                for s in found
            ]
        )
        > 0.9
    )
