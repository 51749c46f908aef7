"""Several directors at one face: goals, reactions and tags."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit.examples import ada

from face_behaviour import Character
from face_behaviour.core.errors import InputError
from face_behaviour.mind.events import Reaction, Step
from face_behaviour.mind.goals import ExpressGoal, Priority
from face_behaviour.mind.mind import Mind
from face_behaviour.runtime.parts.goals import GoalHandle
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.speech.utterance import Cue, Utterance

SMILE, FROWN, FEAR = "mouthSmileLeft", "mouthFrownLeft", "mouthStretchLeft"


@pytest.fixture
def milo(built_in):
    """`played` has each change of phase, as `name phase`."""
    milo = Character.load(graph=built_in, seed=1)
    milo.played = []

    def note(_topic, change, _now):
        if not change.reaction.insight:
            milo.played.append(f"{change.expression} {change.phase.value}")

    milo.host.watch(["playback"], note)
    return milo


def trace(character, name, start, end):
    return np.array([character.frame(now).blendshapes[name] for now in np.arange(start, end, 0.05)])


def tag(character, name, start, seconds, now=None):
    utterance = Utterance(cues=(Cue("expression", 0, seconds, name),), id="reply")
    character.utter(utterance, start if now is None else now, start)


def react(character, name, now, hold=0.5):
    character.send("reaction", Reaction(name, (Step(name, hold=hold),)), now)


def phases(handle):
    seen = [handle.phase]
    handle.listeners.append(lambda changed: seen.append(changed.outcome or changed.phase))
    return seen


@pytest.mark.parametrize("duration", [0.5, 4.0])
def test_a_goal_reaches_its_apex_and_lets_go_after_its_duration(milo, duration):
    seen = phases(goal := milo.direct("sad", 1.0, duration=duration))
    assert milo.frame(0.99 + duration).blendshapes[FROWN] > 0.5
    assert seen == ["onset", "apex"]
    milo.frame(1.01 + duration)
    assert (seen[2:], goal.success) == (["offset", "ended"], True)
    assert milo.frame(5 + duration).blendshapes[FROWN] < 0.1


def test_a_goal_has_a_natural_length_and_an_intensity(milo):
    goal, nod = milo.direct("sad", 0.0, intensity=0.4), milo.direct("nod", 0.1)
    assert 0.15 < trace(milo, FROWN, 0.1, 5).max() < 0.5
    assert (goal.outcome, nod.outcome) == ("ended", "ended")


def test_a_goal_is_held_for_hours_until_it_is_cancelled(milo):
    goal = milo.direct("sad", 0.0, duration=math.inf)
    assert milo.frame(1e4).blendshapes[FROWN] > 0.5
    milo.cancel(goal, 1e4)
    assert (goal.outcome, goal.success) == ("cancelled", False)
    assert milo.frame(1e4 + 3).blendshapes[FROWN] < 0.1


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"expression": "winsome"}, "happiness"),
        ({"expression": "", "state": "dancing"}, "listening"),
        ({"expression": " "}, "needs an expression or a state"),
        ({"expression": "sad", "duration": math.nan}, "duration"),
        ({"expression": "sad", "duration": -2}, "duration"),
        ({"expression": "sad", "intensity": 1.5}, "intensity"),
        ({"expression": "sad", "priority": 0.5}, "priority"),
    ],
)
def test_a_bad_goal_is_an_error(milo, fields, problem):
    with pytest.raises(InputError, match=problem):
        milo.direct(now=0.0, **fields)


@pytest.mark.parametrize("names", [("winsome", "asleep"), ("sad", "dancing")])
def test_no_half_of_a_refused_goal_shows(milo, caplog, names):
    states = []
    milo.host.watch(["held_state"], lambda _topic, name, _now: states.append(name))
    with milo.host.at(0.0):
        milo.host.mind.goals.submit(goal := GoalHandle(ExpressGoal("a", *names)))
    milo.frame(1.0)
    assert (goal.outcome, milo.played, states, len(caplog.messages)) == ("refused", [], [], 1)


@pytest.mark.parametrize("command", ["direct", "express"])
def test_an_operator_outranks_a_reaction_and_its_startle_but_the_mood_moves(milo, command):
    getattr(milo, command)("happy", 0.0)
    milo.frame(0.3)
    milo.perceive("bang", 0.3)
    assert trace(milo, FEAR, 0.3, 1.0).max() < 0.2
    assert milo.played[:2] == ["happy onset", "fear dropped"]
    assert milo.mood(1.0).dominant == "fear"


def test_the_higher_wins_and_among_equals_the_newest_and_the_loser_is_told_why(milo):
    first, second = milo.direct("sad", 0.0, duration=9), milo.direct("happy", 1.0, duration=2)
    lower = milo.direct("angry", 2.0, priority=Priority.OPERATOR - 1)
    assert (first.outcome, first.message) == ("cut_off", "cut off by the command 'happy'")
    assert (lower.outcome, lower.message) == ("cut_off", "outranked by the command 'happy'")
    modest = milo.direct("sad", 3.1, duration=9, priority=Priority.TAG)
    assert (second.success, modest.phase) == (True, "onset")
    reaction = milo.perceive("gift", 4.0)
    assert modest.message == f"cut off by the reaction '{reaction.name}'"


def test_a_flood_of_stimuli_swallows_no_command(milo):
    for tick in range(300):
        milo.perceive("bang", tick / 1000)
        if tick == 200:
            milo.express("happy", 0.2)
    assert trace(milo, SMILE, 0.3, 1.5).max() > 0.5


def test_every_goal_of_a_flood_ends_and_the_last_shows(milo):
    goals = [milo.direct("sad", tick / 1000, duration=1) for tick in range(100)]
    withdrawn = milo.direct("angry", 0.1, duration=math.inf)
    milo.cancel(withdrawn, 0.1)
    goals.append(milo.direct("happy", 0.1, duration=1))
    milo.frame(2.0)
    assert [goal.outcome for goal in goals] == ["cut_off"] * 100 + ["ended"]
    assert "angry onset" not in milo.played


def test_a_tag_comes_back_after_a_reaction_while_its_words_go_on(milo):
    tag(milo, "happy", 0.0, 8.0)
    react(milo, "sadness", 2.0)
    assert trace(milo, FROWN, 2.0, 5.0).max() > 0.5
    assert trace(milo, SMILE, 6.5, 8.0).min() > 0.5
    assert milo.played[-4:] == ["sadness offset", "sadness idle", "happy onset", "happy apex"]
    assert milo.frame(12.0).blendshapes[SMILE] < 0.35


@pytest.mark.parametrize(("seconds", "shows"), [(8.0, True), (1.0, False)])
def test_a_tag_that_comes_during_a_reaction_waits_for_as_long_as_its_words(milo, seconds, shows):
    react(milo, "sadness", 0.0, hold=2.0)
    tag(milo, "happy", 0.5, seconds)
    assert trace(milo, SMILE, 0.8, 2.0).max() < 0.2
    milo.frame(7.0)
    assert milo.played.count("happy dropped") == 1
    assert ("happy apex" in milo.played) == shows


def test_a_laugh_colours_a_reaction_but_over_a_command_only_a_nod_plays(built_in):
    def moves(gesture, priority):
        ones = [Character(ada(life={"blinks": False}), built_in, seed=0) for _ in range(2)]
        for one in ones:
            goal = one.direct("sad", 0.0, duration=9, priority=priority)
        tag(ones[1], gesture, 3.0, 0.0)
        plain, gestured = (one.frame(3.3) for one in ones)
        assert goal.outcome is None
        return abs(plain.angles - gestured.angles).max() > 0.02

    assert moves("laugh", Priority.REACTION)
    assert moves("nod", Priority.OPERATOR)
    assert not moves("laugh", Priority.OPERATOR)


@pytest.mark.parametrize(
    ("name", "piece"), [("happy+wink", 0.02), ("happy+wink", 1), ("wink", 0.1)]
)
def test_an_expression_in_many_pieces_is_unbroken_and_its_gesture_is_made_once(
    built_in, name, piece
):
    one, played, shut = Character(ada(life={"blinks": False}), built_in, seed=0), [], []
    one.host.watch(["playback"], lambda _topic, change, _now: played.append(change.phase))
    for number in range(400):
        if (now := number / 50) < 4 and number % round(50 * piece) == 0:
            tag(one, name, now + 0.3, piece, now)
        shapes = one.frame(now).blendshapes
        shut.append(max(shapes["eyeBlinkLeft"], shapes["eyeBlinkRight"]) > 0.8)
    assert played == (["onset", "apex", "offset", "idle"] if "happy" in name else [])
    assert np.count_nonzero(np.diff(shut)) == 2


def test_nested_expressions_in_pieces_keep_their_order(milo):
    for number, names in enumerate([["angry"]] * 5 + [["angry", "sad"]] * 5 + [["angry"]] * 5):
        cues = tuple(Cue("expression", 0, 0.2, name) for name in names)
        milo.utter(Utterance(cues=cues, id="reply"), number / 5, 0.3 + number / 5)
    milo.frame(6.0)
    onsets = [change.split()[0] for change in milo.played if change.endswith("onset")]
    assert onsets == ["angry", "sad", "angry"]


def test_states_stack_by_priority_and_age_and_the_topic_wins(milo):
    low = milo.direct("", 0.0, state="listening", priority=Priority.TAG)
    older = milo.direct("", 1.0, state="thinking", duration=9)
    newer = milo.direct("sigh", 2.0, state="Asleep")
    lowest = milo.direct("", 2.0, state="thinking", priority=0)
    milo.frame(7.0)
    assert [one.phase for one in (low, older, newer)] == ["waiting", "waiting", "held"]
    assert milo.perceive("bang", 7.0) is None
    milo.hold_state("listening", 7.0)
    assert (milo.animator.state, newer.phase) == ("listening", "waiting")
    milo.hold_state("", 8.0)
    milo.frame(9.5)
    assert milo.animator.state == "asleep"
    milo.cancel(newer, 9.5)
    assert milo.animator.state == "thinking"
    milo.frame(10.1)
    assert (milo.animator.state, older.success, low.phase) == ("listening", True, "held")
    for goal in (low, lowest):
        milo.cancel(goal, 11.0)
    assert milo.animator.state == ""


@pytest.mark.parametrize("lasting", ["", "listening"])
def test_no_goal_outlives_its_mind(milo, lasting):
    if lasting:
        milo.hold_state(lasting, 0.0)
    milo.direct("sad", 0.0, state="asleep", duration=math.inf)
    milo.host.restart(MindPart(second := Mind(milo.mind.map, 1)), 1.0)
    assert milo.frame(5.0).blendshapes[FROWN] < 0.1
    assert second.state == milo.animator.state == lasting


def test_the_animator_lets_go_of_the_goals_of_a_mind_that_is_silent(milo):
    milo.direct("sad", 0.0, state="thinking", duration=math.inf)
    milo.host.mind.sample = lambda _now: None
    assert trace(milo, FROWN, 2.0, 4.0).min() > 0.5
    assert trace(milo, FROWN, 4.0, 10.0)[-1] < 0.1
    assert milo.animator.state == ""


@pytest.mark.parametrize("change", [MindPart.reset, lambda part: part.adopt(ada())])
def test_a_reset_or_another_character_cuts_every_goal_off(milo, change):
    goals = milo.direct("sad", 0.0, duration=math.inf), milo.direct("", 0.0, state="asleep")
    with milo.host.at(1.0):
        change(milo.host.mind)
    assert [goal.outcome for goal in goals] == ["cut_off"] * 2
    assert (milo.frame(5.0).blendshapes[FROWN] < 0.1, milo.animator.state) == (True, "")


@pytest.mark.parametrize("start", [100.0, 1.8e9])
def test_goals_keep_their_durations_when_the_clock_jumps_back(milo, start):
    goals = (
        milo.direct("sad", start, duration=3),
        milo.direct("", start, state="thinking", duration=3),
    )
    for now in (start + 1, 10.0, 11.9):
        milo.frame(now)
    assert [goal.outcome for goal in goals] == [None] * 2
    milo.frame(12.1)
    assert [goal.outcome for goal in goals] == ["ended"] * 2


def test_a_state_that_ends_with_its_expression_is_not_told_as_held_again(milo):
    seen = phases(milo.direct("sad", 0.0, state="thinking", duration=3))
    milo.frame(4.0)
    assert seen[-2:] == ["offset", "ended"]


@pytest.mark.parametrize("topic", ["express", "stimulus"])
def test_a_call_gets_its_own_answer_though_a_watcher_makes_another(milo, topic):
    calls = [lambda: milo.perceive("bang", 0.0)]
    milo.host.watch([topic], lambda *_: calls and calls.pop()())
    answer = milo.express("sad", 0.0) if topic == "express" else milo.perceive("gift", 0.0)
    assert (answer.cause, calls) == ("express" if topic == "express" else "gift", [])


def test_a_character_has_no_voice_until_it_speaks_which_a_listener_may_make_it_do(milo):
    kinds = []

    def greet(event):
        kinds.append(event.type)
        if event.type == "stimulus":
            milo.send("say", "Hello there.", event.time)

    milo.listeners.append(greet)
    assert [part.role for part in milo.host.parts] == ["animator", "mind"]
    milo.perceive("greeting", 0.0)
    assert (kinds, milo.host.voice.busy) == (["stimulus", "reaction"], True)


def test_directed_frames_are_the_same_at_any_rate(built_in):
    def face(rate):
        one = Character.load(graph=built_in, seed=2)
        tag(one, "happy", 1.33, 3.0, now=0.0)
        one.direct("sad", 0.0, state="thinking", duration=9, priority=Priority.TAG)
        one.direct("angry", 0.0, priority=0)
        return np.array([one.frame(n / rate).weights for n in range(6 * rate)][::rate])

    assert face(1) == pytest.approx(face(30), abs=1e-5)


GOALS = st.fixed_dictionaries(
    {
        "expression": st.sampled_from(["sad", "happy+wink", "nod"]),
        "state": st.sampled_from(["", "", "thinking", "asleep"]),
        "duration": st.sampled_from([0.0, 0.01, 1.0, math.inf]),
        "priority": st.sampled_from([0, *Priority]),
    }
)
PAUSES = st.sampled_from([0.0, 0.01, 0.4, 2.0, 60.0, -30.0])


@settings(max_examples=25)
@given(st.lists(st.tuples(PAUSES, GOALS | st.sampled_from(["bang", "tag", "reset"])), max_size=12))
def test_whatever_happens_each_goal_ends_once_and_leaves_nothing_held(built_in, events):
    one, now, goals = Character.load(graph=built_in, seed=0), 1000.0, {}
    for pause, event in events:
        one.frame(now := now + pause)
        if event == "bang":
            one.perceive(event, now)
        elif event == "tag":
            tag(one, "angry", now, 1.0)
        elif event == "reset":
            one.reset()
        else:
            goal = one.direct(now=now, **event)
            goals[goal] = [goal.outcome] if goal.outcome else phases(goal)
    one.frame(now + 10)
    assert all(goal.outcome or goal.goal.endless for goal in goals)
    for goal in goals:
        one.cancel(goal, now + 10)
    assert all(seen.index(goal.outcome) == len(seen) - 1 for goal, seen in goals.items())
    one.frame(now + 60)
    assert (one.animator.busy, one.animator.state) == (False, "")
