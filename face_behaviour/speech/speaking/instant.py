"""Speaking for a host whose clock can wait: each sentence is made as soon as it is whole."""

from __future__ import annotations

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.speech.lips.articulation import LEAD
from face_behaviour.speech.speaking.line import Line
from face_behaviour.speech.speaking.speaker import Speaker
from face_behaviour.speech.voice import open_voice


class InstantSpeaker(Speaker):
    """Times every text at once, each after the one before. A voice's error is the caller's."""

    def _speak(self, time: float) -> None:
        start = max(time + LEAD, self.not_before)
        for line in list(self.lines):
            try:
                self._say(line, start)
            except FaceBehaviourError:
                self.cancel(line)
                raise
            if not line.exhausted:
                return
            start = max(start, line.until)

    def _say(self, line: Line, earliest: float) -> None:
        while sentence := line.take():
            line.voice = line.voice or open_voice()
            self._send(line, line.voice.speak(sentence, line.speed), max(earliest, line.until))
