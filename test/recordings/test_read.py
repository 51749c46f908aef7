import json

import numpy as np
import pytest
from kit import faces

from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.alignment import stabilise
from face_behaviour.face.layout import IBUG68
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.options import LARGEST_TABLE, ReadOptions
from face_behaviour.recordings.read import read_recording
from face_behaviour.tracking.mesh import IBUG_VERTICES

ACTED = faces.acted((0, faces.REST), (0.2, faces.SMILE))
FILMED = faces.filmed(ACTED)
POINTS = faces.in_image(FILMED)
COUNT = len(POINTS)


@pytest.fixture
def read(write):
    return lambda text, **options: read_recording(write("take.txt", text), ReadOptions(**options))


def columns(axes, points=POINTS):
    return {
        f"{axis}_{n}": points[:, n, i]
        for i, axis in enumerate(axes)
        for n in range(points.shape[1])
    }


def text(named):
    return faces.table(named, zip(*named.values(), strict=True))


def openface(**more):
    ones = [1] * COUNT
    return {
        "frame": range(1, COUNT + 1),
        "timestamp": ACTED.times,
        "confidence": ones,
        "success": ones,
    } | more


def test_openface_has_depth_only_from_its_millimetre_columns(read):
    pixels = columns("xy", POINTS * 7)
    assert not read(text(openface(**pixels))).landmarks[..., 0].any()
    both = text(openface(**pixels, **columns("XYZ")))
    for spelling in (both, both.upper(), both.lower(), both.swapcase()):
        assert read(spelling).landmarks == pytest.approx(FILMED.landmarks)


def test_openface_headers_with_and_without_spaces_are_equal(read):
    for header in ("frame, timestamp, AU12_r", "frame,timestamp,AU12_r"):
        recording = read(f"{header}\n1,0.0,0\n2,0.04,2.5\n")
        assert recording.times.tolist() == [0, 0.04]
        assert recording.weights[1] == pytest.approx(
            arkit.vector({"mouthSmileLeft": 0.5, "mouthSmileRight": 0.5})
        )


def test_openface_frames_that_failed_are_lost_not_zero(read):
    named = openface(
        **columns("xy"), success=[1, 0, 1, 1, 1, 1, 1], confidence=[1, 1, 1, 0.2, 1, 1, 1]
    )
    assert np.isnan(read(text(named)).landmarks[:, 0, 1]).nonzero()[0].tolist() == [1, 3]


def test_openface_pose_becomes_yaw_pitch_and_roll(read):
    rows = "1,0,0,0.2,0,0\n2,0.1,0,0,0.2,0\n3,0.2,0,0,0,0.2\n"
    angles = read("frame,timestamp,AU01_r,pose_Rx,pose_Ry,pose_Rz\n" + rows).angles[:, :3]
    assert angles == pytest.approx(np.array([[0, 0.2, 0], [-0.2, 0, 0], [0, 0, -0.2]]))


def test_several_faces_need_the_option_and_one_face_that_is_refound_does_not(read):
    header = "frame,face_id,timestamp,AU26_r\n"
    two = header + "1,0,0,1\n1,3,0,5\n2,0,0.1,1\n2,3,0.1,5\n"
    with pytest.raises(FileError, match="several faces .* --face: 0, 3"):
        read(two)
    with pytest.raises(FileError, match="unknown face 1"):
        read(two, face=1)
    assert read(two, face=3).weights[:, arkit.INDEX["jawOpen"]].tolist() == [0.5, 0.5]
    assert len(read(header + "1,0,0,1\n2,3,0.1,5\n").times) == 2


def test_py_feat_faces_are_numbered_from_the_left(read):
    two = "FaceRectX,AU26,frame\n300,1,0\n10,0.5,0\n12,0.5,2\n290,1,2\n"
    recording = read(two, face=0, fps=25)
    assert recording.times.tolist() == [0, 0.08]
    assert recording.weights[:, arkit.INDEX["jawOpen"]].tolist() == [0.25, 0.25]


def test_mediapipe_scores_are_matched_by_name(read):
    for content in ("_neutral,jawOpen\n0.9,0.4\n", "Jaw_Open;_neutral\n0,4;0,9\n"):
        assert read(content).weights[0] == pytest.approx(arkit.vector({"jawOpen": 0.4}))


