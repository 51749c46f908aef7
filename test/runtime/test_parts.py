import numpy as np
import pytest
from kit.examples import ada_text

from face_behaviour import Character, FaceBehaviourError
from face_behaviour.mind.mind import Mind
from face_behaviour.runtime.messages import TimedUtterance
from face_behaviour.runtime.parts.animator import LONGEST_SPEAKING
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.speech.utterance import Utterance


@pytest.fixture
def milo(built_in):
    return Character.load(graph=built_in, seed=1)


def jaw(character, start, end):
    return max(character.frame(now).blendshapes["jawOpen"] for now in np.arange(start, end, 0.05))


def ah(stamp, seconds=1.0, name=""):
    return TimedUtterance(Utterance(("AA",), (0.0,), (seconds,), id=name), stamp, "/tts")


@pytest.mark.parametrize("error", [-5, 5, -1e6, 1e9])
def test_speech_from_a_wrong_clock_plays_from_its_arrival_and_keeps_its_pauses(milo, caplog, error):
    milo.send("utterance", ah(1e7 + error), 1e7)
    milo.send("utterance", ah(1e7 + 3 + error), 1e7)
    assert jaw(milo, 1e7, 1e7 + 1) > 0.2
    assert jaw(milo, 1e7 + 1.8, 1e7 + 2.4) < 0.05
    assert jaw(milo, 1e7 + 3, 1e7 + 4) > 0.2
    (warning,) = caplog.messages
    assert f"{abs(error):.1f} s {'behind' if error < 0 else 'ahead of'}" in warning


def test_sentences_that_are_queued_far_ahead_keep_their_stamps(milo, caplog):
    for start, name in ((102, "a"), (110, "b")):
        milo.send("utterance", ah(start, name=name), 100)
    milo.send("utterance", TimedUtterance(Utterance(id="b"), None, "/tts"), 100)
    milo.send("utterance", ah(108), 100)
    assert jaw(milo, 100, 101.5) < 0.05
    assert jaw(milo, 102, 103) > 0.2
    assert jaw(milo, 104, 107.5) < 0.05
    assert jaw(milo, 108, 109) > 0.2
    assert not caplog.messages


def test_an_utterance_that_is_a_little_late_is_joined_where_it_has_got_to(milo, caplog):
    milo.send("utterance", ah(98.5, seconds=3), 100)
    assert jaw(milo, 100, 101) > 0.2
    assert jaw(milo, 102.2, 102.8) < 0.05
    assert not caplog.messages


def test_events_that_are_a_little_late_move_no_sentence(milo):
    starts = []
    milo.watchers.append(lambda topic, value, _: topic == "utterance" and starts.append(value[1]))
    planned = [start for start, _ in milo.say("One two three. Four five six. Seven.", 0)]
    for now in np.arange(0, 6, 0.1):
        milo.frame(now)
        milo.look_at((1, 0, 0), now - 0.05)
    assert starts == planned


def test_a_watcher_hears_of_no_refused_input_and_may_call_the_character(milo):
    topics = []

    def watcher(topic, _value, now):
        topics.append(topic)
        if topic == "stimulus":
            milo.express("nod", now)

    milo.watchers.append(watcher)
    with pytest.raises(FaceBehaviourError):
        milo.hold_state("dancing", 0)
    assert milo.perceive("gift", 0).cause == "gift"
    assert sorted(topics) == ["express", "reaction", "reaction", "stimulus"]


def test_the_frame_after_a_reset_has_the_resting_mood(milo):
    resting = milo.frame(0).mood
    milo.perceive("bang", 0)
    milo.reset()
    assert (milo.frame(0.01).mood == resting).all()


def test_a_state_that_no_mind_confirms_is_held_and_kept_for_the_next(milo):
    milo.host.parts.remove(dead := milo.host.mind)
    milo.hold_state("asleep", 0)
    milo.frame(1.1)
    assert milo.animator.state == "asleep"
    milo.host.parts.append(dead)
    milo.host.restart(MindPart(second := Mind(milo.mind.map, 1)), 2)
    assert second.state == "asleep"


def test_the_callers_own_start_is_always_believed(milo):
    milo.utter(ah(None).utterance, now=0, start=10)
    assert jaw(milo, 0, 2) < 0.05
    assert jaw(milo, 10, 11) > 0.2


def test_speaking_ends_by_itself_unless_it_is_said_again(milo, caplog):
    for now in (0, 10):
        milo.send("speaking", True, now)
    assert jaw(milo, LONGEST_SPEAKING + 6, LONGEST_SPEAKING + 9) > 0.1
    assert jaw(milo, LONGEST_SPEAKING + 11, LONGEST_SPEAKING + 14) < 0.05
    assert len(caplog.messages) == 1


def test_hush_drops_what_was_said_before_it_and_not_what_follows(milo):
    milo.send("say", "Ah ha ha. " * 5, 0)
    milo.hush(0)
    assert jaw(milo, 0, 3) < 0.05
    milo.hush(3)
    milo.send("say", "Ah ha ha.", 3)
    assert jaw(milo, 3, 4) > 0.2


def test_a_mind_that_is_started_again_takes_up_the_state_and_the_context(write, built_in):
    file = write("a.yaml", ada_text(contexts={"dark": {"fear": 1}}))
    ada = Character.load(file, graph=built_in, seed=1)
    ada.hold_state("Asleep", 0)
    ada.set_context("dark", 0)
    ada.host.restart(MindPart(second := Mind(ada.mind.map, 1)), 1)
    assert (second.state, second.context) == ("asleep", "dark")
    ada.host.mind.reset()
    ada.frame(2)
    ada.host.restart(MindPart(third := Mind(ada.mind.map, 1)), 2)
    assert (third.state, third.context) == ("asleep", "")


def test_deadlines_move_with_a_clock_that_jumps_back(milo):
    insights = []
    milo.listeners.append(lambda event: event.type == "insight" and insights.append(event.time))
    milo.perceive("gift", 1000)
    milo.say("Hm. <break time='4s'/> Ah ha ha.", 1000)
    milo.frame(1001)
    assert jaw(milo, 1, 10) > 0.2
    milo.frame(20)
    assert 1 < insights[0] < 20


@pytest.mark.parametrize("start", [0, 1.8e12])  # the second is milliseconds, given by mistake
def test_a_leap_of_years_costs_no_more_than_what_was_due(milo, start):
    events = []
    milo.listeners.append(events.append)
    milo.perceive("gift", start)
    assert np.isfinite(milo.frame(start + 1e9).landmarks).all()
    assert 2 < len(events) < 30
