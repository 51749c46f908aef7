import csv
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from kit import faces, scan
from scipy.spatial.transform import Rotation

from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.camera import Lens
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.rig import Rig
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.conversion.fitting import fit_person
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.conversion.head_solve import solve_for_head
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import read_recording

LENS = Lens(scan.FOV, (scan.WIDTH, scan.HEIGHT))
AHEAD = (-0.7, 0.0, 0.04)


def flat(times, seen):
    return Recording("flat", times, np.pad(seen, [(0, 0), (0, 0), (1, 0)]), IBUG68.points)


def stranger():
    """Wider than the built-in face, with a long nose, high brows, a small mouth, a crooked jaw."""
    face = anatomy.NEUTRAL * [1.1, 1.08, 0.95]
    face[28:36, 2] -= 0.004
    face[list(ibug.BROWS), 2] += 0.004
    face[list(ibug.MOUTH), 1] *= 0.85
    face[6:11, 1] += 0.002
    return face


def solved(*arguments, **options):
    solution = solve_for_head(*arguments, **options)
    parts = ("landmarks", "angles", "weights")
    arrays = {part: np.array([getattr(f, part) for f in solution.frames]) for part in parts}
    return SimpleNamespace(own=solution.own, **arrays)


def converted(recording):
    frames = list(as_frames(recording))
    return [
        np.array([getattr(f, part) for f in frames]) for part in ("landmarks", "head", "weights")
    ]


def test_a_persons_proportions_are_no_expression_and_no_turn():
    seen = scan.photographed(np.array([stranger()] * 10), np.zeros((10, 3)), AHEAD)
    fit = solved(flat(np.arange(10) / 30, seen))
    assert not fit.own
    assert fit.weights.max() < 0.01
    assert np.degrees(np.abs(fit.angles).max()) < 1


def test_a_head_that_starts_well_turned_keeps_that_turn():
    angles = np.radians([[25, 20, -10]] * 3)
    seen = scan.photographed(np.array([stranger()] * 3), angles, AHEAD)
    assert fit_person(flat(np.arange(3) / 30, seen)).head == pytest.approx(angles, abs=0.09)


def test_convert_parts_a_strangers_picture_into_a_turn_and_a_smile():
    acted = faces.acted((0, faces.REST), (2, faces.REST), (3, faces.SMILE), (5, faces.SMILE))
    angles = scan.turning(acted.times)
    recording = flat(
        acted.times, scan.photographed(Rig(stranger()).landmarks(acted.weights), angles, AHEAD)
    )
    recording.landmarks[40:42] = np.nan
    landmarks, head, weights = converted(recording)
    assert np.degrees(np.abs(head - angles).max()) < 3
    assert weights == pytest.approx(acted.weights, abs=0.2)
    assert np.abs(landmarks[:60] - landmarks[0]).max() < 0.003
    upside_down = replace(recording, landmarks=recording.landmarks * [1, 1, -1])
    assert converted(upside_down)[1] == pytest.approx(head)


def test_the_built_in_rig_gives_a_scanned_heads_angles_within_three_degrees(data):
    (neutral, shapes), acted = scan.head(data), scan.performance(data).cut(slice(900, 1300))
    acted.weights[0] = 0
    angles = scan.turning(acted.times - acted.times[0])
    seen = scan.photographed(neutral + np.tensordot(acted.weights, shapes, 1), angles, noise=1.0)
    fit = solved(flat(acted.times, seen), lens=LENS)
    assert not fit.own
    assert np.degrees(np.abs(fit.angles[:, :3] - angles).max()) < 3


@pytest.mark.parametrize("depth", [True, False])
def test_a_recording_of_the_head_itself_need_not_start_at_rest(data, depth):
    (neutral, shapes), acted = scan.head(data), scan.performance(data).cut(slice(900, 2700, 9))
    truth, angles = neutral + np.tensordot(acted.weights, shapes, 1), scan.turning(acted.times)
    turned = truth @ Rotation.from_euler("ZYX", angles).as_matrix().swapaxes(1, 2)
    recording = Recording("deep", acted.times, 2000 * turned + 300, IBUG68.points)
    if not depth:
        recording = flat(acted.times, scan.photographed(truth, angles))
    fit = solved(recording, (10 * neutral, 10 * shapes), LENS)
    errors = np.linalg.norm(fit.landmarks / 10 - truth, axis=2) / np.linalg.norm(
        neutral[0] - neutral[16]
    )
    assert fit.own
    assert errors.max() < (0.0005 if depth else 0.005)
    assert np.degrees(np.abs(fit.angles[:, :3] - angles).max()) < 0.2


def columns(path, names):
    with path.open(encoding="utf-8-sig") as stream:
        rows = csv.DictReader(stream, skipinitialspace=True)
        return np.array([[float(row[name]) for name in names] for row in rows])


@pytest.mark.parametrize("name", ["openface/demo.csv", "py-feat/OpenFace_Test.csv"])
def test_openfaces_2d_columns_give_the_motion_of_its_own_pose_columns(data, name):
    whole = read_recording(data / name)
    seen = columns(data / name, [f"{axis}_{n}" for n in range(68) for axis in "xy"])
    head = converted(flat(whole.times, seen.reshape(-1, 68, 2) * [1, -1]))[1]
    assert np.degrees((head - whole.angles[:, :3]).std(axis=0).max()) < 2


def test_py_feats_landmarks_nod_when_its_own_pose_does(data):
    path = data / "py-feat" / "001.csv"
    head = np.degrees(converted(read_recording(path, ReadOptions(fps=30)))[1])
    theirs = -columns(path, ["Pitch", "Roll"])
    assert (head[:, 1:] - theirs).std(axis=0).max() < 2
    assert np.corrcoef(head[:, 1], theirs[:, 0])[0, 1] > 0.85


def test_landmarks_that_are_no_face_are_refused_or_stay_finite():
    times, rng = np.arange(5) / 30, np.random.default_rng(0)
    with pytest.raises(FileError, match="on a line"):
        solved(flat(times, rng.random((5, 68, 2)) * [1, 0]))
    with pytest.raises(FileError, match="tracking failed in every frame"):
        solved(flat(times, np.full((5, 68, 2), np.nan)))
    assert all(np.isfinite(part).all() for part in converted(flat(times, rng.random((5, 68, 2)))))
