"""A mouth that follows loudness as it arrives, with nothing to look ahead to."""

from __future__ import annotations

import math
from collections import deque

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
_ACCENT, _ACCENT_GAP = (
    0.8,
    0.35,
)  # an accent rises through this opening, at most so many seconds apart

_PACE = 55.0  # radians a second, of a critically damped spring: a lag of 36 ms
_TICK = 0.004  # seconds, at most, of one step of that spring
_STILL = 2e-3
_WIDEST = visemes.TARGETS[visemes.INDEX[visemes.LOUDEST]]
_LIMIT = float((visemes.ACCELERATION / np.maximum(_WIDEST, 1e-9)).min())  # openings a second²


class Loudness:
    """Scales levels by the loudest of late, and moves the jaw after them.

    Levels are linear, but one of -1 or less means decibels. So do levels that stay within
    the sound pressure levels of a room, as an amplitude falls to near 0 between words.

    Attributes:
        idle: The mouth is at rest, and will stay so until another level comes.
    """

    def __init__(self) -> None:
        self.idle = True
        self._time = self._heard = self._voiced = self._accented = self._varied = -math.inf
        self._negative = self._roomless = -math.inf  # when a level last showed its scale so
        self._scale = ""
        self._peak = self._record = self._goal = 0.0
        self._opening, self._hold = _Spring(), _Spring()
        self._accents: deque[tuple[float, float]] = deque(maxlen=8)
        self._asked = -math.inf

    def live(self, time: float) -> bool:
        """Whether levels are coming, even of silence."""
        return time - self._heard < _STALE

    def voiced(self, time: float) -> bool:
        """Whether they are of a voice."""
        return time - self._voiced < _WORD_GAP

    def hear(self, level: float, now: float, heed: bool = True) -> None:
        """Take a level. Minus infinity is silence in decibels. Unheeded, it only sets the scale."""
        if math.isnan(level) or level == math.inf:
            raise InputError(f"a speech level must be a finite number, not {level}")
        self._advance(now)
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
        if self._goal < _ACCENT <= goal and now - self._accented > _ACCENT_GAP:
            self._accented = now
            self._accents.append((max(now, self._asked), goal))
        self._goal, self._heard = goal, now
        if goal:
            self._voiced, self.idle = now, False

    def accents(self, since: float, until: float) -> list[float]:
        """The peaks in a span of time. None can be foreseen, so each counts in the next span."""
        self._asked = until
        return [strength for time, strength in self._accents if since <= time < until]

    def pose(self, time: float) -> Floats | None:
        """The articulators, or None at rest."""
        self._advance(time)
        if self.idle:
            return None
        pose: Floats = _WIDEST * self._opening.place
        pose[visemes.HOLD] = self._hold.place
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

    def _advance(self, time: float) -> None:
        if not self.idle and time > self._time:
            span = min(time - self._time, 1.0)
            ticks = math.ceil(span / _TICK)
            for left in range(ticks, 0, -1):
                then = time - span * left / ticks
                self._opening.step(self._goal if self.live(then) else 0.0, span / ticks)
                self._hold.step(float(self.voiced(then)), span / ticks)
            if not self.voiced(time) and max(self._opening.place, self._hold.place) < _STILL:
                self._opening, self._hold, self.idle = _Spring(), _Spring(), True
        self._time = time


class _Spring:
    def __init__(self) -> None:
        self.place = self._speed = 0.0

    def step(self, goal: float, seconds: float) -> None:
        push = _PACE * (_PACE * (goal - self.place) - 2 * self._speed)
        self._speed += min(max(push, -_LIMIT), _LIMIT) * seconds
        self.place += self._speed * seconds
