"""The expected numbers are worked out by hand from Serra 2017, Eq. 4.1 to 4.3."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit.examples import ada

from face_behaviour.core.errors import InputError, UnknownNameError
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import EMOTIONS
from face_behaviour.mind.mood import felt, traits

GIFT, BANG = Stimulus("gift"), Stimulus("bang", intensity=0.5)
LINEAR = {"duration": 20, "curve": "linear"}


def weights(mind, now):
    return list(mind.mood(now).weights.values())


def test_a_gift_moves_the_mood_and_is_answered_with_a_smile():
    mind = Mind(ada(), seed=0)
    (reaction,) = mind.perceive(GIFT, 0.0)
    # 0.3 (.7, .3, 0) + 0.7 (0.8 (0, .7, .3) + 0.2 (.7, .3, 0))
    assert weights(mind, 0.0) == pytest.approx([0.308, 0.524, 0.168, 0, 0])
    assert (reaction.name, reaction.steps[0].intensity) == ("smile", 0.6)


@pytest.mark.parametrize(
    ("curve", "now", "returned"),
    [
        ("linear", 10, 0.5),
        ("quadratic", 10, 0.25),
        ("sigmoid", 10, 0.5),
        ("sigmoid", 5, (0.075858 - 0.006693) / (0.993307 - 0.006693)),  # logistic of -2.5, ±5
    ],
)
def test_the_mood_decays_along_its_curve(curve, now, returned):
    mind = Mind(ada(decay={"duration": 20, "curve": curve}), seed=0)
    mind.perceive(GIFT, 0.0)
    expected = [0.308 + 0.392 * returned, 0.524 - 0.224 * returned, 0.168 * (1 - returned), 0, 0]
    assert weights(mind, now) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("choice", "name"), [("stirred", "startle"), ("dominant", "smile")])
def test_a_bang_after_a_gift_is_answered_by_the_rule_of_choice(choice, name):
    mind = Mind(ada(choice=choice), seed=0)
    mind.perceive(GIFT, 0.0)
    assert mind.perceive(BANG, 0.0)[0].name == name
    # β = 0.35: 0.65 (.308, .524, .168, 0) + 0.35 (.14, .06, 0, .8)
    assert weights(mind, 0.0) == pytest.approx([0.2492, 0.3616, 0.1092, 0.28, 0])


def test_affection_and_context_enter_as_in_eq_4_1_and_4_2():
    one, other = np.array([1.0, 0.0]), np.array([0.2, 0.8])
    assert felt(one, other, 0.25) == pytest.approx([0.8, 0.2])
    assert traits(one, other) == pytest.approx([0.6, 0.4])


def test_a_stronger_mood_chooses_the_reaction_of_the_nearer_weight():
    mind = Mind(ada(stimuli={"joy": {"happiness": 1}}), seed=0)
    assert mind.perceive(Stimulus("joy", intensity=0.3), 0.0)[0].name == "smile"  # 0.418
    assert mind.perceive(Stimulus("joy"), 0.0)[0].name == "beam"  # 0.727


@pytest.mark.parametrize(("fuzziness", "names"), [(0.0, {"a"}), (0.05, {"a", "b"})])
def test_fuzziness_lets_nearly_as_good_a_reaction_be_chosen(fuzziness, names):
    levels = {"a": 0.52, "b": 0.56, "c": 0.7}
    reactions = {name: {"emotion": "happiness", "weight": w} for name, w in levels.items()}
    mind_map = ada(reactions=reactions, fuzziness=fuzziness)
    assert {Mind(mind_map, seed).perceive(GIFT, 0)[0].name for seed in range(30)} == names


def test_a_chain_is_one_reaction_with_a_step_for_each_link():
    (reaction,) = Mind(ada(), seed=0).perceive(BANG, 0.0)
    assert [step.expression for step in reaction.steps] == ["fear", "sadness"]


def test_a_link_that_is_not_facial_is_a_reaction_of_its_own():
    reactions = {
        "jump": {"emotion": "fear", "expression": "fear", "then": "run_away"},
        "run_away": {},
    }
    answers = Mind(ada(reactions=reactions), seed=0).perceive(BANG, 0.0)
    assert [(answer.name, len(answer.steps)) for answer in answers] == [
        ("jump", 1),
        ("run_away", 0),
    ]


def test_an_emotion_without_a_reaction_still_moves_the_mood():
    mind = Mind(ada(stimuli={"loss": {"sadness": 1}}), seed=0)
    assert mind.perceive(Stimulus("loss"), 0.0) == []
    assert mind.mood(0.0).dominant == "sadness"


def test_insight_comes_at_drawn_intervals_while_the_mood_decays_and_then_stops():
    mind = Mind(ada(), seed=3)
    mind.perceive(Stimulus("gift", source="sam"), 100.0)
    insights = mind.tick(1000.0)
    gaps = np.diff([100.0, *(insight.time for insight in insights)])
    assert len(insights) >= 2
    assert all(3 <= gap <= 6 for gap in gaps)
    assert insights[-1].time < 120
    assert {(i.name, i.insight, i.steps[0].share, i.source) for i in insights} == {
        ("smile", True, 0.35, "sam")
    }


@pytest.mark.parametrize(
    ("insight", "choice", "times"),
    [
        ({"every": 4}, "stirred", [4, 8, 12]),  # happiness is 0.05 above the personality to 15.5 s
        ({"every": 3}, "dominant", [3, 6]),  # neutral overtakes it at 7.01 s
        ({"at": [0.5, 0.1]}, "stirred", [2, 10]),
        (False, "stirred", []),
    ],
)
def test_insight_keeps_its_schedule(insight, choice, times):
    mind = Mind(ada(insight=insight, decay=LINEAR, choice=choice), seed=0)
    mind.perceive(GIFT, 0.0)
    assert [reaction.time for reaction in mind.tick(50.0)] == pytest.approx(times)


def test_a_stimulus_from_the_past_does_not_turn_time_back():
    mind = Mind(ada(), seed=0)
    mind.perceive(GIFT, 50.0)
    assert mind.perceive(BANG, 40.0)[0].time == 50.0


def test_a_label_matches_however_its_accents_are_stored():
    mind = Mind(ada(stimuli={"caf\u00e9": {"happiness": 1}}), seed=0)
    assert mind.perceive(Stimulus("CAFE\u0301"), 0.0)[0].cause == "caf\u00e9"


def test_an_unknown_label_is_answered_with_those_that_exist_and_changes_nothing():
    mind = Mind(ada(), seed=0)
    with pytest.raises(UnknownNameError, match=r"'gfit' \(did you mean 'gift'\?\).*gift, bang"):
        mind.perceive(Stimulus("gfit"), 0.0)
    assert weights(mind, 0.0) == [0.7, 0.3, 0, 0, 0]
    assert mind.perceive(Stimulus(" GIFT "), 0.0)[0].cause == "gift"


@pytest.mark.parametrize("intensity", [float("nan"), float("inf"), -0.1, 1.1])
def test_an_impossible_intensity_is_refused(intensity):
    with pytest.raises(InputError, match="intensity must be from 0 to 1"):
        Stimulus("gift", intensity=intensity)


BUILT_IN = load_mind_map()
STORIES = st.lists(
    st.tuples(st.floats(0, 15), st.sampled_from(list(BUILT_IN.stimuli)), st.floats(0, 1)),
    max_size=8,
)


def live(story, tick):
    mind, now, reactions = Mind(BUILT_IN, seed=5), 0.0, []
    for pause, label, intensity in story:
        for moment in np.arange(now, now + pause, tick):
            reactions += mind.tick(moment)
        now += pause
        reactions += mind.tick(now) + mind.perceive(Stimulus(label, "", intensity), now)
    return mind, now, reactions


@given(STORIES, st.floats(0, 30))
def test_the_mood_is_a_distribution_and_ends_at_the_personality(story, later):
    mind, now, _ = live(story, tick=100)
    assert min(weights(mind, now + later)) >= 0
    assert sum(weights(mind, now + later)) == pytest.approx(1)
    assert weights(mind, now + BUILT_IN.decay.duration) == pytest.approx(BUILT_IN.personality)


@given(STORIES)
def test_nothing_depends_on_the_rate_of_the_ticks(story):
    (one, now, quick), (other, _, slow) = live(story, tick=0.1), live(story, tick=7.0)
    assert [(r.name, r.steps, r.seed) for r in quick] == [(r.name, r.steps, r.seed) for r in slow]
    assert [r.time for r in quick] == pytest.approx([r.time for r in slow])
    assert weights(one, now) == pytest.approx(weights(other, now))


def test_the_built_in_character_answers_every_stimulus_and_shows_every_emotion():
    shown = set()
    for label in BUILT_IN.stimuli:
        shown |= {Mind(BUILT_IN, seed=0).perceive(Stimulus(label), 0.0)[0].steps[0].expression}
    assert shown == set(EMOTIONS) - {"neutral"}
    assert len(BUILT_IN.stimuli) >= 20
    assert {"greeting", "gift", "insult", "bang"} <= set(BUILT_IN.stimuli)
