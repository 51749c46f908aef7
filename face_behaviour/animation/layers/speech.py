"""The speech layer."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from face_behaviour.animation.layers.lips import Lips
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face.rig import Rig
from face_behaviour.speech.lips import babble
from face_behaviour.speech.lips.articulation import LEAD, Articulation
from face_behaviour.speech.lips.loudness import Loudness
from face_behaviour.speech.lips.passage import Passage
from face_behaviour.speech.lips.visemes import HOLD
from face_behaviour.speech.utterance import Utterance

# Seconds around an utterance in which level and `speaking` are not heeded. They are of the same
# voice, and would fill the breath between two sentences.
_BEFORE, _AFTER = 2 * LEAD, 0.4
_BABBLE_AHEAD = 2.5  # seconds; more than the solver looks ahead


class Speech:
    """Moves the mouth by the best that is known: timed sounds, or loudness, or just `speaking`.

    Times are seconds that never go back.

    Attributes:
        talking: Whether there was speech at the last `apply`.
    """

    def __init__(self, rig: Rig, rng: np.random.Generator) -> None:
        self.talking = False
        self._rig, self._rng = rig, rng
        self._timed, self._babble, self._loudness = Articulation(), Articulation(), Loudness()
        self._speaking = False
        self._time = self._said = -math.inf  # the last apply, and the last within an utterance

    @property
    def busy(self) -> bool:
        """Whether something is playing or queued."""
        return self._speaking or self._timed.end > self._time or self._loudness.voiced(self._time)

    def say(self, utterance: Utterance, start: float, now: float) -> None:
        """Play an utterance from `start`, in place of whatever was to come from then on.

        The mouth needs `LEAD` seconds of notice to be ready for the first sound.
        """
        if not math.isfinite(start):
            raise InputError(f"an utterance's start must be a time in seconds, not {start}")
        self._timed.add(Passage(utterance, start), now)

    def cancel(self, utterance_id: str, now: float) -> None:
        """Drop the utterances with that id, or all of them if it is empty."""
        self._timed.cancel(utterance_id, now)

    def set_speaking(self, flag: bool, now: float) -> None:
        """Say whether a voice is speaking. A repeat does nothing."""
        self._speaking = flag
        if not flag:
            self._babble.cancel("", now)

    def set_level(self, level: float, now: float) -> None:
        """Take the voice's loudness, in any linear scale or in decibels."""
        self._loudness.hear(level, now, heed=not self._has_timing(now))

    def accents(self, since: float, until: float) -> list[float]:
        """The strengths, up to 1, of the stressed syllables that begin from `since` to `until`."""
        peaks = self._loudness.accents(since, until)
        if self._timed.idle and self._babble.idle:
            return peaks
        passages = (*self._timed.during(since, until), *self._babble.during(since, until))
        return peaks + [strength for p in passages for strength in p.accents(since, until)]

    def apply(self, time: float, face: Floats) -> None:
        """Speak on the channels, in place."""
        self._time = time
        pose, self.talking = None, False
        if not self._timed.idle:
            pose, self.talking = self._timed.pose(time), self._timed.sounds(time, time)
            if self.talking:
                self._said = time
        if self._speaking or not (self._babble.idle and self._loudness.idle):
            pose = _over(pose, self._untimed(time))
        if pose is not None:
            self._lips.shape(pose, face)

    def prepare(self, time: float) -> None:
        """Solve now what the mouth needs by `time`."""
        self._timed.prepare(time)
        self._babble.prepare(time)

    @cached_property
    def _lips(self) -> Lips:
        return Lips(self._rig)

    def _has_timing(self, time: float) -> bool:
        return time - self._said < _AFTER or self._timed.sounds(time, time + _BEFORE)

    def _untimed(self, time: float) -> Floats | None:
        if self._has_timing(time) or self._loudness.live(time):
            self._babble.cancel("", time)
        elif self._speaking:
            while self._babble.end < time + _BABBLE_AHEAD:
                start = max(self._babble.end, time)
                self._babble.add(Passage(babble.phrase(self._rng), start), time)
        self.talking |= self._loudness.voiced(time) or self._babble.sounds(time, time)
        return _over(self._loudness.pose(time), self._babble.pose(time))


def _over(upper: Floats | None, lower: Floats | None) -> Floats | None:
    """One pose, and as much of another as it leaves room for."""
    if upper is None or lower is None:
        return lower if upper is None else upper
    return upper + max(1 - float(upper[HOLD]), 0.0) * lower
