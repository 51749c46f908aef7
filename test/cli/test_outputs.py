"""What a command may replace: a file of the same kind that the user named, and its own sound."""

import csv
import json
import shutil
import wave
from pathlib import Path

import numpy as np
import pytest
from kit import bags, faces, meshes
from kit.disks import contents
from matplotlib.figure import Figure
from PIL import Image

from face_behaviour.cli import kinds
from face_behaviour.cli.main import main
from face_behaviour.files.shipped import shipped
from face_behaviour.speech.signed_wav import is_signed, write_signed
from face_behaviour.speech.sound import Sound, read_wav, write_wav

STORY = """
duration: 0.3
events:
  - {time: 0, stimulus: gift, source: "=HYPERLINK(1), olá"}
  - {time: 0.1, say: Hi}
"""
TONE = Sound(np.arange(801, dtype=np.int16), 8000)
espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """One file of each kind that people keep beside their outputs."""
    folder = tmp_path_factory.mktemp("originals")
    faces.write_two_takes(folder / "takes")
    texts = {
        "take.csv": "time,jawOpen\n0,0\n0.1,1\n",
        "capture.csv": "Timecode,BlendShapeCount,JawOpen\n00:00:00:00.000,61,0\n",
        "manifest.csv": "file,label\ntake.csv,fear\n",
        "poses.yaml": "poses: {neutral: {jaw: 0}, surprise: {jaw: 0.3}}\n",
        "story.yaml": STORY,
        "two.yaml": "duration: 0.1\ncharacters: {ada: null, bo: null}\nevents: []\n",
        "out.ada.csv": "age\n",
        "dump/a.cleaned.csv": "age\n",
        "one/a_cal.csv": "time,jawOpen\n0,0\n0.1,1\n",
        "notes.txt": "Buy milk\n",
        "key.json": '{"token": "abc"}',
        "comments.txt": "# a comment \n" * 50,
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    for name in ("synthetic_graph.npz", "synthetic_recogniser.npz", "character.yaml"):
        shutil.copy(shipped(name), folder)
    for name in ("head.glb", "avatar.glb"):
        meshes.head().save(folder / name)
    bags.write_bag(folder / "study.mcap", [(0, "stimulus", bags.stimulus("gift"))])
    shutil.copy(folder / "study.mcap", folder / "study.backup")
    with (folder / "talk.wav").open("wb") as stream:
        write_wav(TONE, stream)
    return folder


@pytest.fixture
def here(originals, tmp_path, run):
    return shutil.copytree(originals, tmp_path, dirs_exist_ok=True)


IN_THE_WAY = [
    pytest.param("say Hi --voice espeak-ng -o talk.csv", "talk.wav", marks=espeak),
    pytest.param("simulate story.yaml --voice espeak-ng -o talk.csv", "talk.wav", marks=espeak),
    pytest.param("simulate story.yaml --voice espeak-ng -o talk.mcap", "talk.wav", marks=espeak),
    ("simulate story.yaml -o a.csv --events study.backup", "study.backup"),
    ("simulate story.yaml -o a.csv --events notes.txt", "notes.txt"),
    ("simulate story.yaml -o a.csv --events manifest.csv", "manifest.csv"),
    ("simulate story.yaml -o a.csv --events key.json", "key.json"),
    ("animate fear --fps 1 -o comments.txt --to fap", "comments.txt"),
    ("simulate two.yaml -o out.csv", "out.ada.csv"),
    ("animate fear --fps 1 -o manifest.csv", "manifest.csv"),
    ("animate fear --fps 1 -o study.mcap --to csv", "study.mcap"),
    ("convert take.csv -o capture.csv", "capture.csv"),
    ("convert take.csv -o avatar.glb --head head.glb", "avatar.glb"),
    ("solve takes/sadness/a.csv -o take.csv", "take.csv"),
    ("calibrate poses.yaml -o character.yaml", "character.yaml"),
    ("train takes -o synthetic_recogniser.npz", "synthetic_recogniser.npz"),
    ("train-recogniser takes -o synthetic_graph.npz", "synthetic_graph.npz"),
    ("evaluate graph takes --dump dump", "dump/a.cleaned.csv"),
]


@pytest.mark.parametrize(("command", "file"), IN_THE_WAY)
def test_an_unnamed_file_or_one_of_another_kind_is_replaced_only_by_force(run, here, command, file):
    before = contents(here)
    status, _, errors = run(*command.split())
    assert (status, errors.count("\n"), contents(here)) == (2, 1, before)
    assert errors.startswith(f"error: {file}: exists already")
    assert "--force" in errors
    old = Path(file).read_bytes()
    assert run(*command.split(), "--force")[0] == 0
    assert Path(file).read_bytes() != old


@pytest.mark.parametrize(
    "command",
    [
        pytest.param("say Hi --voice espeak-ng -o own.csv", marks=espeak),
        "say Hi --voice none -o talk.csv",
        "say --sound talk.wav -o talk.csv",
        "simulate story.yaml -o talk.csv --events run.log",
        "simulate story.yaml -o a.fap --events a.json",
        "simulate story.yaml -o a.csv --to facs --events a.tsv --plot a.svg",
        "simulate two.yaml -o both.csv --to live-link --events none.json",
    ],
)
def test_a_command_can_be_run_again(run, here, originals, command):
    assert [run(*command.split())[0] for _ in range(2)] == [0, 0]
    assert Path("talk.wav").read_bytes() == (originals / "talk.wav").read_bytes()


@pytest.mark.parametrize("content", ["", "to come\n"])
def test_a_placeholder_is_replaced(run, write, content):
    out = write("out.csv", content)
    assert run("animate", "fear", "--fps", 1, "-o", out)[0] == 0
    assert out.read_text().startswith("timestamp,")


@pytest.mark.parametrize(
    "command",
    [
        "simulate story.yaml -o a.csv --events study.mcap",
        "simulate story.yaml -o a.csv --events a.xlsx",
        "simulate story.yaml -o a.csv --events a.csv",
        "say Hi --voice espeak-ng -o .",
        "simulate two.yaml -o .",
        "evaluate graph takes --dump notes.txt",
        "convert take.csv -o take.csv",
        "convert one -o one/a_cal.csv",
        "convert take.csv -o head.glb --head head.glb",
        "train-recogniser manifest.csv -o manifest.csv",
    ],
)
def test_even_force_replaces_no_input_and_writes_no_format_under_anothers_suffix(here, command):
    before = contents(here)
    assert (main([*command.split(), "--force"]), contents(here)) == (2, before)


def test_nothing_is_written_inside_a_bag_that_is_replaced(run, here):
    bags.write_bag(here / "again", [(0, "stimulus", bags.stimulus("gift"))])
    before = contents(here)
    status, _, errors = run(
        "replay", "study.mcap", "-o", "again", "--events", "again/e.csv", "--force"
    )
    assert (status, "inside the new bag" in errors, contents(here)) == (2, True, before)


@pytest.mark.parametrize("name", ["out.csv", "out.mcap"])
@pytest.mark.parametrize(("target", "cause"), [("", "back to itself"), ("gone/a", "no folder")])
def test_a_link_that_leads_nowhere_is_refused_in_one_line(run, here, name, target, cause):
    Path(name).symlink_to(target or name)
    status, _, errors = run("simulate", "story.yaml", "-o", name)
    assert (status, errors.count("\n"), cause in errors) == (2, 1, True)


def test_a_dump_may_be_in_the_home_folder(run, here, monkeypatch):
    monkeypatch.setenv("HOME", str(here / "one"))
    assert run("evaluate", "graph", "takes", "--dump", "~/dump")[0] == 0
    assert (len(list(here.glob("one/dump/*.csv"))), Path("~").exists()) == (6, False)


@pytest.mark.parametrize("suffix", kinds.PLOT.suffixes)
def test_a_plot_is_told_from_other_pictures_and_papers(tmp_path, suffix):
    Figure((1, 1)).savefig(path := tmp_path / f"a{suffix}")
    assert kinds.PLOT.recognises(path)
    if suffix == ".svg":
        path.write_text('<?xml version="1.0"?>\n<svg/>')
    else:
        Image.new("RGB", (4, 4)).save(path)
    assert not kinds.PLOT.recognises(path)


def test_a_report_is_told_from_other_pages(run, here, write):
    assert run("evaluate", "bag", "study.mcap", "--report", "a.html")[0] == 0
    released = write("b.html", '<!doctype html><html lang="en">\n<meta charset="utf-8"><title>')
    home = write("c.html", '<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8">')
    assert list(map(kinds.REPORT.recognises, (here / "a.html", released, home))) == [
        True,
        True,
        False,
    ]


def test_a_signed_sound_is_an_ordinary_wav_and_an_edit_makes_it_the_users(tmp_path):
    with (path := tmp_path / "a.wav").open("wb") as stream:
        write_signed(TONE, stream)
    with wave.open(str(path)) as file:
        assert file.readframes(10**6) == TONE.samples.tobytes()
    assert read_wav(path).samples.tolist() == TONE.samples.tolist()
    assert is_signed(path)
    edited = bytearray(path.read_bytes())
    edited[100] ^= 1
    path.write_bytes(edited)
    assert not is_signed(path)


@pytest.mark.parametrize("command", ["simulate story.yaml", "replay study.mcap --force"])
def test_the_suffix_picks_the_format_of_the_events(run, here, command):
    texts = {}
    for suffix in (".jsonl", ".json", ".CSV", ".tsv"):
        output = "o.mcap" if "replay" in command else "o.csv"
        assert run(*command.split(), "-o", output, "--seed", 1, "--events", f"e{suffix}")[0] == 0
        texts[suffix] = Path(f"e{suffix}").read_text("utf-8")
    events = list(map(json.loads, texts[".jsonl"].splitlines()))
    assert [event["type"] for event in events[:2]] == ["stimulus", "reaction"]
    assert json.loads(texts[".json"]) == events
    for suffix, separator in ((".CSV", ","), (".tsv", "\t")):
        rows = list(csv.DictReader(texts[suffix].splitlines(), delimiter=separator))
        assert [(float(r["time"]), r["name"], float(r["mood_happiness"])) for r in rows] == [
            (event["time"], event["name"], event["mood"]["happiness"]) for event in events
        ]
        assert rows[0]["source"] == ("" if "replay" in command else "'=HYPERLINK(1), olá")
