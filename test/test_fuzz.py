"""What scripts/fuzz has found, each as a change to one of its samples; and that it still runs."""

from pathlib import Path

import numpy as np
import pytest

from face_behaviour.core.errors import FaceBehaviourError

HUGE = "9" * 5000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.fixture(scope="module")
def fuzz():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1] / "scripts")
        import fuzz.trial  # noqa: PLC0415 - scripts/ is no package

    return fuzz


@pytest.fixture(scope="module")
def targets(fuzz, folder):
    return fuzz.targets.targets(folder)


def test_each_parser_reads_its_first_sample_and_copes_with_a_few_mutations(fuzz, targets, folder):
    for name, target in targets.items():
        assert fuzz.trial.attempt(target, target.seeds[0], folder) == "read", name
        for seed in "abc":
            content = fuzz.trial.case(target, seed)
            assert content == fuzz.trial.case(target, seed)
            assert fuzz.trial.attempt(target, content, folder) in ("read", "refused"), (name, seed)


def test_another_error_and_an_overflow_count_as_faults(fuzz, targets, folder):
    for parse, fault in ((lambda _: {}[0], "KeyError"), (lambda _: np.exp(1e9), "RuntimeWarning")):
        assert fault in fuzz.trial.attempt(targets["wav"]._replace(parse=parse), b"", folder)


FINDINGS = [
    ("landmarks", "[0,", f"[{'0' * 5000},", "must be a number"),
    ("character", "name: milo", r'name: "\U99999999"', "escape .* is too large"),
    ("character", "name: milo", r'name: "\U00110000"', "escape .* is too large"),
    ("character", "name: milo", r'name: "a\uD800"', r":3: \\uD800 is half of a character"),
    ("character", "  gift:", r'  "\uDE00":', r"\\uDE00 is half of a character"),
    ("character", "version: 1", f"%YAML {HUGE}.1\n---\nversion: 1", "version is too large"),
    ("calibration", "jaw: 0", "jaw: 1.7e+308", "jaw: must be at most"),
    ("tables", "00:00:01:52", f"00:{HUGE}:01:52", "is not HH:MM:SS:FF"),
    ("tables", "AU12_r", f"AU{HUGE}_r", None),
    ("audio2face", "30", "5e-324", "has no frame rate"),
    ("manifest", "take.csv", HUGE, ":2: .* cannot be read: File name too long"),
    ("manifest", ",0,3", f",{HUGE},3", "must be a frame number"),
    ("labels", "0:00.2", f"{HUGE}:00.2", ":3: the row must be"),
    ("gltf", '"uri": "data:', '"uri": "a\\nb", "name": "', r"a\\nb: "),
    ("textgrid", '"phones"\nxmin = 0', f'"phones"\nxmin = {HUGE[:400]}', "not a whole TextGrid"),
    ("textgrid", '"phones"\nxmin = 0', '"phones"\nxmin = 0.40.5e-3', "not a whole TextGrid"),
    ("definitions", "Empty[2]", "Empty[1000000]", "cannot be understood"),
    ("definitions", "float64[3]", "string[100000]", "cannot be understood"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), FINDINGS, ids=lambda v: str(v)[:16])
def test_a_finding_is_refused_with_its_cause_or_read(targets, folder, name, old, new, message):
    target = targets[name]
    sample = next(seed for seed in target.seeds if old.encode() in seed)
    (path := folder / target.name).write_bytes(sample.replace(old.encode(), new.encode(), 1))
    if message:
        with pytest.raises(FaceBehaviourError, match=message):
            target.parse(path)
    else:
        target.parse(path)


def test_a_skin_that_does_not_exist_is_refused_though_no_vertex_uses_it(targets, folder):
    target = targets["gltf"]
    damaged = target.seeds[1].replace(b'"skin": 0', b'"skin": 1').replace(b'"JOINTS_0": 2, ', b"")
    (path := folder / target.name).write_bytes(damaged)
    with pytest.raises(FaceBehaviourError, match="is not valid glTF"):
        target.parse(path)
