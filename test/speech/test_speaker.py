import os
import signal
import time

import pytest

from face_behaviour.runtime.host import Host
from face_behaviour.runtime.parts.voice import LiveVoicePart
from face_behaviour.speech.voices.synthesist import Synthesist


class Voice:
    """The live voice, on a clock that the test moves."""

    def __init__(self):
        self.synthesist = Synthesist("none", "en", "")
        self.part, self.host = LiveVoicePart(self.synthesist), Host()
        self.sent, self.ended, self.now = [], [], 0.0
        self.host.add(self.part)
        self.host.watch(["utterance"], lambda _, timed, __: self.sent.append(timed))

    def say(self, text):
        line = self.part.line(text)
        line.on_end = self.ended.append
        with self.host.at(self.now):
            self.part.add(line)
        return line

    def until(self, condition, now=None):
        self.now, deadline = now or self.now, time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline
            self.host.sample(self.part, self.now)
            time.sleep(0.001)

    def say_whole(self):
        """How a text ended, and the seconds from its only sentence's end until then."""
        line = self.say("Hello.")
        self.until(lambda: line.until > 0 or line.over)
        while not line.over:
            self.now += 0.01
            self.host.sample(self.part, self.now)
        return self.ended[-1], self.now - line.until

    def kill(self):
        os.kill(pid := self.synthesist._process.pid, signal.SIGKILL)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)

    @property
    def said(self):
        return [timed.utterance.text for timed in self.sent if timed.utterance.text]


@pytest.fixture
def voice():
    voice = Voice()
    yield voice
    voice.synthesist.close()


def test_a_text_lasts_until_both_its_mouth_and_its_sound_have_ended(voice):
    for voice.part.offset, later in [(1.0, 1.0), (-1.0, 0.0)]:
        assert voice.say_whole() == ("", pytest.approx(later, abs=0.05))


def test_a_process_that_ends_between_two_texts_costs_neither(voice):
    assert voice.say_whole()[0] == ""
    voice.kill()
    assert voice.say_whole()[0] == ""


def test_a_waiting_text_is_ready_when_its_turn_comes_and_a_cancelled_one_is_never_sent(voice):
    lines, speaker = [voice.say(text) for text in ("One.", "Two.", "Three.")], voice.part._own
    voice.until(lambda: speaker._asked is lines[1])
    voice.part.cancel(lines[1])
    voice.until(lambda: speaker._made)
    assert voice.said == ["One."]
    voice.host.sample(voice.part, 2.0)
    assert voice.said == ["One.", "Three."]


def test_a_process_that_ends_within_a_sentence_is_not_taken_for_the_end_of_the_text(voice):
    voice.say("One <break time='7s'/> two. Three.")
    voice.until(lambda: voice.said)
    os.kill(voice.synthesist._process.pid, signal.SIGSTOP)
    voice.until(lambda: not voice.synthesist.free, now=5.0)
    voice.kill()
    voice.until(lambda: voice.ended)
    assert "process has ended" in voice.ended[0]


def test_a_text_with_unreadable_words_is_said_to_its_end_and_then_names_them(voice):
    line = voice.say("ភាសា. Hello.")
    voice.until(lambda: line.exhausted and voice.synthesist.free)
    voice.until(lambda: voice.ended, now=5.0)
    assert voice.said[-1] == "Hello."
    assert "cannot read the Khmer characters" in voice.ended[0]
    assert voice.say_whole()[0] == ""


def test_the_first_sentence_of_a_stream_is_made_before_the_rest_has_come(voice):
    for piece in ("Good mor", "ning. ", "How"):
        voice.host.send("say_stream", piece, 0.0)
    voice.until(lambda: voice.said)
    assert (voice.said, voice.sent[0].start) == (["Good morning."], pytest.approx(0.18))
