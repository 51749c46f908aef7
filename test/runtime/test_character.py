import doctest
import subprocess
import sys

import numpy as np
import pytest
from kit.examples import ADA

import face_behaviour.runtime.character
from face_behaviour import Character, FaceBehaviourError


def smile(seed, **options):
    character = Character.load(seed=seed, **options)
    character.perceive("gift", now=0.0)
    return np.array([character.frame(now).landmarks for now in np.arange(0, 3, 0.1)])


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(face_behaviour.runtime.character) == (0, 3)


def test_a_frame_has_landmarks_blendshapes_head_and_gaze(write):
    ada = Character.load(write("ada.yaml", ADA), seed=7)
    assert ada.perceive("gift", now=0.0, source="sam").name == "smile"
    frame = ada.frame(now=0.5)
    assert (frame.time, frame.landmarks.shape, len(frame.blendshapes)) == (0.5, (68, 3), 52)
    assert (frame.head.shape, frame.gaze.shape) == ((3,), (2,))
    assert frame.blendshapes["mouthSmileLeft"] > 0.1
    assert ada.mood(now=0.0)["happiness"] == pytest.approx(0.524)


def test_a_seed_repeats_and_another_seed_or_namespace_does_not(built_in):
    first = smile(1, graph=built_in)
    assert (first == smile(1)).all()
    assert np.abs(first - smile(2, graph=built_in)).max() > 0.0005
    assert np.abs(first - smile(1, graph=built_in, namespace="/twin")).max() > 0.0005


def test_a_time_that_is_not_a_number_is_refused_and_harms_nothing():
    character = Character.load(seed=1)
    with pytest.raises(FaceBehaviourError, match="finite"):
        character.frame(float("nan"))
    assert np.isfinite(character.frame(1.0).landmarks).all()


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, face_behaviour; print({'numpy', 'yaml', 'rclpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
