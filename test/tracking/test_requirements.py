"""The extra `tracker`, and the advice that takes its place, on each supported Python."""

import configparser
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from face_behaviour.core.errors import InputError, MissingExtraError
from face_behaviour.tracking import detector, libraries

ROOT = Path(__file__).parents[2]
LAST_WITH_MODEL = "0.10.21"


@pytest.fixture(params=["3.10", "3.11", "3.12", "3.13"])
def python(request, monkeypatch):
    version = tuple(map(int, request.param.split(".")))
    monkeypatch.setattr(libraries, "sys", SimpleNamespace(version_info=(*version, 1)))
    return request.param


def extra(python):
    """The versions that the extra allows on that Python, by library."""
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    listed = map(Requirement, setup["options.extras_require"]["tracker"].strip().splitlines())
    chosen = [r for r in listed if r.marker.evaluate({"python_version": python})]
    assert len({r.name for r in chosen}) == len(chosen)
    return {r.name: r.specifier for r in chosen}


def advised(text):
    words = shlex.split(text.partition("pip install ")[2])
    return {r.name: r.specifier for r in map(Requirement, words)}


def test_pip_has_one_release_to_try_and_it_has_the_model_where_it_can(python):
    (allowed,) = extra(python)["mediapipe"]
    if python == "3.13":
        assert allowed.operator == ">="
        assert not allowed.contains(LAST_WITH_MODEL)
    else:
        assert allowed.operator == "=="
        assert Requirement(f"mediapipe<={LAST_WITH_MODEL}").specifier.contains(allowed.version)
    assert "numpy" not in extra(python)  # a cap on it sends pip back through scipy's releases


def test_without_mediapipe_the_error_advises_what_the_extra_installs(python, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    libraries.opencv.cache_clear()
    with pytest.raises(MissingExtraError) as error:
        libraries.opencv()
    assert advised(str(error.value)) == extra(python)


def test_without_a_model_an_older_mediapipe_is_advised_only_where_it_installs(python, monkeypatch):
    monkeypatch.setattr(detector, "mediapipe", lambda: SimpleNamespace(__version__="1.0.0"))
    with pytest.raises(InputError, match=r"download https://\S+/face_landmarker.task") as error:
        detector.open_detector()
    assert advised(str(error.value)) == ({} if python == "3.13" else extra(python))


def test_the_manual_advises_what_the_extra_installs(python):
    lines = (ROOT / "docs" / "camera.md").read_text().splitlines()
    (row,) = (line for line in lines if line.startswith("| 3.") and python in line.split("|")[1])
    assert advised(row.split("`")[1]) == extra(python)
