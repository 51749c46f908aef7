"""Context, affection, learning, habituation and relationships. Numbers are worked out by hand."""

import pytest
from kit.examples import ada

from face_behaviour.core.errors import InputError, UnknownNameError
from face_behaviour.mind import memory
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.person import DAY, MOST_EPISODES, Episode, Relationship, Relationships

GIFT = Stimulus("gift")


def weights(mind, now):
    return list(mind.mood(now).weights.values())


def test_a_context_meets_the_personality_halfway_until_it_is_left():
    mind = Mind(ada(contexts={"funeral": {"sadness": 1}}), seed=0)
    mind.set_context("Funeral")
    mind.perceive(GIFT, 0.0)
    # Traits (.35, .15, 0, 0, .5): 0.3 (.7, .3) + 0.56 (0, .7, .3) + 0.14 traits
    assert weights(mind, 0.0) == pytest.approx([0.259, 0.503, 0.168, 0, 0.07])
    mind.set_context("")
    mind.perceive(GIFT, 100.0)
    assert weights(mind, 100.0) == pytest.approx([0.308, 0.524, 0.168, 0, 0])
    with pytest.raises(UnknownNameError, match="valid choices: funeral"):
        mind.set_context("party")


@pytest.mark.parametrize(
    ("source", "expected"),
    # Felt: 0.7 (0, .7, .3, 0) + 0.3 (0, 0, 0, 1) = (0, .49, .21, .3)
    [("SAM", [0.308, 0.4064, 0.1176, 0.168, 0]), ("stranger", [0.308, 0.524, 0.168, 0, 0])],
)
def test_affection_from_the_file_colours_a_stimulus(source, expected):
    mind = Mind(ada(affection={"Sam": {"fear": 1}}), seed=0)
    mind.perceive(Stimulus("gift", source), 0.0)
    assert weights(mind, 0.0) == pytest.approx(expected)
    assert not mind.memory.people


def test_learned_affection_is_a_fading_average_that_counts_by_familiarity():
    mind = Mind(ada(learn={"affection": 0.5}), seed=0)
    mind.perceive(Stimulus("bang", "sam"), 0.0)
    mind.perceive(Stimulus("gift", "sam"), 100.0)
    # λ = 0.3 × 0.5, so felt is (0, .595, .255, .15)
    assert weights(mind, 100.0) == pytest.approx([0.308, 0.4652, 0.1428, 0.084, 0])
    sam = mind.memory.people["sam"]
    assert sam.familiarity == 0.75
    assert sam.affection == pytest.approx(
        {"fear": 1 / 3, "happiness": 0.7 * 2 / 3, "surprise": 0.2}
    )


def acquainted():
    mind = Mind(load_mind_map(), seed=0)
    for n in range(5):
        mind.perceive(Stimulus("insult", "rude"), n)
        mind.perceive(Stimulus("gift", "kind"), n)
    return mind


@pytest.mark.parametrize("pause", [0.1, 100])
@pytest.mark.parametrize("order", [("rude", "kind"), ("kind", "rude")])
def test_the_built_in_character_greets_a_friend_otherwise_than_someone_rude(order, pause):
    mind = acquainted()
    answers = {
        who: mind.perceive(Stimulus("greeting", who), DAY + n * pause)[0].name
        for n, who in enumerate(order)
    }
    assert answers["kind"] == "smile"
    assert answers["rude"] == "frown"


def test_a_friends_bang_still_startles():
    assert acquainted().perceive(Stimulus("bang", "kind"), DAY)[0].steps[0].expression == "fear"


def test_someone_forgotten_is_a_stranger_and_is_not_named_again():
    mind = acquainted()
    assert (mind.forget("Kind"), mind.forget("kind"), mind.forget("rude")) == (True, False, True)
    assert {insight.source for insight in mind.tick(30.0)} == {""}
    assert mind.perceive(Stimulus("greeting", "rude"), DAY)[0].name == "smile"


