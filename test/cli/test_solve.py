import json
from pathlib import Path

import numpy as np
import pytest
from kit import faces, scan

from face_behaviour.face.mesh_rig import load_landmark_basis
from face_behaviour.recordings.read import read_recording

ACTED = faces.acted((0, faces.REST), (1, faces.SMILE), (2, faces.GASP))


def pixels_csv(times, seen):
    header = ["timestamp", *(f"{axis}_{n}" for n in range(68) for axis in "xy")]
    return faces.table(header, np.column_stack([times, (seen * [1, -1]).reshape(len(seen), -1)]))


def test_the_built_in_rig_acts_a_filmed_recording(run, write):
    write("in.csv", faces.landmark_csv(faces.filmed(ACTED, noise=0.3)))
    status, printed, _ = run("solve", "in.csv", "-o", "out.csv", "--json")
    result, out = json.loads(printed), read_recording("out.csv")
    assert (status, result["frames"]) == (0, 61)
    assert result["misfit_mm"] == pytest.approx(0.15, abs=0.03)  # 2 pixels are a millimetre
    assert out.landmarks == pytest.approx(faces.RIG.landmarks(ACTED.weights), abs=0.001)


def test_a_users_head_is_fitted_through_the_camera_that_they_name(run, write, data):
    head = data / "ict-facekit" / "head.glb"
    neutral, shapes = load_landmark_basis(head)
    truth, angles = neutral + np.tensordot(ACTED.weights, shapes, 1), scan.turning(ACTED.times)
    write("in.csv", pixels_csv(ACTED.times, scan.photographed(truth, angles, (-0.5, 0.15, 0.0))))
    camera = ["--fov", 60, "--size", scan.WIDTH, scan.HEIGHT]
    assert (
        "the head's own rest" in run("solve", "in.csv", "-o", "out.csv", "--head", head, *camera)[1]
    )
    out = read_recording("out.csv")
    assert out.angles[:, :3] == pytest.approx(angles, abs=0.005)
    assert out.landmarks == pytest.approx(truth, abs=0.001)
    assert run("solve", "in.csv", "-o", "out.glb", "--head", head)[0] == 0
    assert b'"path":"weights"' in Path("out.glb").read_bytes().replace(b" ", b"")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-o", "out.csv"], "has no landmarks"),
        (["-o", "out.csv", "--landmarks", "points.yaml"], "give --head too"),
        (["-o", "out.csv", "--head", "absent.glb"], "absent.glb"),
        (["-o", "out.csv", "--fov", "180"], "--fov"),
        (["-o", "in.csv"], "already an input"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_output(run, write, words, said):
    write("in.csv", faces.weights_csv(ACTED))
    status, _, error = run("solve", "in.csv", *words)
    assert (status, error.count("\n")) == (2, 1)
    assert said in error
    assert not Path("out.csv").exists()