@pytest.mark.parametrize("size", [468, 478])
def test_the_whole_mesh_gives_its_68_landmarks_in_proportion(read, size, caplog):
    mesh = np.zeros((COUNT, size, 3))
    mesh[:, list(IBUG_VERTICES)] = (POINTS + [300, 600, 0]) / [1280, 720, 1280]
    content = text({"timestamp_ms": ACTED.times * 1000} | columns("xyz", mesh))
    for recording in (read(content), read(content, aspect=16 / 9)):
        assert recording.times == pytest.approx(ACTED.times)
        assert stabilise(recording.landmarks, IBUG68)[0] == pytest.approx(anatomy.NEUTRAL, abs=1e-4)
    assert caplog.text.count("give --aspect") == 1


def test_the_picked_vertices_of_the_canonical_mesh_are_where_ibugs_landmarks_are(data):
    lines = (data / "mediapipe" / "canonical_face_model.obj").read_text().splitlines()
    mesh = np.array([line.split()[1:] for line in lines if line.startswith("v ")], dtype=float)
    face = mesh[list(IBUG_VERTICES)][:, [2, 0, 1]]
    assert face[ibug.MIRROR] * [1, -1, 1] == pytest.approx(face, abs=1e-3)
    off = np.linalg.norm((stabilise(face[None], IBUG68)[0] - anatomy.NEUTRAL)[17:, 1:], axis=1)
    assert off.max() < 0.014


LIVE_LINK = (
    "Timecode,BlendShapeCount,MouthRight,MouthLeft,EyeBlinkLeft\n%s,61,0,0.7,0.1\n%s,61,0,0,0\n"
)


@pytest.mark.parametrize(("fps", "seconds"), [(30, 1.5), (60, 1.25)])
def test_a_timecode_counts_frames_at_the_rate_that_is_given(read, fps, seconds):
    assert read(LIVE_LINK % ("00:00:00:00.000", "00:00:01:15.000"), fps=fps).times[1] == seconds


def test_a_timecode_that_does_not_show_its_rate_or_exceeds_it_is_refused(read):
    with pytest.raises(FileError, match="cannot be told .* --fps"):
        read(LIVE_LINK % ("00:00:00:00", "00:00:01:15"))
    with pytest.raises(FileError, match=":3: frame 45 does not exist at 30"):
        read(LIVE_LINK % ("00:00:00:00", "00:00:01:45"), fps=30)


@pytest.mark.parametrize("fps", [24, 25, 30, 60])
def test_a_timecodes_rate_shows_where_the_second_turns_even_at_midnight(read, fps):
    codes = [f"23:59:59:{fps - 2}", f"23:59:59:{fps - 1}", "00:00:00:00"]
    assert read(
        "Timecode,JawOpen\n" + "".join(f"{code},0\n" for code in codes)
    ).times == pytest.approx(np.arange(3) / fps)


def test_live_links_head_pitch_is_upwards_and_its_eye_pitch_downwards(read):
    header = "Timecode,JawOpen,HeadYaw,HeadPitch,HeadRoll,LeftEyePitch,RightEyePitch\n"
    recording = read(header + "0:0:0:59,0,0.3,0.2,0.1,0.4,0.4\n")
    assert recording.angles[0] == pytest.approx([-0.3, -0.2, 0.1, 0.0, 0.4])


def test_one_pair_can_be_swapped_and_the_eyes_are_left_alone(read):
    recording = read(LIVE_LINK % ("0:0:0:58", "0:0:0:59"), swap=("mouth",))
    assert recording.weights[0] == pytest.approx(
        arkit.vector({"mouthRight": 0.7, "eyeBlinkLeft": 0.1})
    )


def test_a_header_may_part_its_words_and_a_column_may_be_empty(read):
    recording = read("Time code,Jaw Open,Tongue Out,Head Pitch\n0:0:0:58,0.5,,0.2\n")
    assert recording.weights[0] == pytest.approx(arkit.vector({"jawOpen": 0.5}))
    assert recording.angles[0, 1] == -0.2
    assert read("Face Rect X,AU 26,AU01\n-,-,-\n1,1,\n").weights[0, arkit.INDEX["jawOpen"]] == 0.5


def test_audio2face(read):
    export = {
        "exportFps": 50,
        "facsNames": ["tongueOut", "jawOpen"],
        "weightMat": [[0, 0], [0.1, 0.6]],
    }
    recording = read(json.dumps(export))
    assert recording.times.tolist() == [0, 0.02]
    assert recording.weights[1] == pytest.approx(arkit.vector({"tongueOut": 0.1, "jawOpen": 0.6}))


