import json

import numpy as np
import pytest

pytest.importorskip("mediapipe")

from kit import film

from face_behaviour.cli.main import main
from face_behaviour.face import arkit
from face_behaviour.graph.model import MotionGraph
from face_behaviour.recordings.options import LARGEST_RECORDING, ReadOptions
from face_behaviour.recordings.read import read_recording

RISE = [0.0] * 6 + [0.1, 0.3, 0.5, 0.7, 0.9] + [1.0] * 5


def upright(**pose):
    return film.scene((film.portrait(**pose), 0, 60), width=240, height=400)


def test_convert_recovers_the_animation_that_a_video_shows(run, tmp_path):
    truth = film.performance()
    film.write_video(tmp_path / "take.mp4", film.render(truth))
    status, out, _ = run("convert", "take.mp4", "-o", "take.csv", "--json")
    assert (status, json.loads(out)["frames"]) == (0, 60)
    frames = read_recording("take.csv")
    assert frames.times == pytest.approx(np.arange(60) / 20)
    measured = {
        "jaw": frames.weights[:, arkit.INDEX["jawOpen"]],
        "smile": frames.weights[:, arkit.starting("mouthSmile")].sum(axis=1),
        "brows": frames.weights[:, arkit.starting("browInnerUp", "browOuterUp")].sum(axis=1),
        "yaw": frames.angles[:, 0],
        "roll": frames.angles[:, 2],
    }
    scores = {name: np.corrcoef(truth[name], values)[0, 1] for name, values in measured.items()}
    assert min(scores.values()) > 0.8, scores


def test_a_phone_s_video_is_turned_upright_and_keeps_its_uneven_times(tmp_path):
    path = film.as_from_a_phone(tmp_path / "phone.mp4", [upright()] * 10, slow_from=5)
    with path.open("ab") as stream:  # padding that takes no room on the disk
        stream.write(b"\0\0\0\0free")
        stream.truncate(LARGEST_RECORDING + 1)
    recording = read_recording(path.rename(tmp_path / "no suffix é"))
    assert np.diff(recording.times) == pytest.approx([0.05] * 5 + [0.1] * 4)
    _, left, up = (recording.landmarks[:, 27] - recording.landmarks[:, 8]).T
    assert (up > 10 * np.abs(left)).all()


def test_train_takes_a_folder_of_videos(run, tmp_path):
    smile, gasp = ([upright(**{name: 0.7 * n}) for n in RISE] for name in ("smile", "jaw"))
    film.as_from_a_phone(tmp_path / "takes/happiness/IMG_1.MOV", smile, slow_from=12)
    film.write_video(tmp_path / "takes/surprise/2.avi", gasp, codec="MJPG")
    assert run("train", "takes", "-o", "mine.npz")[0] == 0
    assert {"happiness", "surprise"} <= set(MotionGraph.load("mine.npz").labels)
    assert run("animate", "surprise", "--graph", "mine.npz", "-o", "gasp.csv")[0] == 0
    assert read_recording("gasp.csv").weights[:, arkit.INDEX["jawOpen"]].max() > 0.3
    assert "is one recording" in run("train", "takes/surprise/2.avi", "-o", "other.npz")[2]


def test_of_two_faces_the_larger_is_taken_unless_another_is_named(tmp_path, caplog):
    image = film.scene((film.portrait(size=200), 10, 60), (film.portrait(), 230, 40))
    path = film.write_video(tmp_path / "two.mp4", [image] * 4)
    assert read_recording(path).landmarks[:, 27, 1].min() > 240
    assert "2 faces" in caplog.text
    assert read_recording(path, ReadOptions(face=0)).landmarks[:, 27, 1].max() < 240


def test_a_useless_video_gets_one_line_and_no_output(tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole = film.write_video(tmp_path / "wall.mp4", [film.scene()] * 3).read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.mov").touch()
    capfd.readouterr()
    for name, problem in (("wall.mp4", "no face"), ("cut.mp4", "broken"), ("empty.mov", "broken")):
        assert main(["convert", name, "-o", "out.csv"]) == 2
        (line,) = capfd.readouterr().err.splitlines()
        assert name in line
        assert problem in line
    assert not (tmp_path / "out.csv").exists()
