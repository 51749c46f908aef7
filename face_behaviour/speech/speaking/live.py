"""Speaking in real time, sentence by sentence as the synthesis keeps ahead."""

from __future__ import annotations

from face_behaviour.speech.lips.articulation import LEAD
from face_behaviour.speech.speaking.line import Line
from face_behaviour.speech.speaking.speaker import Output, Speaker
from face_behaviour.speech.voices.spoken import Spoken
from face_behaviour.speech.voices.synthesist import Reply, Synthesist

_NOTICE = LEAD + 0.03  # seconds from sending a sentence to its start, for the lips and the network
_STOCK = 6.0  # seconds of speech in hand, below which the next sentence is made


class LiveSpeaker(Speaker):
    """Has the sentences made in another process. While it is busy, it must be ticked often.

    A text's first sentence is made while the text before still sounds, so that no silence comes
    between them. It is sent only when its turn has come, as the text before may yet be cancelled.
    """

    def __init__(self, output: Output, synthesist: Synthesist) -> None:
        super().__init__(output)
        self._synthesist = synthesist
        self._asked: Line | None = None  # whose sentence is being made, or waits in `_made`
        self._made: Spoken | None = None

    @property
    def awaited(self) -> bool:
        """Whether a sentence is being made that has no speech before it to wait for."""
        line = self._asked
        return bool(line and not self._made and line is self.lines[0] and not line.words)

    def _speak(self, time: float) -> None:
        if self.busy:
            self._synthesist.start()
        if reply := self._synthesist.poll():
            self._take(reply)
        if self._made and (line := self.lines[0]) is self._asked:
            notice = _NOTICE + max(-self._output.offset, 0.0)
            self._send(line, self._made, max(time + notice, line.until, self.not_before))
            self._asked = self._made = None
        if self._synthesist.free and not self._asked:
            self._ask(time)

    def _all_sent(self, line: Line) -> bool:
        return line is not self._asked and line.exhausted

    def _withdraw(self, line: Line) -> None:
        super()._withdraw(line)
        if line is self._asked:
            self._asked = self._made = None

    def _ask(self, time: float) -> None:
        line = next((line for line in self.lines if not line.exhausted), None)
        if line and line.until - time < _STOCK and (sentence := line.take()):
            self._asked = line
            self._synthesist.ask(sentence, line.speed)

    def _take(self, reply: Reply) -> None:
        """A reply that comes after its text was cancelled finds that nothing was asked."""
        if self._asked and not self._made and reply.spoken:
            self._made = reply.spoken
        elif self._asked and not self._made:
            self.cancel(self._asked, reply.problem)
        elif reply.failed_to_start and self.lines:
            self.cancel(self.lines[0], reply.problem)