def test_markers_keep_their_names_and_their_gaps(read):
    recording = read(
        "Frame;A_x;A_y;Lip L_x;Lip L_y;C_x;C_y\n1;1;2;NA;NA;5;6\n3;1;2;3;4;5;6\n", fps=10
    )
    assert (recording.points, recording.times.tolist()) == (
        ("A", "Lip L", "C"),
        pytest.approx([0, 0.2]),
    )
    np.testing.assert_equal(recording.landmarks[:, 1], [[0, np.nan, np.nan], [0, 3, 4]])


@pytest.mark.parametrize(
    ("stamps", "seconds", "warned"),
    [
        (["1700000000.0", "1700000000.5"], [0, 0.5], False),
        (["0:59.9", "1:00.0"], [0, 0.1], False),
        (["0", "0.1", "0.1", "0.2"], [0, 0.1, 0.15, 0.2], False),
        (["0", "40"], [0, 0.04], True),
        (["0", "0.001"], [0, 1 / 30], True),
        (["0", "0"], [0, 1 / 30], True),
    ],
)
def test_times_are_made_sense_of_and_a_guess_names_the_option(
    read, caplog, stamps, seconds, warned
):
    assert read("time,jawOpen\n" + "".join(f"{t},0.5\n" for t in stamps)).times == pytest.approx(
        seconds
    )
    assert ("give --fps" in caplog.text) == warned


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "not a recording of a known format"),
        ("time,jawOpen\n0,0\n0.2,0\n0.1,0\n", ":4: time goes backwards"),
        ("time,jawOpen\n0,0\n,0\n1,0\n", ":3: the row has no time"),
        ("time,jawOpen,JawOpen\n0,0,0\n", "jawOpen twice"),
        ("time,jawOpen\n0,900\n", "jawOpen reaches 900"),
        ("x_0,y_0,x_1,y_1,x_2,y_2,x_3\n1,2,3,4,5,6,7\n", "no column for y of landmark 3"),
        ('{"facsNames": ["jawOpen"], "weightMat": [[0, 1]]}', "1 numbers for each frame"),
        ('{"facsNames": ["jawOpen"], "weightMat": [[0]]}', "give --fps"),
        ('{"facsNames": [', "not valid JSON"),
    ],
)
def test_a_wrong_recording_is_refused_with_its_cause(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content)


def test_a_recording_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(LARGEST_TABLE + 1)
    with pytest.raises(FileError, match="larger than the limit of 4096 MiB"):
        read_recording(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    ("name", "fps", "frames", "seconds", "landmarks"),
    [
        ("openface/demo.csv", None, 490, 19.56, 68),
        ("openface/2people_60fps_p0.csv", None, 1801, 31.009, 68),
        ("py-feat/001.csv", 30, 40, 1.3, 68),
        ("py-feat/OpenFace_Test.csv", 30, 100, 3.3, 68),
        ("live-link-face/alex_rom_3.csv", None, 4030, 134.38, 68),
        ("audio2face/weights.json", None, 120, 119 / 60, 68),
        ("markers/EyebrowsMoCap.csv", 24, 902, 901 / 60, 41),
        ("markers/Subject_01.csv", 30, 1714, 57.1, 16),
    ],
)
def test_real_exports_become_whole_frames(data, name, fps, frames, seconds, landmarks):
    made = list(as_frames(read_recording(data / name, ReadOptions(fps=fps))))
    assert (len(made), made[-1].time) == (frames, pytest.approx(seconds, abs=0.005))
    points = np.array([frame.landmarks for frame in made])
    assert points.shape[1] == landmarks
    assert 0.001 < np.ptp(points, axis=0).max() < 0.1
    assert np.ptp(points[0, :, 1]) == pytest.approx(anatomy.WIDTH, rel=0.1)
    assert np.isfinite([[*frame.weights, *frame.angles] for frame in made]).all()


def test_openfaces_own_head_angles_agree_with_those_of_its_landmarks(data):
    recording = read_recording(data / "py-feat" / "OpenFace_Test.csv")
    bare = type(recording)("", recording.times, recording.landmarks, recording.points)
    derived = np.array([frame.head for frame in as_frames(bare)])
    for axis in range(3):
        assert np.corrcoef(derived[:, axis], recording.angles[:, axis])[0, 1] > 0.9
