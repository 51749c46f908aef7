"""`express` and `state`, as a dialogue system uses them."""

import numpy as np
import pytest
from kit.examples import ada

from face_behaviour import Character
from face_behaviour.animation.repertoire import Repertoire
from face_behaviour.mind.mind_map import Expression

ROS4HRI = """neutral angry sad happy surprised disgusted scared pleading vulnerable despaired guilty
disappointed embarrassed horrified skeptical annoyed furious suspicious rejected bored tired asleep
confused amazed excited""".split()  # noqa: SIM905


@pytest.fixture(params=["built_in", "tracked"])
def character(request):
    return Character.load(graph=request.getfixturevalue(request.param), seed=3)


def trace(character, name, start, end):
    return np.array([character.frame(now).blendshapes[name] for now in np.arange(start, end, 0.05)])


@pytest.mark.parametrize("name", [*ROS4HRI[1:], "curious", "thinking", "empathetic", "sleepy"])
def test_every_usual_name_shows_something_in_any_letter_case(built_in, name):
    character = Character(ada(hold=9, expressions={}, life={"blinks": False}), built_in, seed=0)
    character.express(name.upper(), 0.0)
    assert character.frame(4.0).weights.max() > 0.35


def test_sad_shows_on_a_delighted_character_and_leaves_its_mood(character):
    character.perceive("joke", 0.0)
    mood = character.mood(2.0)
    character.express("sad", 2.0)
    assert character.mood(2.0) == mood
    assert trace(character, "mouthFrownLeft", 2.0, 5.0).max() > 0.5


def test_a_pose_has_its_own_timing_and_size_each_time(built_in):
    character, peaks = Character(ada(hold=1), built_in, seed=0), []
    for start in range(0, 50, 10):
        character.express("curious", start)
        lift = trace(character, "browOuterUpLeft", start, start + 8)
        peaks.append((lift.max(), np.argmax(lift > 0.5 * lift.max())))
        assert np.abs(np.diff(lift)).max() < 0.2
    sizes, delays = zip(*peaks, strict=True)
    assert 0.5 < min(sizes) < max(sizes) < 0.75
    assert len(set(delays)) > 2


def test_asleep_keeps_the_eyes_shut_through_a_bang_until_it_is_released(character):
    character.hold_state("Asleep", 0.0)
    assert character.perceive("bang", 4.0) is None
    assert trace(character, "eyeBlinkLeft", 4.0, 30.0).min() > 0.99
    landmarks = character.frame(30.0).landmarks
    assert landmarks[43, 2] - landmarks[47, 2] < 0.0001
    character.hold_state("", 30.0)
    assert np.median(trace(character, "eyeBlinkLeft", 34.0, 36.0)) < 0.1


def test_repeating_a_state_does_nothing(built_in):
    once, often = (Character.load(graph=built_in, seed=1) for _ in range(2))
    once.hold_state("thinking", 0.0)
    for now in np.arange(0, 3, 0.1):
        often.hold_state("THINKING", now)
        assert (often.frame(now).weights == once.frame(now).weights).all()


def test_a_reaction_plays_over_a_state_and_returns_to_it(character):
    character.hold_state("thinking", 0.0)
    assert character.frame(4.0).gaze == pytest.approx([0.35, -0.25], abs=0.1)
    character.express("happiness", 4.0)
    assert trace(character, "mouthSmileLeft", 4.0, 12.0).max() > 0.6
    frame = character.frame(13.0)
    assert frame.gaze == pytest.approx([0.35, -0.25], abs=0.1)
    assert frame.blendshapes["eyeLookOutLeft"] == pytest.approx(frame.gaze[0] / 0.61)


def test_a_thousand_interrupted_glances_leave_no_tilt(built_in):
    character = Character(
        ada(states={"glance": {"pose": {"head_pitch": 0.2}}}, life=False), built_in, seed=0
    )
    for n in range(1000):
        character.hold_state("glance", n * 0.3)
        character.hold_state("", n * 0.3 + 0.2)
    assert character.frame(310.0).head == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_characters_own_name_beats_the_graphs_which_beats_the_common_one():
    repertoire = Repertoire(
        ["curious", "fear"],
        {"fear": Expression({"fear": 0.5}), "both": Expression({"Curious": 1, "scared": 0.5})},
    )
    assert repertoire.resolve("both") == Expression({"curious": 1, "fear": 0.25})
    assert repertoire.resolve("fear: 0.5 + curious:1").blend == {"fear": 0.25, "curious": 1}
