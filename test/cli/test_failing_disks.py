"""Every writer, where it cannot write: one line that names the place, and nothing changes."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from kit import bags, faces, foreign_bags, meshes
from kit.disks import contents, full_disk, unprivileged

from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import FileError

COMMANDS = [
    "train {0}/takes -o out/a.npz",
    "train-recogniser {0}/takes -o out/a.npz",
    "convert {0}/short.csv -o out/a.csv",
    "convert {0}/short.csv -o out/a.csv --to live-link",
    "convert {0}/short.csv -o out/a.csv --to facs",
    "convert {0}/short.csv -o out/a.fap",
    "convert {0}/short.csv -o out/a.gif",
    "convert {0}/short.csv -o out/a.glb --head {0}/head.glb",
    "calibrate {0}/poses.yaml -o out/a.yaml",
    "simulate {0}/story.yaml -o out/a.mcap --force",
    "simulate {0}/story.yaml -o out/a.db3 --force",
    "replay {0}/in.mcap -o out/bag --events out/a.jsonl --force --end 0.2",
]
BESIDE = [  # each with room for all but its last file
    ("train {0}/takes -o a.npz --report out/a.html", 30_000),
    ("simulate {0}/story.yaml -o a.fap --plot out/a.png", 8_000),
    ("simulate {0}/story.yaml -o a.fap --fps 1 --explain --events out/a.jsonl", 800),
    ("evaluate bag {0}/in.mcap --report out/a.html --force", 1_000),
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    faces.write_two_takes(folder / "takes")
    (folder / "short.csv").write_text("time,jawOpen\n0,0\n0.1,1\n")
    (folder / "poses.yaml").write_text("poses: {neutral: {jaw: 0}, surprise: {jaw: 0.3}}")
    events = "  - {time: 0, stimulus: gift}\n" * 3
    (folder / "story.yaml").write_text(f"duration: 0.2\nevents:\n{events}")
    meshes.head().save(folder / "head.glb")
    rows = [(time, "stimulus", bags.stimulus("gift")) for time in (0, 1)]
    bags.write_bag(folder / "in.mcap", [*rows, (0.1, "reaction", bags.reaction("fear"))])
    return folder


def words(command, inputs):
    return [word.format(inputs) for word in command.split()]


@pytest.mark.parametrize(("command", "room"), [(c, 100) for c in COMMANDS] + BESIDE)
def test_a_full_disk_is_named_and_the_old_file_stays(run, inputs, command, room):
    (out := Path("out")).mkdir()
    assert run(*words(command, inputs))[0] == 0
    before = contents(out)
    with full_disk(room):
        status, _, errors = run(*words(command, inputs))
    assert re.fullmatch(r"(warning: .*\n)*error: out/[\w.]+: cannot be written: .+\n", errors)
    assert (status, contents(out)) == (2, before)


def test_a_full_disk_leaves_the_old_sound(run, write):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    old = write("a.wav", "old")
    with full_disk(10_000):
        status, _, errors = run("say", "Hello there", "-o", "a.fap", "--fps", 2, "--force")
    assert (status, errors) == (2, "error: a.wav: cannot be written: File too large\n")
    assert old.read_text() == "old"


def test_what_is_read_only_is_named_and_stays(inputs, write, tmp_path):
    write("out/a.npz", "old").parent.chmod(0o555)
    write("locked.csv", "old").chmod(0o444)
    commands = [*COMMANDS, *dict(BESIDE), "animate fear -o locked.csv"]
    before = contents(tmp_path)
    program = "import json, sys; from face_behaviour.cli.main import main"
    program += "; print({main(words) for words in json.load(sys.stdin)})"
    done = subprocess.run(
        unprivileged(sys.executable, "-c", program),
        input=json.dumps([words(command, inputs) for command in commands]),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert re.fullmatch(rf"(error: (out/|locked).* is read-only\n){{{len(commands)}}}", done.stderr)
    assert (done.stdout, contents(tmp_path)) == ("{2}\n", before)


def test_a_full_folder_of_temporary_files_is_named_and_not_the_output(run, write, tmp_path):
    write("two.yaml", "duration: 1\ncharacters: {a: null, b: null}\nevents: []")
    packed = foreign_bags.ros2(tmp_path / "packed", foreign_bags.lines(9), "SQLITE3", "FILE")
    cut = foreign_bags.ros2(tmp_path / "cut", foreign_bags.lines(9), "SQLITE3")
    cut.write_bytes(cut.read_bytes()[:-1])
    assert run("simulate", "two.yaml", "-o", "run.mcap")[0] == 0
    for command in (
        ("simulate", "two.yaml", "-o", "a.csv"),
        ("evaluate", "bag", "run.mcap", "--namespace", "a"),
        ("evaluate", "bag", packed),
        ("evaluate", "bag", cut),
    ):
        with full_disk(1000):
            status, _, errors = run(*command)
        assert status == 2
        assert re.fullmatch(f"error: {tempfile.gettempdir()}: cannot hold .* TMPDIR .*\n", errors)


@pytest.mark.parametrize("name", ["a.mcap", "a.db3", "folder"])
def test_a_recording_that_fills_the_disk_keeps_all_that_was_flushed(tmp_path, name):
    flushed = []

    def record():
        with BagWriter(tmp_path / name, live=True) as bag:
            bag.add("/chat", foreign_bags.STRING)
            for time, text in foreign_bags.lines(2000):
                bag.write("/chat", time, foreign_bags.cdr(text))
                bag.flush()
                flushed.append((time, text))

    with full_disk(50_000), pytest.raises(FileError, match=f"{name}: cannot be written"):
        record()
    assert len(flushed) > 20
    assert foreign_bags.texts(tmp_path / name)[: len(flushed)] == flushed
