import os
import signal
import time

import pytest

from face_behaviour.speech.speaker import Line, Speaker
from face_behaviour.speech.voices.synthesist import Synthesist


@pytest.fixture
def synthesist():
    synthesist = Synthesist("none", "en", "")
    yield synthesist
    synthesist.close()


def kill(synthesist):
    os.kill(pid := synthesist._process.pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)


def say(synthesist, offset=0.0):
    """How a text ended, and the seconds from its only sentence's end until then."""
    sent, ended, now = [], [], 0.0
    speaker = Speaker(synthesist, lambda one, at: sent.append(at + one.duration), print)
    speaker.offset = offset
    speaker.add(Line("a", "Hello.", on_end=ended.append))
    deadline = time.monotonic() + 40
    while not ended:
        assert time.monotonic() < deadline
        now += 0.01 * (bool(sent) and synthesist.free)
        speaker.tick(now)
        time.sleep(0.001)
    return ended[0], now - sum(sent)


@pytest.mark.parametrize(("offset", "later"), [(1.0, 1.0), (-1.0, 0.0)])
def test_a_text_lasts_until_both_its_mouth_and_its_sound_have_ended(synthesist, offset, later):
    assert say(synthesist, offset) == ("", pytest.approx(later, abs=0.05))


def test_a_process_that_ends_between_two_texts_costs_neither(synthesist):
    assert say(synthesist)[0] == ""
    kill(synthesist)
    assert say(synthesist)[0] == ""


def until(speaker, now, condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        speaker.tick(now)
        time.sleep(0.001)


def test_a_waiting_text_is_ready_when_its_turn_comes_and_a_cancelled_one_is_never_sent(synthesist):
    sent = []
    speaker = Speaker(synthesist, lambda one, _: sent.append(one.utterance.id), print)
    lines = [Line(name, "Hello.") for name in "abc"]
    for line in lines:
        speaker.add(line)
    until(speaker, 0.0, lambda: speaker._early is lines[1])
    speaker.cancel(lines[1])
    until(speaker, 0.0, lambda: speaker._first)
    assert sent == ["a"]
    speaker.tick(2.0)
    assert sent == ["a", "c"]


def test_a_process_that_ends_within_a_text_is_not_taken_for_the_end_of_the_text(synthesist):
    sent, ended = [], []
    speaker = Speaker(synthesist, lambda *one: sent.append(one), print)
    speaker.add(Line("a", "One <break time='7s'/> two. Three.", on_end=ended.append))
    until(speaker, 0.0, lambda: sent)
    kill(synthesist)
    until(speaker, 5.0, lambda: ended)
    assert "process has ended" in ended[0]


def test_a_text_with_unreadable_words_is_said_to_its_end_and_then_names_them(synthesist):
    sent, ended = [], []
    speaker = Speaker(synthesist, lambda one, _: sent.append(one.utterance.text), print)
    speaker.add(Line("a", "ភាសា. Hello.", on_end=ended.append))
    until(speaker, 0.0, lambda: len(sent) == 2)
    until(speaker, 5.0, lambda: ended)
    assert "cannot read the Khmer characters" in ended[0]
    assert say(synthesist)[0] == ""
