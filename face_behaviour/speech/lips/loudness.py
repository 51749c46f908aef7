"""A mouth that follows loudness as it arrives, with nothing to look ahead to."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.speech.lips import visemes

_STALE = 0.18  # seconds without a level, after which the mouth closes; 10 Hz may come late
_MEMORY = 4.0  # seconds in which the loudest level so far fades to 1/e
_FAINTEST = 0.1  # of the loudest ever: that fading stops here, so that hiss never becomes speech
_GATE = 0.08  # of the loudest: quieter is silence
_CONTRAST = 0.7  # of the loudest: until a level falls below this, it may be a steady hum
_STEADY = 0.6  # seconds for which such a level is believed
_DECIBELS = (20.0, 140.0)  # the sound pressure levels of a room, from a hush to a siren
_EVIDENCE = 10.0  # seconds for which one level tells the scale
_QUIETEST_DB = -55.0  # of full scale; anything lower is silence
_WORD_GAP = 0.25  # seconds of silence after which the voice has stopped
_ACCENT = 0.8  # of the widest opening: a level that rises through this is an accent
_ACCENT_GAP = 0.35  # seconds between two accents at least

_PACE = 55.0  # radians a second, of a critically damped spring: a lag of 36 ms
_SETTLING = 0.2  # seconds in which that spring comes to rest
_WIDEST = visemes.TARGETS[visemes.INDEX[visemes.LOUDEST]]
_LIMIT = float((visemes.ACCELERATION / np.maximum(_WIDEST, 1e-9)).min())  # openings a second²


class Spring(NamedTuple):
    """A critically damped spring on its way to a goal, under the limit on acceleration.

    For the first `limited` seconds it accelerates by `push`, which is that limit with a sign.
    """

    start: float = 0.0
    place: float = 0.0
    speed: float = 0.0
    goal: float = 0.0
    push: float = 0.0
    limited: float = 0.0

    def at(self, time: float) -> tuple[float, float]:
        """Its place and its speed."""
        start, place, speed, goal, push, limited = self
        pushed = min(time - start, limited)
        offset, speed = place + (speed + push * pushed / 2) * pushed - goal, speed + push * pushed
        free = time - start - pushed
        drift, fading = (speed + _PACE * offset) * free, math.exp(-_PACE * free)
        return goal + (offset + drift) * fading, (speed - _PACE * drift) * fading

    def towards(self, goal: float, time: float) -> Spring:
        """The curve that takes over at a time, from the same place and speed."""
        if goal == self.goal:
            return self
        place, speed = self.at(time)
        pull = _PACE * (_PACE * (goal - place) - 2 * speed)
        push = math.copysign(_LIMIT, pull)
        # The pull has fallen to the limit at the t for which t² / 2 + b t = c.
        b, c = speed / push + 2 / _PACE, (pull / push - 1) / _PACE**2
        return Spring(time, place, speed, goal, push, math.sqrt(b * b + 2 * c) - b if c > 0 else 0)


class LevelFollower:
    """Scales levels by the loudest of late, and moves the jaw after them.

    Levels are linear, but one of -1 or less means decibels. So do levels that stay within
    the sound pressure levels of a room, as an amplitude falls to near 0 between words.

    Attributes:
        due: When `plan` must be called if no more levels come; infinite at rest.
    """

    def __init__(self) -> None:
        self.due = math.inf
        self._heard = self._voiced = self._accented = self._varied = -math.inf
        self._negative = self._roomless = -math.inf  # when a level last showed its scale so
        self._scale = ""
        self._peak = self._record = 0.0
        self._opening = self._hold = Spring()

    def live(self, time: float) -> bool:
        """Whether levels are coming, even of silence."""
        return time < self._heard + _STALE

    def voiced(self, time: float) -> bool:
        """Whether a voice has been heard within the gap between two words."""
        return time < self._voiced + _WORD_GAP

    def hear(self, level: float, now: float, heed: bool = True) -> float:
        """Take a level, and return its strength if it is an accent, or else 0.

        Minus infinity is silence in decibels. A level that is not heeded only sets the scale.
        """
        if math.isnan(level) or level == math.inf:
            raise InputError(f"a speech level must be a finite number, not {level}")
        amplitude = self._amplitude(level, now)
        fading = math.exp(-min(now - self._heard, _STALE) / _MEMORY)
        louder = amplitude * _CONTRAST > self._peak
        self._record = max(self._record * fading**0.05, amplitude)
        self._peak = max(self._peak * fading, amplitude, self._record * _FAINTEST)
        share = amplitude / self._peak if self._peak else 0.0
        if share < _CONTRAST or louder or not self.live(now):
            self._varied = now
        believed = heed and now - self._varied < _STEADY
        goal = max(share - _GATE, 0.0) / (1 - _GATE) if believed else 0.0
        accent = self._opening.goal < _ACCENT <= goal and now - self._accented > _ACCENT_GAP
        self._heard, self._opening = now, self._opening.towards(goal, now)
        if accent:
            self._accented = now
        if goal:
            self._voiced, self._hold, self.due = now, self._hold.towards(1.0, now), now + _STALE
        return goal * accent

    def plan(self, time: float) -> None:
        """With no more voice, first close the mouth, then give it back, and then rest."""
        self._opening = self._opening.towards(0.0, time)
        if self.voiced(time):
            self.due = self._voiced + _WORD_GAP
        elif self._hold.goal:
            self._hold, self.due = self._hold.towards(0.0, time), time + _SETTLING
        else:
            self.due = math.inf

    def pose(self, time: float) -> Floats | None:
        """The articulators at a time before `due`, or None at rest."""
        if self.due == math.inf:
            return None
        pose: Floats = _WIDEST * self._opening.at(time)[0]
        pose[visemes.HOLD] = self._hold.at(time)[0]
        return pose

    def _amplitude(self, level: float, now: float) -> float:
        if level <= -1:
            self._negative = now
        elif not _DECIBELS[0] <= level <= _DECIBELS[1]:
            self._roomless = now
        scale = "linear" if now - self._roomless < _EVIDENCE else "room"
        if now - self._negative < _EVIDENCE:
            scale = "full scale"
        if scale != self._scale:
            self._scale, self._peak, self._record = scale, 0.0, 0.0
        if scale == "linear":
            return max(level, 0.0)
        # Over 30, not 20: a voice's 30 dB from vowel to consonant then span the mouth's range.
        return 0.0 if level < _QUIETEST_DB else float(10 ** (min(level, _DECIBELS[1]) / 30))
