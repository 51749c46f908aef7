"""What every way of speaking shares: the queue of texts, and how each one ends."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace
from typing import Protocol

from face_behaviour.core.errors import InputError
from face_behaviour.speech.agenda import NOTHING_TO_SAY
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.speaking.line import CANCELLED, INTERRUPTED, Line
from face_behaviour.speech.utterance import ROUNDING, Cue, Utterance
from face_behaviour.speech.voices.spoken import Spoken

MOST_WAITING = 50  # texts

_SUSTAIN = 0.5  # seconds for which an expression is renewed, while its text waits for more words
_LONGEST_WAIT = 4.0  # seconds from sending a sentence to its start, at most


class Output(Protocol):
    """Where speech goes. Times are in the speaker's seconds.

    Attributes:
        offset: Seconds by which the sound comes after the mouth.
    """

    offset: float

    def utter(self, utterance: Utterance, start: float) -> None:
        """Move the face."""

    def play(self, name: str, sound: Sound, start: float) -> None:
        """Play the sound of the utterance that starts then."""

    def stop(self, name: str) -> None:
        """Stop the face and the sound of a text at once."""

    def announce(self, line: Line) -> None:
        """Pass on the words of the sentences that have been taken from a text."""


class Speaker(ABC):
    """Says texts in turn. It reads no clock: `tick` is told the time.

    Attributes:
        lines: The text that is being said, and then those that wait.
        not_before: No sentence starts before this time, as other sound plays until then.
    """

    def __init__(self, output: Output) -> None:
        self.lines: deque[Line] = deque()
        self.not_before = -math.inf
        self._output = output
        self._expression: Cue | None = None  # that goes on after what was last sent
        self._sustained = -math.inf  # until then

    @property
    def busy(self) -> bool:
        """Whether it has anything to say."""
        return bool(self.lines)

    @property
    def due(self) -> float:
        """When `tick` next has something to do, unless more text or sound comes first."""
        if not self.lines:
            return math.inf
        return self._end(self.lines[0]) if self._all_sent(self.lines[0]) else self._sustain_due

    def add(self, line: Line) -> None:
        """Say a text after the others."""
        if sum(one.until == -math.inf for one in self.lines) > MOST_WAITING:
            raise InputError(f"{MOST_WAITING} texts are waiting already")
        self.lines.append(line)

    def hush(self) -> None:
        """Stop, and drop all that is waiting."""
        for line in reversed(list(self.lines)):
            self.cancel(line, INTERRUPTED)

    def cancel(self, line: Line, why: str = CANCELLED) -> None:
        """Stop or drop a text, unless it is over."""
        if line in self.lines:
            self._withdraw(line)
            self._finish(line, why)

    def hand_over(self) -> list[Line]:
        """Stop, and give up the texts, for another speaker to say from their start."""
        lines = list(self.lines)
        for line in reversed(lines):
            self._withdraw(line)
            line.start_again()
        self.lines.clear()
        return lines

    def tick(self, time: float) -> None:
        """Do what has fallen due."""
        self._speak(time)
        while self.lines:
            (line := self.lines[0]).tell_words(time)
            if not (self._all_sent(line) and time >= self._end(line)):
                break
            self._finish(line, line.problem if line.until > -math.inf else NOTHING_TO_SAY)
            self._speak(time)
        if self.lines and time >= self._sustain_due and not self._all_sent(self.lines[0]):
            self._sustain(self.lines[0], time + _SUSTAIN)

    @abstractmethod
    def _speak(self, time: float) -> None:
        """Send what can be sent by now."""

    def _all_sent(self, line: Line) -> bool:
        return line.exhausted

    def _withdraw(self, line: Line) -> None:
        """Take back what has been sent of a text."""
        if line is self.lines[0] or line.until > -math.inf:
            self._expression = None
            self._output.stop(line.name)

    def _send(self, line: Line, spoken: Spoken, start: float) -> None:
        self._sustain(line, start)
        cues = spoken.utterance.cues
        line.until, line.problem = start + spoken.duration, line.problem or spoken.unread
        line.words += sorted((start + cue.start, cue.value) for cue in cues if cue.kind == "word")
        lasting = (c for c in cues if c.kind == "expression" and c.end >= spoken.duration > c.start)
        self._expression, self._sustained = next(lasting, None), line.until
        spoken = replace(spoken, utterance=replace(spoken.utterance, id=line.name))
        self._output.announce(line)
        self._output.utter(spoken.utterance, start)
        line.on_made(spoken, start)
        if spoken.sound:
            line.sounds = True
            self._output.play(line.name, spoken.sound, start)

    def _end(self, line: Line) -> float:
        """A text lasts until both its mouth and its sound have ended."""
        return line.until + max(self._output.offset, 0.0)

    def _finish(self, line: Line, problem: str) -> None:
        self.lines.remove(line)
        line.over, line.problem = True, problem
        line.on_end(problem)

    @property
    def _sustain_due(self) -> float:
        return self._sustained if self._expression and self.lines[0].until > -math.inf else math.inf

    def _sustain(self, line: Line, until: float) -> None:
        """A reply's emotion lasts while the model, or the voice, is slower than the speech."""
        start = max(self._sustained, until - _LONGEST_WAIT)
        if self._expression and line.until > -math.inf and until > start + ROUNDING:
            cue = replace(self._expression, start=0.0, end=until - start)
            self._output.utter(Utterance(cues=(cue,), id=line.name), start)
            self._sustained = until