def test_an_unknown_label_is_learned_from_its_weights_and_a_known_one_is_not_changed():
    mind = Mind(ada(), seed=0)
    assert (
        mind.perceive(Stimulus("Thunder clap", weights={"fear": 1, "awe": 1}), 0.0)[0].name
        == "startle"
    )
    assert mind.perceive(Stimulus("thunder_clap"), 100.0)[0].name == "startle"
    assert mind.perceive(Stimulus("gift", weights={"fear": 1}), 200.0)[0].name == "smile"
    with pytest.raises(InputError, match="stirs none of these emotions: neutral"):
        mind.perceive(Stimulus("sunset", weights={"awe": 1}), 300.0)


def test_the_study_character_neither_learns_nor_shows_insight_nor_minds_the_past():
    mind = Mind(load_mind_map("study"), seed=0)
    with pytest.raises(UnknownNameError):
        mind.perceive(Stimulus("new", weights={"fear": 1}), 0.0)
    answers = [
        mind.perceive(Stimulus(label, "sam"), 0.1)[0]
        for label in ("gift", "insult", "insult", "gift")
    ]
    assert answers[0].steps == answers[3].steps
    assert (mind.tick(100.0), len(mind.memory.people)) == ([], 0)


def test_a_flood_of_labels_and_sources_is_capped_and_the_longest_unseen_go(monkeypatch):
    monkeypatch.setattr(memory, "MOST_PEOPLE", 10)
    monkeypatch.setattr(memory, "MOST_LABELS", 5)
    mind = Mind(ada(learn=True, habituation=True, relationships=True), seed=0)
    for n in range(100):
        mind.perceive(Stimulus(f"label{n}", f"source{n}", weights={"fear": 1}), n)
        mind.perceive(Stimulus("gift", "regular"), n)
    assert (len(mind.memory.people), len(mind.memory.labels)) == (10, 5)
    assert {"regular", "source99"} <= set(mind.memory.people)
    assert mind.perceive(Stimulus("gift", "source0"), 100.0)


def test_habituation_dulls_a_label_by_its_rate_and_wears_off():
    mind = Mind(ada(habituation={"rate": 0.5, "recovery": 10}), seed=0)
    shown = [mind.perceive(Stimulus("bang"), now)[0].steps[0].intensity for now in (0, 0, 10, 1000)]
    assert shown == pytest.approx([1, 0.5, 1 - 0.75 / 2.718282, 1])
    assert mind.perceive(GIFT, 1000.0)[0].steps[0].intensity == 0.6


@pytest.mark.parametrize(("habituation", "least", "most"), [(True, 0.1, 0.4), (False, 1, 1)])
def test_the_tenth_bang_in_a_minute_startles_less_only_if_the_file_asks(habituation, least, most):
    mind = Mind(ada(habituation=habituation), seed=0)
    tenth = [mind.perceive(Stimulus("bang"), 6.0 * n) for n in range(10)][-1]
    assert least <= tenth[0].steps[0].intensity <= most


def test_reset_repeats_the_start_but_keeps_people():
    mind = Mind(ada(habituation=True, learn=True, hold=[0, 2]), seed=4)
    first = mind.perceive(Stimulus("bang"), 0.0)[0]
    mind.perceive(Stimulus("boo", "sam", weights={"fear": 1}), 1.0)
    mind.reset()
    assert (weights(mind, 1.0), mind.tick(9.0)) == (pytest.approx([0.7, 0.3, 0, 0, 0]), [])
    again = mind.perceive(Stimulus("bang"), 10.0)[0]
    assert (again.steps, again.seed) == (first.steps, first.seed)
    assert (mind.knows("boo"), list(mind.memory.people)) == (False, ["sam"])


def test_recall_halves_in_a_half_life_which_a_big_change_doubles():
    none, settings = Relationship(), Relationships(half_life=10)
    assert Episode(0, 0, none, none).recall(20 * DAY, settings) == pytest.approx(0.25)
    assert Episode(0, 0, none, Relationship(-1, 0)).recall(20 * DAY, settings) == pytest.approx(0.5)


