"""The blink layer."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.core.arrays import Floats, smoothstep
from face_behaviour.face import arkit

RESTING, TALKING = 17 / 60, 26 / 60  # blinks a second
CLOSING, SHUT, OPENING = 0.066, 0.034, 0.2  # seconds; SHUT outlasts a frame at 30 fps
_LENGTH = CLOSING + SHUT + OPENING
_REGULARITY = 2.5  # shape of the gamma distribution of the pauses; 1 would be pure chance
_AROUSAL = 0.6  # full arousal multiplies the rate by e to this power
_SHIFT = (0.12, 0.6)  # radians of a saccade that never brings a blink, and that nearly always does
_MOST_OWED = 2.0  # pauses

_BLINK, _WIDE = arkit.starting("eyeBlink"), arkit.starting("eyeWide")


class Blinks:
    """Closes the lids from wherever they are, so narrowed eyes are never closed twice over.

    A blink that comes early makes the next one late, so the rate holds however the eyes move.
    """

    def __init__(self, rng: np.random.Generator, inputs: LayerInputs) -> None:
        self.enabled = True  # a blink that has begun still ends
        self._rng, self._inputs = rng, inputs
        self._start, self._time = -_LENGTH, 0.0
        self._wait = self._pause()  # in mean pauses, which pass more quickly at a higher rate

    def blink(self, time: float) -> None:
        """Blink, unless the lids are still at it."""
        if time >= self._start + _LENGTH:
            self._start, self._wait = time, self._wait + self._pause()

    def shifted(self, size: float, time: float) -> None:
        """Perhaps blink with a saccade of so many radians."""
        chance = 0.9 * (size - _SHIFT[0]) / (_SHIFT[1] - _SHIFT[0])
        if self._rate and self._wait < _MOST_OWED and chance > 0 and self._rng.random() < chance:
            self.blink(time)

    def apply(self, time: float, face: Floats) -> None:
        """Blink the channels, in place."""
        step, self._time = time - self._time, time
        if rate := self._rate:
            self._wait = max(self._wait - rate * step, -rate * _LENGTH)
            if self._wait <= 0:
                self.blink(max(time + self._wait / rate, min(self._start + _LENGTH, time)))
        if 0 <= (elapsed := time - self._start) < _LENGTH:
            closure = smoothstep(min(elapsed / CLOSING, (_LENGTH - elapsed) / OPENING, 1.0))
            face[_BLINK] += (1 - face[_BLINK]) * closure
            face[_WIDE] *= 1 - closure

    @property
    def _rate(self) -> float:
        inputs = self._inputs
        usual = (TALKING if inputs.talking else RESTING) * math.exp(_AROUSAL * inputs.arousal)
        return usual * inputs.life.blinks * self.enabled

    def _pause(self) -> float:
        return self._rng.gamma(_REGULARITY, 1 / _REGULARITY)
