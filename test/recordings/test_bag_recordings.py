import numpy as np
import pytest

from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.graph.model import MotionGraph
from face_behaviour.recordings import columns
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import read_recording

STEP = 40_000_000  # nanoseconds
PIXELS = np.column_stack([anatomy.NEUTRAL[:, 1], -anatomy.NEUTRAL[:, 2], np.zeros(68)]) * 2000 + [
    320,
    200,
    0,
]
SMILE = np.sin(np.pi * np.clip((np.arange(60) - 10) / 40, 0, 1)) ** 2


def put(out, topic, frame, kind, **fields):
    out.add(topic, kind)
    out.write(topic, 10**18 + frame * STEP, make(kind, **fields))


def smile(path, strength=1.0):
    path.parent.mkdir(exist_ok=True)
    names = ["mouthSmileRight", "other", "mouthSmileLeft"]
    with BagWriter(path) as out:
        shapes = out.stream(
            "/face/blendshapes", make("face_behaviour/msg/Blendshapes", names=names), "weights"
        )
        head = out.stream(
            "/face/head", make("sensor_msgs/msg/JointState", name=ANGLES[::-1]), "position"
        )
        for frame, weight in enumerate(strength * SMILE):
            shapes(frame * STEP, [weight, 9, weight / 2])
            head(frame * STEP, [0, 0, 0, 0, frame / 1000])


def test_our_frames_are_matched_by_name(tmp_path):
    smile(tmp_path / "take")
    read = read_recording(tmp_path / "take")
    assert read.times == pytest.approx(np.arange(60) * 0.04)
    assert read.weights[:, arkit.INDEX["mouthSmileLeft"]] == pytest.approx(SMILE / 2, abs=1e-6)
    assert read.angles[:, 0] == pytest.approx(np.arange(60) / 1000)


def test_our_landmarks_convert_to_the_same_landmarks(tmp_path, run):
    with BagWriter(tmp_path / "a.db3") as out:
        for frame in range(3):
            put(out, "/face/landmarks", frame, "face_behaviour/msg/Landmarks", xyz=anatomy.NEUTRAL)
    assert run("convert", "a.db3", "-o", "a.csv")[0] == 0
    read = read_recording(tmp_path / "a.csv")
    assert read.times == pytest.approx([0, 0.04, 0.08])
    assert read.landmarks[2] == pytest.approx(anatomy.NEUTRAL, abs=1e-5)


def test_ros4hri_gives_landmarks_with_the_lip_put_right_and_action_units(tmp_path):
    sent = PIXELS.copy()
    sent[[55, 56, 58, 59, 65, 67]] = PIXELS[[59, 58, 56, 55, 67, 65]]
    point = "hri_msgs/msg/NormalizedPointOfInterest2D"
    points = [make(point, x=x / 640, y=y / 360, c=1.0) for x, y, _ in sent]
    with BagWriter(tmp_path / "a.mcap") as out:
        for frame in range(4):
            face = f"/humans/faces/{'ab'[frame // 2]}"  # lost, and found again
            put(
                out,
                f"{face}/landmarks",
                frame,
                "hri_msgs/msg/FacialLandmarks",
                landmarks=points,
                width=640,
                height=360,
            )
            put(
                out,
                f"{face}/facs",
                frame,
                "hri_msgs/msg/FacialActionUnits",
                intensity=np.eye(99)[12] * frame / 4,
            )
    read = read_recording(tmp_path / "a.mcap")
    assert read.landmarks[3] == pytest.approx(columns.from_image(PIXELS), abs=1e-3)
    assert read.weights[:, arkit.INDEX["mouthSmileLeft"]] == pytest.approx(np.arange(4) / 4)


def test_of_several_faces_one_must_be_chosen(tmp_path):
    faces = [make("face_behaviour/msg/Face", id=n, xyz=PIXELS + x) for n, x in (("a", 0), ("b", 9))]
    with BagWriter(tmp_path / "a.mcap") as out:
        for frame in range(3):
            put(out, "/face/faces", frame, "face_behaviour/msg/Faces", faces=faces)
    with pytest.raises(FileError, match=r"--face: 0 \(a on /face/faces, 3 frames\), 1 \(b on"):
        read_recording(tmp_path / "a.mcap")
    read = read_recording(tmp_path / "a.mcap", ReadOptions(face=1))
    assert read.landmarks[0] == pytest.approx(columns.from_image(PIXELS + 9), abs=1e-3)


def test_a_bag_without_a_face_lists_its_topics(tmp_path):
    with BagWriter(tmp_path / "a.mcap") as out:
        put(out, "/chat", 0, "std_msgs/msg/String")
    with pytest.raises(FileError, match=r"has no landmarks.*/chat \(std_msgs/msg/String\)"):
        read_recording(tmp_path / "a.mcap")


def test_bags_train_from_label_folders_manifests_and_label_lists(tmp_path, write, run):
    (tmp_path / "takes").mkdir()
    for name, strength in (("one", 1.0), ("two.mcap", 0.8)):
        smile(tmp_path / "takes/happiness" / name, strength)
    assert [clip.name for clip in read_clips(tmp_path / "takes")] == ["one", "two"]
    write("list.csv", "file,label\ntakes/happiness/one,joy\n")
    write("labels.csv", "start,end,label\n0.2,2.2,glee\n")
    for words, label in [
        (["takes"], "happiness"),
        (["list.csv"], "joy"),
        (["takes/happiness/one", "--labels", "labels.csv"], "glee"),
    ]:
        assert run("train", *words, "-o", f"{label}.npz")[0] == 0
        assert label in MotionGraph.load(tmp_path / f"{label}.npz").labels
    assert "is one recording" in run("train", "takes/happiness/one", "-o", "x.npz")[2]
