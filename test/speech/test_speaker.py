import os
import signal
import time

import pytest

from face_behaviour.speech.speaker import Line, Speaker
from face_behaviour.speech.synthesist import Synthesist


@pytest.fixture
def synthesist():
    synthesist = Synthesist("none", "en", "")
    yield synthesist
    synthesist.close()


def say(synthesist, offset=0.0):
    """How a text ended, and the seconds from its only sentence's end until then."""
    sent, ended, now = [], [], 0.0
    speaker = Speaker(synthesist, lambda one, at: sent.append(at + one.duration), print, offset)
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
    os.kill(pid := synthesist._process.pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert say(synthesist)[0] == ""
