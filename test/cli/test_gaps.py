import json

import numpy as np
import pytest
from kit import faces, meshes

from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.formats.frames import write as write_csv
from face_behaviour.recordings.read import read_recording

# The jaw opens while rows are missing, and the face is gone at the end.
ROWS = [(0, 0), (0.1, 0), (0.2, 0), (1, 0.8), (1.1, 0.8), *((1.2 + n / 10, "") for n in range(6))]
GAPS = [[0.2, 1], [1.1, 1.7]]


@pytest.fixture
def take(write):
    """That take, converted once already, so that it has landmarks too."""
    path = write("take.csv", faces.table(["time", "jawOpen"], ROWS))
    frames = as_frames(read_recording(path))
    with path.open("wb") as stream:
        write_csv(frames, stream)
    return path


@pytest.mark.parametrize(
    ("words", "frames", "warning"),
    [
        ("convert -o a.csv", 11, "a.csv has nan"),
        ("solve -o a.csv", 11, "a.csv has nan"),
        ("convert -o a.csv --to live-link", 12, "a BlendShapeCount of 0"),
        ("solve -o a.fap", 18, "a.fap cannot mark a gap, and holds the face still"),
    ],
)
def test_a_command_says_where_the_gaps_are_and_what_it_wrote(run, take, words, frames, warning):
    _, output, errors = run(*words.split(), take, "--json")
    result = json.loads(output)
    assert (result["frames"], result["unmeasured_frames"], result["gaps"]) == (frames, 6, GAPS)
    assert "for 1.4 s, from 0.2 to 1.0 s, 1.1 to 1.7 s" in errors
    assert warning in errors


def test_a_retargeted_mesh_waits_through_missing_rows(run, take, tmp_path):
    mesh = meshes.head(()).save(tmp_path / "mesh.glb")
    words = (
        "retarget",
        take,
        "--mesh",
        mesh,
        "--landmarks",
        meshes.landmark_file(tmp_path / "l.yaml"),
    )
    assert "12 frames (6 not measured)" in run(*words, "-o", "a.glb")[1]
    before, waiting, after = (meshes.played(tmp_path / "a.glb", frame) for frame in (2, 3, 4))
    np.testing.assert_allclose(waiting, before)
    assert np.abs(after - before).max() > 0.005
    assert "tracking failed in frame 8" in run(*words, "-o", "b.glb", "--rest", 8)[2]


def test_training_leaves_out_a_converted_take_whose_rise_was_not_seen(run, write, tmp_path):
    times = np.arange(60) / 20
    smile = [(t, "" if 0.8 < t < 1.7 else np.clip(t - 0.7, 0, 1)) for t in times]
    (tmp_path / "takes" / "happiness").mkdir(parents=True)
    take = write("take.csv", faces.table(["time", "mouthSmileLeft"], smile))
    run("convert", take, "-o", "takes/happiness/1.csv")
    status, _, errors = run("train", "takes", "-o", "g.npz")
    assert status == 2
    assert "tracking failed for 0.9 s" in errors
