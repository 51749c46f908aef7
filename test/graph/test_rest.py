"""Takes that start on their expression, and the spans of a long take."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import faces
from kit.faces import FROWN, GASP, REST, SMILE

from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.layout import Layout
from face_behaviour.graph.space import Space
from face_behaviour.graph.training.aligned import AlignedClip
from face_behaviour.graph.training.episodes import FURTHEST
from face_behaviour.graph.training.rest import starting_at_rest
from face_behaviour.graph.training.spans import cut_at_spans
from face_behaviour.graph.training.train import build, prepare
from face_behaviour.perception.recognition.examples import examples_of
from face_behaviour.recordings.clip import Clip
from face_behaviour.recordings.read import read_recording

PUCKER = arkit.vector({"mouthPucker": 0.9, "mouthFrownLeft": 0.5, "mouthFrownRight": 0.5})
MARKED = (19, 24, 21, 22, 30, 36, 45, 39, 42, 48, 54, 51, 57, 8)
MARKERS = Layout("markers", tuple(map(str, MARKED)), {"face": tuple(range(14))}, (4, 5, 6), {})


def rising(label, face, **more):
    return faces.clip(label, (0, REST), (0.2, REST), (1, face), (1.2, face), **more)


def relaxing(label, face, **more):
    return faces.clip(label, (0, face), (0.2, face), (1, REST), (1.2, REST), **more)


def filmed(*clips, **camera):
    camera = {"noise": 0.08} | camera
    return [replace(c, recording=faces.filmed(c.recording, **camera)) for c in clips]


def moves(result):
    return [move for sample in result.samples for move in sample.moves]


def likeness(result, *truths, points=slice(None)):
    """The least share of its true expression that a move shows; the opposite one gives -1."""
    shares = []
    for move, truth in zip(moves(result), truths, strict=True):
        true = (truth @ faces.RIG.shapes).reshape(-1, 3)[points, 1:].ravel()
        peak = result.space.displacements(move.cleaned.end).reshape(-1, 3)[:, 1:].ravel()
        shares.append(peak @ true / (true @ true))
    return min(shares)


@pytest.fixture(params=["blendshapes", "landmarks", "flat"])
def prepared(request):
    def prepared(*clips):
        flat = request.param == "flat"
        return prepare(clips if request.param == "blendshapes" else filmed(*clips, flat=flat))

    return prepared


def test_takes_that_only_relax_teach_a_smile(data, run):
    manifest = data / "cases" / "starts-on-peak" / "manifest.csv"
    assert run("train", manifest, "-o", "g.npz")[::2] == (0, "")
    run("animate", "happiness", "--graph", "g.npz", "--seed", 1, "-o", "smile.csv")
    shown = read_recording("smile.csv")
    width = 1000 * np.linalg.norm(shown.landmarks[:, 48] - shown.landmarks[:, 54], axis=1)
    assert (width[0], width.max()) == pytest.approx((52, 68), abs=2.5)
    most = dict(zip(arkit.NAMES, shown.weights.max(axis=0), strict=True))
    assert most["mouthSmileLeft"] > 0.8
    assert max(most["mouthFrownLeft"], most["mouthPucker"]) < 0.1


@pytest.mark.parametrize("label", ["happiness", "freude"])
@pytest.mark.parametrize("more", [{}, {"peaks": (0,)}, {"peaks": (3,)}, {"trimmed": True}], ids=str)
def test_one_take_that_relaxes_is_played_backwards(prepared, label, more):
    result = prepared(relaxing(label, SMILE, **more))
    assert likeness(result, SMILE) > 0.85
    assert moves(result)[0].times[-1] == pytest.approx(0.8, abs=0.25)


def test_only_the_takes_that_relax_are_turned(prepared):
    clips = relaxing("a", SMILE), rising("a", SMILE), rising("b", PUCKER), relaxing("c", GASP)
    assert likeness(prepared(*clips), SMILE, SMILE, PUCKER, GASP) > 0.85


@pytest.mark.parametrize("peaks", [(), (100,)])
def test_a_take_that_shows_its_expression_again_teaches_that_showing(prepared, peaks):
    keys = (0, SMILE), (1, SMILE), (1.5, REST), (2, REST), (3, SMILE), (4, SMILE)
    assert likeness(prepared(faces.clip("happiness", *keys, peaks=peaks)), SMILE) > 0.85


def test_a_face_that_overshoots_as_it_relaxes_has_not_shown_its_label_again(prepared):
    keys = (0, SMILE), (0.3, SMILE), (1, 0.7 * PUCKER), (1.5, REST), (2, REST)
    assert likeness(prepared(faces.clip("happiness", *keys)), SMILE) > 0.85


def test_weights_that_start_on_another_expression_teach_the_one_after_it():
    keys = (0, GASP), (0.5, GASP), (1, REST), (2, REST), (2.5, SMILE), (3, SMILE)
    opening = [(at, 1.6 * face if face is GASP else face * 0.7) for at, face in keys]
    takes = [faces.clip("happiness", *opening), rising("anger", FROWN)]
    assert likeness(prepare(takes), 0.7 * SMILE, FROWN) > 0.85


def test_a_take_may_start_on_the_first_of_several_labels(prepared):
    keys = (0, SMILE), (0.5, SMILE), (1.2, REST), (2, REST), (3, GASP), (3.5, GASP)
    assert likeness(prepared(faces.clip("happiness surprise", *keys)), SMILE, GASP) > 0.85


def test_a_stated_peak_that_is_the_resting_face_is_left_out_unless_rest_is_stated_too(prepared):
    with pytest.raises(InputError, match="acted: the peak at 1.2 s looks like the resting face"):
        prepared(relaxing("happiness", SMILE, peaks=(36,)))
    keys = (0, PUCKER), (1, SMILE / 3)
    assert prepared(faces.clip("odd", *keys, peaks=(30,), trimmed=True)).samples


def test_markers_without_matches_rest_on_the_face_that_their_labels_share():
    clips = filmed(relaxing("a", SMILE), relaxing("b", GASP), relaxing("c", PUCKER), turn=0)
    result = prepare(clips, layout=MARKERS)
    assert likeness(result, SMILE, GASP, PUCKER, points=list(MARKED)) > 0.85


def test_where_nothing_tells_rest_a_take_is_named(caplog):
    one, other = filmed(rising("a", SMILE), relaxing("a", SMILE), turn=0)
    with pytest.raises(InputError, match="acted: it may start at rest or on its expression"):
        prepare([one, other], layout=MARKERS)
    assert prepare([one], layout=MARKERS).samples
    assert "acted: it is taken to start at rest" in caplog.text


def test_a_graph_that_is_extended_tells_rest_from_its_own_labels():
    first, later = filmed(rising("a", SMILE), relaxing("a", SMILE), turn=0)
    base = build(prepare([first], layout=MARKERS))
    assert likeness(prepare([later], base=base), SMILE, points=list(MARKED)) > 0.85


def test_a_recogniser_learns_from_rest_to_peak_in_a_relaxing_take_and_in_a_span():
    keys = (0, GASP), (8, GASP), (9, REST), (10, REST), (11, SMILE), (12, SMILE)
    long = faces.clip("happiness", *keys, spans=((335, 350),))
    for example in examples_of([*filmed(relaxing("happiness", SMILE), turn=0), long]):
        rest, peak = (one.mean(axis=0) for one in (example.rest, example.peak))
        rest, peak = (np.ptp(f[48:55, 0]) / np.ptp(f[36:46, 0]) for f in (rest, peak))
        assert peak / rest == pytest.approx(1.3, abs=0.07)


def test_real_takes_are_turned_if_they_relax_and_else_left_alone(real_clips):
    clips = [replace(clip, peaks=()) for clip in real_clips]
    kept = starting_at_rest(clips)
    assert set(kept) <= set(clips)
    assert len(kept) >= 66
    for n, clip in list(enumerate(real_clips))[::2]:
        frames = np.arange(clip.peaks[0], -1, -1)
        backwards = clip.recording.cut(frames, clip.recording.times[: len(frames)])
        clips[n] = replace(clips[n], recording=backwards)
    kept = {clip.name: clip for clip in starting_at_rest(clips)}
    assert all((kept[c.name] is c) == n % 2 for n, c in enumerate(clips) if c.name in kept)
    assert len(kept) >= 60


def test_a_take_that_relaxes_through_a_stronger_face_rests_at_its_end():
    keys = (0, SMILE), (0.3, SMILE), (0.8, SMILE + 0.7 * GASP), (1.5, REST), (2, REST)
    assert likeness(prepare(filmed(faces.clip("happiness", *keys))), SMILE + 0.7 * GASP) > 0.85


def test_the_habit_of_other_takes_does_not_decide_for_one_that_says_little():
    others = [rising("happiness", SMILE) for _ in range(30)]
    sideways = faces.clip(
        "anger", (0, arkit.vector({"jawLeft": 0.5})), (1, arkit.vector({"jawRight": 0.5}))
    )
    assert starting_at_rest([*others, sideways]) == others


def long_take(labels, **more):
    """A smile at 70 s, on a face that has drifted, and after an expression that has no label."""
    drift = 0.4 * FROWN
    keys = (0, REST), (60, drift), (66, drift), (67, drift + GASP), (68, drift), (69.2, drift)
    smile = (70, drift + SMILE), (71, drift + SMILE), (72, drift), (80, drift), (90, REST)
    return Clip("take", tuple(labels.split()), faces.acted(*keys, *smile, fps=10), **more)


@pytest.mark.parametrize(
    "more",
    [
        *(
            {"spans": (span,)}
            for span in [(701, 710), (690, 722), (691, 700), (705, 705), (709, 721)]
        ),
        {"peaks": (705,)},
        {"peaks": (705,), "trimmed": True},
    ],
    ids=["apex", "whole", "onset", "point", "offset", "peak_frame", "start_frame"],
)
def test_a_sample_comes_from_its_span_and_what_is_near(prepared, more):
    result = prepared(long_take("happiness", **more))
    (move,) = moves(result)
    assert move.times[-1] == pytest.approx(0.8, abs=0.25)
    assert move.offset.duration == pytest.approx(1.0, abs=0.35)
    off = result.space.displacements(move.cleaned.end) - SMILE @ faces.RIG.shapes
    assert np.abs(off.reshape(-1, 3)[:, 1:]).max() < 0.0015


def test_spans_at_the_ends_of_a_take_and_neutral_ones(prepared):
    keys = (0, SMILE), (1, SMILE), (2, REST), (9, REST), (10, GASP)
    for labels, spans in (("a b", ()), ("a neutral b", ((90, 200),))):
        clip = faces.clip(labels, *keys, spans=((0, 20), *spans, (295, 300)))
        assert likeness(prepared(clip), SMILE, GASP) > 0.85


def test_spans_that_touch_are_a_transition_unless_the_face_rests_between(prepared):
    keys = (0, REST), (1, SMILE), (2, SMILE), (3, GASP), (4, GASP), (5, REST), (6, FROWN), (7, REST)
    result = prepared(faces.clip("a b c", *keys, spans=((0, 75), (75, 150), (150, 210))))
    assert [len(sample.moves) for sample in result.samples] == [2, 1]
    assert likeness(result, SMILE, GASP, FROWN) > 0.85


def test_a_long_take_of_landmarks_may_open_on_an_expression():
    keys = (0, GASP), (1, GASP), (2, REST), (8, REST), (9, GASP), (10, GASP), (11, REST)
    clip = faces.clip("a", *keys, (11.5, REST), (12, SMILE), (13, SMILE), spans=((362, 389),))
    result = prepare(filmed(clip))
    off = result.space.displacements(moves(result)[0].cleaned.end) - SMILE @ faces.RIG.shapes
    assert np.abs(off.reshape(-1, 3)[:, 1:]).max() < 0.002


def test_jitter_does_not_make_a_held_face_a_part_of_its_onset():
    clip = faces.clip("a", (0, REST), (1, REST), (1.5, FROWN), (5, FROWN), spans=((120, 147),))
    (move,) = moves(prepare(filmed(clip, noise=0.4)))
    assert move.times[-1] < 1


def test_a_cut_in_a_take_is_no_expression(prepared):
    keys = (0, REST), (1, REST), (1.01, GASP), (1.5, GASP), (2.2, GASP + SMILE), (3, GASP + SMILE)
    (move,) = moves(result := prepared(faces.clip("happiness", *keys, spans=((45, 70),))))
    off = result.space.displacements(move.cleaned.end) - SMILE @ faces.RIG.shapes
    assert np.abs(off.reshape(-1, 3)[:, 1:]).max() < 0.002


def test_a_slow_onset_is_followed_to_its_start(prepared):
    clip = faces.clip("happiness", (0, REST), (9, REST), (14, SMILE), (15, SMILE), peaks=(425,))
    assert likeness(prepared(clip), SMILE) > 0.85


def test_a_span_with_no_rest_near_it_is_named(prepared):
    keys = (0, REST), (1, SMILE), (20, SMILE)
    with pytest.raises(InputError, match="does not rise from rest near a, from 12.0 s to 13.0 s"):
        prepared(faces.clip("a", *keys, spans=((360, 390),)))


@given(st.integers(0, 2**32), st.lists(st.integers(0, 300), min_size=2, max_size=12))
def test_a_peak_is_always_in_its_span_and_its_onset_is_near(seed, edges):
    rng, edges = np.random.default_rng(seed), sorted(edges)
    shown = [REST, REST, SMILE, FROWN, GASP, PUCKER]
    keys = [
        (at, shown[rng.integers(6)] * rng.random()) for at in (0, *np.sort(rng.random(15)) * 30, 30)
    ]
    recording = faces.acted(*keys, fps=10)
    recording = replace(recording, angles=np.arange(301.0)[:, None])  # each frame's own number
    spans = tuple(zip(edges[::2], edges[1::2], strict=False))
    clip = Clip("take", tuple(map(str, range(len(spans)))), recording, spans=spans)
    pieces, left_out = cut_at_spans(AlignedClip.of(clip, Space("blendshapes", faces.RIG)))
    assert sum(len(piece.labels) for piece in pieces) + len(left_out) == len(spans)
    for piece in pieces:
        frames = piece.recording.angles[:, 0]
        assert (np.diff(piece.recording.times) > 0).all()
        for label, before, peak in zip(piece.labels, (-1, *piece.peaks), piece.peaks, strict=False):
            first, last = spans[int(label)]
            assert first <= frames[peak] <= last
            assert np.abs(frames[before + 1 : peak + 1] - (first + last) / 2).max() <= (
                (last - first) / 2 + 10 * FURTHEST
            )


def test_short_spans_of_a_real_take_have_short_onsets(data):
    take = read_recording(data / "live-link-face" / "alex_rom_3.csv")
    spans = tuple((first, first + 27) for first in range(100, len(take.times) - 27, 150))
    onsets = [
        move.times[-1]
        for move in moves(prepare([Clip("rom", tuple(map(str, spans)), take, spans=spans)]))
    ]
    assert len(onsets) > 0.8 * len(spans)
    assert max(onsets) < 4
