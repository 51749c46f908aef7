"""`--to`, `--head` and the suffix, in `convert`, `animate` and `simulate`."""

from pathlib import Path

import numpy as np
import pytest
from kit import meshes
from PIL import Image, ImageSequence

from face_behaviour.face import arkit
from face_behaviour.files.shipped import shipped
from face_behaviour.recordings.read import read_recording

SMILE = arkit.starting("mouthSmile")
COMMANDS = [
    ("animate", "happiness", "--seed", 1),
    ("simulate", "story.yaml", "--seed", 1),
    ("convert", "take.csv"),
]


@pytest.fixture(autouse=True)
def files(write, tmp_path):
    write("story.yaml", "duration: 2\nevents: [{time: 0.1, express: happiness}]")
    write("take.csv", "time,mouthSmileLeft,mouthSmileRight\n0,0,0\n0.1,0.4,0.4\n0.2,0.8,0.8\n")
    meshes.head({"mouthSmileLeft": "mouthSmileLeft"}).save(tmp_path / "head.glb")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("output", "start", "precision"),
    [
        (["out.csv", "--to", "live-link"], "Timecode,", 1e-5),
        (["out.csv", "--to", "FACS"], "frame,", 1e-5),
        (["out.fap"], "2.1 ", 0.1),
        (["out.txt", "--to", "fap"], "2.1 ", 0.1),
    ],
)
def test_each_format_holds_the_same_smile_as_the_frames(run, command, output, start, precision):
    assert run(*command, "-o", "frames.csv")[0] == run(*command, "-o", *output)[0] == 0
    assert Path(output[0]).read_text().startswith(start)
    frames, read = read_recording("frames.csv"), read_recording(output[0])
    smile = frames.weights[:, SMILE].mean(axis=1)
    assert smile.max() > 0.3
    assert read.times == pytest.approx(frames.times, abs=1e-5)
    assert read.weights[:, SMILE].mean(axis=1) == pytest.approx(smile, abs=precision)
    assert read.angles == pytest.approx(frames.angles, abs=1e-5)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_glb_plays_the_frames_on_the_users_head(run, command):
    assert run(*command, "-o", "frames.csv")[0] == 0
    assert run(*command, "-o", "out.glb", "--head", "head.glb")[0] == 0
    played = np.ravel(meshes.tracks(Path("out.glb"))["Skin", "weights"])
    assert played == pytest.approx(read_recording("frames.csv").weights[:, SMILE[0]], abs=1e-5)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("output", "problem"),
    [
        (["out.glb"], "name it with --head FILE"),
        (["out.glb", "--head", "absent.glb"], "absent.glb: no such file"),
        (["out.glb", "--head", "story.yaml"], "story.yaml: "),
        (["out.csv", "--head", "head.glb"], "leave out --head"),
        (["./head.glb", "--head", "head.glb"], "is already an input"),
        (["out.csv", "--to", "bvh"], "live-link"),
    ],
)
def test_a_mistake_about_the_head_is_one_line_and_changes_no_file(run, command, output, problem):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, error = run(*command, "-o", *output)
    assert (status, error.count("\n")) == (2, 1)
    assert problem in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_servos_for_a_format_without_joints_are_warned_of(run):
    words = ("convert", "take.csv", "-o", "out.csv", "--servos", shipped("servos.yaml"))
    assert "--servos has no effect" in run(*words, "--to", "live-link")[2]
    assert "--servos" not in run(*words)[2]


def test_a_gif_is_captioned_through_a_gap_at_either_end(run, write):
    write("a.csv", "time,jawOpen\n0,\n0.6,0.5\n0.8,0.5\n1.4,\n")
    assert run("convert", "a.csv", "-o", "a.gif")[0] == 0
    with Image.open("a.gif") as gif:
        corner = (5, gif.height - 5)
        dark = [
            max(one.convert("RGB").getpixel(corner)) < 100 for one in ImageSequence.Iterator(gif)
        ]
    assert dark == [True, False, True]
