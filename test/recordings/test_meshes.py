import numpy as np
import pytest
from kit import faces

from face_behaviour.core.errors import FileError
from face_behaviour.face import arkit
from face_behaviour.face.layout import IBUG68
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import read_recording
from face_behaviour.tracking.mesh import IBUG_VERTICES

FPS = ReadOptions(fps=30)
FILMED = faces.filmed(faces.acted((0, faces.REST), (0.1, faces.SMILE)))
POINTS = faces.in_image(FILMED)
COUNT = len(POINTS)


@pytest.fixture
def read(write):
    def read(named, options=FPS):
        cells = [np.broadcast_to(v, max(map(np.size, named.values()))) for v in named.values()]
        content = faces.table(named, zip(*cells, strict=True))
        return read_recording(write("take.csv", content), options)

    return read


def mesh(prefix="", depth=1.0, numbers=IBUG_VERTICES, first=0):
    whole = np.ones((COUNT, 478, 3))
    whole[:, list(IBUG_VERTICES)] = POINTS
    whole[..., 2] *= np.reshape(depth, (-1, 1))
    return {
        f"{prefix}{axis}_{n + first}": whole[:, n, i]
        for n in numbers
        for i, axis in enumerate("xyz")
    }


@pytest.mark.parametrize("case", ["pyfeat-mesh", "pyfeat-v2-shapes"])
def test_newer_py_feat_gives_its_mesh_and_its_blendshapes(data, case):
    take = read_recording(data / "cases" / case / "take.csv", FPS)
    alone = read_recording(data / "cases" / "pyfeat-mesh" / "points-only.csv", FPS)
    assert take.landmarks == pytest.approx(alone.landmarks)
    shown = {"mouthSmileLeft": 0.7, "mouthSmileRight": 0.1, "mouthPucker": 0.3}
    for frame, jaw in enumerate([0, 0.2, 0.4, 0.6]):
        assert take.weights[frame] == pytest.approx(arkit.vector(shown | {"jawOpen": jaw}))


@pytest.mark.parametrize(("prefix", "across"), [("", 256), ("mesh_", 1)])
def test_py_feat_s_depth_is_in_units_of_the_face_s_box(read, prefix, across):
    widths = np.linspace(600, 700, COUNT)
    take = read({"FaceRectX": 0, "FaceRectWidth": widths} | mesh(prefix, across / widths))
    assert take.landmarks == pytest.approx(FILMED.landmarks, abs=0.01)


def test_depth_that_grows_towards_the_camera_is_turned_round(read):
    assert read(mesh(depth=-1)).landmarks == pytest.approx(FILMED.landmarks)


def test_depth_that_a_script_left_from_0_to_1_is_scaled_to_the_face(read):
    depths = read(mesh(depth=1 / 640)).landmarks[..., 0]
    assert depths == pytest.approx(FILMED.landmarks[..., 0], rel=0.1, abs=0.01)


@pytest.mark.parametrize(
    "beside", [{"AU12_r": 5}, {"FaceRectX": 0, "AU12": 1}, {"timecode": np.arange(COUNT) / 30}]
)
def test_every_reader_picks_from_the_mesh_and_prefers_blendshapes(read, beside):
    take = read(beside | mesh(numbers=range(468)) | {"jawOpen": 0.5})
    assert take.landmarks == pytest.approx(FILMED.landmarks)
    assert take.weights[0] == pytest.approx(arkit.vector({"jawOpen": 0.5}))


def test_a_part_of_the_mesh_is_ibug_s_only_if_it_has_those_vertices(read):
    for part in (mesh(), mesh(numbers=range(478), first=1)):
        assert read(part).landmarks == pytest.approx(FILMED.landmarks)
    assert read(mesh(numbers=range(0, 68 * 7, 7))).points != IBUG68.points


def test_py_feat_s_rows_of_several_videos_are_not_taken_for_several_faces(read):
    with pytest.raises(FileError, match="several videos"):
        read({"FaceRectX": 0, "AU12": 1, "frame": [0, 1, 0, 1], "input": list("aabb")})


def test_a_frame_in_which_py_feat_found_no_face_is_lost(read):
    take = read({"FaceRectX": 0, "FaceScore": [0.9, 0], "jawOpen": 0.5})
    assert np.isnan(take.weights).all(axis=1).tolist() == [False, True]


@pytest.mark.parametrize(
    ("fps", "count", "warned"), [(25, 99, False), (60, 300, False), (24, 14, True)]
)
def test_py_feat_s_rate_shows_in_its_approximate_time(read, caplog, fps, count, warned):
    frames = np.arange(count) * 2
    clock = [f"00:{frame // fps:02}" for frame in frames]
    take = read({"FaceRectX": 0, "AU12": 1, "frame": frames, "approx_time": clock}, None)
    assert take.times == pytest.approx(frames / fps)
    assert ("give --fps" in caplog.text) == warned
