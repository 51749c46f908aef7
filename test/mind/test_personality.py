"""OCEAN, PAD, OCC and emotional biases. Numbers are worked out by hand."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit.examples import ada

from face_behaviour import Character
from face_behaviour.core.errors import FileError
from face_behaviour.mind import pad
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import Well
from face_behaviour.mind.mood import moved
from face_behaviour.mind.review import review

SHIPPED = ("cheerful", "grumpy", "shy", "stoic", "occ", "study")


def axes(mood):
    return mood.pleasure, mood.arousal, mood.dominance


def test_traits_give_mehrabians_pad_and_a_mood_that_leans_that_way():
    traits = dict(zip(pad.TRAITS, (0.4, 0.8, 0.6, 0.3, 0.4), strict=True))
    mood = Mind(ada(personality=traits), seed=0).mood(0.0)
    # With S = -0.4: .126 + .177 - .076; .06 + .09 + .228; .1 + .136 + .36 - .096
    assert axes(mood) == pytest.approx((0.227, 0.378, 0.5))
    assert mood["neutral"] == pytest.approx(1 - 0.5 * 0.666643)
    assert mood["happiness"] > mood["surprise"] > mood["sadness"] == 0


def test_the_pad_of_weights_is_their_mean_point():
    mind = Mind(ada(pad={"surprise": [0, 1, 0]}), seed=0)
    mind.perceive(Stimulus("gift"), 0.0)
    assert axes(mind.mood(0.0)) == pytest.approx((0.524 * 0.8, 0.524 * 0.5 + 0.168, 0.524 * 0.4))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"personality": {"openness": 0.5, "happiness": 0.5}}, "unknown trait 'happiness'"),
        ({"personality": {"openness": -2}}, "at least -1"),
        ({"emotions": "ekman"}, "valid choices: basic, occ"),
        ({"context": "rain"}, "unknown context 'rain'"),
        ({"biases": [{"at": "gloom"}]}, r"biases\[0\].at: unknown emotion"),
        ({"biases": [], "contexts": {}}, "no part in a mood with biases"),
    ],
)
def test_a_wrong_personality_is_refused(changes, message):
    with pytest.raises(FileError, match=message):
        ada(**changes)


def test_each_occ_emotion_has_a_face_of_its_own(built_in):
    stimuli = {name: {name.replace("_", "-"): 1} for name in pad.OCC}
    mind_map, faces = (
        ada(emotions="occ", personality={"neutral": 1}, stimuli=stimuli, reactions={}, hold=9),
        [],
    )
    for name in pad.OCC:
        character = Character(mind_map, built_in, seed=0)
        assert character.perceive(name, 0.0).name == name
        frame = character.frame(4.0)
        faces.append([*frame.weights, *frame.angles])
    assert len(faces) == 16
    assert min(np.abs(np.subtract(a, b)).max() for a, b in combinations(faces, 2)) > 0.15


@pytest.mark.parametrize(
    ("wells", "expected"),
    [
        ([], (0.2, 0.4)),
        ([Well((-0.9, 0), 0.5, 1.0)], (0.2, 0.4)),  # out of reach
        ([Well((0, 0), 1.0, 0.75)], (0.05, 0.1)),  # at the centre, h = 0.75
        # One deviation away, h = e^-0.5 = 0.606531: v h + s (1 - h)
        ([Well((-0.3, 0), 0.9, 1.0)], (-0.181959 + 0.078694, 0.157388)),
        (
            [Well((-0.3, 0), 0.9, 1.0), Well((0, -0.3), 0.9, 0.2)],
            (-0.09098 + 0.078694, -0.09098 + 0.157388),
        ),
    ],
)
def test_eq_c_1(wells, expected):
    assert moved(np.zeros(2), np.array([0.2, 0.4]), wells) == pytest.approx(expected, abs=1e-5)


def test_the_point_stays_within_the_circle():
    assert moved(np.array([0.6, 0.0]), np.array([0.0, 0.8]) * 2, []) == pytest.approx(
        np.array([0.6, 1.6]) / 1.708801
    )


def test_a_well_of_sadness_takes_the_joy_out_of_a_gift():
    minds = [
        Mind(ada(personality={"neutral": 1}, biases=wells), 0)
        for wells in ([], [{"at": "sadness", "radius": 3}])
    ]
    answers = [mind.perceive(Stimulus("gift"), 0.0) for mind in minds]
    assert axes(minds[0].mood(0.0))[:2] == pytest.approx((0.62, 0.59))
    assert answers[0][0].steps[0].expression == "happiness"
    assert minds[1].mood(0.0).pleasure < 0 < minds[1].mood(0.0)["sadness"]


MAPS = [
    *map(load_mind_map, SHIPPED),
    ada(biases=[{"at": [-0.5, 0.2]}], learn=True, habituation=True, relationships=True),
    ada(personality={"neuroticism": 1, "agreeableness": -1}, choice="dominant", relationships=True),
]
STORIES = st.lists(
    st.tuples(
        st.floats(0, 30), st.integers(0, 99), st.sampled_from(["", "a", "b"]), st.floats(0, 1)
    ),
    max_size=10,
)


@given(st.sampled_from(MAPS), STORIES, st.floats(0, 20))
def test_in_any_model_the_mood_is_a_distribution_that_ends_at_the_personality_at_any_tick_rate(
    mind_map, story, later
):
    labels = [*mind_map.stimuli, *(["arrived", "left"] if mind_map.relationships else [])]
    ticked, unticked, now = Mind(mind_map, seed=1), Mind(mind_map, seed=1), 0.0
    for pause, pick, source, intensity in story:
        for share in (0.2, 0.5, 0.9):
            ticked.tick(now + share * pause)
        now += pause
        for mind in (ticked, unticked):
            mind.perceive(Stimulus(labels[pick % len(labels)], source, intensity), now)
    mood = ticked.mood(now + later)
    assert min(mood.weights.values()) >= 0
    assert sum(mood.weights.values()) == pytest.approx(1)
    assert max(map(abs, axes(mood))) <= 1
    assert mood.weights == pytest.approx(unticked.mood(now + later).weights)
    settled = ticked.mood(now + mind_map.decay.duration + 1e-6)
    assert list(settled.weights.values()) == pytest.approx(mind_map.personality)


@pytest.mark.parametrize("label", ["greeting", "gift", "insult", "bang"])
def test_the_four_temperaments_answer_the_same_event_with_different_faces(built_in, label):
    faces = []
    for name in SHIPPED[:4]:
        character = Character.load(name, graph=built_in, seed=1)
        character.perceive(label, 0.0)
        frames = [character.frame(n / 10) for n in range(30)]
        faces.append(np.max([[*f.weights[14:], *np.abs(f.angles)] for f in frames], axis=0))
    assert min(np.abs(a - b).max() for a, b in combinations(faces, 2)) > 0.1


@pytest.mark.parametrize("name", [None, *SHIPPED])
def test_the_shipped_characters_pass_their_own_review(name):
    assert list(review(load_mind_map(name))) == []


def test_a_review_finds_what_cannot_happen():
    reactions = {
        "smile": {"emotion": "happiness", "weight": 0.6},  # gifts lead to 0.62 at most
        "beam": {"emotion": "happiness", "weight": 0.9, "then": "dance"},
        "dance": {},
        "gasp": {"emotion": "surprise"},
        "sob": {"emotion": "sadness"},
    }
    stimuli = {"gift": {"happiness": 0.7, "surprise": 0.3}, "pin_drop": {"fear": 0.01}}
    assert [line.split(": ")[0] for line in review(ada(reactions=reactions, stimuli=stimuli))] == [
        *("emotions", "reactions.beam", "reactions.dance", "reactions.sob", "stimuli.pin_drop")
    ]