def social():
    reactions = {
        name: {"emotion": name, "expression": name} for name in ("happiness", "sadness", "fear")
    }
    stimuli = {"praise": {"happiness": 1}, "bang": {"fear": 1}}
    return Mind(
        ada(relationships={"rate": 0.5, "half_life": 10}, stimuli=stimuli, reactions=reactions),
        seed=0,
    )


def test_a_meeting_is_an_episode_and_the_mood_moves_in_each_of_the_four_cases():
    mind = social()
    assert weights(mind, 0.0) == [0.7, 0.3, 0, 0, 0]  # 1: from the personality
    assert mind.perceive(Stimulus("arrived", "sam"), 0.0) == []  # a stranger
    for now in (10.0, 20.0):  # 4: each impulse, here towards happiness's (0.8, 0.4)
        assert mind.perceive(Stimulus("praise", "sam"), now)[0].name == "happiness"
    assert mind.perceive(Stimulus("left", "sam"), 100.0)[0].name == "happiness"  # 3: it went well
    (episode,) = mind.memory.people["sam"].episodes
    assert (episode.started, episode.ended, episode.before) == (0, 100, (0, 0))
    assert episode.after == pytest.approx((0.6, 0.3))

    later = 100 + 16 * DAY  # one half-life, as lengthened by the change of 0.6
    assert mind.perceive(Stimulus("arrived", "sam"), later)[0].name == "happiness"  # 2: recognised
    assert mind.memory.people["sam"].episodes[1].before == pytest.approx((0.3, 0.15))
    # An impulse of happiness at intensity 0.3: β = 0.21, and 0.79 × 0.3 + 0.21 × 0.86
    assert mind.mood(later)["happiness"] == pytest.approx(0.4176, abs=0.003)


def test_someone_who_was_frightening_is_met_with_unease():
    mind = social()
    for label in ("arrived", "bang", "bang", "left"):
        mind.perceive(Stimulus(label, "sam"), 0.0)
    assert mind.perceive(Stimulus("arrived", "sam"), DAY)[0].name == "fear"


def test_a_long_silence_ends_a_meeting_and_episodes_are_capped():
    mind = social()
    for day in range(MOST_EPISODES + 5):
        mind.perceive(Stimulus("praise", "sam"), day * DAY)
    assert len(mind.memory.people["sam"].episodes) == MOST_EPISODES


@pytest.mark.parametrize("name", [None, "cheerful", "grumpy", "shy", "stoic", "occ"])
def test_every_shipped_character_but_the_study_tells_friend_from_foe_more_than_once(name):
    mind = Mind(load_mind_map(name), seed=0)
    for n in range(5):
        mind.perceive(Stimulus("insult", "foe"), 200 * n)
        mind.perceive(Stimulus("gift", "pal"), 200 * n + 100)
    for day in (1, 2):
        foe, pal = (
            mind.perceive(Stimulus("greeting", who), day * DAY + 999 * n)[0]
            for n, who in enumerate(("foe", "pal"))
        )
        assert foe.name != pal.name


def test_a_label_that_stirs_nothing_of_a_new_character_is_unknown_to_it():
    mind = Mind(load_mind_map(), seed=0)
    mind.perceive(Stimulus("pong", weights={"disgust": 1}), 0.0)
    mind.adopt(ada())
    assert not mind.knows("pong")


def test_an_emotion_that_is_hardly_stirred_does_not_react():
    assert Mind(ada(), seed=0).perceive(Stimulus("bang", intensity=0.001), 0.0) == []


def test_reset_returns_to_the_files_context():
    mind = Mind(ada(contexts={"a": {"fear": 1}, "b": {"fear": 1}}, context="a"), seed=0)
    mind.set_context("b")
    mind.reset()
    assert mind.context == "a"
