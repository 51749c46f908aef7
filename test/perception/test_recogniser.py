import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from kit import clips

from face_behaviour.core.errors import FileError
from face_behaviour.files.shipped import shipped
from face_behaviour.perception.recognition import FaceReader, Recogniser, synthetic
from face_behaviour.perception.recognition.clips import recognise
from face_behaviour.perception.recognition.examples import Example, examples_of
from face_behaviour.recordings.collection import read_clips
from face_behaviour.studies.figures.recognition import assess

ROOT = Path(__file__).resolve().parents[2]
MODEL = Recogniser.load()


@pytest.fixture(scope="module")
def strangers():
    return synthetic.examples(np.random.default_rng(99), people=12)


@pytest.fixture(scope="module")
def people(data):
    return read_clips(data / "pedfe" / "all.csv")


def scores(model, example):
    reader = FaceReader(model)
    reader.read(example.rest[0], 0.0)
    return reader.read(example.peak[0], 1.0).scores


def test_the_script_makes_the_shipped_model(tmp_path, monkeypatch, strangers):
    monkeypatch.setattr(sys, "argv", ["make", str(tmp_path / "again.npz")])
    runpy.run_path(str(ROOT / "scripts" / "make_synthetic_recogniser.py"), run_name="__main__")
    again = Recogniser.load(tmp_path / "again.npz")
    for example in strangers:
        assert scores(again, example) == pytest.approx(scores(MODEL, example), abs=0.01)


def test_running_a_model_imports_no_library_but_numpy():
    code = (
        "import sys, numpy; before = set(sys.modules);"
        "from face_behaviour.perception.recognition import FaceReader, Recogniser;"
        "from face_behaviour.face.anatomy import NEUTRAL;"
        "FaceReader(Recogniser.load()).read(NEUTRAL[:, 1:], 0.0);"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert set(imported.split()) <= {"face_behaviour", "numpy"}


def test_a_version_1_file_still_opens(strangers):
    stored = Recogniser.load(ROOT / "test" / "stored" / "recogniser_v1.npz")
    known = [one for one in strangers if one.label in ("happiness", "surprise")]
    assert stored.labels == ("happiness", "surprise")
    assert assess(known, stored)["accuracy"] > 0.9


def test_a_foreign_damaged_or_newer_file_is_refused_by_name(write, tmp_path):
    good = shipped("synthetic_recogniser.npz")
    arrays = dict(np.load(good))
    header = json.dumps(json.loads(arrays["header"].tobytes()) | {"version": 2}).encode()
    np.savez(tmp_path / "newer.npz", **arrays | {"header": np.frombuffer(header, np.uint8)})
    np.savez(tmp_path / "nan.npz", **arrays | {"static.votes": arrays["static.votes"] * np.nan})
    for path, problem in {
        write("text.npz", "hello"): "is not a recogniser",
        shipped("synthetic_graph.npz"): "is not a recogniser",
        write("cut.npz", good.read_bytes()[:5000]): "truncated or damaged",
        tmp_path / "nan.npz": "static.votes cannot be right",
        tmp_path / "newer.npz": "version 2",
    }.items():
        with pytest.raises(FileError, match=f"{path.name}.*{problem}"):
            Recogniser.load(path)


def test_no_subject_is_read_by_a_model_that_saw_them(strangers):
    """Each label here belongs to one subject, so only a leak could name it."""
    own = [Example(one.subject, one.subject, one.rest, one.peak) for one in strangers[:24]]
    result = assess(own)
    assert [result[mode]["accuracy"] for mode in ("differential", "static", "lower_face")] == [
        0,
        0,
        0,
    ]


def test_real_people_are_read_by_a_model_trained_on_others(people):
    result = assess(examples_of(people))
    assert result["examples"] == 226
    assert result["accuracy"] >= 0.75
    assert result["static"]["accuracy"] >= 0.68
    assert result["lower_face"]["accuracy"] >= 0.66


def test_real_people_are_read_by_the_synthetic_model(people):
    assert assess(examples_of(people), MODEL)["balanced_accuracy"] >= 0.55
    right = {label: [] for label in MODEL.labels}
    for clip in people:
        right[clip.labels[0]].append(
            recognise(MODEL, clip.recording).reading.label == clip.labels[0]
        )
    assert np.mean([np.mean(some) for some in right.values()]) >= 0.55


def test_a_real_smile_is_one_event(people):
    smiles = [clip for clip in people if clip.labels == ("happiness",)]
    told = [clips.events(FaceReader(MODEL), *clips.pictures(clip)) for clip in smiles]
    assert told.count(["happiness"]) >= 0.95 * len(smiles)


def test_real_resting_starts_seldom_give_an_event(people):
    false = [bool(clips.events(FaceReader(MODEL), *clips.resting_start(clip))) for clip in people]
    assert np.mean(false) <= 0.05
