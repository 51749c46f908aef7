"""Markup, from the text to the face."""

import numpy as np
import pytest
from kit.examples import ada

from face_behaviour import Character


@pytest.fixture
def character(built_in):
    return Character(ada(life={"idle": False, **dict.fromkeys(PARTS, 0)}), built_in, seed=0)


PARTS = ("blinks", "gaze", "glances", "sway", "nods", "brows", "talk", "posture", "mood")
FILLER = "and so on and so forth and on we go"


def perform(character, text, seconds=12):
    """When each word starts, and the frames at 50 Hz."""
    said = character.say(text, 0.0)
    cues = [(start, cue) for start, one in said for cue in one.utterance.cues if cue.kind == "word"]
    words = {cue.value.lower().strip(".,"): round(50 * (start + cue.start)) for start, cue in cues}
    return words, [character.frame(n / 50) for n in range(50 * seconds)]


def test_an_inner_expression_gives_way_to_the_outer_again_and_both_end(character):
    text = f"<angry>{FILLER} one <surprised>{FILLER} two</surprised> {FILLER} three</angry>"
    words, frames = perform(character, text, 16)
    brows = {w: frames[words[w]].blendshapes["browDownLeft"] for w in ("one", "two", "three")}
    assert min(brows["one"], brows["three"]) > 0.5 > 0.2 > brows["two"]
    assert frames[-1].weights.max() < 0.05


@pytest.mark.parametrize(
    ("tag", "signal"),
    [
        ("<nod/>", lambda frame: frame.head[1] > 0.03),
        ("<shake/>", lambda frame: abs(frame.head[0]) > 0.03),
        ("<blink/>", lambda frame: frame.blendshapes["eyeBlinkLeft"] > 0.9),
        ('<look direction="left"/>', lambda frame: frame.gaze[0] > 0.2),
    ],
)
def test_a_gesture_comes_at_its_word(character, tag, signal):
    words, frames = perform(character, f"{FILLER} {tag} now {FILLER}")
    assert np.argmax([signal(frame) for frame in frames]) == pytest.approx(words["now"], abs=10)
    assert not frames[-1].angles.any()


def test_emphasis_raises_the_brows(built_in):
    character = Character(ada(life={"idle": False}), built_in, seed=0)
    words, frames = perform(character, f"{FILLER} <emphasis>never</emphasis> again")
    assert frames[words["never"] + 7].blendshapes["browOuterUpLeft"] > 0.2


def test_texts_queue_and_hush_ends_the_mouth_and_the_cues(character):
    (first, spoken), (second, _) = character.say(f"<happy>{FILLER}</happy>", 0) + character.say(
        "<nod/> no", 0
    )
    assert second == first + spoken.duration
    assert max(character.frame(n / 50).blendshapes["jawOpen"] for n in range(75)) > 0.15
    character.hush(1.5)
    later = [character.frame(n / 50) for n in range(75, 400)]
    assert later[-1].weights.max() < 0.05
    assert not any(frame.angles.any() for frame in later)


def test_the_words_under_an_unknown_expression_are_said_with_a_warning(character, caplog):
    said = character.say('Hello. <expression name="winsome">there</expression>', 0.0)
    character.frame(said[-1][0])
    assert [spoken.utterance.text for _, spoken in said] == ["Hello.", "there"]
    assert "winsome" in caplog.text
