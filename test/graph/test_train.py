import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from kit import faces

from face_behaviour import Character
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.region_file import load_layout
from face_behaviour.files.shipped import shipped
from face_behaviour.graph.model import REST, MotionGraph
from face_behaviour.graph.synthesise import AT_REST, Synthesiser
from face_behaviour.graph.training.train import Compression, build, prepare, train
from face_behaviour.recordings.synthetic import RISE_TIMES
from face_behaviour.studies.figures.graph import figures, resynthesise

CLIPS = faces.filmed_clips(actors=3)


@pytest.fixture(scope="module")
def prepared():
    return prepare(CLIPS)


@pytest.mark.parametrize("total", [0.0, 0.5, 0.76, 0.9])
def test_each_region_gets_the_compression_that_was_asked_for(prepared, total):
    graph = build(prepared, Compression(total, tolerance=0.002))
    assert list(graph.regions) == ["brows", "eyes", "nose", "mouth", "jaw"]
    # All clips share the node at rest, so some compression there always is.
    expected = max(total, (len(CLIPS) - 1) / graph.pose_count)
    assert [graph.compression(name) for name in graph.regions] == pytest.approx(
        [expected] * 5, abs=0.005
    )


def test_less_merging_within_samples_leaves_more_for_across_them(prepared):
    shared = [build(prepared, Compression(0.8, sample=s)).shared_nodes() for s in (0.3, 0.75)]
    assert shared[0] > 2 * shared[1]


def test_peaks_never_merge_however_hard_the_rest_is_compressed(prepared, caplog):
    graph = build(prepared, Compression(0.999))
    for nodes in zip(*(peak.nodes for peak in graph.peaks), strict=True):
        assert len({REST, *nodes}) == len(CLIPS) + 1
    for peak, sample in zip(graph.peaks, prepared.samples, strict=True):
        assert graph.pose(peak) == pytest.approx(sample.moves[0].cleaned.end)
    assert "0.999 cannot be reached" in caplog.text


def test_an_impossible_compression_is_refused():
    with pytest.raises(InputError, match="from 0 to below 1"):
        Compression(1.0)
    with pytest.raises(InputError, match="exceeds the total"):
        Compression(0.5, sample=0.6)


def test_extending_keeps_the_old_peaks_and_joins_the_new_clips_to_them(tmp_path):
    old = train([clip for clip in CLIPS if clip.labels != ("contempt",)])
    old.save(tmp_path / "old.npz")
    old = MotionGraph.load(tmp_path / "old.npz")
    added = prepare([clip for clip in CLIPS if clip.labels[0] in ("contempt", "fear")], base=old)
    new = build(added, base=old)
    assert set(new.labels) - set(old.labels) == {"contempt"}
    assert len({peak.clip for peak in new.peaks}) == len(old.peaks) + 6
    assert new.compression() == pytest.approx(0.76, abs=0.005)
    for before, after in zip(old.peaks, new.peaks, strict=False):
        assert new.pose(after) == pytest.approx(old.pose(before))
    nodes, peaks, _ = new.regions["mouth"].members.T
    assert len(set(nodes[peaks < len(old.peaks)]) & set(nodes[peaks >= len(old.peaks)])) > 3
    assert figures(new, list(resynthesise(new, added.samples)))["error_percent"] < 0.25


def smile_of(graph):
    character = Character.load(graph=graph, seed=0)
    character.express("happiness", 0.0)
    return max(
        (character.frame(n / 10) for n in range(30)), key=lambda f: f.blendshapes["mouthSmileLeft"]
    )


def test_landmarks_without_depth_make_a_face_that_smiles():
    graph = train(faces.filmed_clips(actors=1, flat=True))
    assert graph.space.flat
    assert smile_of(graph).blendshapes["mouthSmileLeft"] > 0.6


def test_the_thesis_23_landmarks_make_a_face_that_smiles():
    graph = build(prepare(CLIPS, layout=load_layout(shipped("regions/thesis23.yaml"))))
    frame = smile_of(graph)
    assert frame.landmarks.shape == (23, 3)
    assert frame.blendshapes["mouthSmileLeft"] > 0.5


def test_named_markers_in_any_axes_make_a_face_that_smiles(write):
    marks = {"NoseTip": 30, "EyeR": 36, "EyeL": 45, "Bridge": 27, "LipR": 48, "LipL": 54, "Chin": 8}
    text = f"""
    name: seven
    regions: {{upper: [nosetip, EyeR, EyeL, Bridge], lower: [LipR, LipL, Chin]}}
    anchors: [NoseTip, EyeR, EyeL, Bridge]
    matches: {marks}"""

    def marked(clip):
        points = clip.recording.landmarks[:, list(marks.values())][..., [2, 0, 1]]
        return replace(
            clip, recording=replace(clip.recording, landmarks=points, points=tuple(marks))
        )

    graph = build(prepare([marked(c) for c in CLIPS], layout=load_layout(write("r.yaml", text))))
    assert list(graph.regions) == ["upper", "lower"]
    assert smile_of(graph).blendshapes["mouthSmileLeft"] > 0.5


def test_the_shipped_graph_is_what_its_script_makes(built_in, tmp_path):
    script = Path(__file__).parents[2] / "scripts" / "make_synthetic_graph.py"
    subprocess.run([sys.executable, script, tmp_path / "again.npz"], check=True)
    again = MotionGraph.load(tmp_path / "again.npz")
    # Ties between equal poses may fall otherwise on another processor, so nodes are only counted.
    assert again.compression() == pytest.approx(built_in.compression(), abs=0.005)
    for made, shipped_peak in zip(again.peaks, built_in.peaks, strict=True):
        assert again.pose(made) == pytest.approx(built_in.pose(shipped_peak), abs=1e-3)
        assert made.onset.progress == pytest.approx(shipped_peak.onset.progress, abs=0.02)


@pytest.mark.parametrize("label", RISE_TIMES)
def test_the_built_in_onsets_take_as_long_as_real_ones(built_in, label):
    synthesiser, rng, rises = Synthesiser(built_in), np.random.default_rng(0), []
    for _ in range(40):
        goal = synthesiser.choose({label: 1.0}, rng)
        motion = synthesiser.move(np.zeros(arkit.COUNT), AT_REST, goal, rng)
        times = np.linspace(0, motion.duration, 100)
        progress = np.linalg.norm(motion.at(times), axis=1) / np.linalg.norm(motion.end)
        rises.append(np.ptp(np.interp([0.2, 0.9], progress, times)))
    assert np.median(rises) == pytest.approx(RISE_TIMES[label], rel=0.3)
